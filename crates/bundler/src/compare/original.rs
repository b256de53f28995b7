//! How to build the program that a bundle was made from.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::build::Recipe;
use crate::Edition;
use crate::error::Result;
use crate::graph::Graph;
use crate::krate::{Crate, Role};
use crate::link::Layout;

/// Plain data, so that a bundle can carry it.
#[derive(Clone, Debug)]
pub struct Original {
    pub(super) binary: Arc<Recipe>,
    root_file: PathBuf,
    pub(super) workspace_root: PathBuf,
    pub(super) target_directory: PathBuf,
    third_party_folders: Vec<PathBuf>,
    /// The edition that each library was written in, by its module in the bundle.
    modules: BTreeMap<String, Edition>,
}

impl Original {
    /// `crates` are as loaded: shaking forgets dependencies that the original needs to compile.
    pub fn of(graph: &Graph, crates: &[Crate]) -> Result<Self> {
        let mut recipes: Vec<Arc<Recipe>> = Vec::new();
        for krate in crates {
            let mut recipe = Recipe::of(&krate.target, graph)?;
            for (name, id) in &krate.dependencies {
                let target = &crates[id.0].target;
                if target.is_proc_macro {
                    recipe.prebuilt.insert(name.clone(), target.package.id.to_string());
                } else {
                    recipe.dependencies.insert(name.clone(), recipes[id.0].clone());
                }
            }
            recipes.push(recipe.into());
        }
        let third_party = crates.iter().filter(|krate| krate.target.role == Role::ThirdParty);
        Ok(Self {
            binary: recipes[crates.len() - 1].clone(),
            root_file: graph.binary.root_file.clone(),
            workspace_root: graph.workspace_root.clone(),
            target_directory: graph.target_directory.clone(),
            third_party_folders: third_party.map(|k| k.target.package.folder().into()).collect(),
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
