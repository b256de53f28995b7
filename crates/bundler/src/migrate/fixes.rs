//! The edits that keep a crate's meaning in the next edition: rustc's, and one that it lacks.

use std::ops::Range;

use crate::error::Result;
use crate::krate::Crate;
use crate::rustc::{Diagnostic, Fix};
use crate::source::Edits;
use crate::syntax::{Kind, Token, span, tree_len};

/// The fixes, and the diagnostics that have none.
pub fn find<'d>(krate: &Crate, found: &'d [Diagnostic]) -> Result<(Vec<Fix>, Vec<&'d Diagnostic>)> {
    let (mut fixes, mut unfixed) = (Vec::new(), Vec::new());
    for diagnostic in found {
        let fix = match (diagnostic.lint(), diagnostic.fix()) {
            // This one only warns, and a library's module allows warnings.
            (Some("unsafe_op_in_unsafe_fn"), _) if !krate.target.is_binary => continue,
            (Some("if_let_rescope"), None) => {
                if_let_to_match(krate.source.text(), &krate.tokens()?, diagnostic.offset())
            }
            (_, fix) => fix,
        };
        match fix {
            Some(fix) => fixes.push(fix),
            None => unfixed.push(diagnostic),
        }
    }
    Ok((fixes, unfixed))
}

/// Returns whether every fix was applied; one that overlaps another has to wait.
pub fn apply(krate: &mut Crate, fixes: &[Fix]) -> Result<bool> {
    let mut applied: Fix = Vec::new();
    let mut is_complete = true;
    for fix in fixes {
        let overlaps = |(new, _): &(Range<usize>, String)| {
            applied.iter().any(|(old, _)| {
                old.start < new.end && new.start < old.end || old.start == new.start
            })
        };
        if fix.iter().all(|part| applied.contains(part)) {
            continue;
        } else if fix.iter().any(overlaps) {
            is_complete = false;
        } else {
            applied.extend_from_slice(fix);
        }
    }
    let mut edits = Edits::default();
    applied.into_iter().for_each(|(range, text)| edits.replace(range, text));
    krate.edit(edits)?;
    Ok(is_complete)
}

/// A `match` drops its temporaries as `if let` used to. rustc does not offer one in a macro's
/// body, which has no syntax tree, so this takes only the plain `if let P = E { } else { }`.
fn if_let_to_match(text: &str, tokens: &[Token], offset: usize) -> Option<Fix> {
    let at = tokens.iter().position(|token| token.start == offset)?;
    let [before, first, second, rest @ ..] = &tokens[at.checked_sub(2)?..] else { return None };
    let (pattern, rest) = split_before(rest, Kind::EQ)?;
    let (value, rest) = split_before(&rest[1..], Kind::L_CURLY)?;
    let (then, rest) = rest.split_at(tree_len(rest));
    let [otherwise, open, ..] = rest else { return None };
    let close = &rest[tree_len(&rest[1..])];

    let kinds = [first, second, otherwise, open].map(|token| token.kind);
    let is_plain = kinds == [Kind::IF_KW, Kind::LET_KW, Kind::ELSE_KW, Kind::L_CURLY]
        && value.iter().all(|token| !matches!(token.kind, Kind::IF_KW | Kind::ELSE_KW));
    // Only `if` or a block may follow an `else`.
    let (start, end) = if before.kind == Kind::ELSE_KW { ("{ ", " }") } else { ("", "") };
    is_plain.then(|| {
        vec![
            (first.start..value[0].start, format!("{start}match ")),
            (then[0].range(), format!("{{ {} => {{", &text[span(pattern)])),
            (otherwise.range(), "_ =>".to_owned()),
            (close.range(), format!("}} }}{end}")),
        ]
    })
}

/// Splits before the first token of this kind that is outside any brackets, and not the first.
fn split_before<'t, 'a>(
    tokens: &'t [Token<'a>],
    kind: Kind,
) -> Option<(&'t [Token<'a>], &'t [Token<'a>])> {
    let mut at = tree_len(tokens);
    while tokens.get(at).filter(|token| !token.closes())?.kind != kind {
        at += tree_len(&tokens[at..]);
    }
    Some(tokens.split_at(at))
}
