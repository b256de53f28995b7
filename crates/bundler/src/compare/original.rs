//! How to build the program that a bundle was made from.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cargo_metadata::PackageId;
use gridjump_driver::{BuildRequest, Built, Driver, Library, digest};

use super::build_plan::{BuildError, BuildPlan};
use crate::Edition;
use crate::error::Result;
use crate::graph::{Graph, Role};
use crate::krate::Crate;
use crate::link::Layout;

/// Plain data, so that a bundle can keep it.
#[derive(Clone, Debug)]
pub struct Original {
    pub(super) binary: Arc<BuildPlan>,
    edition: Edition,
    root_file: PathBuf,
    macros: BTreeMap<PackageId, BuildRequest>,
    provided: Vec<PackageId>,
    third_party_folders: Vec<PathBuf>,
    /// The edition that each library was written in, by its module in the bundle.
    modules: BTreeMap<String, Edition>,
}

impl Original {
    /// `crates` are as loaded: shaking forgets dependencies that the original needs to compile.
    pub fn of(graph: &Graph, crates: &[Crate]) -> Result<Self> {
        let targets = || crates.iter().map(|krate| &krate.target);
        let macros = targets().filter(|target| target.is_proc_macro);
        let macros: BTreeMap<_, _> =
            macros.map(|it| (it.package.id.clone(), graph.request_for(it))).collect();
        // Like the bundle, it gets no `[env]`, but for what `env!` needs or a procedural macro may.
        let is_left_to_judge = |variable @ (name, _): &(String, String)| {
            let is_asked_for =
                |krate: &Crate| krate.source.text().contains(&format!("option_env!({name:?})"));
            graph.driver.config.variables.contains(variable)
                && !graph.baked.borrow().variables.contains(name)
                && (macros.is_empty() || crates.iter().any(is_asked_for))
        };
        let mut plans: Vec<Arc<BuildPlan>> = Vec::new();
        for krate in crates {
            let mut plan = BuildPlan::from(graph.unit_of(&krate.target)?);
            plan.unit.variables.retain(|variable| !is_left_to_judge(variable));
            if !macros.is_empty() {
                // What the macros wrote just now stands for the files that they read.
                plan.unit.hidden_inputs = digest(krate.source.text());
            }
            for (name, id) in &krate.dependencies {
                let target = &crates[id.0].target;
                if target.is_proc_macro {
                    plan.prebuilt.insert(name.clone(), target.package.id.clone());
                } else {
                    plan.dependencies.insert(name.clone(), plans[id.0].clone());
                }
            }
            let provided = krate.provided.iter();
            plan.prebuilt.extend(provided.map(|(name, it)| (name.clone(), it.package.id.clone())));
            plans.push(plan.into());
        }
        let provided = || crates.iter().flat_map(|krate| krate.provided.values());
        let third_party = targets().chain(provided()).filter(|it| it.role == Role::ThirdParty);
        Ok(Self {
            binary: plans[crates.len() - 1].clone(),
            edition: graph.binary.edition,
            root_file: graph.binary.root_file.clone(),
            macros,
            provided: provided().map(|it| it.package.id.clone()).collect(),
            third_party_folders: third_party.map(|target| target.folder().into()).collect(),
            modules: BTreeMap::new(),
        })
    }

    /// Notes where the crates went.
    pub fn laid_out(mut self, crates: &[Crate], layout: &Layout) -> Self {
        let modules = layout.modules.iter();
        self.modules =
            modules.map(|(id, name)| (name.clone(), crates[id.0].target.edition)).collect();
        self
    }

    /// The provided crates that it names, and its procedural macros, which Cargo builds now.
    pub(super) fn prebuilt(
        &self,
        driver: &Driver,
        provided: &Built,
    ) -> std::result::Result<HashMap<PackageId, Library>, BuildError> {
        let provided =
            self.provided.iter().filter_map(|id| Some((id.clone(), provided.library(id)?)));
        let mut libraries: HashMap<_, _> = provided.collect();
        for (id, request) in &self.macros {
            let built = driver.build(request).map_err(BuildError::because)?;
            let library =
                built.library(id).ok_or_else(|| BuildError::because(built.complaint()))?;
            libraries.insert(id.clone(), library);
        }
        Ok(libraries)
    }

    /// Those that the bundle's code was written in.
    pub(super) fn editions(&self) -> impl Iterator<Item = Edition> {
        self.modules.values().copied().chain([self.edition])
    }

    /// That of a module at the top of the bundle, or of the code outside them.
    pub(super) fn edition_of(&self, module: Option<&str>) -> Edition {
        module.and_then(|name| self.modules.get(name).copied()).unwrap_or(self.edition)
    }

    pub(super) fn root_file(&self) -> &Path {
        &self.root_file
    }

    pub(super) fn is_third_party(&self, file: &Path) -> bool {
        self.third_party_folders.iter().any(|folder| file.starts_with(folder))
    }
}
