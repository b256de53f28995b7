//! Rust's editions.

use std::fmt;
use std::str::FromStr;

use crate::Error;

/// A Rust edition. It parses from, and prints as, its year.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Edition {
    E2015 = 2015,
    E2018 = 2018,
    E2021 = 2021,
    E2024 = 2024,
}

impl Edition {
    const ALL: [Self; 4] = [Self::E2015, Self::E2018, Self::E2021, Self::E2024];

    pub(crate) fn next(self) -> Option<Self> {
        Self::ALL.into_iter().find(|&edition| edition > self)
    }

    pub(crate) fn for_parser(self) -> ra_ap_parser::Edition {
        match self {
            Self::E2015 => ra_ap_parser::Edition::Edition2015,
            Self::E2018 => ra_ap_parser::Edition::Edition2018,
            Self::E2021 => ra_ap_parser::Edition::Edition2021,
            Self::E2024 => ra_ap_parser::Edition::Edition2024,
        }
    }
}

impl fmt::Display for Edition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", *self as u16)
    }
}

impl FromStr for Edition {
    type Err = Error;

    fn from_str(year: &str) -> Result<Self, Error> {
        Self::ALL.into_iter().find(|edition| edition.to_string() == year).ok_or_else(|| {
            Error::Setup(format!("expected edition 2015, 2018, 2021 or 2024, found `{year}`"))
        })
    }
}
