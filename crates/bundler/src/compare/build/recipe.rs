//! All that rustc is told about one crate, as plain data that any thread can hold.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use crate::Edition;
use crate::error::Result;
use crate::graph::{Graph, Target};
use crate::load::{Settings, Variable};

const CARGO_VARIABLES: &str = "CARGO_PKG_NAME CARGO_PKG_VERSION CARGO_PKG_VERSION_MAJOR \
    CARGO_PKG_VERSION_MINOR CARGO_PKG_VERSION_PATCH CARGO_PKG_VERSION_PRE CARGO_PKG_AUTHORS \
    CARGO_PKG_DESCRIPTION CARGO_PKG_HOMEPAGE CARGO_PKG_REPOSITORY CARGO_PKG_LICENSE \
    CARGO_PKG_LICENSE_FILE CARGO_PKG_README CARGO_PKG_RUST_VERSION CARGO_MANIFEST_DIR \
    CARGO_MANIFEST_PATH CARGO_CRATE_NAME CARGO_BIN_NAME CARGO_PRIMARY_PACKAGE OUT_DIR";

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
pub struct Recipe {
    pub name: String,
    pub crate_type: CrateType,
    pub edition: Edition,
    pub root: Root,
    /// Each is `name` or `name="value"`.
    pub cfgs: Vec<String>,
    pub variables: Vec<(String, String)>,
    /// By the names that the crate knows them by.
    pub dependencies: BTreeMap<String, Arc<Recipe>>,
    /// The packages of the dependencies that Cargo builds, by those names too.
    pub prebuilt: BTreeMap<String, String>,
}

impl Recipe {
    /// A crate as Cargo would build it, but without its dependencies.
    pub fn of(target: &Target, graph: &Graph) -> Result<Self> {
        let settings = Settings::of(target, graph)?;
        let script = graph.build_output(&target.package)?.cloned().unwrap_or_default();
        let names = CARGO_VARIABLES.split(' ').chain(script.env.iter().map(|set| &*set.0));
        let variables = names.filter_map(|name| match settings.variable(name) {
            Variable::Set(value) => Some((name.to_owned(), value)),
            Variable::Unset | Variable::Open => None,
        });
        let features = target.features.iter().map(|feature| format!("feature={feature:?}"));
        Ok(Self {
            name: target.crate_name(),
            crate_type: if target.is_binary { CrateType::Binary } else { CrateType::Library },
            edition: target.edition,
            root: Root::File(target.root_file.clone()),
            cfgs: features.chain(script.cfgs.iter().cloned()).collect(),
            variables: variables.collect(),
            dependencies: BTreeMap::new(),
            prebuilt: BTreeMap::new(),
        })
    }

    pub fn with_text(&self, text: String) -> Self {
        Self { root: Root::Text(text), ..self.clone() }
    }

    pub fn of_text(name: &str, crate_type: CrateType, edition: Edition, text: String) -> Self {
        let (cfgs, variables, dependencies, prebuilt) = Default::default();
        let (name, root) = (name.to_owned(), Root::Text(text));
        Self { name, crate_type, edition, root, cfgs, variables, dependencies, prebuilt }
    }
}
