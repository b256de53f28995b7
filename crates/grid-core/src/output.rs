//! Gathers an answer in one buffer.

pub mod print;

use std::fmt;
use std::io::{self, Write};

use crate::{InputError, Result};
use print::Print;

/// How much is gathered before it is written, by an output that is written as it grows.
const BATCH_LEN: usize = 64 << 10;

/// What a solution prints. Whole numbers skip `std::fmt`, and nothing makes a `String` on the way.
///
/// ```
/// # use grid_core::prelude::*;
/// let mut out = Output::default();
/// out.line(("Case", 1, vec![2, 3]));
/// out.words((1..=3).map(|n| n * n));
/// out.lines(["YES", "NO"]);
/// out.line((decimals(0.5, 2), or_else(None::<u32>, -1)));
/// ```
#[derive(Default)]
pub struct Output {
    bytes: Vec<u8>,
    is_streamed: bool,
    /// The first error in writing.
    failure: Option<InputError>,
}

impl Output {
    /// Prints a value and a line break.
    #[inline]
    pub fn line(&mut self, value: impl Print) {
        value.print(self);
        self.bytes.push(b'\n');
        self.write_if_due();
    }

    /// Prints each value on a line of its own.
    pub fn lines(&mut self, values: impl IntoIterator<Item = impl Print>) {
        // Values that are looked up in a large table come sooner if several are fetched at once.
        let (mut values, mut batch) = (values.into_iter().fuse(), Vec::new());
        loop {
            batch.extend(values.by_ref().take(256));
            if batch.is_empty() {
                return;
            }
            batch.drain(..).for_each(|value| self.line(value));
        }
    }

    /// Prints all the values on one line, with a space between them.
    pub fn words(&mut self, values: impl IntoIterator<Item = impl Print>) {
        self.separated(values, " ");
        self.bytes.push(b'\n');
    }

    /// Makes `write!` and `writeln!` work, with no import and no `Result` to handle.
    pub fn write_fmt(&mut self, text: fmt::Arguments<'_>) {
        self.bytes.write_fmt(text).expect("a Vec takes any text");
        self.write_if_due();
    }

    /// From now on, writes to standard output as the text grows, so that a long answer takes little
    /// memory and time. Bad input then no longer keeps all of it back.
    pub fn stream(&mut self) {
        self.is_streamed = true;
    }

    /// Writes what is left.
    pub(crate) fn finish(self) -> Result<()> {
        if let Some(error) = self.failure { Err(error) } else { write_stdout(&self.bytes) }
    }

    #[inline]
    fn write_if_due(&mut self) {
        if self.is_streamed && self.bytes.len() >= BATCH_LEN {
            self.failure = self.failure.take().or(write_stdout(&self.bytes).err());
            self.bytes.clear();
        }
    }

    fn separated(&mut self, values: impl IntoIterator<Item = impl Print>, separator: &str) {
        for (index, value) in values.into_iter().enumerate() {
            if index > 0 {
                separator.print(self);
            }
            value.print(self);
            self.write_if_due();
        }
    }

    /// Writes eight digits at a time, with no branch on how many of the first are needed.
    #[inline]
    fn push_decimal(&mut self, number: u64) {
        const BLOCK: u64 = 100_000_000;
        let (start, mut len) = (self.bytes.len(), 0);
        self.bytes.extend_from_slice(&[0; 24]);
        let room = &mut self.bytes[start..][..24];
        let mut push = |block: u64, is_first: bool| {
            let digits = eight_digits(block);
            let zeros = if is_first { (digits | 1 << 56).trailing_zeros() as usize / 8 } else { 0 };
            let text = (digits | u64::from_le_bytes([b'0'; 8])) >> (8 * zeros);
            room[len..len + 8].copy_from_slice(&text.to_le_bytes());
            len += 8 - zeros;
        };
        if number < BLOCK {
            push(number, true);
        } else if number < BLOCK * BLOCK {
            push(number / BLOCK, true);
            push(number % BLOCK, false);
        } else {
            push(number / BLOCK / BLOCK, true);
            push(number / BLOCK % BLOCK, false);
            push(number % BLOCK, false);
        }
        self.bytes.truncate(start + len);
    }

    /// Signs are often hard to predict, and taking one back is quicker than a wrong guess.
    fn push_signed(&mut self, number: i64) {
        self.bytes.push(b'-');
        self.bytes.truncate(self.bytes.len() - usize::from(number >= 0));
        self.push_decimal(number.unsigned_abs());
    }
}

/// The digits of a number below 10^8, one in each byte, with the first in the lowest.
#[inline]
fn eight_digits(number: u64) -> u64 {
    static FOUR_DIGITS: [u32; 10_000] = {
        let (mut table, mut n) = ([0; 10_000], 0);
        while n < 10_000 {
            table[n as usize] =
                (n / 1000) | (n / 100 % 10) << 8 | (n / 10 % 10) << 16 | (n % 10) << 24;
            n += 1;
        }
        table
    };
    let four = |n: u32| u64::from(FOUR_DIGITS[n as usize]);
    four(number as u32 / 10_000) | four(number as u32 % 10_000) << 32
}

pub fn write_stdout(answer: &[u8]) -> Result<()> {
    let written = io::stdout().write_all(answer).and_then(|()| io::stdout().flush());
    written.map_err(|error| InputError(format!("cannot write the answer: {error}")))
}

#[cfg(test)]
mod tests {
    use crate::prelude::*;

    fn printed(value: impl Print) -> String {
        let mut out = Output::default();
        value.print(&mut out);
        String::from_utf8(out.bytes).unwrap()
    }

    #[test]
    fn whole_numbers_print_as_std_prints_them() {
        let powers = (0..20).map(|exponent| 10_u64.pow(exponent));
        let edges =
            powers.flat_map(|power| [power - 1, power, power + 1]).chain([1 << 63, u64::MAX]);
        // Each half of a block of eight digits is looked up on its own, so this tries every half.
        let halves = (0..10_000).flat_map(|half| [half * 10_000 + 9_999, 99_990_000 + half]);
        let scattered = (0..20_000_u64).map(|n| n.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (n % 64));
        for number in edges.chain(halves).chain(scattered) {
            let negative = (number as i64).wrapping_neg();
            assert_eq!(printed((number, negative)), format!("{number} {negative}"));
        }
    }

    #[test]
    fn other_values_print_with_spaces_between_them() {
        assert_eq!(printed((i8::MIN, u8::MAX, u128::MAX)), format!("-128 255 {}", u128::MAX));
        assert_eq!(printed(("é", '벽', 'x', String::from("a b"))), "é 벽 x a b");
        assert_eq!(printed((vec![1, 2], [0.5], &[true][..], Vec::<u8>::new())), "1 2 0.5 true ");
        let (some, none) = (or_else(Some(7), -1), or_else(None::<u32>, "No"));
        assert_eq!(
            printed((decimals(2.0_f32 / 3.0, 3), some, none, displayed('x'))),
            "0.667 7 No x"
        );
    }

    #[test]
    fn a_grid_prints_alike_in_both_ways() {
        let size = Size { rows: 2, cols: 2 };
        let (letters, numbers) = (
            Grid::from_vec(size, vec!['a', 'é', ' ', '#']),
            Grid::from_vec(size, vec![1, -2, 30, 4]),
        );
        assert_eq!([printed(&letters), letters.to_string()], ["aé\n #"; 2]);
        assert_eq!([printed(&numbers), numbers.to_string()], ["1 -2\n30 4"; 2]);
    }

    #[test]
    fn lines_and_words_keep_their_order() {
        let mut out = Output::default();
        out.lines(0..1000);
        out.words(["a", "b"]);
        writeln!(out, "end");
        let lines: String = (0..1000).map(|n| format!("{n}\n")).collect();
        assert_eq!(out.bytes, (lines + "a b\nend\n").as_bytes());
    }
}
