//! Has Cargo build crates that a bundle needs but does not hold: those that the judge provides,
//! procedural macros, and what build scripts use.
//!
//! They go into a manifest of their own. Under the user's, Cargo would build all that it lists,
//! with the features that all of those ask for.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use cargo_metadata::{Artifact, DependencyKind, Message, Package, PackageId};

use super::supply::{asked_of, is_published};
use super::target::folder_of;
use super::{CargoCrate, Graph};
use crate::cache::Slot;
use crate::error::{Error, Result};
use crate::toolchain::{self, Toolchain};

const MESSAGES_FILE: &str = "messages.json";

/// What to build. It is plain data, so it can outlive the graph.
#[derive(Clone, Debug)]
pub struct Order {
    wanted: BTreeMap<PackageId, Wanted>,
    /// They are for a build script, and so for this machine.
    is_for_script: bool,
    patches: BTreeMap<String, PathBuf>,
    toolchain: Toolchain,
    lock_file: PathBuf,
    cache: PathBuf,
}

#[derive(Clone, Debug)]
struct Wanted {
    name: String,
    locked_version: String,
    judges_version: Option<String>,
    /// For any crate that is not from crates.io.
    folder: Option<PathBuf>,
    is_editable: bool,
    features: BTreeSet<String>,
}

/// The files that Cargo made.
#[derive(Default)]
pub struct Prebuilt {
    ordered: HashMap<PackageId, PathBuf>,
    /// What runs on this machine while compiling.
    for_host: HashMap<PackageId, PathBuf>,
    folders: BTreeSet<PathBuf>,
    /// Why the locked versions stand in for the judge's, if they do.
    pub caveat: Option<String>,
}

impl Wanted {
    fn of(package: &Package, features: BTreeSet<String>) -> Self {
        Self {
            name: package.name.to_string(),
            locked_version: package.version.to_string(),
            judges_version: None,
            folder: (!is_published(package)).then(|| folder_of(package).to_owned()),
            is_editable: package.source.is_none(),
            features,
        }
    }
}

impl Graph {
    /// Procedural macros, as the program's own build has them.
    pub fn order_macros<'t>(&self, macros: impl IntoIterator<Item = &'t CargoCrate>) -> Order {
        let wanted = |it: &CargoCrate| Wanted::of(&it.package, it.features.clone());
        self.order(macros.into_iter().map(|it| (it.package.id.clone(), wanted(it))).collect())
    }

    /// Crates that the judge provides, in its versions. Each pair is a user and what it uses.
    pub fn order_provided<'t>(
        &self,
        uses: impl IntoIterator<Item = (&'t CargoCrate, &'t CargoCrate)>,
    ) -> Order {
        let mut all = BTreeMap::new();
        for (user, used) in uses {
            let wanted = all.entry(used.package.id.clone()).or_insert_with(|| {
                let provided = self.judge.crates.get(used.package.name.as_str());
                Wanted {
                    judges_version: provided.map(|provided| provided.version.clone()),
                    ..Wanted::of(&used.package, ["default".to_owned()].into())
                }
            });
            wanted.features.extend(asked_of(user, used).map(str::to_owned));
        }
        self.order(all)
    }

    pub(super) fn order_for_script(&self, package: &Package) -> Order {
        let wanted = self.packages.used_by(package, DependencyKind::Build).map(|(_, used)| {
            let declared = package.dependencies.iter();
            let declared =
                declared.filter(|it| it.kind == DependencyKind::Build && it.name == *used.name);
            let features = declared.flat_map(|dependency| {
                let default = dependency.uses_default_features.then(|| "default".to_owned());
                dependency.features.iter().cloned().chain(default)
            });
            (used.id.clone(), Wanted::of(used, features.collect()))
        });
        Order { is_for_script: true, ..self.order(wanted.collect()) }
    }

    fn order(&self, wanted: BTreeMap<PackageId, Wanted>) -> Order {
        let patches = self.packages.patches().filter(|_| !wanted.is_empty());
        Order {
            patches: patches.map(|it| (it.name.to_string(), folder_of(it).to_owned())).collect(),
            wanted,
            is_for_script: false,
            toolchain: self.toolchain.clone(),
            lock_file: self.workspace_root.join("Cargo.lock"),
            cache: self.cache(),
        }
    }
}

impl Order {
    /// Both orders in one, so that they share what they both use.
    pub fn and(mut self, other: Self) -> Self {
        self.wanted.extend(other.wanted);
        self.patches.extend(other.patches);
        self
    }

    /// A line for each crate that the judge has in another version, for when a program fails.
    pub fn other_versions(&self) -> String {
        let each = self.wanted.values().filter_map(
            |Wanted { name, locked_version, judges_version, .. }| {
                let theirs = judges_version.as_ref()?;
                let differs = !format!("{locked_version}.").starts_with(&format!("{theirs}."));
                differs.then(|| {
                    format!("\nnote: the site has {name} {theirs}, and Cargo.lock {locked_version}")
                })
            },
        );
        each.collect()
    }

    /// `rustc` takes the place of the workspace's compiler.
    pub fn build(&self, rustc: Option<&Path>) -> Result<Prebuilt> {
        if self.wanted.is_empty() {
            return Ok(Prebuilt::default());
        }
        let toolchain = self.toolchain.or_other(rustc)?;
        let as_on_judge = self.manifest(|wanted| wanted.judges_version.as_ref());
        let as_locked = self.manifest(|_| None);
        match self.run_cargo(&as_on_judge, &toolchain) {
            Err(_) if as_locked != as_on_judge => {
                let caveat = "Cargo cannot build the site's versions of its crates here, \
                    so those in Cargo.lock stand in for them";
                Ok(Prebuilt {
                    caveat: Some(caveat.into()),
                    ..self.run_cargo(&as_locked, &toolchain)?
                })
            }
            result => result,
        }
    }

    fn manifest(&self, version_of: fn(&Wanted) -> Option<&String>) -> String {
        // A string in JSON is one in TOML too.
        let quoted = |text: &str| serde_json::Value::from(text).to_string();
        let path = |folder: &Path| format!("path = {}", quoted(&folder.to_string_lossy()));
        let table = if self.is_for_script { "build-dependencies" } else { "dependencies" };
        let mut text = format!(
            "[workspace]\n[package]\nname = \"bundle-needs\"\nversion = \"0.0.0\"\n\
             edition = \"2021\"\n[lib]\npath = \"empty.rs\"\n[{table}]\n"
        );
        for (index, wanted) in self.wanted.values().enumerate() {
            let version = version_of(wanted).unwrap_or(&wanted.locked_version);
            let origin = wanted.folder.as_deref().map_or(format!("version = \"={version}\""), path);
            let features = wanted.features.iter().filter(|&feature| feature != "default");
            let _ = writeln!(
                text,
                "d{index} = {{ package = {}, {origin}, default-features = {}, features = [{}] }}",
                quoted(&wanted.name),
                wanted.features.contains("default"),
                features.map(|feature| quoted(feature)).collect::<Vec<_>>().join(", "),
            );
        }
        text.push_str("[patch.crates-io]\n");
        for (name, folder) in &self.patches {
            let _ = writeln!(text, "{} = {{ {} }}", quoted(name), path(folder));
        }
        text
    }

    fn run_cargo(&self, manifest: &str, toolchain: &Toolchain) -> Result<Prebuilt> {
        let lock = fs::read(&self.lock_file).unwrap_or_default();
        let slot = Slot::open(&self.cache, (manifest, &lock, toolchain.version()))?;
        let is_editable = self.wanted.values().any(|wanted| wanted.is_editable);
        if let Some(messages) =
            slot.read(MESSAGES_FILE).filter(|_| !is_editable && self.patches.is_empty())
            && let built = self.read(&messages, toolchain)
            && built.ordered.values().chain(built.for_host.values()).all(|file| file.exists())
        {
            return Ok(built);
        }

        if slot.read(MESSAGES_FILE).is_none() {
            slot.write("Cargo.toml", manifest)?;
            slot.write("Cargo.lock", lock)?;
            slot.write("empty.rs", "")?;
            if self.is_for_script {
                slot.write("build.rs", "fn main() {}")?;
            }
        }
        let mut cargo = toolchain.cargo();
        cargo.args(["build", "--lib", "--release", "--quiet", "--target", toolchain.host()]);
        cargo.arg("--message-format=json-render-diagnostics");
        cargo.arg("--manifest-path").arg(slot.path("Cargo.toml"));
        cargo.arg("--target-dir").arg(self.cache.join("cargo"));
        let messages = toolchain::read(&mut cargo).map_err(|cause| {
            let names: Vec<_> = self.wanted.values().map(|wanted| &*wanted.name).collect();
            Error::Refused(format!("cannot build {}: {cause}", names.join(", ")))
        })?;
        slot.write(MESSAGES_FILE, &messages)?;
        Ok(self.read(&messages, toolchain))
    }

    fn read(&self, messages: &str, toolchain: &Toolchain) -> Prebuilt {
        let mut built = Prebuilt::default();
        for message in Message::parse_stream(messages.as_bytes()).flatten() {
            let Message::CompilerArtifact(artifact) = message else { continue };
            let Some(file) = library_file(&artifact) else { continue };
            built.folders.extend(file.parent().map(Path::to_owned));
            let is_for_host = !file.iter().rev().take(4).any(|part| part == toolchain.host());
            if is_for_host {
                built.for_host.insert(artifact.package_id.clone(), file.clone());
            }
            let is_usable = artifact.target.is_proc_macro() || is_for_host == self.is_for_script;
            let order = self.wanted.iter().find(|(id, wanted)| wanted.is(id, &artifact));
            built.ordered.extend(order.filter(|_| is_usable).map(|(id, _)| (id.clone(), file)));
        }
        built
    }
}

impl Wanted {
    fn is(&self, id: &PackageId, artifact: &Artifact) -> bool {
        let folder = artifact.manifest_path.as_std_path().parent();
        let name_and_version = artifact.package_id.repr.rsplit('#').next().unwrap_or_default();
        let is_judges = |version| {
            format!("{name_and_version}.").starts_with(&format!("{}@{version}.", self.name))
        };
        *id == artifact.package_id
            || self.folder.as_deref() == folder
            || self.judges_version.as_ref().is_some_and(is_judges)
    }
}

fn library_file(artifact: &Artifact) -> Option<PathBuf> {
    let kind =
        if artifact.target.is_proc_macro() { std::env::consts::DLL_EXTENSION } else { "rlib" };
    let file = artifact.filenames.iter().find(|file| file.extension() == Some(kind));
    file.map(|file| file.clone().into())
}

impl Prebuilt {
    /// The library that was ordered for a package of the graph.
    pub fn file(&self, package: &PackageId) -> Option<&Path> {
        self.ordered.get(package).map(PathBuf::as_path)
    }

    /// Where rustc finds what those libraries use in turn.
    pub fn search_flags(&self) -> impl Iterator<Item = String> {
        self.folders.iter().map(|folder| format!("-Ldependency={}", folder.display()))
    }

    /// The flags that link these packages, under these names, into code that runs on this machine.
    pub(super) fn host_externs<'p>(
        &self,
        packages: impl Iterator<Item = (&'p String, &'p Rc<Package>)>,
    ) -> Vec<String> {
        let externs = packages.filter_map(|(name, package)| {
            let file = self.for_host.get(&package.id).or(self.ordered.get(&package.id))?;
            Some(format!("--extern={name}={}", file.display()))
        });
        externs.chain(self.search_flags()).collect()
    }

    /// Changes when Cargo has built any of them anew.
    pub fn stamp(&self) -> u64 {
        crate::cache::stamp(self.ordered.values().collect::<BTreeSet<_>>())
    }
}
