//! The two forms of `if let P = E { A } else { B }` that no edition changes.
//!
//! - `match E { P => { A } _ => { B } }` holds the temporaries through `B`, as up to 2021.
//! - `'l: { if let P = E { break 'l A; } break 'l B; }` drops them before it, as since 2024.

use std::collections::HashSet;
use std::ops::Range;

use super::{Rewrite, is_beside};
use crate::krate::CrateId;
use crate::names::{ProgramIndex, UnitKind};
use crate::syntax::{Kind, Node, Token, span};

const ALLOW: &str = "#[allow(unreachable_code, unused_braces, unused_parens)]";

/// The places of an `if`'s parts in the text, which may be a macro's body.
struct Outline<'a> {
    keyword: &'a Token<'a>,
    text: &'a str,
    then: Range<usize>,
    otherwise: Option<Range<usize>>,
    end: usize,
    /// Only `if` or a block may follow an `else`, so any other form needs braces there.
    braces: (&'static str, &'static str),
}

impl Outline<'_> {
    /// Whether a token of the expansion was written as part of this `if`.
    fn has(&self, token: &Token) -> bool {
        is_beside(token, self.keyword) && (self.keyword.start..self.end).contains(&token.start)
    }
}

pub struct Rewriter<'p, 'a> {
    program: &'p ProgramIndex<'a>,
    /// The macro calls that leave a loop around them, by their first token.
    jumping_calls: HashSet<(CrateId, usize)>,
}

impl<'p, 'a> Rewriter<'p, 'a> {
    pub fn new(program: &'p ProgramIndex<'a>) -> Self {
        let expansions =
            program.units().filter(|(_, unit)| matches!(unit.kind, UnitKind::Expansion));
        let jumping = expansions.filter(|(_, unit)| jumps_out_of(unit.node).next().is_some());
        let outer = jumping.flat_map(|(id, _)| program.outward(id)).map(|id| &program[id]);
        let calls = outer.filter(|unit| matches!(unit.kind, UnitKind::Call(_)));
        Self { program, jumping_calls: calls.map(|call| call.bare_call()[0].origin()).collect() }
    }

    pub fn as_match(&self, node: Node<'a>, condition: Node<'a>) -> Option<Rewrite> {
        let outline = self.outline(node)?;
        let Outline { keyword, text, ref then, end, braces: (open, close), .. } = outline;
        let [word, equals] = [Kind::LET_KW, Kind::EQ]
            .map(|kind| condition.own_token(kind).filter(|token| outline.has(token)));
        let pattern = text.get(word?.range().end..equals?.start)?.trim_matches(' ');
        let comma = if text[..then.end].ends_with('}') { "" } else { ", " };
        let replacements = vec![
            (
                keyword.start..equals?.range().end,
                format!("{open}match{}", space_at(text, equals?.range().end)),
            ),
            (then.start..then.start, format!("{{ {pattern} => ")),
            (outline.otherwise?, format!("{comma}_ =>")),
        ];
        Some(Rewrite { replacements, closing: (end, format!(" }}{close}")) })
    }

    /// `parts` are those of a chain, `let P = E && F`, which becomes one `if` inside another.
    pub fn as_block(&self, node: Node<'a>, parts: &[Node<'a>]) -> Option<Rewrite> {
        let outline = self.outline(node)?;
        let Outline { keyword, ref then, end, braces: (open, close), .. } = outline;
        let mut replacements = Vec::new();
        for part in &parts[1..] {
            let second = part.token_before().filter(|token| outline.has(token))?;
            replacements.push((
                second.start - 1..second.start + 1,
                format!("{{ if{}", space_at(outline.text, second.start + 1)),
            ));
        }
        let inner_ends = " }".repeat(parts.len() - 1);
        let Some(otherwise) = outline.otherwise.clone() else {
            let semicolon = if super::is_tail(node) && parts.len() == 1 { ";" } else { "" };
            return Some(Rewrite {
                replacements,
                closing: (end, format!("{inner_ends}{semicolon}")),
            });
        };
        let label = label("if_let", node, |outer| outer.kind() == Kind::IF_EXPR);
        if extends_a_temporary(node) {
            return None;
        }
        replacements.extend(self.labels_for_jumps(node, &outline)?);
        replacements.extend([
            (keyword.range(), format!("{open}{label}: {{ {ALLOW} {{ if")),
            (then.start..then.start, format!("{{ break {label} (")),
            (then.end..then.end, format!("); }}{inner_ends}")),
            (otherwise, format!("break {label} (")),
        ]);
        Some(Rewrite { replacements, closing: (end, format!("); }} }}{close}")) })
    }

    /// Within a labelled block, `break` and `continue` have to name their loop.
    fn labels_for_jumps(
        &self,
        node: Node<'a>,
        outline: &Outline,
    ) -> Option<Vec<(Range<usize>, String)>> {
        if node.tokens().iter().any(|token| self.jumping_calls.contains(&token.origin())) {
            return None;
        }
        let mut replacements = Vec::new();
        for jump in jumps_out_of(node) {
            let target = node.ancestors().find(|outer| is_loop(*outer))?;
            let first = target
                .tokens()
                .get(target.attributes().map(|a| a.node.tokens().len()).sum::<usize>())?;
            if !outline.has(jump) || !is_beside(first, jump) {
                return None;
            }
            let has_label = first.kind == Kind::LIFETIME_IDENT;
            let label =
                if has_label { first.text.to_owned() } else { label("this_loop", target, is_loop) };
            if !has_label {
                replacements.push((first.range(), format!("{label}: {}", first.text)));
            }
            replacements.push((jump.range(), format!("{} {label}", jump.text)));
        }
        Some(replacements)
    }

    fn outline(&self, node: Node<'a>) -> Option<Outline<'a>> {
        let keyword = node.own_token(Kind::IF_KW)?;
        let text = self.program.crates[keyword.krate.0].source.text();
        let is_here = |token: &Token| is_beside(token, keyword) && token.start > keyword.start;
        let branches: Vec<Node> =
            node.children().filter(|child| child.kind() != Kind::ATTR).skip(1).collect();
        let (first, last) = (branches.first()?.tokens(), node.tokens().last()?);
        let otherwise = node.own_token(Kind::ELSE_KW);
        let then = match otherwise {
            _ if is_here(&first[0]) => span(first),
            Some(word) if is_here(word) => variable_before(text, word.start)?,
            _ => return None,
        };
        let end = match otherwise {
            Some(word) if !is_here(word) => return None,
            Some(word) if !is_here(last) => variable_after(text, word.range().end)?,
            _ => last.range().end,
        };
        // In `$(if let $p = $e { .. } else)* { .. }` the parts are no one stretch of text.
        let written =
            crate::syntax::lex(text.get(keyword.start..end)?, keyword.krate, keyword.edition)
                .ok()?;
        let depth = written.iter().try_fold(0_usize, |depth, token| {
            (depth + usize::from(token.opens())).checked_sub(usize::from(token.closes()))
        });
        let follows_else = node.token_before().is_some_and(|token| token.kind == Kind::ELSE_KW);
        let braces = if follows_else { ("{ ", " }") } else { ("", "") };
        let otherwise = otherwise.map(Token::range);
        (depth == Some(0)).then_some(Outline { keyword, text, then, otherwise, end, braces })
    }
}

/// rustc warns of a label that hides another, so nested ones are numbered.
fn label(name: &str, node: Node, is_alike: fn(Node) -> bool) -> String {
    match node.ancestors().filter(|&outer| is_alike(outer)).count() {
        0 => format!("'{name}"),
        depth => format!("'{name}_{}", depth + 1),
    }
}

/// Keeps a keyword that we write apart from the text that goes on at an offset.
fn space_at(text: &str, offset: usize) -> &'static str {
    if text[offset..].starts_with(char::is_whitespace) { "" } else { " " }
}

fn is_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The `$name` that ends before an offset.
fn variable_before(text: &str, offset: usize) -> Option<Range<usize>> {
    let before = text[..offset].trim_end();
    Some(before.trim_end_matches(is_name).strip_suffix('$')?.len()..before.len())
}

/// The end of the `$name` that starts after an offset.
fn variable_after(text: &str, offset: usize) -> Option<usize> {
    let name =
        text[offset..].trim_start().strip_prefix('$').filter(|rest| rest.starts_with(is_name))?;
    Some(text.len() - name.trim_start_matches(is_name).len())
}

/// In `let x = if .. { &make() } ..` the value lives as long as `x`, but not through a `break`.
fn extends_a_temporary(conditional: Node) -> bool {
    let is_branch =
        |node: &Node| matches!(node.kind(), Kind::IF_EXPR | Kind::BLOCK_EXPR | Kind::STMT_LIST);
    let is_lent = |value: Node| {
        let outer = value.ancestors().skip(1).find(|outer| !is_branch(outer));
        value.parent().is_some_and(|parent| parent.kind() == Kind::REF_EXPR)
            && outer.is_some_and(|outer| {
                outer.kind() == Kind::LET_STMT && outer.range().start < conditional.range().start
            })
    };
    let is_made = |node: &Node| {
        matches!(node.kind(), Kind::CALL_EXPR | Kind::METHOD_CALL_EXPR | Kind::MACRO_EXPR)
    };
    conditional.descendants().filter(is_made).any(is_lent)
}

fn is_loop(node: Node) -> bool {
    matches!(node.kind(), Kind::LOOP_EXPR | Kind::WHILE_EXPR | Kind::FOR_EXPR)
}

/// The keyword of each `break` and `continue` without a label whose loop is outside `node`.
fn jumps_out_of<'a>(node: Node<'a>) -> impl Iterator<Item = &'a Token<'a>> {
    let depth = node.ancestors().count();
    let leaves = move |jump: &Node| {
        let inside = jump.ancestors().count() - depth;
        jump.child(Kind::LIFETIME).is_none() && !jump.ancestors().take(inside).any(is_loop)
    };
    let jumps = node
        .descendants()
        .filter(|node| matches!(node.kind(), Kind::BREAK_EXPR | Kind::CONTINUE_EXPR));
    jumps
        .filter(leaves)
        .filter_map(|jump| jump.own_token(Kind::BREAK_KW).or(jump.own_token(Kind::CONTINUE_KW)))
}
