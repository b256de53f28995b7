//! Gathers an answer in one buffer.

use std::fmt;
use std::io::Write;

use crate::Grid;

/// What a solution prints. Whole numbers skip `std::fmt`, and nothing makes a `String` on the way.
///
/// ```
/// # use grid_core::prelude::*;
/// let mut out = Output::default();
/// out.line(("Case", 1, vec![2, 3]));
/// out.words((1..=3).map(|n| n * n));
/// out.lines(["YES", "NO"]);
/// writeln!(out, "{:.2}", 0.5);
/// assert_eq!(out.as_bytes(), b"Case 1 2 3\n1 4 9\nYES\nNO\n0.50\n");
/// ```
#[derive(Clone, Debug, Default)]
pub struct Output {
    bytes: Vec<u8>,
}

impl Output {
    /// Prints a value and a line break.
    pub fn line(&mut self, value: impl Print) {
        value.print(self);
        self.bytes.push(b'\n');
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
    }

    /// All that has been printed, as UTF-8.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    fn separated(&mut self, values: impl IntoIterator<Item = impl Print>, separator: &str) {
        for (index, value) in values.into_iter().enumerate() {
            if index > 0 {
                separator.print(self);
            }
            value.print(self);
        }
    }

    /// Pushes eight digits at a time, with no branch on how many of them are needed.
    fn push_decimal(&mut self, number: u64) {
        const BLOCK: u64 = 100_000_000;
        let digits = eight_digits(number % BLOCK);
        let leading_zeros = if number < BLOCK {
            (digits.trailing_zeros() as usize / 8).min(7)
        } else {
            self.push_decimal(number / BLOCK);
            0
        };
        let text = (digits | u64::from_le_bytes([b'0'; 8])) >> (8 * leading_zeros);
        self.bytes.extend_from_slice(&text.to_le_bytes());
        self.bytes.truncate(self.bytes.len() - leading_zeros);
    }

    fn push_signed(&mut self, number: i64) {
        // Signs are often hard to predict, and taking one back is quicker than a wrong guess.
        self.bytes.push(b'-');
        self.bytes.truncate(self.bytes.len() - usize::from(number >= 0));
        self.push_decimal(number.unsigned_abs());
    }
}

/// The digits of a number below 10^8, one in each byte, with the first in the lowest.
///
/// The number is split in two, then both halves at once, then all four quarters. Each division is
/// a multiplication and a shift, which is exact for parts so small and spills into no other part.
fn eight_digits(number: u64) -> u64 {
    let halves = (number / 10_000) | (number % 10_000) << 32;
    let hundreds = ((halves * 10_486) >> 20) & 0x0000_007F_0000_007F;
    let quarters = hundreds | (halves - 100 * hundreds) << 16;
    let tens = ((quarters * 103) >> 10) & 0x000F_000F_000F_000F;
    tens | (quarters - 10 * tens) << 8
}

/// A value that an [`Output`] can print: a number, text, a grid, or a list or tuple of those,
/// whose items get a space between them. For anything else that is `Display`, use `writeln!`.
pub trait Print {
    /// Prints the value, with no line break after it.
    fn print(&self, out: &mut Output);
}

macro_rules! impl_print {
    ($($type:ty),* => |$value:ident, $out:ident| $body:expr) => {$(
        impl Print for $type {
            #[inline]
            #[allow(clippy::unnecessary_cast)] // one body serves every width
            fn print(&self, $out: &mut Output) {
                let $value = self;
                $body
            }
        }
    )*};
}

impl_print!(u8, u16, u32, u64, usize => |number, out| out.push_decimal(*number as u64));
impl_print!(i8, i16, i32, i64, isize => |number, out| out.push_signed(*number as i64));
impl_print!(str, String => |text, out| out.bytes.extend_from_slice(text.as_bytes()));
impl_print!(char => |letter, out| match letter.is_ascii() {
    true => out.bytes.push(*letter as u8),
    false => write!(out, "{letter}"),
});
impl_print!(u128, i128, f32, f64, bool, fmt::Arguments<'_> => |value, out| write!(out, "{value}"));

impl<T: Print + ?Sized> Print for &T {
    fn print(&self, out: &mut Output) {
        T::print(self, out);
    }
}

impl<T: Print> Print for [T] {
    fn print(&self, out: &mut Output) {
        out.separated(self, " ");
    }
}

impl<T: Print, const N: usize> Print for [T; N] {
    fn print(&self, out: &mut Output) {
        out.separated(self, " ");
    }
}

impl<T: Print> Print for Vec<T> {
    fn print(&self, out: &mut Output) {
        out.separated(self, " ");
    }
}

impl<A: Print, B: Print> Print for (A, B) {
    fn print(&self, out: &mut Output) {
        self.0.print(out);
        out.bytes.push(b' ');
        self.1.print(out);
    }
}

impl<A: Print, B: Print, C: Print> Print for (A, B, C) {
    fn print(&self, out: &mut Output) {
        ((&self.0, &self.1), &self.2).print(out);
    }
}

impl<A: Print, B: Print, C: Print, D: Print> Print for (A, B, C, D) {
    fn print(&self, out: &mut Output) {
        ((&self.0, &self.1), (&self.2, &self.3)).print(out);
    }
}

impl<T: Print + 'static> Print for Grid<T> {
    fn print(&self, out: &mut Output) {
        for (index, row) in self.rows().enumerate() {
            if index > 0 {
                out.bytes.push(b'\n');
            }
            out.separated(row, Self::cell_separator());
        }
    }
}
