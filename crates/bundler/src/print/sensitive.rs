//! Where a macro could notice that doc comments or spaces are gone.

use std::ops::Range;

use crate::error::Result;
use crate::krate::Crate;
use crate::syntax::{Token, macro_arguments, tree_len};

#[derive(Default)]
pub struct Sensitivity {
    /// Some macro takes a doc comment apart, or demands an attribute.
    reads_docs: bool,
    /// Some macro turns its arguments into text, spaces included.
    stringifies: bool,
}

/// These read their arguments as ordinary code.
const PLAIN_MACROS: [&str; 10] = [
    "eprint", "eprintln", "format", "matches", "panic", "print", "println", "vec", "write",
    "writeln",
];

impl Sensitivity {
    pub fn of(crates: &[&Crate]) -> Result<Self> {
        let mut found = Self::default();
        for krate in crates {
            found.note(&krate.tokens()?);
        }
        Ok(found)
    }

    fn note(&mut self, tokens: &[Token]) {
        for at in 0..tokens.len() {
            let text = |ahead: usize| tokens.get(at + ahead).map_or("", |token| token.text);
            let is_optional = at >= 2
                && tokens[at - 2].text == "$"
                && text(1 + tree_len(&tokens[at + 1..])) == ")";
            match (text(0), text(1), text(2), text(3), text(4)) {
                ("stringify", "!", _, "$", _) => self.stringifies = true,
                ("#", "[", "doc", "=", "$") => self.reads_docs |= text(6) == ":",
                ("#", "[", "$", _, ":") => self.reads_docs |= !is_optional,
                _ => {}
            }
        }
    }

    /// The bytes in which doc comments have to stay.
    pub fn to_docs(&self, tokens: &[Token]) -> Vec<Range<usize>> {
        macro_arguments(tokens, |name| self.reads_docs && !PLAIN_MACROS.contains(&name))
    }

    /// The bytes in which a space may neither come nor go.
    pub fn to_spaces(&self, tokens: &[Token]) -> Vec<Range<usize>> {
        macro_arguments(tokens, |name| {
            name == "stringify" || self.stringifies && !PLAIN_MACROS.contains(&name)
        })
    }
}

pub fn covers(ranges: &[Range<usize>], gap: &Range<usize>) -> bool {
    let after = ranges.partition_point(|range| range.start < gap.start);
    ranges[..after].last().is_some_and(|range| gap.end < range.end)
}
