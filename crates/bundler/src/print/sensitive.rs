//! Where a macro could notice that doc comments or spaces are gone.

use std::ops::Range;

use crate::error::Result;
use crate::krate::Crate;
use crate::syntax::{Kind, Token, lex, span, tree_len};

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
            let tokens = lex(krate.source.text(), krate.id, krate.edition);
            found.note(&tokens.map_err(|error| error.within(&krate.source))?);
        }
        Ok(found)
    }

    pub fn note(&mut self, tokens: &[Token]) {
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
        arguments(tokens, |name| self.reads_docs && !PLAIN_MACROS.contains(&name))
    }

    /// The bytes in which a space may neither come nor go.
    pub fn to_spaces(&self, tokens: &[Token]) -> Vec<Range<usize>> {
        arguments(tokens, |name| {
            name == "stringify" || self.stringifies && !PLAIN_MACROS.contains(&name)
        })
    }
}

/// The outermost calls of the chosen macros, in order.
fn arguments(tokens: &[Token], is_chosen: impl Fn(&str) -> bool) -> Vec<Range<usize>> {
    let (mut ranges, mut at) = (Vec::new(), 0);
    while let [name, bang, group @ ..] = &tokens[at..] {
        at += 1;
        if name.kind == Kind::IDENT
            && bang.kind == Kind::BANG
            && group.first().is_some_and(Token::opens)
            && is_chosen(name.text)
        {
            let group = &group[..tree_len(group)];
            ranges.push(span(group));
            at += group.len();
        }
    }
    ranges
}

pub fn covers(ranges: &[Range<usize>], gap: &Range<usize>) -> bool {
    let after = ranges.partition_point(|range| range.start < gap.start);
    ranges[..after].last().is_some_and(|range| gap.end < range.end)
}
