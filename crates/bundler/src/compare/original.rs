//! How to build the program that a bundle was made from.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cargo_metadata::PackageId;

use super::build::{CrateRecipe, Setup};
use crate::Edition;
use crate::error::Result;
use crate::graph::{Graph, Order, Role};
use crate::krate::Crate;
use crate::link::Layout;
use crate::toolchain::Toolchain;

/// Plain data, so that a bundle can carry it.
#[derive(Clone, Debug)]
pub struct Original {
    pub(super) binary: Arc<CrateRecipe>,
    root_file: PathBuf,
    workspace_root: PathBuf,
    cache: PathBuf,
    toolchain: Toolchain,
    /// The provided crates and procedural macros that it names.
    order: Order,
    /// The crates that the bundle takes from the judge, by the judge's names for them.
    pub(super) provided: BTreeMap<String, PackageId>,
    third_party_folders: Vec<PathBuf>,
    /// The edition that each library was written in, by its module in the bundle.
    modules: BTreeMap<String, Edition>,
}

impl Original {
    /// `crates` are as loaded: shaking forgets dependencies that the original needs to compile.
    pub fn of(graph: &Graph, crates: &[Crate]) -> Result<Self> {
        let mut recipes: Vec<Arc<CrateRecipe>> = Vec::new();
        for krate in crates {
            let mut recipe = CrateRecipe::of(&krate.target, graph)?;
            for (name, id) in &krate.dependencies {
                let target = &crates[id.0].target;
                if target.is_proc_macro {
                    recipe.prebuilt.insert(name.clone(), target.package.id.clone());
                } else {
                    recipe.dependencies.insert(name.clone(), recipes[id.0].clone());
                }
            }
            let provided = krate.provided.iter();
            recipe
                .prebuilt
                .extend(provided.map(|(name, it)| (name.clone(), it.package.id.clone())));
            recipes.push(recipe.into());
        }
        let targets = || crates.iter().map(|krate| &*krate.target);
        let provided =
            crates.iter().flat_map(|it| it.provided.values().map(|used| (&*it.target, &**used)));
        let macros = graph.order_macros(targets().filter(|target| target.is_proc_macro));
        let all = targets().chain(provided.clone().map(|(_, used)| used));
        let third_party = all.filter(|target| target.role == Role::ThirdParty);
        Ok(Self {
            binary: recipes[crates.len() - 1].clone(),
            root_file: graph.binary.root_file.clone(),
            workspace_root: graph.workspace_root.clone(),
            cache: graph.cache(),
            toolchain: graph.toolchain.clone(),
            order: graph.order_provided(provided).and(macros),
            provided: BTreeMap::new(),
            third_party_folders: third_party.map(|target| target.folder().into()).collect(),
            modules: BTreeMap::new(),
        })
    }

    /// Notes where the crates went.
    pub fn laid_out(mut self, crates: &[Crate], layout: &Layout) -> Self {
        let modules = layout.modules.iter();
        self.modules =
            modules.map(|(id, name)| (name.clone(), crates[id.0].target.edition)).collect();
        let provided = crates.iter().flat_map(|krate| krate.provided.values());
        self.provided = provided.map(|it| (it.crate_name(), it.package.id.clone())).collect();
        self
    }

    /// Has Cargo build what both programs link against, with `rustc` or else the workspace's.
    pub(super) fn setup(&self, rustc: Option<&Path>) -> Result<Setup<'_>> {
        Ok(Setup {
            toolchain: self.toolchain.or_other(rustc)?,
            workspace_root: &self.workspace_root,
            cache: &self.cache,
            prebuilt: self.order.build(rustc)?,
        })
    }

    /// Those that the bundle's code was written in.
    pub(super) fn editions(&self) -> impl Iterator<Item = Edition> {
        self.modules.values().copied().chain([self.binary.edition])
    }

    /// That of a module at the top of the bundle, or of the code outside them.
    pub(super) fn edition_of(&self, module: Option<&str>) -> Edition {
        module.and_then(|name| self.modules.get(name).copied()).unwrap_or(self.binary.edition)
    }

    pub(super) fn root_file(&self) -> &Path {
        &self.root_file
    }

    pub(super) fn is_third_party(&self, file: &Path) -> bool {
        self.third_party_folders.iter().any(|folder| file.starts_with(folder))
    }
}
