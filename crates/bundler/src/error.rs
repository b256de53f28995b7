//! Why no bundle was made.

use std::fmt;

use crate::source::Place;

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Why no bundle was made. The text names the place and the cause.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// Cargo or rustc could not be run, or the options do not fit the package.
    Setup(String),
    /// The program is faulty, or cannot be put into one file with its meaning kept.
    Refused(String),
    /// The bundle is over the size limit even when minified.
    TooLarge(String),
}

impl Error {
    pub(crate) fn at(place: &Place, cause: impl fmt::Display) -> Self {
        Self::Refused(format!("{place}: {cause}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Setup(text) | Self::Refused(text) | Self::TooLarge(text)) = self;
        f.write_str(text)
    }
}

impl std::error::Error for Error {}
