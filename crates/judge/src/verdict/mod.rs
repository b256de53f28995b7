//! Reaches a verdict on one run: by comparing its output, or by a checker or an interactor.

pub mod compare;
pub mod data;
pub mod rules;
pub mod validator;

use std::fmt;

use crate::Usage;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
    /// The program ran well, but there is no answer to compare with.
    NoAnswer,
    /// The program ran well, and whether its output is right is left to the user.
    ByEye,
}

impl Verdict {
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Accepted | Self::NoAnswer | Self::ByEye)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Accepted => "AC",
            Self::WrongAnswer => "WA",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::OutputLimit => "OLE",
            Self::RuntimeError => "RE",
            Self::NoAnswer => "??",
            Self::ByEye => "EYE",
        })
    }
}

#[derive(Clone, Debug)]
pub struct Judgement {
    pub verdict: Verdict,
    /// Why, in short lines that are safe to print.
    pub details: Vec<String>,
    pub usage: Usage,
}
