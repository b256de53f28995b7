//! Reads an input to its end, and says what is odd about it.

use std::fmt::Display;

use crate::run::report;
use crate::{Input, Result};

/// Input that never ends must not hold the answer back.
const CHECKED_LEFTOVERS: usize = 1000;

impl Input {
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
        let mut warnings = Vec::new();
        for _ in 0..CHECKED_LEFTOVERS {
            let Some(warning) = self.leftover() else { break };
            let text = self.text();
            let is_number = text.parse::<f64>().is_ok() && !text.ends_with(char::is_alphabetic);
            if !is_number && !self.has_words {
                return Err(self.error("the end of the input"));
            }
            warnings.push(warning.0);
        }
        warnings.truncate(1);
        Ok((parsed, warnings))
    }

    /// Prints a warning about the token or line last read.
    pub fn warn(&self, message: impl Display) {
        report("warning", self.located(message.to_string()));
    }
}
