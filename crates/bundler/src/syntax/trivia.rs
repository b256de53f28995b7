//! Comments and spaces, and how much of them goes when a node is deleted.

use std::ops::Range;

use ra_ap_parser::{Edition, LexedStr};

use super::{Kind, Node};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Comment {
    Plain,
    OuterDoc,
    InnerDoc,
}

impl Comment {
    fn of(text: &str) -> Self {
        match text.as_bytes() {
            [_, _, b'!', ..] => Self::InnerDoc,
            [_, b'/', b'/', b'/', ..] | [_, b'*', b'*', b'*' | b'/', ..] => Self::Plain,
            [_, b'/', b'/', ..] | [_, b'*', b'*', ..] => Self::OuterDoc,
            _ => Self::Plain,
        }
    }
}

/// The comments in `gap`, a part of `text` between two tokens.
pub fn comments(text: &str, gap: Range<usize>) -> Vec<(Comment, Range<usize>)> {
    if !text[gap.clone()].contains('/') {
        return Vec::new();
    }
    let lexed = LexedStr::new(Edition::CURRENT, &text[gap.clone()]);
    let found = (0..lexed.len()).filter(|&index| lexed.kind(index) == Kind::COMMENT);
    found
        .map(|index| {
            let Range { start, end } = lexed.text_range(index);
            (Comment::of(lexed.text(index)), gap.start + start..gap.start + end)
        })
        .collect()
}

/// Widens a range to its whole lines if nothing else is on them, else over the spaces on one side.
pub fn whole_lines(text: &str, range: Range<usize>) -> Range<usize> {
    let before = text[..range.start].trim_end_matches([' ', '\t']);
    let after = text[range.end..].trim_start_matches([' ', '\t']);
    let end = text.len() - after.len();
    let starts_line = before.is_empty() || before.ends_with('\n');
    match after.chars().next() {
        Some('\n') if starts_line => before.len()..end + 1,
        Some('\n') | None => before.len()..end,
        _ if starts_line || before.len() < range.start => range.start..end,
        _ => range,
    }
}

impl Node<'_> {
    fn gap_before(self) -> Range<usize> {
        self.token_before().map_or(0, |token| token.range().end)..self.range().start
    }

    /// The bytes to delete with this node: its comma in a list, and the comments about it.
    pub fn extent(self, text: &str) -> Range<usize> {
        let Range { mut start, mut end } = self.range();
        // A comment above an import is as likely to be about the file.
        let mut attached = self.kind() != Kind::USE;
        for (comment, range) in comments(text, self.gap_before()).into_iter().rev() {
            let line = text[..range.start].trim_end_matches([' ', '\t']);
            attached &= comment != Comment::InnerDoc
                && (line.is_empty() || line.ends_with('\n'))
                && text[range.end..start].matches('\n').count() <= 1;
            if attached || comment == Comment::OuterDoc {
                start = range.start;
            }
        }
        if let Some(comma) = self.token_after().filter(|token| token.kind == Kind::COMMA) {
            end = comma.range().end;
        }
        let line = text[end..].split('\n').next().unwrap_or_default();
        let remark = line.trim_start();
        if remark.starts_with("//") && Comment::of(remark) == Comment::Plain {
            end += line.len();
        }
        whole_lines(text, start..end)
    }

    /// The first offset in a file or a module's braces at which an item may stand.
    pub fn start_of_items(self, text: &str) -> usize {
        let inner = self.children().map_while(|child| {
            (child.kind() == Kind::ATTR).then_some(child)?.own_token(Kind::BANG)?;
            Some(child.range().end)
        });
        let open = self.own_token(Kind::L_CURLY).map_or(0, |brace| brace.range().end);
        let after = inner.last().unwrap_or(open);
        let next = self.tokens().iter().find(|token| token.start >= after);
        let gap = after..next.map_or(text.len(), |token| token.start);
        let docs = comments(text, gap).into_iter().rfind(|(kind, _)| *kind == Comment::InnerDoc);
        let end = docs.map_or(after, |(_, range)| range.end);
        // The next line, so that deleting the last attribute's line takes nothing with it.
        let rest = text[end..].trim_start_matches([' ', '\t']);
        if end > 0 && rest.starts_with('\n') { text.len() - rest.len() + 1 } else { end }
    }
}
