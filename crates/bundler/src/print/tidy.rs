//! Drops the comments that a crate's role does not keep, and indents modules that were files.
//! Only the gaps between tokens change, so a string that spans lines keeps every byte.

use super::sensitive::{Sensitivity, covers};
use crate::error::Result;
use crate::krate::{Crate, Role};
use crate::source::{Edits, Source};
use crate::syntax::{Comment, Kind, Token, comments, lex, whole_lines};

const INDENT: usize = 4;

pub fn tidy(krate: &Crate, sensitivity: &Sensitivity) -> Result<Source> {
    let lexed =
        |source| lex(Source::text(source), krate.id, krate.edition).map_err(|e| e.within(source));
    let source = &krate.source;
    let stripped = source.edited(strip_comments(
        source.text(),
        &lexed(source)?,
        krate.target.role,
        sensitivity,
    ));
    let base = if krate.target.is_binary { 0 } else { INDENT };
    let is_compact = krate.target.role == Role::ThirdParty;
    Ok(stripped.edited(indent(stripped.text(), &lexed(&stripped)?, base, is_compact)))
}

/// The gap before each token, and the one after the last.
fn gaps<'t>(text: &str, tokens: &'t [Token]) -> impl Iterator<Item = std::ops::Range<usize>> + 't {
    let starts = std::iter::once(0).chain(tokens.iter().map(|token| token.range().end));
    starts
        .zip(tokens.iter().map(|token| token.start).chain([text.len()]))
        .map(|(start, end)| start..end)
}

fn strip_comments(text: &str, tokens: &[Token], role: Role, sensitivity: &Sensitivity) -> Edits {
    let read_by_macros = sensitivity.to_docs(tokens);
    let mut edits = Edits::default();
    for gap in gaps(text, tokens) {
        for (kind, range) in comments(text, gap.clone()) {
            let stays = match kind {
                Comment::Plain => role != Role::ThirdParty,
                _ => role == Role::Solution || covers(&read_by_macros, &gap),
            };
            if !stays {
                // A comment may be all that keeps two tokens apart.
                let range = whole_lines(text, range);
                let is_all = range.start <= gap.start && range.end >= gap.end;
                edits.replace(range, if is_all { " " } else { "" });
            }
        }
    }
    edits
}

/// A module whose lines start at the margin, as those of a file do.
struct Flush {
    depth: usize,
    /// The columns added to its closing brace, and to the lines inside.
    close: usize,
    inside: usize,
}

/// Compact text has tabs and no blank lines: it is there to be compiled, more than to be read.
fn indent(text: &str, tokens: &[Token], base: usize, is_compact: bool) -> Edits {
    let mut edits = Edits::default();
    let mut modules: Vec<Flush> = Vec::new();
    let mut depth = 0;
    for (at, gap) in gaps(text, tokens).enumerate() {
        let (previous, next) = (tokens[..at].last(), tokens.get(at));
        let outer = modules.last().map_or(base, |module| module.inside);
        if let [.., keyword, _, brace] = &tokens[..at]
            && (keyword.kind, brace.kind) == (Kind::MOD_KW, Kind::L_CURLY)
            && starts_at_margin(&text[gap.start..])
        {
            let line = text[..keyword.start].rsplit('\n').next().unwrap_or_default();
            let close = outer + line.len() - line.trim_start().len();
            modules.push(Flush { depth, close, inside: close + INDENT });
        }
        let added = modules.last().map_or(base, |module| module.inside);
        let closes = next.is_some_and(Token::closes);
        let closed = modules.pop_if(|module| closes && module.depth == depth);
        depth = depth + usize::from(next.is_some_and(Token::opens)) - usize::from(closes);

        let old = &text[gap.clone()];
        if old.contains('\n') || previous.is_none() || next.is_none() {
            let last = closed.map_or(added, |module| module.close);
            let edge = Edge {
                start: previous.is_none_or(|token| token.kind == Kind::L_CURLY),
                end: closes || next.is_none(),
            };
            let mut new = lay_out(old, previous.is_none(), (added, last), edge, is_compact);
            if next.is_none() {
                new.truncate(new.trim_end().len());
            }
            if new != old {
                edits.replace(gap, new);
            }
        }
    }
    edits
}

fn starts_at_margin(body: &str) -> bool {
    let first_line = body.strip_prefix('\n').map(|rest| rest.trim_start_matches('\n'));
    first_line.is_some_and(|line| !line.starts_with([' ', '\t']))
}

/// Whether a gap is at the start or the end of a block, where a blank line has no use.
#[derive(Clone, Copy)]
struct Edge {
    start: bool,
    end: bool,
}

/// `added` holds the columns for the gap's comment lines, and for the line of the next token.
fn lay_out(
    gap: &str,
    starts_text: bool,
    added: (usize, usize),
    edge: Edge,
    is_compact: bool,
) -> String {
    let lines: Vec<&str> = gap.split('\n').collect();
    let mut out = String::new();
    let (mut blank, mut at_start) = (false, edge.start);
    for (index, line) in lines.iter().enumerate() {
        let is_last = index + 1 == lines.len();
        if index == 0 && !starts_text {
            out.push_str(if is_last { line } else { line.trim_end() });
        } else if !is_last && line.trim().is_empty() {
            blank = true;
        } else {
            let wants_blank = blank && !at_start && !is_compact && !(is_last && edge.end);
            out.push_str(if starts_text && at_start {
                ""
            } else if wants_blank {
                "\n\n"
            } else {
                "\n"
            });
            let columns = if is_last { added.1 } else { added.0 };
            let content = line.trim_start_matches(' ');
            let width = columns + line.len() - content.len();
            out.push_str(&if is_compact { "\t".repeat(width / INDENT) } else { " ".repeat(width) });
            out.push_str(content);
            (blank, at_start) = (false, false);
        }
    }
    out
}
