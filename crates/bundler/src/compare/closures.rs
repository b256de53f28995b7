//! Finds a bundle's closures by their tokens, since many stand in macros, which have no syntax tree.

use std::collections::HashSet;
use std::ops::Range;

use crate::syntax::{Kind, Token, span, tree_len};

/// The bytes of each closure in `tokens`, which are part of `whole`. An outer one comes first.
pub fn find(tokens: &[Token], whole: &[Token]) -> Vec<Range<usize>> {
    let mut finder = ClosureFinder { picky: macros_that_match_bars(whole), found: Vec::new() };
    finder.search(tokens, true);
    finder.found
}

struct ClosureFinder<'a> {
    /// A closure in a call of one of these may be taken apart, so it has to stay as it is.
    picky: HashSet<&'a str>,
    found: Vec<Range<usize>>,
}

impl ClosureFinder<'_> {
    fn search(&mut self, tokens: &[Token], is_code: bool) {
        let (mut at, mut body_start) = (0, 0);
        while at < tokens.len() {
            let (before, rest) = tokens.split_at(at);
            if is_code
                && (at == body_start || expects_expression(before))
                && let Some(head) = head_len(rest)
            {
                self.found.extend(body_len(&rest[head..]).map(|body| span(&rest[..head + body])));
                at += head;
                body_start = at;
                continue;
            }
            let length = tree_len(rest);
            if rest[0].opens() && length > 1 {
                let inside = &rest[1..length - 1];
                match before {
                    [.., keyword, _, _] if keyword.text == "macro_rules" => {
                        rules(inside).for_each(|(_, body)| self.search(body, true));
                    }
                    [.., name, bang] if bang.kind == Kind::BANG => {
                        self.search(inside, !self.picky.contains(name.text));
                    }
                    _ => self.search(inside, true),
                }
            }
            at += length;
        }
    }
}

fn expects_expression(before: &[Token]) -> bool {
    match before {
        // Such as `#[inline(always)]`.
        [.., close] if close.text == "]" => {
            let is_last_attribute = |&at: &usize| {
                before[at].text == "#" && at + 1 + tree_len(&before[at + 1..]) == before.len()
            };
            (0..before.len())
                .rev()
                .find(is_last_attribute)
                .is_some_and(|at| expects_expression(&before[..at]))
        }
        [.., equals, arrow] if arrow.text == ">" => equals.text == "=",
        [.., last] => [",", ";", "=", ":", "&", "mut", "return", "break"].contains(&last.text),
        [] => true,
    }
}

/// The length of `move |parameters|`.
fn head_len(tokens: &[Token]) -> Option<usize> {
    let mut at = usize::from(tokens.first()?.text == "move");
    tokens.get(at).filter(|bar| bar.text == "|")?;
    at += 1;
    // A macro may be given `|` or `|=` as an operator.
    tokens.get(at).filter(|first| ![",", "="].contains(&first.text))?;
    while tokens.get(at).filter(|token| token.text != ";")?.text != "|" {
        at += if tokens[at].opens() { tree_len(&tokens[at..]) } else { 1 };
    }
    Some(at + 1)
}

/// `None` if the bars turn out to be those of a pattern.
fn body_len(tokens: &[Token]) -> Option<usize> {
    if tokens.first()?.text == "-" && tokens.get(1)?.text == ">" {
        let block = tokens.iter().position(|token| token.kind == Kind::L_CURLY)?;
        return Some(block + tree_len(&tokens[block..]));
    }
    if let Some(head) = head_len(tokens) {
        return Some(head + body_len(&tokens[head..])?);
    }
    // Commas between the angles of `f::<A, B>` do not end it.
    let (mut at, mut angles) = (0, 0);
    while let Some(token) = tokens.get(at) {
        match (at.checked_sub(1).map_or("", |last| tokens[last].text), token.text) {
            (_, ";") => break,
            (_, ",") if angles == 0 => break,
            ("=", ">") if angles == 0 => return None,
            (last, "<") if last == ":" || angles > 0 => angles += 1,
            (last, ">") if last != "-" && angles > 0 => angles -= 1,
            _ => {}
        }
        at += if token.opens() { tree_len(&tokens[at..]) } else { 1 };
    }
    (at > 0).then_some(at)
}

fn macros_that_match_bars<'a>(tokens: &[Token<'a>]) -> HashSet<&'a str> {
    let definitions = (0..tokens.len()).filter_map(|at| match &tokens[at..] {
        [keyword, _, name, rest @ ..] if keyword.text == "macro_rules" => {
            Some((name.text, rest.get(1..tree_len(rest).checked_sub(1)?)?))
        }
        _ => None,
    });
    let has_bar = |(matcher, _): (&[Token], _)| matcher.iter().any(|token| token.text == "|");
    definitions.filter(|(_, inside)| rules(inside).any(has_bar)).map(|(name, _)| name).collect()
}

/// Each matcher and body of a `macro_rules!`.
fn rules<'t, 'a>(
    mut rest: &'t [Token<'a>],
) -> impl Iterator<Item = (&'t [Token<'a>], &'t [Token<'a>])> {
    std::iter::from_fn(move || {
        let (matcher, after) = rest.split_at(tree_len(rest));
        let after_arrow = after.get(2..)?;
        let (body, after) = after_arrow.split_at(tree_len(after_arrow));
        rest = after.get(1..).unwrap_or_default();
        Some((matcher, body))
    })
}
