//! The two sides of a macro's rule.

use crate::Edition;
use crate::syntax::{Fragment, Kind, Token, tree_len};

pub enum Pattern<'a> {
    /// One word, literal or operator.
    Verbatim(&'a [Token<'a>]),
    Group {
        open: &'a Token<'a>,
        inner: Vec<Pattern<'a>>,
        close: &'a Token<'a>,
    },
    /// The fragment is given only on the left-hand side.
    Variable {
        dollar: &'a Token<'a>,
        name: &'a Token<'a>,
        fragment: Option<Fragment>,
    },
    Repeat {
        inner: Vec<Pattern<'a>>,
        separator: &'a [Token<'a>],
        operator: Kind,
    },
}

pub fn parse<'a>(mut tokens: &'a [Token<'a>], is_matcher: bool) -> Option<Vec<Pattern<'a>>> {
    let mut patterns = Vec::new();
    while !tokens.is_empty() {
        let (pattern, len) = match tokens {
            [dollar, open, ..] if dollar.kind == Kind::DOLLAR && open.kind == Kind::L_PAREN => {
                repeat(tokens, is_matcher)?
            }
            [dollar, name, _, kind, ..]
                if is_matcher && dollar.kind == Kind::DOLLAR && name.kind != Kind::CRATE_KW =>
            {
                (Pattern::Variable { dollar, name, fragment: Some(fragment(kind)?) }, 4)
            }
            [dollar, name, ..] if dollar.kind == Kind::DOLLAR && name.is_word() => {
                (Pattern::Variable { dollar, name, fragment: None }, 2)
            }
            _ => match &tokens[..tree_len(tokens)] {
                [open, inner @ .., close] if open.opens() && open.fragment.is_none() => {
                    let len = inner.len() + 2;
                    (Pattern::Group { open, inner: parse(inner, is_matcher)?, close }, len)
                }
                tree => (Pattern::Verbatim(tree), tree.len()),
            },
        };
        patterns.push(pattern);
        tokens = &tokens[len..];
    }
    Some(patterns)
}

fn repeat<'a>(tokens: &'a [Token<'a>], is_matcher: bool) -> Option<(Pattern<'a>, usize)> {
    let end = 1 + tree_len(&tokens[1..]);
    let inner = parse(tokens.get(2..end - 1)?, is_matcher)?;
    let rest = &tokens[end..];
    let is_operator =
        |token: &Token| matches!(token.kind, Kind::STAR | Kind::PLUS | Kind::QUESTION);
    let first = &rest[..tree_len(rest)];
    let separator = if matches!(first, [only] if is_operator(only)) { &[] } else { first };
    let operator = rest.get(separator.len()).filter(|token| is_operator(token))?.kind;
    Some((Pattern::Repeat { inner, separator, operator }, end + separator.len() + 1))
}

fn fragment(kind: &Token) -> Option<Fragment> {
    Some(match kind.text {
        "block" => Fragment::Block,
        "expr" if kind.edition >= Edition::E2024 => Fragment::Expr,
        "expr" | "expr_2021" => Fragment::OlderExpr,
        "ident" => Fragment::Ident,
        "item" => Fragment::Item,
        "lifetime" => Fragment::Lifetime,
        "literal" => Fragment::Literal,
        "meta" => Fragment::Meta,
        "pat" if kind.edition >= Edition::E2021 => Fragment::Pat,
        "pat" | "pat_param" => Fragment::PatParam,
        "path" => Fragment::Path,
        "stmt" => Fragment::Stmt,
        "tt" => Fragment::Tt,
        "ty" => Fragment::Ty,
        "vis" => Fragment::Vis,
        _ => return None,
    })
}

/// The names of all variables in these patterns, however deep.
pub fn variables<'a>(patterns: &[Pattern<'a>], names: &mut Vec<&'a str>) {
    for pattern in patterns {
        match pattern {
            Pattern::Verbatim(_) => {}
            Pattern::Variable { name, .. } => names.push(name.name()),
            Pattern::Group { inner, .. } | Pattern::Repeat { inner, .. } => variables(inner, names),
        }
    }
}
