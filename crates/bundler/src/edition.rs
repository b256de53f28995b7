//! Rust's editions.

use std::fmt;
use std::str::FromStr;

use crate::Error;

/// A Rust edition. It parses from, and prints as, its year.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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

    /// This one if it is among the `years` or there are none, or else the nearest. Of two, it takes
    /// the newer, as that move is exact.
    pub(crate) fn or_nearest(self, years: &[u16]) -> Self {
        let offered = Self::ALL.into_iter().filter(|&edition| years.contains(&(edition as u16)));
        let distance = |&other: &Self| ((other as u16).abs_diff(self as u16), other < self);
        offered.min_by_key(distance).unwrap_or(self)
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

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::Edition::{self, *};

    #[rstest]
    #[case(&[2021, 2024], E2021, E2021)]
    #[case(&[2021, 2024], E2015, E2021)]
    #[case(&[2015, 2018], E2024, E2018)]
    #[case(&[2018, 2024], E2021, E2024)]
    #[case(&[], E2018, E2018)]
    fn the_nearest_edition_is_taken(
        #[case] years: &[u16],
        #[case] own: Edition,
        #[case] taken: Edition,
    ) {
        assert_eq!(own.or_nearest(years), taken);
    }
}
