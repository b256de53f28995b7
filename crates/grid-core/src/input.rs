//! Reads tokens, checks each against what the problem allows, and says where one is wrong.

use std::fmt::{self, Display};
use std::ops::{Bound, RangeBounds};
use std::str::FromStr;

use crate::{Grid, Size, text};

/// What a `parse` function returns.
pub type Result<T> = std::result::Result<T, InputError>;

/// Bad input. It prints as one line: the place, what was expected and what was found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError(pub(crate) String);

impl Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for InputError {}

/// A problem's input, read token by token. How the tokens are spread over lines is free.
///
/// Each `name` is what an error calls the value.
///
/// ```
/// # use grid_core::Input;
/// let mut input = Input::new("2\nada -9000000000\nbob 7\n");
/// let count = input.number("N", 1..=100)?;
/// let debts = input.repeat(count, |input| {
///     Ok((input.word("a name")?, input.number::<i64>("a debt", ..)?))
/// })?;
/// assert_eq!(debts[0], ("ada".to_string(), -9_000_000_000));
/// assert!(input.is_at_end());
/// # Ok::<(), grid_core::InputError>(())
/// ```
#[derive(Debug)]
pub struct Input {
    text: String,
    /// Where the token last read starts.
    token_start: usize,
    /// Where reading goes on.
    at: usize,
    has_words: bool,
    warnings: Vec<String>,
}

impl Input {
    /// Takes text or bytes: UTF-8, UTF-16 with a byte-order mark, or Latin-1.
    pub fn new(bytes: impl Into<Vec<u8>>) -> Input {
        let text = text::decode(bytes.into());
        Input { text, token_start: 0, at: 0, has_words: false, warnings: Vec::new() }
    }

    /// Reads the whole input with `parse`, and returns its result with any warnings.
    ///
    /// Numbers left over are a warning, since judges' own data has them. Other tokens left over
    /// are an error, unless the input has words.
    ///
    /// ```
    /// # use grid_core::Input;
    /// let (n, warnings) = Input::new("5 6").read_all(|input| input.number("N", 1..=9))?;
    /// assert_eq!((n, warnings.len()), (5, 1));
    /// # Ok::<(), grid_core::InputError>(())
    /// ```
    pub fn read_all<T>(
        mut self,
        parse: impl FnOnce(&mut Input) -> Result<T>,
    ) -> Result<(T, Vec<String>)> {
        let parsed = parse(&mut self)?;
        let rest = self.token();
        if !rest.is_empty() {
            let cause = format!("ignoring what is left over, from {}", text::quote(rest));
            self.at = self.token_start;
            self.warn(self.at, &cause);
        }
        while !self.has_words && !self.is_at_end() {
            let token = self.token();
            if token.parse::<f64>().is_err() || !token.ends_with(|c: char| c.is_ascii_digit()) {
                return Err(self.error("the end of the input"));
            }
        }
        Ok((parsed, self.warnings))
    }

    /// Whether every token has been read.
    pub fn is_at_end(&self) -> bool {
        self.at >= self.text.len()
    }

    /// An error at the token last read, for a rule that no range can state.
    ///
    /// ```
    /// # use grid_core::Input;
    /// let mut input = Input::new("7");
    /// assert_eq!(input.number("N", 1..=9), Ok(7));
    /// let error = input.error("an even N").to_string();
    /// assert_eq!(error, r#"line 1, column 1: expected an even N, found "7""#);
    /// ```
    pub fn error(&self, expected: &str) -> InputError {
        let (before, token) = self.text[..self.at].split_at(self.token_start);
        let cause = format!("expected {expected}, found {}", text::quote(token));
        InputError(text::placed(before.as_bytes(), &cause))
    }

    /// The next token, as a number of any type within `range`; `..` takes all of the type.
    pub fn number<T>(&mut self, name: &str, range: impl RangeBounds<T>) -> Result<T>
    where
        T: FromStr + PartialOrd + Display,
    {
        match self.token().parse() {
            Ok(value) if range.contains(&value) => Ok(value),
            _ => Err(self.error(&format!("{name} ({})", describe(range)))),
        }
    }

    /// The next `count` numbers, each within `range`. Runs of single digits skip the parser.
    ///
    /// It allocates no more than the text can hold, with room to push one more value: a last
    /// cell that follows other rules, say.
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
        T: FromStr + PartialOrd + Display + std::convert::TryFrom<u8>,
    {
        let allows = |digit| T::try_from(digit).map_or(false, |value| range.contains(&value));
        let digits = (0..10).take_while(|&digit| allows(digit)).count() as u16;
        let mut values = Vec::with_capacity(count.min(self.text.len() / 2) + 1);
        let digit = |pair: &[u8]| T::try_from(pair[0] - b'0').ok().expect("a digit in range");
        while values.len() < count {
            if self.at - self.token_start == 1 {
                self.skip(true);
                let rest = &self.text.as_bytes()[self.at..];
                let most = (count - values.len() - 1).min(rest.len() / 2);
                let run = lone_digits(&rest[..2 * most], digits);
                values.extend(run.chunks_exact(2).map(digit));
                self.at += run.len();
            }
            values.push(self.number(name, (range.start_bound(), range.end_bound()))?);
        }
        Ok(values)
    }

    /// A grid of numbers, row by row, each within `range`. One that is laid out with its width
    /// and height swapped is read as declared, with a warning.
    pub fn grid<T>(&mut self, size: Size, name: &str, range: impl RangeBounds<T>) -> Result<Grid<T>>
    where
        T: FromStr + PartialOrd + Display + std::convert::TryFrom<u8>,
    {
        let (start, Size { rows, cols }) = (self.at, size);
        let cells = self.numbers(rows.saturating_mul(cols), name, range)?;
        let read = &self.text[start..self.at];
        let mut widths = read.split(['\n', '\r']).map(|line| line.split_whitespace().count());
        if rows != cols && widths.next() == Some(0) && widths.all(|n| n == 0 || n == rows) {
            let cause = format!("rows of {rows} read as {cols} wide; width and height swapped?");
            self.warn(self.at - read.trim_start().len(), &cause);
        }
        Ok(Grid::from_vec(size, cells))
    }

    /// The next token, as it is.
    pub fn word(&mut self, name: &str) -> Result<String> {
        self.has_words = true;
        match self.token() {
            "" => Err(self.error(name)),
            word => Ok(word.to_string()),
        }
    }

    /// A grid of characters, with each row one token.
    pub fn char_grid(&mut self, size: Size) -> Result<Grid<char>> {
        self.has_words = true;
        let mut cells = Vec::new();
        for row in 1..=size.rows {
            cells.extend(self.token().chars());
            if cells.len() != row * size.cols {
                return Err(self.error(&format!("a row of {} characters", size.cols)));
            }
        }
        Ok(Grid::from_vec(size, cells))
    }

    /// Calls `parse` `count` times: for test cases, queries, edges or words.
    pub fn repeat<T>(
        &mut self,
        count: usize,
        mut parse: impl FnMut(&mut Input) -> Result<T>,
    ) -> Result<Vec<T>> {
        (0..count).map(|_| parse(self)).collect()
    }

    /// Passes over spaces, or over all else.
    fn skip(&mut self, spaces: bool) {
        let passes = |byte: &&u8| matches!(byte, b' ' | b'\t'..=b'\r') == spaces;
        self.at += self.text.as_bytes()[self.at..].iter().take_while(passes).count();
    }

    /// The next token, which is empty at the end of the input.
    fn token(&mut self) -> &str {
        self.skip(true);
        self.token_start = self.at;
        self.skip(false);
        &self.text[self.token_start..self.at]
    }

    fn warn(&mut self, at: usize, message: &str) {
        self.warnings.push(text::placed(&self.text.as_bytes()[..at], message));
    }
}

/// The longest start of `text` that repeats a digit below `limit` and one space. Whole blocks
/// are checked with no early exit, which takes a few vector instructions.
fn lone_digits(text: &[u8], limit: u16) -> &[u8] {
    const ZERO: u16 = u16::from_le_bytes(*b"0 ");
    let is_lone = |p: &[u8]| u16::from_le_bytes([p[0], p[1]]).wrapping_sub(ZERO) < limit;
    let all_lone = |block: &&[u8]| block.chunks_exact(2).fold(true, |all, p| all & is_lone(p));
    let whole = 32 * text.chunks_exact(32).take_while(all_lone).count();
    &text[..whole + 2 * text[whole..].chunks_exact(2).take_while(|p| is_lone(p)).count()]
}

fn describe<T: Display>(range: impl RangeBounds<T>) -> String {
    let show = |bound: Bound<&T>, extreme| match bound {
        Bound::Included(end) => end.to_string(),
        Bound::Excluded(end) => format!("just short of {end}"),
        Bound::Unbounded => format!("{}::{extreme}", std::any::type_name::<T>()),
    };
    let (low, high) = (show(range.start_bound(), "MIN"), show(range.end_bound(), "MAX"));
    if low == high { low } else { format!("{low} to {high}") }
}
