//! Finds the cases in a folder and below it.

mod pairing;
#[cfg(test)]
mod tests;

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use self::pairing::{Name, Pairing};
use crate::verdict::compare::Matching;
use crate::visible;

/// Past this, the folder is surely not the one that was meant.
const MAX_FILES: usize = 200_000;

/// An input file and its answer.
#[derive(Clone, Debug)]
pub struct Case {
    /// The input's path below the cases' folder, without `.in`.
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

/// The cases in a folder, and what the user should know about its other files.
#[derive(Clone, Debug, Default)]
pub struct Cases {
    pub list: Vec<Case>,
    pub warnings: Vec<String>,
}

impl Cases {
    /// Looks through `folder`, but not through the subfolders `left_out`. The cases come with `2`
    /// before `10`, and a missing folder has none.
    pub fn find(folder: &Path, left_out: &[PathBuf]) -> Result<Self> {
        let files = files_below(folder, left_out)?;
        let names: Vec<_> = files.iter().map(|(name, _)| Name::new(name)).collect();
        let whole = std::path::absolute(folder).unwrap_or_default();
        let pairing = Pairing::of(&names, &whole.file_name().unwrap_or_default().to_string_lossy());
        let shown = |file: usize| visible(files[file].0.as_bytes());

        let mut found = Self::default();
        for rivalry in &pairing.ambiguities {
            let (taken, rival) = (shown(rivalry.taken), shown(rivalry.rival));
            if hold_the_same(&files[rivalry.taken].1, &files[rivalry.rival].1) {
                continue;
            } else if rivalry.is_last_output {
                found.warnings.push(format!("{taken} and {rival} differ; {taken} is the answer"));
            } else {
                let (folder, partner) = (folder.display(), shown(rivalry.partner));
                bail!("{folder}: both {taken} and {rival} could go with {partner}; remove one");
            }
        }
        abridge(&mut found.warnings);
        let mut lone: Vec<_> = pairing.lone.iter().map(|&file| shown(file)).collect();
        abridge(&mut lone);
        if !lone.is_empty() {
            let (folder, lone) = (folder.display(), lone.join(", "));
            found.warnings.push(format!("{folder}: not run, for want of a partner: {lone}"));
        }

        let case = |&(input, answer): &(usize, Option<usize>)| Case {
            name: names[input].of_case().to_owned(),
            input: files[input].1.clone(),
            answer: answer.map(|answer| files[answer].1.clone()),
        };
        found.list = pairing.cases.iter().map(case).collect();
        found.list.sort_by_cached_key(|case| (natural_key(&case.name), case.input.clone()));
        Ok(found)
    }
}

/// Each file's name below `root`, with `/` on every system, and its path.
fn files_below(root: &Path, left_out: &[PathBuf]) -> Result<Vec<(String, PathBuf)>> {
    let mut files = Vec::new();
    let mut folders = vec![(String::new(), root.to_owned())];
    while let Some((prefix, folder)) = folders.pop() {
        let unreadable = || format!("cannot read the cases in {}", folder.display());
        let entries = match fs::read_dir(&folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => continue,
            entries => entries.with_context(unreadable)?,
        };
        for entry in entries {
            let entry = entry.with_context(unreadable)?;
            let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
            // Editors and archivers leave hidden twins, such as `._a.in`.
            if name.starts_with('.') || name == "__MACOSX" || left_out.contains(&path) {
                continue;
            }
            match path.metadata() {
                Ok(found) if found.is_dir() && holds_cases(&path) => {
                    folders.push((format!("{prefix}{name}/"), path));
                }
                // Opening a pipe would block.
                Ok(found) if !found.is_file() => {}
                _ => files.push((format!("{prefix}{name}"), path)),
            }
        }
        let root = root.display();
        ensure!(files.len() + folders.len() <= MAX_FILES, "{root} holds over {MAX_FILES} files");
    }
    files.sort();
    Ok(files)
}

/// Whether a subfolder is neither Cargo's target directory nor a link back to a folder above it.
fn holds_cases(folder: &Path) -> bool {
    let leads_back = || {
        let target = folder.canonicalize().unwrap_or_default();
        let mut above = folder.ancestors().skip(1).filter_map(|it| it.canonicalize().ok());
        above.any(|above| above.starts_with(&target))
    };
    !(folder.join("CACHEDIR.TAG").exists() || folder.is_symlink() && leads_back())
}

fn hold_the_same(a: &Path, b: &Path) -> bool {
    let contents = fs::read(a).ok().zip(fs::read(b).ok());
    contents.is_some_and(|(a, b)| Matching::default().difference(&a, &b).is_none())
}

fn abridge(items: &mut Vec<String>) {
    const SHOWN: usize = 8;
    if items.len() > SHOWN + 1 {
        let rest = items.split_off(SHOWN).len();
        items.push(format!("and {rest} more like it"));
    }
}

/// Orders runs of digits by their length first, and so by their value.
fn natural_key(name: &str) -> Vec<(usize, Vec<u8>)> {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { usize::MAX }, run.to_vec()))
        .collect()
}
