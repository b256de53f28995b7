//! All that rustc is told about one crate, as plain data that any thread can hold.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use cargo_metadata::PackageId;

use crate::Edition;
use crate::error::Result;
use crate::graph::{CargoCrate, Graph};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CrateType {
    Binary,
    Library,
}

#[derive(Clone, Debug, Hash)]
pub enum Root {
    File(PathBuf),
    /// A whole crate.
    Text(String),
}

#[derive(Clone, Debug)]
pub struct CrateRecipe {
    pub name: String,
    pub crate_type: CrateType,
    pub edition: Edition,
    pub root: Root,
    pub cfg_flags: Vec<String>,
    pub variables: Vec<(String, String)>,
    /// By the names that the crate knows them by.
    pub dependencies: BTreeMap<String, Arc<CrateRecipe>>,
    /// The packages of the dependencies that Cargo builds, by those names too.
    pub prebuilt: BTreeMap<String, PackageId>,
}

impl CrateRecipe {
    /// A crate as Cargo would build it, but without its dependencies.
    pub fn of(target: &CargoCrate, graph: &Graph) -> Result<Self> {
        let script = graph.build_output(target)?;
        let variables = target.cargo_variables().into_iter();
        let mut variables: Vec<_> = variables.map(|(name, value)| (name.into(), value)).collect();
        if let Some(script) = script {
            variables.push(("OUT_DIR".to_owned(), script.out_dir.clone()));
            variables.extend(script.env.iter().cloned());
        }
        let cfgs = script.iter().flat_map(|script| &script.cfgs);
        Ok(Self {
            name: target.crate_name(),
            crate_type: if target.is_binary { CrateType::Binary } else { CrateType::Library },
            edition: target.edition,
            root: Root::File(target.root_file.clone()),
            cfg_flags: target
                .feature_flags()
                .chain(cfgs.map(|cfg| format!("--cfg={cfg}")))
                .collect(),
            variables,
            dependencies: BTreeMap::new(),
            prebuilt: BTreeMap::new(),
        })
    }

    pub fn with_text(&self, text: String) -> Self {
        Self { root: Root::Text(text), ..self.clone() }
    }

    pub fn of_text(name: &str, crate_type: CrateType, edition: Edition, text: String) -> Self {
        let (cfg_flags, variables, dependencies, prebuilt) = Default::default();
        let (name, root) = (name.to_owned(), Root::Text(text));
        Self { name, crate_type, edition, root, cfg_flags, variables, dependencies, prebuilt }
    }
}
