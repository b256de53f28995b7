//! Stage 1: asks Cargo which crates a program is built from, and how each is configured.

mod assemble;
mod build_script;
mod entry;
mod features;
mod platform;
mod prebuilt;
mod supply;
mod target;

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use assemble::{Assembler, Packages};
pub use build_script::BuildOutput;
pub use cargo_metadata::Package;
use cargo_metadata::{DependencyKind, MetadataCommand, PackageId};
pub use entry::Entry;
use entry::Main;
use features::Activated;
use platform::Platform;
pub use prebuilt::{Order, Prebuilt};
pub use supply::Supply;
pub use target::{CargoCrate, Role};

use crate::cache::Slot;
use crate::error::{Error, Result};
use crate::toolchain::{self, Toolchain};
use crate::{Judge, Options};

pub struct Graph {
    pub binary: Rc<CargoCrate>,
    pub workspace_root: PathBuf,
    pub toolchain: Toolchain,
    pub judge: Judge,
    /// The judge's, and this machine's if that is another. Empty if either is unknown.
    platforms: Vec<&'static Platform>,
    cache: PathBuf,
    packages: Packages,
    build_outputs: HashMap<PackageId, OnceCell<BuildOutput>>,
    files_read: RefCell<BTreeSet<PathBuf>>,
}

impl Graph {
    pub fn resolve(options: &Options) -> Result<Self> {
        let manifest = &options.manifest_path;
        let missing = || Error::Setup(format!("{} is no package's manifest", manifest.display()));
        let manifest = std::path::absolute(manifest).map_err(|_| missing())?;
        let folder = manifest.parent().filter(|_| manifest.is_file()).ok_or_else(missing)?;
        let toolchain = Toolchain::ask(None, folder)?;
        let platforms = platforms_for(&options.judge);
        let mut triples = vec![(std::env::consts::OS, toolchain.host())];
        triples.extend(platforms.iter().skip(1).map(|other| (other.os, other.triple)));

        let cargo = |command: &str| {
            let mut cargo = toolchain::cargo(folder);
            cargo.arg(command).arg("--manifest-path").arg(&manifest);
            cargo.args(options.features.iter().map(|names| format!("--features={names}")));
            cargo.args((!options.default_features).then_some("--no-default-features"));
            cargo
        };
        let filters = triples.iter().map(|(_, triple)| format!("--filter-platform={triple}"));
        let json = toolchain::read(cargo("metadata").arg("--format-version=1").args(filters))?;
        let metadata = MetadataCommand::parse(&json)
            .map_err(|error| Error::Setup(format!("cannot read `cargo metadata`: {error}")))?;
        let root_id =
            metadata.resolve.as_ref().and_then(|it| it.root.clone()).ok_or_else(missing)?;
        let workspace_root: PathBuf = metadata.workspace_root.clone().into();
        let cache = metadata.target_directory.as_std_path().join("bundle-cache");
        let with_scripts = metadata.packages.iter().filter(|it| build_script::of(it).is_some());
        let build_outputs = with_scripts.map(|it| (it.id.clone(), OnceCell::new())).collect();
        let packages = Packages::of(metadata);
        let root = packages.get(&root_id).ok_or_else(missing)?;

        let main = Main::choose(root, options)?;
        let edges = if main.has_dev_dependencies { "--edges=normal,dev" } else { "--edges=normal" };
        let mut trees = Vec::new();
        for (os, triple) in triples {
            let mut command = cargo("tree");
            command.args(["--package", &root.id.repr, "--target", triple, edges]);
            command.args(Activated::FLAGS);
            // It takes long under a long manifest, and follows from the metadata and the resolver.
            let resolver = std::fs::read(workspace_root.join("Cargo.toml")).unwrap_or_default();
            let key =
                (&json, resolver, command.get_args().collect::<Vec<_>>(), toolchain.version());
            let tree =
                Slot::open(&cache, key)?.read_or("tree", || toolchain::read(&mut command))?;
            trees.push((os, Activated::parse(&tree)));
        }
        // Beside a binary a library is part of the solution; its examples only use it.
        let library_role = if options.entry.is_some() { Role::OwnLibrary } else { Role::Solution };
        let binary = Assembler::new(&packages, trees).program(root, main, library_role)?;
        Ok(Self {
            binary: Rc::new(binary),
            workspace_root,
            cache,
            toolchain,
            judge: options.judge.clone(),
            platforms,
            packages,
            build_outputs,
            files_read: RefCell::default(),
        })
    }

    /// What a crate's build script printed. A script runs only when this is asked of it.
    pub fn build_output(&self, target: &CargoCrate) -> Result<Option<&BuildOutput>> {
        let Some(known) = self.build_outputs.get(&target.package.id) else { return Ok(None) };
        if known.get().is_none() {
            let _ = known.set(build_script::run(target, self)?);
        }
        Ok(known.get())
    }

    pub fn knows_platform(&self) -> bool {
        !self.platforms.is_empty()
    }

    /// Whether a cfg is set on all the platforms that the bundle is for, or on none of them.
    pub fn platform_option(&self, name: &str, value: Option<&str>) -> Option<bool> {
        let mut answers = self.platforms.iter().map(|platform| platform.option(name, value));
        answers.next()?.filter(|&first| answers.all(|other| other == Some(first)))
    }

    /// The cfgs that the judge is known to set.
    pub fn site_cfgs(&self) -> &[String] {
        self.judge.cfgs.as_deref().unwrap_or_default()
    }

    /// The flags that link a procedural macro's own dependencies, once Cargo has built it.
    pub fn macro_externs(&self, target: &CargoCrate, built: &Prebuilt) -> Vec<String> {
        built.host_externs(self.packages.used_by(&target.package, DependencyKind::Normal))
    }

    pub fn cache(&self) -> PathBuf {
        self.cache.clone()
    }

    /// Remembers that the bundle is made from a file.
    pub fn note_read(&self, path: &Path) {
        self.files_read.borrow_mut().insert(path.to_owned());
    }

    pub fn files_read(&self) -> Vec<PathBuf> {
        self.files_read.borrow().iter().cloned().collect()
    }
}

/// This machine's comes first.
fn platforms_for(judge: &Judge) -> Vec<&'static Platform> {
    match (Platform::of_this_machine(), judge.platform.as_deref().and_then(Platform::named)) {
        (Some(ours), Some(theirs)) if ours.os == theirs.os => vec![ours],
        (Some(ours), Some(theirs)) => vec![ours, theirs],
        _ => Vec::new(),
    }
}
