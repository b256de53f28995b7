//! Features and dependencies as one package alone gets them.
//!
//! `cargo metadata` merges features over the whole workspace; `cargo tree` does not.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use super::metadata::Package;
use crate::error::Result;
use crate::toolchain;

/// Packages by the label that `cargo tree` gives them: `name v1.2.3 (where from)`.
pub struct Activated(HashMap<String, Entry>);

#[derive(Default)]
struct Entry {
    features: BTreeSet<String>,
    dependencies: Vec<String>,
}

impl Activated {
    pub fn read(root: &Package) -> Result<Self> {
        let mut command = toolchain::cargo(root.folder());
        command.args(["tree", "--edges=normal,no-proc-macro", "--prefix=depth", "--color=never"]);
        command.args(["--format=|{f}|{p}|", "--package", &root.id]);
        let text = toolchain::read(&mut command)?;

        let mut entries: HashMap<String, Entry> = HashMap::new();
        let mut ancestors: Vec<&str> = Vec::new();
        for (depth, features, label) in text.lines().filter_map(parse_line) {
            ancestors.truncate(depth);
            if let Some(parent) = ancestors.last().and_then(|&parent| entries.get_mut(parent)) {
                parent.dependencies.push(label.to_owned());
            }
            let features = features.split_terminator(',').map(str::to_owned);
            entries.entry(label.to_owned()).or_default().features.extend(features);
            ancestors.push(label);
        }
        Ok(Self(entries))
    }

    pub fn features(&self, package: &Package) -> BTreeSet<String> {
        self.entry(package).map(|entry| entry.features.clone()).unwrap_or_default()
    }

    pub fn links(&self, package: &Package, dependency: &Package) -> bool {
        let labels = self.entry(package).map_or(&[][..], |entry| &entry.dependencies);
        labels.iter().any(|label| names(label, dependency))
    }

    fn entry(&self, package: &Package) -> Option<&Entry> {
        self.0.iter().find(|(label, _)| names(label, package)).map(|(_, entry)| entry)
    }
}

fn parse_line(line: &str) -> Option<(usize, &str, &str)> {
    let (depth, rest) = line.split_once('|')?;
    let (features, rest) = rest.split_once('|')?;
    Some((depth.parse().ok()?, features, rest.rsplit_once('|')?.0))
}

fn names(label: &str, package: &Package) -> bool {
    let Some(rest) = label.strip_prefix(&format!("{} v{}", package.name, package.version)) else {
        return false;
    };
    let origin = rest.strip_prefix(" (").and_then(|rest| rest.strip_suffix(')'));
    match (&package.source, origin) {
        (None, Some(folder)) => Path::new(folder) == package.folder(),
        (Some(source), Some(url)) if source.starts_with("git+") => source[4..].starts_with(url),
        (Some(source), _) if !source.starts_with("git+") => {
            rest.is_empty() || rest.starts_with(" (registry ")
        }
        _ => false,
    }
}
