//! One crate as Cargo would build it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use cargo_metadata::Package;

use crate::Edition;

/// Whose code a crate is, in the order in which a bundle shows them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// The program being bundled, and a binary's own package.
    Solution,
    /// A path dependency.
    OwnLibrary,
    /// From a registry or from git, or a patch for such a crate.
    ThirdParty,
}

pub struct CargoCrate {
    pub package: Rc<Package>,
    pub name: String,
    pub root_file: PathBuf,
    pub edition: Edition,
    pub role: Role,
    /// It has the program's `main`, though to Cargo it may be an example or a test.
    pub is_binary: bool,
    pub is_proc_macro: bool,
    pub features: BTreeSet<String>,
    /// By the names that it knows them by. A procedural macro's are left to Cargo.
    pub dependencies: BTreeMap<String, Rc<CargoCrate>>,
    /// The one `target_os` on which it is used, when a bundle is for two.
    pub only_on: Option<&'static str>,
}

impl CargoCrate {
    pub fn crate_name(&self) -> String {
        self.name.replace('-', "_")
    }

    pub fn folder(&self) -> &Path {
        folder_of(&self.package)
    }

    /// What Cargo puts in rustc's environment, but for a build script's results.
    pub fn cargo_variables(&self) -> Vec<(&'static str, String)> {
        fn or_empty(value: &Option<impl ToString>) -> String {
            value.as_ref().map(ToString::to_string).unwrap_or_default()
        }
        let package = &self.package;
        let version = &package.version;
        let mut variables = vec![
            ("CARGO_PKG_NAME", package.name.to_string()),
            ("CARGO_PKG_VERSION", version.to_string()),
            ("CARGO_PKG_VERSION_MAJOR", version.major.to_string()),
            ("CARGO_PKG_VERSION_MINOR", version.minor.to_string()),
            ("CARGO_PKG_VERSION_PATCH", version.patch.to_string()),
            ("CARGO_PKG_VERSION_PRE", version.pre.to_string()),
            ("CARGO_PKG_AUTHORS", package.authors.join(":")),
            ("CARGO_PKG_DESCRIPTION", or_empty(&package.description)),
            ("CARGO_PKG_HOMEPAGE", or_empty(&package.homepage)),
            ("CARGO_PKG_REPOSITORY", or_empty(&package.repository)),
            ("CARGO_PKG_LICENSE", or_empty(&package.license)),
            ("CARGO_PKG_LICENSE_FILE", or_empty(&package.license_file)),
            ("CARGO_PKG_README", or_empty(&package.readme)),
            ("CARGO_PKG_RUST_VERSION", self.rust_version()),
            ("CARGO_MANIFEST_DIR", self.folder().display().to_string()),
            ("CARGO_MANIFEST_PATH", package.manifest_path.to_string()),
            ("CARGO_CRATE_NAME", self.crate_name()),
        ];
        variables.extend(self.is_binary.then(|| ("CARGO_BIN_NAME", self.name.clone())));
        let is_primary = self.role == Role::Solution;
        variables.extend(is_primary.then(|| ("CARGO_PRIMARY_PACKAGE", "1".to_owned())));
        variables
    }

    /// The flags for its features.
    pub fn feature_flags(&self) -> impl Iterator<Item = String> {
        self.features.iter().map(|feature| format!("--cfg=feature={feature:?}"))
    }

    /// As the manifest spells it: cargo_metadata reads `1.70` as `1.70.0`.
    fn rust_version(&self) -> String {
        let Some(version) = &self.package.rust_version else { return String::new() };
        let (long, short) = (version.to_string(), format!("{}.{}", version.major, version.minor));
        let manifest = std::fs::read_to_string(&self.package.manifest_path).unwrap_or_default();
        let mut lines = manifest.lines().filter(|line| line.starts_with("rust-version"));
        if version.patch > 0 || lines.any(|line| line.contains(&long)) { long } else { short }
    }
}

pub fn folder_of(package: &Package) -> &Path {
    package.manifest_path.as_std_path().parent().unwrap_or(Path::new("."))
}

pub fn library_of(package: &Package) -> Option<&cargo_metadata::Target> {
    let mut targets = package.targets.iter();
    targets.find(|it| it.is_lib() || it.is_rlib() || it.is_dylib() || it.is_proc_macro())
}
