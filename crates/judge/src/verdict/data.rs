//! The input and the answer of one run.

use std::borrow::Cow;
use std::fs::File;
use std::path::Path;

use anyhow::Result;

use crate::Case;
use crate::run::streams::{file_of, open_plain, read};

/// Files are read only when they are needed, since a child's peak memory starts at its parent's.
#[derive(Clone, Copy)]
pub enum Data<'a> {
    Stored(&'a Case),
    Generated {
        input: &'a [u8],
        answer: Option<&'a [u8]>,
    },
    /// A file that needs no decoding, and has no answer.
    GeneratedFile(&'a Path),
}

impl<'a> From<&'a Case> for Data<'a> {
    fn from(case: &'a Case) -> Self {
        Self::Stored(case)
    }
}

impl<'a> Data<'a> {
    pub fn open_input(self) -> Result<File> {
        match self {
            Self::Stored(case) => open_plain(&case.input),
            Self::Generated { input, .. } => Ok(file_of(input)?),
            Self::GeneratedFile(path) => Ok(File::open(path)?),
        }
    }

    pub fn input(self) -> Result<Cow<'a, [u8]>> {
        match self {
            Self::Stored(case) => read(&case.input).map(Cow::Owned),
            Self::Generated { input, .. } => Ok(input.into()),
            Self::GeneratedFile(path) => read(path).map(Cow::Owned),
        }
    }

    pub fn answer(self) -> Result<Option<Cow<'a, [u8]>>> {
        match self {
            Self::Stored(case) => Ok(case.answer.as_deref().map(read).transpose()?.map(Cow::Owned)),
            Self::Generated { answer, .. } => Ok(answer.map(Cow::Borrowed)),
            Self::GeneratedFile(_) => Ok(None),
        }
    }

    pub(super) fn answer_bytes(self) -> u64 {
        match self {
            Self::Stored(case) => {
                case.answer.as_ref().and_then(|it| it.metadata().ok()).map_or(0, |it| it.len())
            }
            Self::Generated { answer, .. } => answer.map_or(0, |answer| answer.len() as u64),
            Self::GeneratedFile(_) => 0,
        }
    }

    pub(super) fn lack_of_answer(self) -> String {
        let Self::Stored(case) = self else { return "no answer".to_owned() };
        let name = crate::visible(case.name.as_bytes());
        format!("no answer in {name}.out or {name}.ans")
    }
}
