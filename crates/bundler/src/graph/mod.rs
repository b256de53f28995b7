//! Stage 1: asks Cargo which crates a binary is built from, and how each is configured.

mod build_script;
mod features;
mod metadata;

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub use build_script::BuildOutput;
use features::Activated;
pub use metadata::Package;
use metadata::{CargoTarget, Metadata};

use crate::Edition;
use crate::error::{Error, Result};
use crate::krate::Role;

/// A crate as Cargo would build it.
pub struct Target {
    pub package: Package,
    pub name: String,
    pub root_file: PathBuf,
    pub edition: Edition,
    pub role: Role,
    pub is_binary: bool,
    pub is_proc_macro: bool,
    pub features: BTreeSet<String>,
    pub dependencies: BTreeMap<String, Rc<Target>>,
}

impl Target {
    pub fn crate_name(&self) -> String {
        self.name.replace('-', "_")
    }
}

pub struct Graph {
    pub binary: Rc<Target>,
    pub workspace_root: PathBuf,
    pub target_directory: PathBuf,
    built: OnceCell<build_script::BuildOutputs>,
}

impl Graph {
    pub fn resolve(manifest: &Path, bin: Option<&str>) -> Result<Self> {
        let missing = || Error::Setup(format!("{} is no package's manifest", manifest.display()));
        let manifest = std::path::absolute(manifest).map_err(|_| missing())?;
        let folder = manifest.parent().filter(|_| manifest.is_file()).ok_or_else(missing)?;
        let metadata = Metadata::read(&manifest, folder)?;
        let is_root = |package: &&Package| Some(&package.id) == metadata.resolve.root.as_ref();
        let root = metadata.packages.iter().find(is_root).ok_or_else(missing)?;
        let activated = Activated::read(root)?;

        let mut builder = Builder { metadata: &metadata, activated, root, done: HashMap::new() };
        let mut binary = builder.target(root, choose_binary(root, bin)?)?;
        if let Some(library) = builder.library(root)? {
            binary.dependencies.insert(library.crate_name(), library);
        }
        Ok(Self {
            binary: Rc::new(binary),
            workspace_root: metadata.workspace_root.clone(),
            target_directory: metadata.target_directory.clone(),
            built: OnceCell::new(),
        })
    }

    /// What a package's build script printed. Nothing is built unless this is asked of one.
    pub fn build_output(&self, package: &Package) -> Result<Option<&BuildOutput>> {
        if !package.targets.iter().any(|target| target.is("custom-build")) {
            return Ok(None);
        }
        let built = match self.built.get() {
            Some(built) => built,
            None => {
                let built = build_script::run_all(&self.binary)?;
                self.built.get_or_init(|| built)
            }
        };
        built.by_package.get(&package.id).map(Some).ok_or_else(|| {
            let (name, cause) = (&package.name, built.stderr.trim());
            Error::Refused(format!("the build script of {name} did not finish:\n{cause}"))
        })
    }
}

fn choose_binary<'m>(package: &'m Package, wanted: Option<&str>) -> Result<&'m CargoTarget> {
    let binaries: Vec<_> = package.targets.iter().filter(|target| target.is("bin")).collect();
    let names = binaries.iter().map(|binary| binary.name.as_str()).collect::<Vec<_>>().join(", ");
    let fail = |cause: String| Error::Setup(format!("{} has {cause}", package.name));
    match (wanted.or(package.default_run.as_deref()), binaries.as_slice()) {
        (_, []) => Err(fail("no binary to bundle".into())),
        (None, [only]) => Ok(only),
        (None, _) => Err(fail(format!("several binaries; choose one with --bin: {names}"))),
        (Some(name), _) => (binaries.iter().copied().find(|binary| binary.name == name))
            .ok_or_else(|| fail(format!("no binary `{name}`; it has: {names}"))),
    }
}

struct Builder<'m> {
    metadata: &'m Metadata,
    activated: Activated,
    root: &'m Package,
    done: HashMap<&'m str, Rc<Target>>,
}

impl<'m> Builder<'m> {
    fn library(&mut self, package: &'m Package) -> Result<Option<Rc<Target>>> {
        let Some(library) = package.library() else { return Ok(None) };
        if !self.done.contains_key(package.id.as_str()) {
            let target = self.target(package, library)?;
            self.done.insert(&package.id, Rc::new(target));
        }
        Ok(self.done.get(package.id.as_str()).cloned())
    }

    fn target(&mut self, package: &'m Package, target: &CargoTarget) -> Result<Target> {
        let is_proc_macro = target.is("proc-macro");
        let metadata = self.metadata;
        let node = metadata.resolve.nodes.iter().find(|node| node.id == package.id);
        let edges = node.filter(|_| !is_proc_macro).into_iter().flat_map(|node| &node.deps);
        let mut dependencies = BTreeMap::new();
        for edge in edges.filter(|edge| edge.is_normal()) {
            if let Some(used) = metadata.packages.iter().find(|used| used.id == edge.pkg)
                && (used.library().is_some_and(|library| library.is("proc-macro"))
                    || self.activated.links(package, used))
                && let Some(library) = self.library(used)?
            {
                dependencies.insert(edge.name.clone(), library);
            }
        }
        let role = match package.source {
            _ if package.id == self.root.id => Role::Solution,
            None => Role::OwnLibrary,
            Some(_) => Role::ThirdParty,
        };
        Ok(Target {
            package: package.clone(),
            name: target.name.clone(),
            root_file: target.src_path.clone(),
            edition: target.edition.parse()?,
            role,
            is_binary: target.is("bin"),
            is_proc_macro,
            features: self.activated.features(package),
            dependencies,
        })
    }
}
