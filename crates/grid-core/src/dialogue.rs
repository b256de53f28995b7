//! A line at a time, in both directions, for interactive problems.

use crate::output::Output;
use crate::output::print::Print;
use crate::{Input, Result};

/// The solution's side of an interaction. It never waits for more than the line that it is asked
/// for, and flushes each line that it sends.
pub struct Dialogue {
    input: Input,
    lines_received: usize,
}

impl Dialogue {
    pub(crate) fn over(input: Input) -> Self {
        Dialogue { input, lines_received: 0 }
    }

    /// Prints a value and a line break, and flushes.
    pub fn send(&mut self, value: impl Print) -> Result<()> {
        let mut out = Output::default();
        out.line(value);
        out.finish()
    }

    /// Waits for the next line that is not blank, to be read like any [`Input`]. The end of the
    /// input is an error.
    pub fn receive(&mut self) -> Result<Input> {
        self.try_receive()?.ok_or_else(|| self.input.error("a line"))
    }

    /// As [`receive`](Dialogue::receive), but the end of the input is `None`.
    pub fn try_receive(&mut self) -> Result<Option<Input>> {
        while self.input.next_line()? {
            let mut line = Input::new(self.input.text());
            let is_blank = line.is_at_end();
            (line.origin.line, line.nothing) = (self.lines_received, "the end of the line");
            self.lines_received += 1;
            if !is_blank {
                return Ok(Some(line));
            }
        }
        Ok(None)
    }
}
