//! Where a macro could notice that doc comments or spaces are gone.

use std::ops::Range;

use crate::error::Result;
use crate::krate::Crate;
use crate::syntax::{Token, macro_arguments};

#[derive(Clone, Default)]
pub struct Sensitivity {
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
        let mut stringifies = false;
        for krate in crates {
            let is_call =
                |it: &[Token]| (it[0].text, it[1].text, it[3].text) == ("stringify", "!", "$");
            stringifies |= krate.tokens()?.windows(4).any(is_call);
        }
        Ok(Self { stringifies })
    }

    /// The bytes in which a space may neither come nor go.
    pub fn to_spaces(&self, tokens: &[Token]) -> Vec<Range<usize>> {
        macro_arguments(tokens, |name| {
            name == "stringify" || self.stringifies && !PLAIN_MACROS.contains(&name)
        })
    }
}

/// The bytes in which doc comments have to stay. `link` has made attributes of those that other
/// macros read.
pub fn quoted(tokens: &[Token]) -> Vec<Range<usize>> {
    macro_arguments(tokens, |name| name == "stringify")
}

pub fn covers(ranges: &[Range<usize>], gap: &Range<usize>) -> bool {
    let after = ranges.partition_point(|range| range.start < gap.start);
    ranges[..after].last().is_some_and(|range| gap.end < range.end)
}
