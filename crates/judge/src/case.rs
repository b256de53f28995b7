//! Finds the cases in a folder.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// An input file and the answer beside it.
#[derive(Clone, Debug)]
pub struct Case {
    /// The input's file name, without `.in`.
    pub name: String,
    pub input: PathBuf,
    /// `NAME.out`, or else `NAME.ans`.
    pub answer: Option<PathBuf>,
}

impl Case {
    /// Every `NAME.in` in `folder`, with `2` before `10`. A missing folder has none.
    pub fn all_in(folder: &Path) -> Result<Vec<Self>> {
        let unreadable = || format!("cannot read the cases in {}", folder.display());
        let entries = match fs::read_dir(folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.with_context(unreadable)?,
        };
        let mut cases = Vec::new();
        for entry in entries {
            cases.extend(Self::with_input(entry.with_context(unreadable)?.path()));
        }
        cases.sort_by_cached_key(|case| (natural_key(&case.name), case.input.clone()));
        Ok(cases)
    }

    fn with_input(input: PathBuf) -> Option<Self> {
        let name = input.file_stem()?.to_string_lossy().into_owned();
        // Editors and archivers leave hidden twins, such as `._a.in`. Opening a pipe would block.
        let is_special = input.metadata().is_ok_and(|found| !found.is_file());
        if input.extension()? != "in" || name.starts_with('.') || is_special {
            return None;
        }
        let answers = ["out", "ans"].map(|extension| input.with_extension(extension));
        Some(Self { name, answer: answers.into_iter().find(|path| path.is_file()), input })
    }
}

/// Orders runs of digits by their length first, and so by their value.
fn natural_key(name: &str) -> Vec<(usize, Vec<u8>)> {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { usize::MAX }, run.to_vec()))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairs_inputs_with_answers_and_ignores_the_rest() {
        let folder = tempfile::tempdir().unwrap();
        for file in "t10.in t10.ans t2.in t2.out v1.5.in v1.5.out x.in y.out ._x.in a.md".split(' ')
        {
            fs::write(folder.path().join(file), "").unwrap();
        }
        fs::create_dir(folder.path().join("folder.in")).unwrap();

        let cases = Case::all_in(folder.path()).unwrap();

        let found: Vec<_> = cases
            .iter()
            .map(|case| (&*case.name, case.answer.as_ref().and_then(|a| a.extension()?.to_str())))
            .collect();
        assert_eq!(
            found,
            [("t2", Some("out")), ("t10", Some("ans")), ("v1.5", Some("out")), ("x", None)]
        );
    }
}
