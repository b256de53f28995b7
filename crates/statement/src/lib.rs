//! Makes a description of a problem's input from its copied statement, by rules alone.
//!
//! | Stage | In | Out |
//! |---|---|---|
//! | `plain` | What a browser has copied | Sentences by section, with each formula as `$1≤a_{i}≤10^{9}$` |
//! | `layout` | The section on input | Which variables stand on which lines |
//! | `facts` | Every sentence | What holds of those variables, and the sentences that were not understood |
//! | `write` | The layout, the facts and the samples | The first description that reads every sample |
//!
//! ```
//! let statement = "Input\nThe only line has an integer $n$.\nConstraints\n$1 \\le n \\le 10^6$";
//! let reading = gridjump_statement::read(statement, &[], false)?;
//! assert_eq!(reading.description, "n: 1..=1e6\n");
//! # Ok::<(), gridjump_statement::Refusal>(())
//! ```

/// A regular expression that is compiled once.
macro_rules! regex {
    ($pattern:expr) => {{
        static REGEX: std::sync::LazyLock<regex_lite::Regex> =
            std::sync::LazyLock::new(|| regex_lite::Regex::new($pattern).expect("a valid pattern"));
        &*REGEX
    }};
}

mod facts;
mod formula;
mod layout;
mod output;
mod plain;
mod write;

use std::fmt;

pub use crate::output::OutputKeys;
use crate::plain::{Flattening, Statement};

/// Of a copied text.
pub const MAX_BYTES: usize = 1_000_000;

pub struct Sample {
    pub name: String,
    pub input: String,
    pub answer: Option<String>,
}

#[derive(Debug)]
pub struct Reading {
    /// For the `input` key.
    pub description: String,
    pub output: OutputKeys,
}

/// Why there is no description. It never holds a word of a text that is no statement.
#[derive(Debug, PartialEq, Eq)]
pub enum Refusal {
    TooLong,
    NoStatement,
    Interactive,
    NoLayout,
    /// The likeliest description, and what is wrong with it.
    Misfit {
        description: String,
        cause: String,
    },
}

/// # Errors
/// Unless a description is found that reads every sample, and from which inputs can be made.
pub fn read(text: &str, samples: &[Sample], has_interactor: bool) -> Result<Reading, Refusal> {
    if text.len() > MAX_BYTES {
        return Err(Refusal::TooLong);
    }
    let read_as = |flattening| {
        let statement = Statement::of(text, flattening).ok_or(Refusal::NoStatement)?;
        if statement.is_interactive && !has_interactor {
            return Err(Refusal::Interactive);
        }
        let description = write::description(&statement, samples)?;
        Ok(Reading { description, output: output::keys(&statement, samples) })
    };
    read_as(Flattening::Products).or_else(|refusal| match refusal {
        Refusal::Misfit { .. } => read_as(Flattening::Powers).map_err(|_| refusal),
        _ => Err(refusal),
    })
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TooLong => write!(f, "the text is over {} MB", MAX_BYTES / 1_000_000),
            Self::NoStatement => f.write_str(
                "the text is no statement, as it has no section on input; select all on the \
                 problem's page, and copy it",
            ),
            Self::Interactive => f.write_str(
                "the problem is interactive, so there is nothing to describe until it has an `interactor`",
            ),
            Self::NoLayout => f.write_str("the section on input names no line that could be read"),
            Self::Misfit { description, cause } => {
                write!(f, "{cause}\nThe statement was read as:\n")?;
                description.lines().try_for_each(|line| write!(f, "\n    {line}"))
            }
        }
    }
}

impl std::error::Error for Refusal {}
