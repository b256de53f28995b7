//! Stage 1: asks Cargo which crates a program is built from, and how each is configured.
//!
//! In goes a manifest's path, and out comes a [`Graph`]; no source is read yet. For an `app` with
//! `kit = { path = "../kit", features = ["wide"] }`, it says that the binary uses the library `kit`
//! under that name, in edition 2021 and with `feature = "wide"`.

mod assemble;
mod baked;
mod entry;
mod platform;
mod provided;
mod target;

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use assemble::{Assembler, Packages};
use baked::Baked;
pub use cargo_metadata::Package;
use cargo_metadata::{DependencyKind, PackageId};
pub use entry::Entry;
use entry::Main;
use gridjump_driver::{
    Activated, BuildRequest, BuildScriptOutput, Dependency, Driver, Resolution, Root, Selection,
    Toolchain, Unit,
};
use gridjump_judge::Site;
use platform::Platform;
pub use provided::{ProvidedCrates, asked_of};
pub use target::{CargoCrate, Role};

use crate::Options;
use crate::error::{Error, Result};

pub struct Graph {
    pub binary: Rc<CargoCrate>,
    pub driver: Driver,
    pub site: Site,
    pub baked: RefCell<Baked>,
    pub on_delay: fn(&str),
    /// The site's, and this machine's if that is another. Empty if either is unknown.
    platforms: Vec<&'static Platform>,
    packages: Packages,
    /// What is switched on for this machine.
    activated: Activated,
    /// For the build script of the program's own package.
    own_request: BuildRequest,
    build_outputs: HashMap<PackageId, OnceCell<BuildScriptOutput>>,
    files_read: RefCell<BTreeSet<PathBuf>>,
}

impl Graph {
    pub fn resolve(options: &Options) -> Result<Self> {
        let manifest = &options.manifest_path;
        let missing = || Error::Setup(format!("{} is no package's manifest", manifest.display()));
        let manifest_path = std::path::absolute(manifest).map_err(|_| missing())?;
        let folder = manifest_path.parent().filter(|_| manifest.is_file()).ok_or_else(missing)?;
        let toolchain = Toolchain::of_folder(folder).map_err(Error::setup)?;
        let platforms = platforms_for(&options.site);
        let mut triples = vec![(std::env::consts::OS, toolchain.host())];
        triples.extend(platforms.iter().skip(1).map(|other| (other.os, other.triple)));

        let (features, default_features) = (options.features.clone(), options.default_features);
        let selection = Selection { manifest_path, features, default_features };
        let targets: Vec<_> = triples.iter().map(|&(_, triple)| triple).collect();
        let (resolution, metadata) =
            Resolution::of(selection, toolchain.clone(), &targets).map_err(Error::setup)?;
        let root_id =
            metadata.resolve.as_ref().and_then(|it| it.root.clone()).ok_or_else(missing)?;
        let with_scripts =
            metadata.packages.iter().filter(|it| it.targets.iter().any(|it| it.is_custom_build()));
        let build_outputs = with_scripts.map(|it| (it.id.clone(), OnceCell::new())).collect();
        let packages = Packages::of(metadata);
        let root = packages.get(&root_id).ok_or_else(missing)?;

        let main = Main::choose(root, options)?;
        let (with_dev, mut trees) = (main.has_dev_dependencies, Vec::new());
        for (os, triple) in triples {
            trees.push((
                os,
                resolution.activated(&root_id, triple, with_dev).map_err(Error::setup)?,
            ));
        }
        // Beside a binary a library is part of the solution; its examples only use it.
        let library_role =
            if options.entry.is_binary() { Role::Solution } else { Role::OwnLibrary };
        let binary = Assembler::new(&packages, &trees).program(root, main, library_role)?;
        let Resolution { driver, selection, .. } = resolution;
        let subject = Dependency::on(root, binary.features.clone());
        Ok(Self {
            binary: Rc::new(binary),
            driver,
            site: options.site.clone(),
            baked: RefCell::default(),
            on_delay: options.on_delay,
            platforms,
            activated: trees.swap_remove(0).1,
            own_request: BuildRequest::Program { subject, selection, with_dev },
            packages,
            build_outputs,
            files_read: RefCell::default(),
        })
    }

    /// What a crate's build script printed. A script runs only when this is asked of it.
    pub fn build_output(&self, target: &CargoCrate) -> Result<Option<&BuildScriptOutput>> {
        let Package { id, name, .. } = &*target.package;
        let Some(known) = self.build_outputs.get(id) else { return Ok(None) };
        if known.get().is_none() {
            let is_own = *id == self.binary.package.id;
            let request = if is_own { &self.own_request } else { &self.request_for(target) };
            let built = self.driver.build(request).map_err(Error::setup)?;
            let output = built.script_output(id, &self.driver.workspace_root).ok_or_else(|| {
                let cause = built.complaint();
                Error::Refused(format!("the build script of {name} did not finish:\n{cause}"))
            })?;
            output.sources.iter().for_each(|file| self.note_read(file));
            let _ = known.set(output);
        }
        Ok(known.get())
    }

    /// For a library's build script, or for a procedural macro.
    pub fn request_for(&self, target: &CargoCrate) -> BuildRequest {
        self.activated.request(&target.package, target.features.clone(), &self.packages.all())
    }

    /// A crate as Cargo would hand it to rustc, but without its dependencies.
    pub fn unit_of(&self, target: &CargoCrate) -> Result<Unit> {
        let root = Root::File(target.root_file.clone());
        let mut unit =
            Unit::new(&target.crate_name(), target.crate_type(), target.edition as u16, root);
        unit.cfgs.extend(target.features.iter().map(|feature| format!("feature={feature:?}")));
        unit.variables = [self.driver.config.variables.clone(), target.cargo_variables()].concat();
        if let Some(script) = self.build_output(target)? {
            unit.cfgs.extend_from_slice(&script.cfgs);
            unit.variables.extend_from_slice(&script.variables);
        }
        Ok(unit)
    }

    /// What a procedural macro uses, each with the name that it has in the source.
    pub fn used_by_macro(
        &self,
        target: &CargoCrate,
    ) -> impl Iterator<Item = (&String, &Rc<Package>)> {
        self.packages.used_by(&target.package, DependencyKind::Normal)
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
        self.site.cfgs.as_deref().unwrap_or_default()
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
fn platforms_for(site: &Site) -> Vec<&'static Platform> {
    match (Platform::of_this_machine(), site.platform.as_deref().and_then(Platform::named)) {
        (Some(ours), Some(theirs)) if ours.os == theirs.os => vec![ours],
        (Some(ours), Some(theirs)) => vec![ours, theirs],
        _ => Vec::new(),
    }
}
