//! Drops the comments that a crate's role does not keep, and the blank lines that cuts left behind.
//!
//! Only the gaps between tokens change, so a string that spans lines keeps every byte. A module
//! that was a file stays at the margin: indenting would add a quarter to the size.

use std::ops::Range;

use super::sensitive::{covers, quoted};
use crate::error::Result;
use crate::krate::{Crate, Role};
use crate::source::{Edits, SourceText};
use crate::syntax::{Comment, Kind, Token, comments, whole_lines};

pub fn tidy(krate: &Crate) -> Result<SourceText> {
    let (text, role) = (krate.source.text(), krate.target.role);
    let tokens = krate.tokens()?;
    let read_by_macros = quoted(&tokens);
    let mut edits = Edits::default();
    for at in 0..=tokens.len() {
        let (before, after) = (tokens[..at].last(), tokens.get(at));
        let gap = before.map_or(0, |token| token.range().end)
            ..after.map_or(text.len(), |token| token.start);
        let stays = |kind| match kind {
            Comment::Plain => role != Role::ThirdParty,
            _ => role == Role::Solution || covers(&read_by_macros, &gap),
        };
        let new = lay_out(&without_comments(text, gap.clone(), stays), before, after, krate);
        if new != text[gap.clone()] {
            edits.replace(gap, new);
        }
    }
    krate.source.edited(edits)
}

fn without_comments(text: &str, gap: Range<usize>, stays: impl Fn(Comment) -> bool) -> String {
    let (mut kept, mut done) = (String::new(), gap.start);
    for (_, range) in comments(text, gap.clone()).into_iter().filter(|(kind, _)| !stays(*kind)) {
        let range = whole_lines(text, range);
        kept.push_str(&text[done..range.start.max(done)]);
        done = range.end;
    }
    kept.push_str(&text[done..gap.end]);
    // A comment may be all that keeps two tokens apart.
    if kept.is_empty() && !gap.is_empty() { " ".to_owned() } else { kept }
}

/// Leaves at most one blank line in a row, and none at the edge of a block. A library is there to be
/// compiled more than read, so it gets tabs, and no blank line unless it is the solution's own.
fn lay_out(gap: &str, before: Option<&Token>, after: Option<&Token>, krate: &Crate) -> String {
    let role = krate.target.role;
    let mut lines = gap.split('\n').peekable();
    let mut out = lines.next().unwrap_or_default().to_owned();
    let mut follows_brace =
        before.is_none_or(|token| token.kind == Kind::L_CURLY) && out.trim().is_empty();
    let mut follows_blank = false;
    while let Some(line) = lines.next() {
        let is_last = lines.peek().is_none();
        if !is_last && line.trim().is_empty() {
            follows_blank = true;
            continue;
        }
        let at_edge = follows_brace || is_last && after.is_none_or(Token::closes);
        out.truncate(out.trim_end().len());
        out.push_str(if follows_blank && !at_edge && role == Role::Solution {
            "\n\n"
        } else {
            "\n"
        });
        // Within a block comment, spaces are its text.
        let is_code = is_last || line.trim_start().starts_with("//");
        out.push_str(&if is_code && !krate.target.is_binary {
            with_tabs(line)
        } else {
            line.to_owned()
        });
        (follows_brace, follows_blank) = (false, false);
    }
    let out = if before.is_none() { out.trim_start() } else { &out };
    (if after.is_none() { out.trim_end() } else { out }).to_owned()
}

fn with_tabs(line: &str) -> String {
    let (indentation, rest) = line.split_at(line.len() - line.trim_start().len());
    indentation.replace("    ", "\t") + rest
}
