//! Which of a package's binaries and examples are problems of their own, and which cases are whose.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::{Cases, Problem};

impl Problem {
    /// The cases in `testdata`, but for those of other binaries and examples.
    pub fn cases(&self) -> Result<Cases> {
        let ours = self.binary(None).ok().map(|binary| &*binary.name);
        self.cases_outside(|binary| !self.stands_alone && Some(binary) != ours)
    }

    /// This package with an example in the binary's place. One that has no folder of cases is
    /// another solution of the package's own problem, if there is such a problem.
    pub fn with_example(&self, name: &str) -> Result<Self> {
        let example = self.example_named(name).with_context(|| {
            let names: Vec<_> = self.examples.iter().map(|example| &*example.name).collect();
            let names = if names.is_empty() {
                "none".into()
            } else {
                crate::abridged(names.join(", ").as_bytes())
            };
            format!("{} has no example named `{}`; it has {names}", self.name, name.escape_debug())
        })?;
        let own = self.testdata.join(name);
        // The folders in a library's testdata are those of its other solutions.
        let has_cases =
            || self.cases().is_ok_and(|it| it.list.iter().any(|case| !case.name.contains('/')));
        let stands_alone = own.is_dir() || self.binary(None).is_err() && !has_cases();
        let testdata = if stands_alone { own } else { self.testdata.clone() };
        Ok(Self { example: Some(example.clone()), stands_alone, testdata, ..self.clone() })
    }

    /// This package with one of its binaries, which may be a problem of its own.
    pub fn with_binary(&self, name: &str) -> Result<Self> {
        let name = &self.binary(Some(name))?.name;
        if self.stands_alone {
            let label = self.label();
            ensure!(self.chosen.as_ref() == Some(name), "{label} is not the binary `{name}`");
            return Ok(self.clone());
        }
        let stands_alone = self.folder_for(name).is_dir() || self.is_only_a_contest();
        let testdata = if stands_alone { self.folder_for(name) } else { self.testdata.clone() };
        Ok(Self { chosen: Some(name.clone()), stands_alone, testdata, ..self.clone() })
    }

    /// What the package's name alone stands for: its default binary, or else each of its tasks.
    pub fn by_default(&self) -> Vec<Self> {
        match self.binary(None) {
            Ok(binary) if self.folder_for(&binary.name).is_dir() && !self.has_own_cases() => {
                self.with_binary(&binary.name).into_iter().collect()
            }
            Err(_) if self.is_only_a_contest() => self.tasks(),
            _ => vec![self.clone()],
        }
    }

    /// Every problem in this package.
    pub fn all_within(&self) -> Vec<Self> {
        let whole = self.by_default().into_iter().filter(|problem| !problem.stands_alone);
        whole.chain(self.tasks()).collect()
    }

    /// The binaries that are problems of their own.
    fn tasks(&self) -> Vec<Self> {
        let each = self.binaries.iter().filter_map(|binary| self.with_binary(&binary.name).ok());
        each.filter(|problem| problem.stands_alone).collect()
    }

    /// Where a binary's own cases would be. Its short name serves too.
    fn folder_for(&self, binary: &str) -> PathBuf {
        let short = binary.strip_prefix(&self.name).and_then(|rest| rest.strip_prefix('-'));
        let short = short.filter(|short| self.binaries.iter().all(|it| it.name != *short));
        let existing = short.map(|short| self.testdata.join(short)).filter(|it| it.is_dir());
        existing.unwrap_or_else(|| self.testdata.join(binary))
    }

    /// Whether the package is nothing but its binaries: it has no default one, and no cases.
    fn is_only_a_contest(&self) -> bool {
        !self.binaries.is_empty() && self.binary(None).is_err() && !self.has_own_cases()
    }

    fn has_own_cases(&self) -> bool {
        !self.cases_outside(|_| true).is_ok_and(|found| found.list.is_empty())
    }

    fn cases_outside(&self, is_left_out: impl Fn(&str) -> bool) -> Result<Cases> {
        let left_out = self.binaries.iter().filter(|binary| is_left_out(&binary.name));
        let mut folders: Vec<_> = left_out.map(|binary| self.folder_for(&binary.name)).collect();
        let examples = self.examples.iter().filter(|example| is_left_out(&example.name));
        folders.extend(examples.map(|example| self.testdata.join(&example.name)));
        Cases::find(&self.testdata, &folders)
    }
}
