//! Which file has the program's `main`.

use std::path::{Path, PathBuf};

use cargo_metadata::{DependencyKind, Package};

use crate::error::{Error, Result};
use crate::{Edition, Options};

/// Which of a package's programs is meant.
#[derive(Clone, Debug)]
pub enum Entry {
    /// With no name, the one that `cargo run` starts.
    Binary(Option<String>),
    Example(String),
    Test(String),
    /// A file that no manifest lists.
    File(PathBuf),
}

impl Entry {
    pub(super) fn is_binary(&self) -> bool {
        matches!(self, Self::Binary(_))
    }
}

pub struct Main {
    pub name: String,
    pub file: PathBuf,
    pub edition: Edition,
    pub has_dev_dependencies: bool,
    /// Cargo builds an example or a test only with these on.
    pub required_features: Vec<String>,
}

impl Main {
    pub fn choose(package: &Package, options: &Options) -> Result<Self> {
        let of_kind = |is_wanted: fn(&cargo_metadata::Target) -> bool| {
            package.targets.iter().filter(|target| is_wanted(target)).collect::<Vec<_>>()
        };
        let (kind, wanted, targets) = match &options.entry {
            Entry::File(file) => return Self::of_file(package, file),
            Entry::Example(name) => ("example", Some(name), of_kind(|it| it.is_example())),
            Entry::Test(name) => ("test", Some(name), of_kind(|it| it.is_test())),
            Entry::Binary(name) => {
                let wanted = name.as_ref().or(package.default_run.as_ref());
                ("binary", wanted, of_kind(|it| it.is_bin()))
            }
        };
        let names = targets.iter().map(|target| &*target.name).collect::<Vec<_>>().join(", ");
        let fail = |cause: String| Error::Setup(format!("{} has {cause}", package.name));
        let target = match (wanted, targets.as_slice()) {
            (_, []) => return Err(fail(format!("no {kind} to bundle"))),
            (None, [only]) => only,
            (None, _) => {
                return Err(fail(format!("several binaries; choose one with --bin: {names}")));
            }
            (Some(name), _) => (targets.iter().find(|target| target.name == *name))
                .ok_or_else(|| fail(format!("no {kind} `{name}`; it has: {names}")))?,
        };
        Ok(Self {
            name: target.name.clone(),
            file: target.src_path.clone().into(),
            edition: target.edition.as_str().parse()?,
            has_dev_dependencies: !options.entry.is_binary(),
            required_features: if options.entry.is_binary() {
                Vec::new()
            } else {
                target.required_features.clone()
            },
        })
    }

    fn of_file(package: &Package, path: &Path) -> Result<Self> {
        let fail = |error| Error::Setup(format!("cannot read {}: {error}", path.display()));
        let file = std::path::absolute(path).map_err(fail)?;
        if !file.metadata().map_err(fail)?.is_file() {
            return Err(fail(std::io::Error::other("it is not a file")));
        }
        let text = String::from_utf8_lossy(&std::fs::read(&file).map_err(fail)?).into_owned();
        // Dev-dependencies may switch features on, so they count only for a file that names one.
        let dev = package.dependencies.iter().filter(|it| it.kind == DependencyKind::Development);
        let mut names = dev.map(|it| it.rename.as_ref().unwrap_or(&it.name).replace('-', "_"));
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        Ok(Self {
            name: stem.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_"),
            edition: package.edition.as_str().parse()?,
            has_dev_dependencies: names.any(|name| text.contains(name.trim_end_matches("_rs"))),
            required_features: Vec::new(),
            file,
        })
    }
}
