//! Reads words and grids.

use grid_core::Size;

use super::{Read, Reader, quote};
use crate::syntax::{Grid, Word};

impl<'a> Reader<'a> {
    pub(super) fn word(&mut self, Word { alphabet, length, order }: &Word) -> Read<()> {
        // An empty word is no token, so only its line can tell.
        let own_lines = if self.progress.is_within_line { 1 } else { 2 };
        let mut lines = self.input[self.progress.offset..].split('\n').take(own_lines);
        let is_empty = self.value(&length.bounds.high) == 0
            || self.value(&length.bounds.low) == 0 && lines.all(is_blank);
        let token = if is_empty { self.empty_word() } else { self.token("a word")? };
        let what = || format!("the length {} of {}", token.len(), quote(token));
        self.require_within(length, token.len() as i128, what);
        let letters = self.letters(token, alphabet);
        self.record_number(length, token.len() as i64);
        self.record(Size { rows: 1, cols: letters.len() }, &letters);
        if !order.is_free() {
            let bytes: Vec<_> = token.bytes().map(i64::from).collect();
            self.compare_with_earlier_rounds(length.slot, *order, &bytes);
        }
        self.keep_elements(length.slot, Size { rows: 1, cols: letters.len() }, &letters);
        self.assign(length.slot, token.len() as i128);
        Ok(())
    }

    /// Goes on to the blank line that stands for it, if there is one.
    fn empty_word(&mut self) -> &'a str {
        let mut lines = self.input[self.progress.offset..].split('\n');
        if let (Some(rest), Some(next)) = (lines.next(), lines.next())
            && !self.progress.is_within_line
            && is_blank(rest)
            && is_blank(next)
        {
            self.progress.offset += rest.len() + 1;
        }
        ""
    }

    pub(super) fn grid(&mut self, grid: &Grid) -> Read<()> {
        let (rows, cols) = (self.length(&grid.rows), self.length(&grid.cols));
        let characters = [grid.alphabet.as_slice(), &grid.marks].concat();
        let mut cells = Vec::new();
        for _ in 0..if cols == 0 { 0 } else { rows } {
            let row = self.token("a row of the grid")?;
            self.require(row.len() == cols, || format!("{} is not {cols} long", quote(row)));
            cells.extend(self.letters(row, &characters));
        }
        for (index, &mark) in (grid.alphabet.len() as i64..).zip(&grid.marks) {
            let count = cells.iter().filter(|&&cell| cell == index).count();
            self.require(count == 1, || format!("`{}` stands {count} times", char::from(mark)));
            let at = cells.iter().position(|&cell| cell == index).unwrap_or(0);
            let place = [at / cols.max(1), at % cols.max(1)].map(|it| it as i64);
            self.record(Size { rows: 1, cols: 2 }, &place);
        }
        let is_whole = cells.len() == rows.saturating_mul(cols);
        let size = if is_whole { Size { rows, cols } } else { Size { rows: 1, cols: cells.len() } };
        self.record(size, &cells);
        self.keep_elements(grid.slot, size, &cells);
        self.assign(grid.slot, 0);
        Ok(())
    }

    /// Each character's index in the alphabet, or -1.
    fn letters(&mut self, token: &str, alphabet: &[u8]) -> Vec<i64> {
        let index = |byte| alphabet.iter().position(|&it| it == byte).map_or(-1, |it| it as i64);
        let letters: Vec<_> = token.bytes().map(index).collect();
        self.progress.wrong_literals += usize::from(letters.contains(&-1));
        self.require(!letters.contains(&-1), || format!("{} has another character", quote(token)));
        letters
    }
}

fn is_blank(line: &str) -> bool {
    line.trim_ascii_start().is_empty()
}
