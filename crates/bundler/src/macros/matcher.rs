//! Matches a call's arguments against the left-hand side of a rule.

use ra_ap_parser::{PrefixEntryPoint, Step};

use super::pattern::{Pattern, variables};
use crate::syntax::{Fragment, Kind, Token, parser_input, tree_len};

pub enum Binding<'a> {
    One(Fragment, &'a [Token<'a>]),
    Many(Vec<Binding<'a>>),
}

pub type Bindings<'a> = Vec<(&'a str, Binding<'a>)>;

pub fn bind<'a>(patterns: &[Pattern<'a>], arguments: &'a [Token<'a>]) -> Option<Bindings<'a>> {
    let mut bindings = Vec::new();
    sequence(patterns, arguments, &mut bindings)?.is_empty().then_some(bindings)
}

/// Returns the tokens that are left.
fn sequence<'a>(
    patterns: &[Pattern<'a>],
    mut tokens: &'a [Token<'a>],
    bindings: &mut Bindings<'a>,
) -> Option<&'a [Token<'a>]> {
    for pattern in patterns {
        tokens = match pattern {
            Pattern::Verbatim(expected) => verbatim(expected, tokens)?,
            Pattern::Group { open, inner, .. } => {
                tokens.first().filter(|t| t.kind == open.kind && t.fragment.is_none())?;
                let (group, rest) = tokens.split_at(tree_len(tokens));
                bindings.extend(bind(inner, group.get(1..group.len() - 1)?)?);
                rest
            }
            Pattern::Variable { name, fragment, .. } => {
                let fragment = match (*fragment)? {
                    Fragment::OlderExpr if is_newer_expression(tokens) => return None,
                    Fragment::OlderExpr => Fragment::Expr,
                    other => other,
                };
                let (taken, rest) = tokens.split_at(fragment_len(fragment, tokens)?);
                bindings.push((name.name(), Binding::One(fragment, taken)));
                rest
            }
            Pattern::Repeat { inner, separator, operator } => {
                repeat(inner, separator, *operator, tokens, bindings)?
            }
        };
    }
    Some(tokens)
}

fn verbatim<'a>(expected: &[Token], tokens: &'a [Token<'a>]) -> Option<&'a [Token<'a>]> {
    tokens.first().filter(|first| first.text == expected[0].text && first.fragment.is_none())?;
    let (found, rest) = tokens.split_at(tree_len(tokens));
    found.iter().map(|token| token.text).eq(expected.iter().map(|token| token.text)).then_some(rest)
}

fn repeat<'a>(
    inner: &[Pattern<'a>],
    separator: &[Token],
    operator: Kind,
    mut tokens: &'a [Token<'a>],
    bindings: &mut Bindings<'a>,
) -> Option<&'a [Token<'a>]> {
    let mut names = Vec::new();
    variables(inner, &mut names);
    let mut columns: Vec<Vec<Binding>> = names.iter().map(|_| Vec::new()).collect();
    let mut count = 0;
    while operator != Kind::QUESTION || count == 0 {
        let needs_separator = count > 0 && !separator.is_empty();
        let start = if needs_separator { verbatim(separator, tokens) } else { Some(tokens) };
        let mut row = Vec::new();
        match start.and_then(|start| sequence(inner, start, &mut row)) {
            Some(rest) if rest.len() < tokens.len() => tokens = rest,
            _ => break,
        }
        columns.iter_mut().zip(row).for_each(|(column, (_, binding))| column.push(binding));
        count += 1;
    }
    bindings.extend(names.into_iter().zip(columns.into_iter().map(Binding::Many)));
    (operator != Kind::PLUS || count > 0).then_some(tokens)
}

fn is_newer_expression(tokens: &[Token]) -> bool {
    let first = tokens.first().filter(|first| first.fragment.is_none());
    first.is_some_and(|first| matches!(first.kind, Kind::UNDERSCORE | Kind::CONST_KW))
}

fn fragment_len(wanted: Fragment, tokens: &[Token]) -> Option<usize> {
    let Some(first) = tokens.first() else { return (wanted == Fragment::Vis).then_some(0) };
    if let Some((found, len)) = first.fragment {
        match (wanted, found) {
            (Fragment::Tt, _) | (Fragment::Literal, Fragment::Literal) => return Some(len),
            (Fragment::Vis, _) => return Some(if found == Fragment::Vis { len } else { 0 }),
            (Fragment::Literal, Fragment::Expr) => {
                let bare = if len > 2 { &tokens[1..len - 1] } else { &tokens[..len] };
                return (literal_len(bare) == Some(bare.len())).then_some(len);
            }
            (Fragment::Ident | Fragment::Lifetime | Fragment::Literal, _)
            | (
                Fragment::Expr,
                Fragment::Ty | Fragment::Pat | Fragment::PatParam | Fragment::Meta,
            )
            | (Fragment::Ty | Fragment::Path, Fragment::Expr | Fragment::Literal) => return None,
            _ => {}
        }
    }
    let entry = match wanted {
        Fragment::Tt => return Some(tree_len(tokens)),
        Fragment::Ident => return first.is_word().then_some(1),
        Fragment::Lifetime => return (first.kind == Kind::LIFETIME_IDENT).then_some(1),
        Fragment::Literal => return literal_len(tokens),
        Fragment::Vis if first.kind != Kind::PUB_KW => return Some(0),
        Fragment::Expr if first.kind == Kind::LET_KW => return None,
        Fragment::Block => PrefixEntryPoint::Block,
        Fragment::Expr | Fragment::OlderExpr => PrefixEntryPoint::Expr,
        Fragment::Item => PrefixEntryPoint::Item,
        Fragment::Meta => PrefixEntryPoint::MetaItem,
        Fragment::Pat => PrefixEntryPoint::PatTop,
        Fragment::PatParam => PrefixEntryPoint::Pat,
        Fragment::Path => PrefixEntryPoint::Path,
        Fragment::Stmt => PrefixEntryPoint::Stmt,
        Fragment::Ty => PrefixEntryPoint::Ty,
        Fragment::Vis => PrefixEntryPoint::Vis,
    };
    // Most fragments end by the next comma. Trying that first keeps a long list linear.
    let mut near = 0;
    while let Some(token) = tokens.get(near) {
        near += tree_len(&tokens[near..]);
        let ends_item = wanted == Fragment::Item && token.kind == Kind::L_CURLY;
        if ends_item || matches!(token.kind, Kind::COMMA | Kind::SEMICOLON) {
            break;
        }
    }
    let retry = || (near < tokens.len()).then(|| parsed_len(&entry, tokens))?;
    parsed_len(&entry, &tokens[..near]).or_else(retry)
}

fn literal_len(tokens: &[Token]) -> Option<usize> {
    let sign = usize::from(tokens.first()?.kind == Kind::MINUS);
    let kind = tokens.get(sign)?.kind;
    (kind.is_literal() || matches!(kind, Kind::TRUE_KW | Kind::FALSE_KW)).then_some(sign + 1)
}

fn parsed_len(entry: &PrefixEntryPoint, tokens: &[Token]) -> Option<usize> {
    let mut len = 0;
    for step in entry.parse(&parser_input(tokens)).iter() {
        match step {
            Step::Token { n_input_tokens, .. } => len += usize::from(n_input_tokens),
            Step::FloatSplit { .. } => len += 1,
            Step::Error { .. } => return None,
            Step::Enter { .. } | Step::Exit => {}
        }
    }
    (len > 0).then_some(len)
}
