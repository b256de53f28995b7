//! Reads tokens, checks each against what the problem allows, and says where one is wrong.

mod lines;
mod numbers;

use std::fmt::{self, Display};

use crate::{Size, text};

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
#[derive(Clone, Debug)]
pub struct Input {
    text: String,
    /// Where the last token of the text ends.
    end: usize,
    /// Where the token or line last read starts.
    token_start: usize,
    /// Where reading goes on.
    at: usize,
    /// Whether words that are left over draw only a warning.
    pub(crate) may_leave_words: bool,
    /// Which line of an interaction the text is, if it is not a whole input.
    pub(crate) line_number: Option<usize>,
    warnings: Vec<String>,
}

impl Input {
    /// Takes text or bytes: UTF-8, UTF-16 with a byte-order mark, or Latin-1.
    pub fn new(bytes: impl Into<Vec<u8>>) -> Input {
        let text = text::decode(bytes.into());
        Input {
            end: text.trim_end().len(),
            text,
            token_start: 0,
            at: 0,
            may_leave_words: false,
            line_number: None,
            warnings: Vec::new(),
        }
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
        while !self.may_leave_words && !self.is_at_end() {
            let token = self.token();
            if token.parse::<f64>().is_err() || !token.ends_with(|c: char| c.is_ascii_digit()) {
                return Err(self.error("the end of the input"));
            }
        }
        Ok((parsed, self.warnings))
    }

    /// Whether every token has been read.
    pub fn is_at_end(&self) -> bool {
        self.at >= self.end
    }

    /// An error at the token or line last read, for a rule that no range can state.
    ///
    /// ```
    /// # use grid_core::Input;
    /// let mut input = Input::new("7");
    /// assert_eq!(input.number("N", 1..=9), Ok(7));
    /// let error = input.error("an even N").to_string();
    /// assert_eq!(error, r#"line 1, column 1: expected an even N, found "7""#);
    /// ```
    pub fn error(&self, expected: &str) -> InputError {
        let token = &self.text[self.token_start..self.at];
        let found = match token.trim_end_matches(['\n', '\r']) {
            "" if !token.is_empty() => "an empty line".to_string(),
            "" if self.line_number.is_some() => "the end of the line".to_string(),
            "" => "the end of the input".to_string(),
            token => text::quote(token),
        };
        InputError(self.placed(self.token_start, &format!("expected {expected}, found {found}")))
    }

    /// The next token, as it is.
    pub fn word(&mut self, name: &str) -> Result<String> {
        self.may_leave_words = true;
        match self.token() {
            "" => Err(self.error(name)),
            word => Ok(word.to_string()),
        }
    }

    /// Calls `parse` `count` times: for test cases, queries, edges or words.
    pub fn repeat<T>(
        &mut self,
        count: usize,
        mut parse: impl FnMut(&mut Input) -> Result<T>,
    ) -> Result<Vec<T>> {
        (0..count).map(|_| parse(self)).collect()
    }

    /// An empty list with room for a grid's cells, but for no more than the text can hold.
    fn room_for_cells<T>(&self, size: Size) -> Vec<T> {
        Vec::with_capacity(size.rows.saturating_mul(size.cols).min(self.text.len()))
    }

    #[inline(always)]
    fn skip_spaces(&mut self) {
        let (text, mut at) = (&self.text.as_bytes()[..self.end], self.at);
        while at < text.len() && text::is_space(text[at]) {
            at += 1;
        }
        self.at = at;
    }

    /// The next token, which is empty at the end of the input.
    #[inline(always)]
    fn token(&mut self) -> &str {
        self.skip_spaces();
        self.token_start = self.at;
        self.at += text::token_len(&self.text.as_bytes()[self.at..]);
        &self.text[self.token_start..self.at]
    }

    fn warn(&mut self, at: usize, message: &str) {
        self.warnings.push(self.placed(at, message));
    }

    fn placed(&self, at: usize, message: &str) -> String {
        text::placed(&self.text.as_bytes()[..at], self.line_number.unwrap_or(1), message)
    }
}
