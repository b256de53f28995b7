//! Why no bundle was made.

use std::fmt;

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Why no bundle was made. The text names the place and the cause.
#[derive(Debug)]
pub enum Error {
    /// Cargo or rustc could not be run, or the options do not fit the package.
    Setup(String),
    /// The program is faulty, or cannot be put into one file with its meaning kept.
    Refused(String),
    /// The bundle is over the size limit even when minified.
    TooLarge(String),
}

impl Error {
    pub(crate) fn at(place: &impl fmt::Display, cause: impl fmt::Display) -> Self {
        Self::Refused(format!("{place}: {cause}"))
    }

    /// With the chain of causes that an error of the driver has.
    pub(crate) fn setup(cause: impl fmt::Display) -> Self {
        Self::Setup(format!("{cause:#}"))
    }

    /// Adds lines to a refusal.
    pub(crate) fn with_lines(mut self, lines: impl IntoIterator<Item = String>) -> Self {
        if let Self::Refused(text) | Self::TooLarge(text) = &mut self {
            text.extend(lines.into_iter().map(|line| format!("\n{line}")));
        }
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Setup(text) | Self::Refused(text) | Self::TooLarge(text)) = self;
        f.write_str(text)
    }
}

impl std::error::Error for Error {}
