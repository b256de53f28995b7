//! The parts of `cargo metadata` that a bundle needs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::error::{Error, Result};
use crate::toolchain;

#[derive(Deserialize)]
pub struct Metadata {
    pub packages: Vec<Package>,
    pub resolve: Resolve,
    pub target_directory: PathBuf,
    pub workspace_root: PathBuf,
}

#[derive(Clone, Deserialize)]
pub struct Package {
    pub id: String,
    pub name: String,
    pub version: String,
    /// `None` for a path dependency.
    pub source: Option<String>,
    pub manifest_path: PathBuf,
    pub targets: Vec<CargoTarget>,
    pub features: BTreeMap<String, Vec<String>>,
    pub default_run: Option<String>,
    pub authors: Vec<String>,
    pub description: Option<String>,
    pub homepage: Option<String>,
    pub repository: Option<String>,
    pub license: Option<String>,
    pub license_file: Option<String>,
    pub readme: Option<String>,
    pub rust_version: Option<String>,
}

#[derive(Clone, Deserialize)]
pub struct CargoTarget {
    pub name: String,
    pub kind: Vec<String>,
    pub src_path: PathBuf,
    pub edition: String,
}

#[derive(Deserialize)]
pub struct Resolve {
    pub root: Option<String>,
    pub nodes: Vec<ResolvedPackage>,
}

#[derive(Deserialize)]
pub struct ResolvedPackage {
    pub id: String,
    pub deps: Vec<Dependency>,
}

#[derive(Deserialize)]
pub struct Dependency {
    /// The name in source, after any renaming.
    pub name: String,
    pub pkg: String,
    dep_kinds: Vec<DependencyKind>,
}

#[derive(Deserialize)]
struct DependencyKind {
    kind: Option<String>,
}

impl Metadata {
    pub fn read(manifest: &Path, folder: &Path) -> Result<Self> {
        let mut command = toolchain::cargo(folder);
        command.args(["metadata", "--format-version=1", "--filter-platform=host-tuple"]);
        let json = toolchain::read(command.arg("--manifest-path").arg(manifest))?;
        serde_json::from_str(&json)
            .map_err(|error| Error::Setup(format!("cannot read `cargo metadata`: {error}")))
    }
}

impl Package {
    pub fn folder(&self) -> &Path {
        self.manifest_path.parent().unwrap_or(Path::new("."))
    }

    pub fn library(&self) -> Option<&CargoTarget> {
        let kinds = ["lib", "rlib", "dylib", "proc-macro"];
        self.targets.iter().find(|target| kinds.iter().any(|kind| target.is(kind)))
    }
}

impl CargoTarget {
    pub fn is(&self, kind: &str) -> bool {
        self.kind.iter().any(|own| own == kind)
    }
}

impl Dependency {
    pub fn is_normal(&self) -> bool {
        self.dep_kinds.iter().any(|edge| edge.kind.is_none())
    }
}
