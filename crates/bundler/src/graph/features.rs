//! Features and dependencies as one package alone gets them, on one platform.
//!
//! `cargo metadata` merges features over the whole workspace; `cargo tree` does not.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use cargo_metadata::Package;

use super::target::folder_of;

const PROC_MACRO: &str = " (proc-macro)";

/// Packages by name, then by the label that `cargo tree` gives them: `name v1.2.3 (where from)`.
pub struct Activated(HashMap<String, HashMap<String, Activation>>);

#[derive(Default)]
pub struct Activation {
    pub features: BTreeSet<String>,
    dependencies: Vec<String>,
}

impl Activated {
    /// What makes `cargo tree` print the form that [`Self::parse`] reads.
    pub const FLAGS: [&str; 3] = ["--prefix=depth", "--color=never", "--format=|{f}|{p}|"];

    pub fn parse(tree: &str) -> Self {
        let mut this = Self(HashMap::new());
        let mut ancestors: Vec<&str> = Vec::new();
        for (depth, features, label) in tree.lines().filter_map(parse_line) {
            ancestors.truncate(depth);
            // What a procedural macro uses runs in the compiler, with features of its own.
            if ancestors.iter().any(|outer| outer.contains(PROC_MACRO)) {
                continue;
            }
            if let Some(parent) = ancestors.last() {
                this.labelled(parent).dependencies.push(label.to_owned());
            }
            this.labelled(label).features.extend(features.split_terminator(',').map(str::to_owned));
            ancestors.push(label);
        }
        this
    }

    fn labelled(&mut self, label: &str) -> &mut Activation {
        let name = label.split(' ').next().unwrap_or_default();
        self.0.entry(name.to_owned()).or_default().entry(label.to_owned()).or_default()
    }

    pub fn of(&self, package: &Package) -> Option<&Activation> {
        let mut namesakes = self.0.get(package.name.as_str())?.iter();
        namesakes.find(|(label, _)| names(label, package)).map(|(_, activation)| activation)
    }
}

impl Activation {
    pub fn links(&self, dependency: &Package) -> bool {
        self.dependencies.iter().any(|label| names(label, dependency))
    }
}

fn parse_line(line: &str) -> Option<(usize, &str, &str)> {
    let (depth, rest) = line.split_once('|')?;
    let (features, rest) = rest.split_once('|')?;
    Some((depth.parse().ok()?, features, rest.rsplit_once('|')?.0))
}

fn names(label: &str, package: &Package) -> bool {
    let after_name = label.strip_prefix(package.name.as_str());
    let rest = after_name.and_then(|rest| rest.strip_prefix(&format!(" v{}", package.version)));
    let Some(rest) = rest.map(|rest| rest.trim_start_matches(PROC_MACRO)) else { return false };
    let origin = rest.strip_prefix(" (").and_then(|rest| rest.strip_suffix(')'));
    match (package.source.as_ref().map(|source| &source.repr), origin) {
        (None, Some(folder)) => Path::new(folder) == folder_of(package),
        // The two commands escape a branch's name differently, so the commit decides.
        (Some(source), Some(url)) if source.starts_with("git+") => {
            let commits = source.rsplit_once('#').zip(url.rsplit_once('#'));
            commits.is_some_and(|((_, whole), (_, short))| whole.starts_with(short))
        }
        (Some(source), _) if !source.starts_with("git+") => {
            rest.is_empty() || rest.starts_with(" (registry ")
        }
        _ => false,
    }
}
