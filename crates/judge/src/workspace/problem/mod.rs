//! A problem: a package, and one of its binaries.

mod keys;
mod tasks;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use cargo_metadata::Package;
use serde_json::Value;

use crate::run::helper::Owner;

/// A member of the workspace, with its default binary unless another has been chosen.
#[derive(Clone, Debug)]
pub struct Problem {
    /// The package's name.
    pub name: String,
    pub manifest_path: PathBuf,
    /// `testdata/<name>` under the workspace's root, or `testdata/<name>/<binary>` for a binary
    /// that is a problem of its own. It need not exist.
    pub testdata: PathBuf,
    pub binaries: Vec<Target>,
    /// The example that is built from `lab.rs`.
    pub lab: Option<Target>,
    /// All but the lab.
    examples: Vec<Target>,
    /// The example that stands in the binary's place.
    example: Option<Target>,
    /// The root file of every target, of any kind.
    roots: Vec<PathBuf>,
    /// The binary that is meant when none is named.
    chosen: Option<String>,
    /// Whether that binary has its own cases and bundle, apart from the package's.
    stands_alone: bool,
    /// In place of the `site` key.
    site: Option<String>,
    table: Value,
    owner: Arc<Owner>,
    shared: Arc<Shared>,
}

/// A binary or an example.
#[derive(Clone, Debug)]
pub struct Target {
    pub name: String,
    pub source: PathBuf,
}

/// What all the problems of a workspace have in common.
#[derive(Debug)]
pub(crate) struct Shared {
    pub root: PathBuf,
    pub target_dir: PathBuf,
    /// `[workspace.metadata.judge]`
    pub defaults: Value,
}

impl Problem {
    pub(crate) fn new(package: &Package, shared: &Arc<Shared>) -> Self {
        let targets = |is_wanted: fn(&cargo_metadata::Target) -> bool| {
            let wanted = package.targets.iter().filter(move |target| is_wanted(target));
            wanted.map(|it| Target { name: it.name.clone(), source: it.src_path.clone().into() })
        };
        let (labs, examples): (Vec<_>, _) =
            targets(|target| target.is_example()).partition(|it| it.source.ends_with("lab.rs"));
        Self {
            name: package.name.to_string(),
            manifest_path: package.manifest_path.clone().into(),
            testdata: shared.root.join("testdata").join(package.name.as_str()),
            binaries: targets(|target| target.is_bin()).collect(),
            lab: labs.into_iter().next(),
            examples,
            example: None,
            roots: targets(|_| true).map(|target| target.source).collect(),
            chosen: package.default_run.clone(),
            stands_alone: false,
            site: None,
            table: package.metadata["judge"].clone(),
            owner: Arc::new(Owner {
                package: package.clone(),
                workspace_root: shared.root.clone(),
                target_dir: shared.target_dir.clone(),
            }),
            shared: Arc::clone(shared),
        }
    }

    /// The folder that holds the manifest.
    pub fn folder(&self) -> &Path {
        self.manifest_path.parent().unwrap_or(&self.shared.root)
    }

    /// The binary named `wanted`; or else the only one, `default-run`, or the package's namesake.
    pub fn binary(&self, wanted: Option<&str>) -> Result<&Target> {
        if let (None, Some(example)) = (wanted, &self.example) {
            return Ok(example);
        }
        let name = match &self.binaries[..] {
            [] => bail!("{} has no binary", self.name),
            [only] => wanted.unwrap_or(&only.name),
            _ => wanted.or(self.chosen.as_deref()).unwrap_or(&self.name),
        };
        // Contest tools call a binary `abc300-a`, since its name must be unique, and people `a`.
        let long_name = format!("{}-{name}", self.name);
        let named = |name| self.binaries.iter().find(|binary| binary.name == name);
        named(name).or(wanted.and(named(&long_name))).ok_or_else(|| {
            let names: Vec<_> = self.binaries.iter().map(|binary| &*binary.name).collect();
            let name = name.escape_debug();
            anyhow!("{} has no binary named `{name}`; it has {}", self.name, names.join(", "))
        })
    }

    pub(crate) fn has_metadata(&self) -> bool {
        !self.table.is_null()
    }

    /// `abc300/a` for a binary that is a problem of its own, or else the package's name.
    pub fn label(&self) -> String {
        let example = self.example.as_ref().map(|example| &example.name);
        let binary = if self.stands_alone { self.chosen.as_ref() } else { None };
        match example.or(binary) {
            Some(binary) => format!("{}/{binary}", self.name),
            None => self.name.clone(),
        }
    }

    pub fn examples(&self) -> &[Target] {
        &self.examples
    }

    pub fn is_example(&self) -> bool {
        self.example.is_some()
    }

    fn example_named(&self, name: &str) -> Option<&Target> {
        self.examples.iter().find(|example| example.name == name)
    }

    /// The root file of each of the package's targets, of any kind.
    pub fn target_roots(&self) -> &[PathBuf] {
        &self.roots
    }

    /// `[workspace.metadata.judge]`, or null.
    pub fn workspace_keys(&self) -> &Value {
        &self.shared.defaults
    }

    pub fn workspace_root(&self) -> &Path {
        &self.shared.root
    }

    /// Cargo's target directory.
    pub fn target_dir(&self) -> &Path {
        &self.shared.target_dir
    }
}
