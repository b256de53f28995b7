//! Values that are read by their type alone.

/// Edition 2018, which a bundle may have, lacks these in its prelude.
use std::convert::{TryFrom, TryInto};
use std::str::FromStr;

use super::{is_space, room_for};
use crate::{Grid, Input, Result, Size};

/// Times a byte, it is eight of them.
const EACH_BYTE: u64 = u64::MAX / 255;
const POWERS_OF_TEN: [u64; 8] = [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000];

impl Input {
    /// The next value: a number, a `String`, a `char`, a word as a `Vec<char>` or a `Vec<u8>`, an
    /// [`Index1`], a [`Size`] (the height first), or a tuple of those.
    ///
    /// ```
    /// # use grid_core::prelude::*;
    /// let mut input = Input::new("3 2\n5 -6 7\n1 2\n3 1\n");
    /// let (n, m) = input.read()?;
    /// let values: Vec<i64> = input.list(n)?;
    /// let edges: Vec<(Index1, Index1)> = input.list(m)?;
    /// let (Index1(from), Index1(to)) = edges[1];
    /// assert_eq!((values[from], values[to]), (7, 5));
    /// # Ok::<(), InputError>(())
    /// ```
    #[inline(always)]
    pub fn read<T: FromInput>(&mut self) -> Result<T> {
        T::from_input(self)
    }

    /// The next `count` values, each as [`read`](Input::read) takes it.
    pub fn list<T: FromInput>(&mut self, count: usize) -> Result<Vec<T>> {
        T::list_from_input(self, count)
    }

    /// A grid of values with spaces between them, row by row.
    pub fn table<T: FromInput>(&mut self, size: Size) -> Result<Grid<T>> {
        Ok(Grid::from_vec(size, self.list(size.rows.saturating_mul(size.cols))?))
    }

    #[inline(always)]
    fn integer<T: TryFrom<i128> + FromStr>(&mut self, expected: &str) -> Result<T> {
        let Some(value) = self.plain_integer(T::try_from(-1).is_ok()) else {
            return self.parsed(expected);
        };
        T::try_from(value).map_err(|_| self.error(expected))
    }

    #[inline(never)]
    fn parsed<T: FromStr>(&mut self, expected: &str) -> Result<T> {
        let value = std::str::from_utf8(self.token()?).map(str::parse);
        if let Ok(Ok(value)) = value { Ok(value) } else { Err(self.error(expected)) }
    }

    /// Takes eight digits at a time. It reads nothing of a token that is long or odd, or that is
    /// near the end of what has arrived.
    ///
    /// In `word`, a digit has become its value. Any other byte has a high bit set, at least plus 6.
    #[inline(always)]
    fn plain_integer(&mut self, is_signed: bool) -> Option<i128> {
        let mut start = self.end + 1;
        while is_space(*self.bytes.get(start)?) {
            start += 1;
        }
        let bytes = self.bytes.get(start..start + 32)?;
        let sign = usize::from(is_signed && bytes[0] == b'-');
        let (mut value, mut len) = (0_u64, 0);
        for block in bytes[sign..][..24].chunks(8) {
            let word = u64::from_le_bytes(block.try_into().ok()?) ^ (EACH_BYTE * b'0' as u64);
            let others = (word | word.wrapping_add(EACH_BYTE * 6)) & (EACH_BYTE * 0xF0);
            if others != 0 {
                let count = others.trailing_zeros() as usize / 8;
                let digits = value_of(word << (63 - 8 * count) << 1);
                value = value.wrapping_mul(POWERS_OF_TEN[count]).wrapping_add(digits);
                len += count;
                break;
            }
            (value, len) = (value.wrapping_mul(100_000_000).wrapping_add(value_of(word)), len + 8);
        }
        if !(1..20).contains(&len) || !is_space(bytes[sign + len]) {
            return None;
        }
        (self.start, self.end) = (start, start + sign + len);
        Some(if sign == 1 { -i128::from(value) } else { value.into() })
    }
}

/// The number whose digits are these bytes, with the first in the lowest. Each multiplication joins
/// neighbours: digits into pairs, pairs into fours, and those into one.
#[inline(always)]
fn value_of(digits: u64) -> u64 {
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    fours.wrapping_mul(10_000 << 32 | 1) >> 32
}

/// A type that [`Input::read`] can read. Implement it for a type of your own.
pub trait FromInput: Sized {
    /// Reads one value.
    fn from_input(input: &mut Input) -> Result<Self>;

    /// Integers have a faster way.
    #[doc(hidden)]
    fn list_from_input(input: &mut Input, count: usize) -> Result<Vec<Self>> {
        let mut values = room_for(count);
        for _ in 0..count {
            values.push(Self::from_input(input)?);
        }
        Ok(values)
    }
}

macro_rules! read_integers {
    ($($type:ty),*) => {$(
        impl FromInput for $type {
            #[inline(always)]
            fn from_input(input: &mut Input) -> Result<Self> {
                input.integer(concat!("an integer (", stringify!($type), ")"))
            }

            fn list_from_input(input: &mut Input, count: usize) -> Result<Vec<Self>> {
                input.many(count, 10, Self::from_input)
            }
        }
    )*};
}

read_integers!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);

macro_rules! read_others {
    (|$input:ident| $($type:ty => $read:expr,)*) => {$(
        impl FromInput for $type {
            fn from_input($input: &mut Input) -> Result<Self> {
                $read
            }
        }
    )*};
}

read_others! { |input|
    f32 => input.parsed("a number"),
    f64 => input.parsed("a number"),
    char => input.parsed("one character"),
    String => input.word("a word"),
    Vec<u8> => input.word("a word").map(Vec::from),
    Vec<char> => Ok(input.word("a word")?.chars().collect()),
}

impl FromInput for Size {
    fn from_input(input: &mut Input) -> Result<Self> {
        Ok(Size { rows: input.read()?, cols: input.read()? })
    }
}

/// An index that the input counts from 1. It holds the index counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Index1(pub usize);

impl FromInput for Index1 {
    #[inline(always)]
    fn from_input(input: &mut Input) -> Result<Self> {
        const EXPECTED: &str = "an index from 1";
        let index = input.integer::<usize>(EXPECTED)?.checked_sub(1);
        index.map(Index1).ok_or_else(|| input.error(EXPECTED))
    }
}

macro_rules! read_tuples {
    ($(($($part:ident),*))*) => {$(
        impl<$($part: FromInput),*> FromInput for ($($part,)*) {
            #[inline(always)]
            fn from_input(input: &mut Input) -> Result<Self> {
                Ok(($($part::from_input(input)?,)*))
            }
        }
    )*};
}

read_tuples!((A, B)(A, B, C)(A, B, C, D)(A, B, C, D, E)(A, B, C, D, E, F));
