//! Reads tokens, checks each against what the problem allows, and says where one is wrong.

mod lines;
mod numbers;
pub mod values;
mod whole;

use std::fmt;
use std::io::Read;

/// How much is read at a time. It stays in the processor's cache.
const CHUNK_LEN: usize = 64 << 10;
/// The longest token or line.
const MAX_BYTES: usize = 64 << 20;
/// How `bytes` starts if the input has a byte-order mark.
const MARKED_START: &[u8] = "\n\u{FEFF}".as_bytes();

/// What a `parse` function returns.
pub type Result<T> = std::result::Result<T, InputError>;

/// Bad input. It prints as one line: the place, what was expected and what was found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError(pub(crate) String);

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for InputError {}

/// A problem's input, read token by token. How the tokens are spread over lines is free.
///
/// [`read`](Input::read), [`list`](Input::list) and [`table`](Input::table) go by the type alone.
/// The other methods check a range too, and take the `name` that an error calls the value.
///
/// ```
/// # use grid_core::Input;
/// let mut input = Input::new("2\nada -9000000000\nbob 7\n");
/// let count = input.number("N", 1..=100)?;
/// let debts: Vec<(String, i64)> = input.list(count)?;
/// assert_eq!(debts[0], ("ada".to_string(), -9_000_000_000));
/// assert!(input.is_at_end());
/// # Ok::<(), grid_core::InputError>(())
/// ```
pub struct Input {
    source: Box<dyn Read + Send>,
    /// What has arrived, from the token or line last read on. It starts as a line break on line 0,
    /// so that the first token is like any other.
    bytes: Vec<u8>,
    /// Where `bytes` starts in the whole input.
    pub(crate) origin: Place,
    /// The token or line last read is `bytes[start..end]`.
    start: usize,
    end: usize,
    /// How much the last read of the source gave.
    chunk_len: usize,
    has_words: bool,
    /// What an error says is found where nothing is left.
    pub(crate) nothing: &'static str,
}

/// Both are counted from 1. A line ends in LF, CRLF or CR.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub line: usize,
    column: usize,
}

impl Input {
    /// Reads UTF-8 text.
    pub fn new(text: impl Into<Vec<u8>>) -> Input {
        let mut input = Input::from_reader(std::io::empty());
        input.bytes.extend(text.into());
        input.chunk_len = 0;
        if input.bytes.starts_with(MARKED_START) {
            input.bytes.drain(1..4);
        }
        input
    }

    /// Reads a file or another stream, and never waits for more of it than a call needs.
    pub fn from_reader(source: impl Read + Send + 'static) -> Input {
        let (source, bytes) = (Box::new(source), vec![b'\n']);
        let (origin, nothing) = (Place { line: 0, column: 1 }, "the end of the input");
        Input { source, bytes, origin, start: 0, end: 0, chunk_len: 1, has_words: false, nothing }
    }

    /// Whether every token has been read. It waits for the next one, or for the end.
    pub fn is_at_end(&mut self) -> bool {
        self.span(0, is_space).map_or(false, |spaces| self.end + spaces == self.bytes.len())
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
        self.located(format!("expected {expected}, found {}", self.found()))
    }

    /// The next token, as it is.
    pub fn word(&mut self, name: &str) -> Result<String> {
        self.has_words = true;
        if self.token()?.is_empty() { Err(self.error(name)) } else { Ok(self.text()) }
    }

    /// Calls `parse` `count` times: for test cases, queries, edges or words.
    pub fn repeat<T>(
        &mut self,
        count: usize,
        mut parse: impl FnMut(&mut Input) -> Result<T>,
    ) -> Result<Vec<T>> {
        (0..count).map(|_| parse(self)).collect()
    }

    /// A warning about the next token, if there is one. It waits for more only after a full chunk:
    /// a terminal never gives one, and whoever types there has finished.
    pub(crate) fn leftover(&mut self) -> Option<InputError> {
        if self.chunk_len < CHUNK_LEN {
            self.chunk_len = 0;
        }
        self.token().ok()?.first()?;
        Some(self.located(format!("ignoring what is left over, from {}", self.found())))
    }

    /// The next token, which at the end of the input is an empty one right after the last.
    fn token(&mut self) -> Result<&[u8]> {
        let start = self.span(0, is_space)?;
        let end = self.span(start, |byte| !is_space(byte))?;
        self.start = self.end + if start < end { start } else { 0 };
        self.end = self.start + end - start;
        Ok(&self.bytes[self.start..self.end])
    }

    /// Counts on from `len` bytes past `end`, for as long as bytes are part of one run.
    fn span(&mut self, mut len: usize, is_part: impl Fn(u8) -> bool) -> Result<usize> {
        loop {
            len += self.bytes[self.end + len..].iter().take_while(|&&byte| is_part(byte)).count();
            if self.end + len < self.bytes.len() || self.chunk_len == 0 {
                return Ok(len);
            }
            self.refill()?;
        }
    }

    /// Drops what has been read, and adds what comes next.
    #[cold]
    fn refill(&mut self) -> Result<()> {
        self.origin = self.place();
        self.bytes.drain(..self.start);
        (self.start, self.end) = (0, self.end - self.start);
        let held = self.bytes.len();
        if held > self.end + MAX_BYTES {
            return Err(self.located("the next token or line is over 64 MB".into()));
        }
        self.bytes.resize(held + CHUNK_LEN, 0);
        let read = Read::read(&mut self.source, &mut self.bytes[held..]);
        self.bytes.truncate(held + read.as_ref().unwrap_or(&0));
        self.chunk_len = read.map_err(|error| self.located(format!("cannot read on: {error}")))?;
        if self.origin.line == 0 && self.chunk_len > 0 {
            if self.bytes.starts_with(MARKED_START) {
                self.bytes.drain(1..4);
            } else if MARKED_START.starts_with(&self.bytes) {
                return self.refill();
            }
        }
        Ok(())
    }

    /// The token or line last read.
    pub(crate) fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes[self.start..self.end]).into()
    }

    /// The same as a message shows it: quoted, escaped and cut short.
    fn found(&self) -> String {
        let text = self.text();
        let shown: String = text.chars().take(24).collect();
        let cut = if shown == text { "" } else { "..." };
        let remark = if text.is_ascii() { "" } else { ", which is not ASCII" };
        let is_end = self.bytes[self.start..].iter().all(|&byte| is_space(byte));
        if is_end { self.nothing.into() } else { format!("{shown:?}{cut}{remark}") }
    }

    fn located(&self, message: String) -> InputError {
        let Place { line, column } = self.place();
        InputError(format!("line {}, column {column}: {message}", line.max(1)))
    }

    /// Where the token or line last read starts. All of an input passes through here, so it counts
    /// each block's line breaks in a byte, which vectorises best. The bytes that continue a UTF-8
    /// character take no column.
    fn place(&self) -> Place {
        let (text, Place { mut line, column }) = (&self.bytes[..self.start], self.origin);
        let mut before = 0;
        for block in text.chunks(224) {
            let mut count = 0;
            for &byte in block {
                count += u8::from((byte == b'\r') | (byte == b'\n') & (before != b'\r'));
                before = byte;
            }
            line += count as usize;
        }
        let last_line = text.iter().rev().take_while(|&&byte| byte != b'\n' && byte != b'\r');
        let width = last_line.filter(|&&byte| byte & 0xC0 != 0x80).count();
        Place { line, column: width + if line == self.origin.line { column } else { 1 } }
    }
}

/// Control characters separate tokens too, which takes care of a final Ctrl-Z.
fn is_space(byte: u8) -> bool {
    byte <= b' '
}

/// An empty list with room for `count` values and one more, unless `count` is hard to believe.
fn room_for<T>(count: usize) -> Vec<T> {
    Vec::with_capacity(count.min(1 << 22) + 1)
}
