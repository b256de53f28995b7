//! Whole lines, and rows of characters.

use super::{MAX_BYTES, is_space, room_for};
use crate::{Grid, Input, Result, Size};

impl Input {
    /// The next line with all its spaces, and without its line break. It may be empty.
    ///
    /// After a token, it is the rest of that token's line, from the next token on. If there is
    /// none, it is the line below.
    ///
    /// ```
    /// # use grid_core::Input;
    /// let mut input = Input::new("2\n to be \n\n3 or not");
    /// assert_eq!(input.number("N", ..), Ok(2));
    /// assert_eq!(input.line("a verse")?, " to be ");
    /// assert_eq!(input.line("a verse")?, "");
    /// assert_eq!(input.number("M", ..), Ok(3));
    /// assert_eq!(input.line("a verse")?, "or not");
    /// # Ok::<(), grid_core::InputError>(())
    /// ```
    pub fn line(&mut self, name: &str) -> Result<String> {
        self.has_words = true;
        if self.next_line()? { Ok(self.text()) } else { Err(self.error(name)) }
    }

    /// Whether no token is left on the line of the token last read.
    pub fn is_at_line_end(&mut self) -> bool {
        let next = self.spaces_on_line().and_then(|spaces| self.peek(spaces));
        next.map_or(false, |next| next.map_or(true, is_line_break))
    }

    /// A grid of characters, with each row one token.
    pub fn char_grid(&mut self, size: Size) -> Result<Grid<char>> {
        self.has_words = true;
        let mut cells = room_for(size.rows.saturating_mul(size.cols));
        for _ in 0..size.rows {
            if push_chars(&mut cells, self.token()?) != size.cols {
                return Err(self.error(&format!("a row of {} characters", size.cols)));
            }
        }
        Ok(Grid::from_vec(size, cells))
    }

    /// A grid of characters that may be spaces, with each row one [`line`](Input::line).
    ///
    /// Editors drop and add spaces at the end of a line. So a short row is filled up with spaces,
    /// and spaces past the width are ignored.
    ///
    /// ```
    /// # use grid_core::{Input, Size};
    /// let grid = Input::new("# #\n #\n").line_grid(Size { rows: 2, cols: 3 })?;
    /// assert_eq!(grid.to_string(), "# #\n # ");
    /// # Ok::<(), grid_core::InputError>(())
    /// ```
    pub fn line_grid(&mut self, size: Size) -> Result<Grid<char>> {
        self.has_words = true;
        let mut cells = room_for(size.rows.saturating_mul(size.cols));
        for row in 1..=size.rows {
            if !self.next_line()?
                || push_chars(&mut cells, self.text().trim_end().as_bytes()) > size.cols
            {
                return Err(self.error(&format!("a row of {} characters", size.cols)));
            }
            // Short rows make more cells than the input has bytes, so the size needs its own limit.
            if size.rows.saturating_mul(size.cols) > MAX_BYTES {
                return Err(self.error("a grid of at most 2^26 cells"));
            }
            cells.resize(row * size.cols, ' ');
        }
        Ok(Grid::from_vec(size, cells))
    }

    /// Takes the next line as the one last read, and says whether there is one. Its line break
    /// stays unread, since a CR may or may not be followed by an LF that has yet to come.
    pub(crate) fn next_line(&mut self) -> Result<bool> {
        let mut start = self.spaces_on_line()?;
        let first = self.peek(start)?;
        start += usize::from(first.map_or(false, is_line_break));
        start += usize::from(first == Some(b'\r') && self.peek(start)? == Some(b'\n'));
        let end = self.span(start, |byte| !is_line_break(byte) && !is_end_mark(byte))?;
        let exists = start < end || self.peek(end)?.map_or(false, is_line_break);
        (self.start, self.end) = (self.end + start, self.end + end);
        Ok(exists)
    }

    fn spaces_on_line(&mut self) -> Result<usize> {
        self.span(0, |byte| is_space(byte) && !is_line_break(byte))
    }

    fn peek(&mut self, offset: usize) -> Result<Option<u8>> {
        self.span(offset, |_| false)?;
        Ok(self.bytes.get(self.end + offset).copied())
    }
}

fn is_line_break(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

/// Some programs end a file with a Ctrl-Z or a NUL.
fn is_end_mark(byte: u8) -> bool {
    byte == 0x1A || byte == 0
}

/// Returns how many characters it pushed. Unlike decoding, the way for ASCII vectorises.
fn push_chars(cells: &mut Vec<char>, row: &[u8]) -> usize {
    let before = cells.len();
    if row.is_ascii() {
        cells.extend(row.iter().map(|&byte| char::from(byte)));
    } else {
        cells.extend(String::from_utf8_lossy(row).chars());
    }
    cells.len() - before
}
