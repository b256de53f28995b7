//! What rustc needs to compile as the judge does: the judge's cfgs, and the crates that it provides.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::Path;

use cargo_metadata::PackageId;

use crate::error::{Error, Result};
use crate::graph::{Graph, Order, Prebuilt};
use crate::krate::Crate;
use crate::load::Named;

/// The crates that a bundle expects of the judge.
#[derive(Clone, Debug)]
pub struct Provided {
    /// By the names that the judge gives them.
    crates: BTreeMap<String, PackageId>,
    order: Order,
}

/// The flags that give rustc those crates.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Linkage {
    pub flags: Vec<String>,
    /// How they fall short of the judge's own.
    pub caveat: Option<String>,
}

impl Provided {
    /// Also takes from each crate the provided ones that shaking has left it no use for.
    pub(crate) fn still_used(crates: &mut [Crate], graph: &Graph) -> Result<Self> {
        if crates.iter().any(|krate| !krate.provided.is_empty()) {
            let mut named = Named::default();
            for krate in crates.iter().filter(|krate| krate.needed) {
                named.extend(Named::in_tokens(&krate.tokens()?));
            }
            let is_named = |name: &str| named.names(name) || named.names_through(&named, name);
            for Crate { provided, needed, .. } in crates.iter_mut() {
                // What a procedural macro will write is not in the text.
                let has_macro =
                    provided.iter().any(|(name, it)| it.is_proc_macro && is_named(name));
                provided.retain(|name, _| *needed && (has_macro || is_named(name)));
            }
        }
        let uses =
            crates.iter().flat_map(|it| it.provided.values().map(|used| (&*it.target, &**used)));
        Ok(Self {
            crates: uses.clone().map(|(_, it)| (it.crate_name(), it.package.id.clone())).collect(),
            order: graph.order_provided(uses),
        })
    }

    /// Lines to append to a compiler's errors, which may come from the site's versions.
    pub fn reminder(&self) -> String {
        self.order.other_versions()
    }

    pub(crate) fn with_reminder(&self, error: Error) -> Error {
        match error {
            Error::Refused(cause) => Error::Refused(cause + &self.reminder()),
            other => other,
        }
    }

    /// Builds them, with `rustc` or else with the workspace's compiler.
    pub fn build(&self, rustc: Option<&Path>) -> Result<Linkage> {
        let built = self.order.build(rustc)?;
        Ok(Linkage { flags: externs(&built, &self.crates), caveat: built.caveat })
    }
}

/// For the stages that ask rustc. Nothing is built until one does.
pub struct SiteFlags<'s> {
    provided: &'s Provided,
    cfgs: &'s [String],
    built: OnceCell<Prebuilt>,
}

impl<'s> SiteFlags<'s> {
    pub fn new(provided: &'s Provided, graph: &'s Graph) -> Self {
        Self { provided, cfgs: graph.site_cfgs(), built: OnceCell::new() }
    }

    /// For one crate on its own, which may know the provided ones by other names.
    pub fn for_crate(&self, krate: &Crate) -> Result<Vec<String>> {
        self.with(krate.provided.iter().map(|(name, used)| (name, &used.package.id)))
    }

    pub fn for_bundle(&self) -> Result<Vec<String>> {
        self.with(&self.provided.crates)
    }

    fn with<'n>(
        &self,
        crates: impl IntoIterator<Item = (&'n String, &'n PackageId)>,
    ) -> Result<Vec<String>> {
        let built = match self.built.get() {
            Some(built) => built,
            None => {
                let built = self.provided.order.build(None)?;
                self.built.get_or_init(|| built)
            }
        };
        let cfgs = self.cfgs.iter().map(|cfg| format!("--cfg={cfg}"));
        Ok(cfgs.chain(externs(built, crates)).collect())
    }
}

fn externs<'n>(
    built: &Prebuilt,
    crates: impl IntoIterator<Item = (&'n String, &'n PackageId)>,
) -> Vec<String> {
    let externs = crates.into_iter().filter_map(|(name, package)| {
        Some(format!("--extern={name}={}", built.file(package)?.display()))
    });
    externs.chain(built.search_flags()).collect()
}
