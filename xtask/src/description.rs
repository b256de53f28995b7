//! A problem's `input` key.

use std::fs;

use anyhow::{Context, Error, Result};
use gridjump_input::Description;
use gridjump_judge::{Problem, plain, visible};

use crate::console::{note, short};

pub struct Checked {
    pub description: Description,
    /// Whether a case breaks one of its rules, so that hidden tests may too.
    pub is_narrower_than_cases: bool,
}

pub fn of(problem: &Problem) -> Result<Option<Description>> {
    problem.input()?.map(|text| text.parse().with_context(|| place(problem))).transpose()
}

/// The description, once it is known to fit the problem's cases and to allow some input.
pub fn checked(problem: &Problem) -> Result<Option<Checked>> {
    let Some(description) = of(problem)? else { return Ok(None) };
    description.ensure_satisfiable().with_context(|| place(problem))?;
    let mut warnings = Vec::new();
    for case in problem.cases()?.list {
        let input =
            fs::read(&case.input).with_context(|| format!("cannot read {}", short(&case.input)))?;
        let name = visible(case.name.as_bytes());
        let fit = description.check(&String::from_utf8_lossy(&plain(&input)));
        let fit =
            fit.with_context(|| format!("{} does not fit the case {name}", place(problem)))?;
        warnings.extend(fit.warning.map(|warning| format!("the case {name}, {warning}")));
    }
    match &warnings[..] {
        [] => {}
        [only] => note!("warning: {only}"),
        [first, rest @ ..] => {
            note!("warning: {first}; other cases that break a rule: {}", rest.len())
        }
    }
    Ok(Some(Checked { description, is_narrower_than_cases: !warnings.is_empty() }))
}

/// Names the manifest, if the error is a mistake in its description.
pub fn with_place(error: Error, problem: &Problem) -> Error {
    if error.is::<gridjump_input::Error>() { error.context(place(problem)) } else { error }
}

fn place(problem: &Problem) -> String {
    format!("{}: `input`", short(&problem.manifest_path))
}
