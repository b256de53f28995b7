//! Writes a workspace of our own, which depends on just what is to be built.
//!
//! In the user's, Cargo would build all that a manifest lists, though the program names little of
//! it, and could not take a judge's versions.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use cargo_metadata::{Artifact, Edition, Package, PackageId, Source};
use percent_encoding::percent_decode_str;
use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table, value};

use super::messages::release_of;
use crate::Driver;
use crate::files::digest;
use crate::replace_file;

const OPENING: &str = r#"
[workspace]
resolver = "2"

[package]
name = "bundle-needs"
version = "0.0.0"
edition = "2021"

[lib]
path = "empty.rs"
"#;

/// A package of the user's dependency graph, with exactly these features.
#[derive(Clone, Debug)]
pub struct Dependency {
    pub id: PackageId,
    pub name: String,
    pub locked_version: String,
    /// What stands in for the locked version. It may lack its last numbers.
    pub judges_version: Option<String>,
    pub features: BTreeSet<String>,
    /// `None` for a path.
    source: Option<Source>,
    manifest_path: PathBuf,
}

impl Dependency {
    pub fn on(package: &Package, features: BTreeSet<String>) -> Self {
        Self {
            id: package.id.clone(),
            name: package.name.to_string(),
            locked_version: package.version.to_string(),
            judges_version: None,
            features,
            source: package.source.clone(),
            manifest_path: package.manifest_path.clone().into(),
        }
    }

    fn version(&self) -> &str {
        self.judges_version.as_ref().unwrap_or(&self.locked_version)
    }

    /// Not by its id, which is another under another Cargo, or in another version.
    pub(super) fn is_package_of(&self, artifact: &Artifact) -> bool {
        if self.source.is_none() {
            return artifact.manifest_path == self.manifest_path;
        }
        let (built, wanted) =
            (release_of(&artifact.package_id), format!("{}@{}", self.name, self.version()));
        built
            .strip_prefix(&wanted)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '+']))
    }

    fn as_toml(&self) -> InlineTable {
        let folder = self.manifest_path.with_file_name("");
        let mut table =
            located(&self.name, self.source.as_ref(), &format!("={}", self.version()), &folder);
        let features = self.features.iter().filter(|&feature| feature != "default");
        table.insert("features", features.collect::<Array>().into());
        table.insert("default-features", self.features.contains("default").into());
        table
    }
}

/// A dependency's keys that say where it comes from. With no `source`, that is `folder`.
fn located(name: &str, source: Option<&Source>, version: &str, folder: &Path) -> InlineTable {
    let mut table = InlineTable::from_iter([("package", name)]);
    let mut set = |key: &str, text: &str| table.insert(key, text.into());
    match source {
        None => {
            set("path", &folder.to_string_lossy());
        }
        // As in `git+https://host/repository?branch=main#commit`. The lock file has the commit.
        Some(Source { repr }) if let Some(source) = repr.strip_prefix("git+") => {
            let mut parts = source.split('#').next().unwrap_or_default().split('?');
            set("git", parts.next().unwrap_or_default());
            if let Some((kind, name)) = parts.next().and_then(|query| query.split_once('=')) {
                set(kind, &percent_decode_str(name).decode_utf8_lossy());
            }
        }
        Some(registry) => {
            set("version", version);
            if !registry.is_crates_io() {
                set("registry-index", registry.repr.trim_start_matches("registry+"));
            }
        }
    }
    table
}

pub struct Manifest(DocumentMut);

impl Manifest {
    /// With the workspace's patches, so that names lead to the same packages.
    pub fn new(driver: &Driver) -> Self {
        let mut document: DocumentMut = OPENING.parse().expect("it is valid TOML");
        for key in ["patch", "replace"] {
            if let Some(mut table) = driver.config.manifest.get(key).cloned() {
                make_paths_absolute(&mut table, &driver.workspace_root);
                document[key] = table;
            }
        }
        Self(document)
    }

    pub fn with_profiles_of(mut self, driver: &Driver) -> Self {
        self.0.extend(driver.config.manifest.get("profile").map(|it| ("profile", it.clone())));
        self
    }

    pub fn with<'d>(
        mut self,
        table: &str,
        dependencies: impl IntoIterator<Item = &'d Dependency>,
    ) -> Self {
        // Two versions of a crate need two names, and one package has the same in every table.
        let entry = |it: &Dependency| (format!("d{}", digest(&it.id)), it.as_toml());
        self.0[table] = dependencies.into_iter().map(entry).collect::<Table>().into();
        self
    }

    /// Makes the package this one binary.
    pub fn with_binary(mut self, name: &str, source: &Path, edition: Edition) -> Self {
        self.0.remove("lib");
        self.0["package"]["name"] = value(name);
        self.0["package"]["edition"] = value(edition.as_str());
        let binary = Table::from_iter([("name", name), ("path", &source.to_string_lossy())]);
        self.0["bin"] = ArrayOfTables::from_iter([binary]).into();
        self
    }

    /// Dependencies as another manifest declares them.
    pub fn with_declared<'d>(
        mut self,
        all: impl Iterator<Item = &'d cargo_metadata::Dependency>,
    ) -> Self {
        for declared in all {
            let (name, folder) = (&declared.name, declared.path.clone().unwrap_or_default());
            let mut entry =
                located(name, declared.source.as_ref(), &declared.req.to_string(), folder.as_ref());
            entry.insert("features", declared.features.iter().collect::<Array>().into());
            entry.insert("default-features", declared.uses_default_features.into());
            // With this key, Cargo names the crate after the entry, and not after its library.
            if declared.rename.is_none() {
                entry.remove("package");
            }
            let table = match &declared.target {
                Some(target) => &mut self.0["target"][target.to_string()]["dependencies"],
                None => &mut self.0["dependencies"],
            };
            table[declared.rename.as_ref().unwrap_or(name)] = value(entry);
        }
        self
    }

    pub fn with_library_of(mut self, package: &Package) -> Self {
        let folder = package.manifest_path.with_file_name("");
        self.0["dependencies"][package.name.as_str()]["path"] = value(folder.as_str());
        self
    }

    pub fn with_overflow_checks_in(mut self, package: &str) -> Self {
        self.0["profile"]["release"]["package"][package]["overflow-checks"] = value(true);
        self
    }

    /// Puts the workspace into the cache, with the user's lock file, and returns its manifest's path.
    pub fn write(&self, driver: &Driver) -> Result<PathBuf> {
        let (Driver { toolchain, cache, workspace_root, .. }, text) = (driver, self.0.to_string());
        let lock = fs::read_to_string(workspace_root.join("Cargo.lock")).unwrap_or_default();
        let key = (&text, &lock, toolchain.identity());
        let write = || {
            let folder = cache.scratch()?;
            // Cargo reads version 4 only since 1.78. It differs in how a git branch is escaped.
            let lock = lock.replacen("\nversion = 4", "\nversion = 3", 1);
            for (name, text) in [("Cargo.toml", &*text), ("Cargo.lock", &lock), ("empty.rs", "")] {
                replace_file(&folder.path().join(name), text.as_bytes())?;
            }
            cache.store(folder, &key)
        };
        Ok(cache.find(&key).map_or_else(write, Ok)?.join("Cargo.toml"))
    }
}

fn make_paths_absolute(item: &mut Item, root: &Path) {
    for (key, inner) in item.as_table_like_mut().into_iter().flat_map(|table| table.iter_mut()) {
        match inner.as_str() {
            Some(path) if key == "path" => *inner = value(&*root.join(path).to_string_lossy()),
            _ => make_paths_absolute(inner, root),
        }
    }
}
