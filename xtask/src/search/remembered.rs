//! The failing inputs that were found for a problem, one for each step of the search.
//!
//! They are kept in `failing/<problem>/` in the target directory, until they pass.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use gridjump_judge::{Problem, Verdict};
use gridjump_stress::{Fault, Finding, Step};
use serde::{Deserialize, Serialize};

use crate::{description, files};

pub struct Remembered<'a> {
    problem: &'a Problem,
}

/// Stands beside each input.
#[derive(Deserialize, Serialize)]
struct Note {
    origin: String,
    /// Whether the problem had a description that allowed it.
    was_described: bool,
}

impl<'a> Remembered<'a> {
    pub fn of(problem: &'a Problem) -> Self {
        Self { problem }
    }

    pub fn is_empty(&self) -> bool {
        !Step::ALL.into_iter().any(|step| self.input_path(step).exists())
    }

    pub fn input_path(&self, step: Step) -> PathBuf {
        let folder = self.problem.target_dir().join("failing").join(self.problem.label());
        folder.join(format!("{}.in", step.name()))
    }

    pub fn keep(&self, finding: &Finding) -> Result<()> {
        let path = self.input_path(finding.step);
        let was_described = matches!(self.problem.input(), Ok(Some(_)));
        let note = serde_json::to_vec(&Note { origin: finding.origin.clone(), was_described })?;
        // The input goes first and comes back last, so it never meets another input's answer.
        self.forget(finding.step);
        files::replace(&path.with_extension("json"), &note)?;
        if let Some(answer) = &finding.fault.answer {
            files::replace(&path.with_extension("out"), answer)?;
        }
        files::replace(&path, &finding.input)
    }

    pub fn forget(&self, step: Step) {
        for kind in ["in", "out", "json"] {
            let _ = fs::remove_file(self.input_path(step).with_extension(kind));
        }
    }

    /// Those that are still legal. The others are forgotten.
    pub fn list(&self) -> Vec<Finding> {
        let read_or_forget = |step| {
            let finding = self.read(step);
            if finding.is_none() {
                self.forget(step);
            }
            finding
        };
        Step::ALL.into_iter().filter_map(read_or_forget).collect()
    }

    fn read(&self, step: Step) -> Option<Finding> {
        let path = self.input_path(step);
        let input = fs::read(&path).ok()?;
        let note: Note =
            serde_json::from_slice(&fs::read(path.with_extension("json")).ok()?).ok()?;
        let is_legal = match description::of(self.problem) {
            Ok(Some(description)) => description.allows(&input),
            Ok(None) => !note.was_described,
            // A mistake in the description says nothing about the input.
            Err(_) => true,
        };
        let answer = fs::read(path.with_extension("out")).ok();
        // Trying it again fills in the rest.
        let fault = Fault { verdict: Verdict::NoAnswer, details: Vec::new(), output: None, answer };
        is_legal.then(|| Finding::new(step, note.origin, input, fault))
    }
}
