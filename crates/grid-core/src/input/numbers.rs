//! Numbers: one, a list or a grid, each checked against a range.

/// Edition 2018, which a bundle may have, lacks this in its prelude.
use std::convert::TryFrom;
use std::fmt::Display;
use std::ops::{Bound, RangeBounds};
use std::str::FromStr;

use super::room_for;
use crate::{Grid, Input, InputError, Result, Size};

impl Input {
    /// The next token, as a number of any type within `range`; `..` takes all of the type.
    #[inline]
    pub fn number<T>(&mut self, name: &str, range: impl RangeBounds<T>) -> Result<T>
    where
        T: FromStr + PartialOrd + Display,
    {
        match std::str::from_utf8(self.token()?).map(str::parse) {
            Ok(Ok(value)) if range.contains(&value) => Ok(value),
            _ => Err(self.range_error(name, range)),
        }
    }

    /// The next `count` numbers, each within `range`. Runs of single digits skip the parser.
    ///
    /// The list has room to push one more value: a last cell that follows other rules, say.
    ///
    /// ```
    /// # use grid_core::Input;
    /// assert_eq!(Input::new("3 -1 4").numbers(3, "a height", -9..=9), Ok(vec![3, -1, 4]));
    /// ```
    pub fn numbers<T>(
        &mut self,
        count: usize,
        name: &str,
        range: impl RangeBounds<T>,
    ) -> Result<Vec<T>>
    where
        T: FromStr + PartialOrd + Display + TryFrom<u8>,
    {
        let allows = |digit| T::try_from(digit).map_or(false, |value| range.contains(&value));
        let digit_limit = (0..10).take_while(|&digit| allows(digit)).count() as u16;
        self.many(count, digit_limit, |input| {
            input.number(name, (range.start_bound(), range.end_bound()))
        })
    }

    /// Calls `read` for each value, but for runs of single digits below `digit_limit`.
    ///
    /// One single digit suggests that more follow. The last value is always read as a token, so
    /// that a later `error` points at it.
    #[inline]
    pub(super) fn many<T: TryFrom<u8>>(
        &mut self,
        count: usize,
        digit_limit: u16,
        read: impl Fn(&mut Input) -> Result<T>,
    ) -> Result<Vec<T>> {
        let to_value = |pair: &[u8]| T::try_from(pair[0] - b'0').ok().expect("a digit in range");
        let mut values = room_for(count);
        while values.len() < count {
            if self.end - self.start == 1 && self.bytes.get(self.end + 2) == Some(&b' ') {
                let rest = &self.bytes[self.end + 1..];
                let most = (count - values.len() - 1).min(rest.len() / 2);
                let digits = spaced_digits(&rest[..2 * most], digit_limit);
                values.extend(digits.chunks_exact(2).map(to_value));
                self.start += digits.len();
                self.end += digits.len();
            }
            values.push(read(self)?);
        }
        Ok(values)
    }

    /// A grid of numbers, row by row, each within `range`.
    pub fn grid<T>(&mut self, size: Size, name: &str, range: impl RangeBounds<T>) -> Result<Grid<T>>
    where
        T: FromStr + PartialOrd + Display + TryFrom<u8>,
    {
        Ok(Grid::from_vec(size, self.numbers(size.rows.saturating_mul(size.cols), name, range)?))
    }

    /// A grid of digits with no spaces between them, each row one token and each digit within
    /// `range`.
    ///
    /// ```
    /// # use grid_core::{Input, Size};
    /// let grid = Input::new("012\n900").digit_grid(Size { rows: 2, cols: 3 }, "a height", ..)?;
    /// assert_eq!(grid.to_string(), "0 1 2\n9 0 0");
    /// # Ok::<(), grid_core::InputError>(())
    /// ```
    pub fn digit_grid(
        &mut self,
        size: Size,
        name: &str,
        range: impl RangeBounds<u8>,
    ) -> Result<Grid<u8>> {
        let low = (0..10).find(|digit| range.contains(digit)).unwrap_or(9);
        let high = (0..10).rfind(|digit| range.contains(digit)).unwrap_or(0);
        let is_allowed = |byte: u8| (b'0' + low <= byte) & (byte <= b'0' + high);
        let mut cells = room_for(size.rows.saturating_mul(size.cols));
        for _ in 0..size.rows {
            let row = self.token()?;
            // With no early exit this check vectorises, so a bad digit is looked for afterwards.
            if !row.iter().fold(true, |all, &byte| all & is_allowed(byte)) {
                self.start += row.iter().take_while(|&&byte| is_allowed(byte)).count();
                // The error shows the one character, but the whole row counts as read.
                let row_end = self.end;
                if self.bytes[self.start].is_ascii() {
                    self.end = self.start + 1;
                }
                let error = self.range_error(name, low..=high);
                self.end = row_end;
                return Err(error);
            }
            if row.len() != size.cols {
                return Err(self.error(&format!("a row of {} digits", size.cols)));
            }
            cells.extend(row.iter().map(|byte| byte - b'0'));
        }
        Ok(Grid::from_vec(size, cells))
    }

    #[cold]
    fn range_error<T: Display>(&self, name: &str, range: impl RangeBounds<T>) -> InputError {
        let show = |bound: Bound<&T>, extreme| match bound {
            Bound::Included(end) => end.to_string(),
            Bound::Excluded(end) => format!("just short of {end}"),
            Bound::Unbounded => format!("{}::{extreme}", std::any::type_name::<T>()),
        };
        let (low, high) = (show(range.start_bound(), "MIN"), show(range.end_bound(), "MAX"));
        let allowed = if low == high { low } else { format!("{low} to {high}") };
        self.error(&format!("{name} ({allowed})"))
    }
}

/// The longest start of `text` that repeats a digit below `limit` and one space.
///
/// As one little-endian number, a digit and a space exceed "0 " by just the digit's value. Whole
/// blocks are checked with no early exit, which takes a few vector instructions.
fn spaced_digits(text: &[u8], limit: u16) -> &[u8] {
    const ZERO: u16 = u16::from_le_bytes(*b"0 ");
    let fits = |pair: &[u8]| u16::from_le_bytes([pair[0], pair[1]]).wrapping_sub(ZERO) < limit;
    let all_fit = |block: &&[u8]| block.chunks_exact(2).fold(true, |all, pair| all & fits(pair));
    let in_blocks = 32 * text.chunks_exact(32).take_while(all_fit).count();
    let after_blocks = 2 * text[in_blocks..].chunks_exact(2).take_while(|pair| fits(pair)).count();
    &text[..in_blocks + after_blocks]
}
