//! Checks each crate alone, against its dependencies, as Cargo would.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use crate::error::Result;
use crate::krate::{Crate, CrateId};
use crate::provided::SiteFlags;
use crate::rustc::{Checked, Compiler};

pub struct Builds<'b> {
    compiler: &'b Compiler<'b>,
    site: &'b SiteFlags<'b>,
    finished: BTreeMap<CrateId, Finished>,
}

struct Finished {
    metadata: PathBuf,
    all_dependencies: BTreeSet<CrateId>,
}

impl<'b> Builds<'b> {
    pub fn new(compiler: &'b Compiler, site: &'b SiteFlags) -> Self {
        Self { compiler, site, finished: BTreeMap::new() }
    }

    /// Checks `text` as the crate's source. Its dependencies must be finished.
    pub fn check(&self, krate: &Crate, text: &str, extra: &[&str]) -> Result<Checked> {
        let kind = if krate.target.is_binary { "bin" } else { "lib" };
        let mut arguments =
            vec![format!("--edition={}", krate.edition), format!("--crate-type={kind}")];
        for (name, id) in &krate.dependencies {
            arguments.push(format!("--extern={name}={}", self.finished[id].metadata.display()));
        }
        for id in self.all_dependencies(krate) {
            let folder = self.finished[&id].metadata.with_file_name("");
            arguments.push(format!("-Ldependency={}", folder.display()));
        }
        arguments.extend(self.site.for_crate(krate)?);
        arguments.extend(extra.iter().map(|&argument| argument.to_owned()));
        self.compiler.check(&krate.target.crate_name(), text, &arguments)
    }

    pub fn finish(&mut self, krate: &Crate, metadata: PathBuf) {
        let all_dependencies = self.all_dependencies(krate);
        self.finished.insert(krate.id, Finished { metadata, all_dependencies });
    }

    fn all_dependencies(&self, krate: &Crate) -> BTreeSet<CrateId> {
        let direct = krate.dependencies.values();
        let indirect = direct.clone().flat_map(|id| &self.finished[id].all_dependencies);
        indirect.chain(direct).copied().collect()
    }
}
