//! A problem's keys: the workspace's, then the package's, then its binary's.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::workspace::metadata::{Deferred, Level};
use crate::{Helper, Metadata, Problem, Role, Site};

const BRUTE_FORCE_EXTENSIONS: [&str; 3] = ["rs", "cpp", "py"];

impl Problem {
    /// Reads the judge metadata. It is checked only here, so a fault in it stops no other problem.
    pub fn metadata(&self) -> Result<Metadata> {
        let mut metadata = self.keys()?;
        metadata.rules.stack_bytes =
            self.site_named(metadata.site.clone())?.and_then(|site| site.stack_bytes);
        Ok(metadata)
    }

    /// `key` is the value of `site` in the metadata.
    fn site_named(&self, key: Option<String>) -> Result<Option<Site>> {
        let named = |name: &str| Site::named(name, &self.shared.defaults["sites"]);
        let place = || format!("{}: `site`", self.manifest_path.display());
        let by_key = || key.map(|name| named(&name).with_context(place));
        self.site.as_deref().map(named).or_else(by_key).transpose()
    }

    fn keys(&self) -> Result<Metadata> {
        let (root, folder) = (&*self.shared.root, self.folder());
        let place = |manifest: &Path, table: &str| format!("{}: [{table}]", manifest.display());
        let (mut keys, owner) = (Metadata::default(), Some(&self.owner));
        keys.apply(&self.shared.defaults, Level::Workspace, [root, folder], owner)
            .with_context(|| place(&root.join("Cargo.toml"), "workspace.metadata.judge"))?;
        keys.apply(&self.table, Level::Package, [folder, root], owner)
            .with_context(|| place(&self.manifest_path, "package.metadata.judge"))?;

        let ours = self.binary(None).ok().map(|binary| &binary.name);
        for (name, table) in self.table["bin"].as_object().into_iter().flatten() {
            let place =
                || place(&self.manifest_path, &format!("package.metadata.judge.bin.{name}"));
            let target =
                self.binary(Some(name)).or_else(|error| self.example_named(name).ok_or(error));
            if Some(&target.with_context(place)?.name) == ours {
                keys.apply(table, Level::Binary, [folder, root], owner).with_context(place)?;
            }
        }
        keys.rules.ensure_coherent().with_context(|| self.manifest_path.display().to_string())?;
        Ok(keys)
    }

    fn used<T>(&self, key: Deferred<T>) -> Result<Option<T>> {
        key.transpose().with_context(|| self.manifest_path.display().to_string())
    }

    /// A key's text, whatever is wrong with the other keys.
    pub fn text_key(&self, key: &str) -> Option<&str> {
        self.own_key(key)?.as_str()
    }

    pub fn has_key(&self, key: &str) -> bool {
        self.own_key(key).is_some()
    }

    fn own_key(&self, key: &str) -> Option<&Value> {
        let of_binary = self.binary_table().and_then(|name| self.table["bin"][name].get(key));
        of_binary.or(self.table.get(key))
    }

    /// The name under `bin` of the table that holds its binary's keys, if there is one.
    pub fn binary_table(&self) -> Option<&str> {
        let ours = self.binary(None).ok().map(|binary| &binary.name);
        let is_ours =
            |name: &&String| Some(self.binary(Some(name)).map_or(*name, |it| &it.name)) == ours;
        Some(self.table["bin"].as_object()?.keys().find(is_ours)?)
    }

    pub fn site(&self) -> Result<Option<Site>> {
        self.site_named(self.keys()?.site)
    }

    /// The text of the `input` key.
    pub fn input(&self) -> Result<Option<String>> {
        self.used(self.keys()?.input)
    }

    /// The file beside the manifest that is the reference, unless a key names another.
    pub fn brute_force(&self) -> Option<PathBuf> {
        let paths = BRUTE_FORCE_EXTENSIONS.map(|extension| self.brute_force_path(extension));
        paths.into_iter().find(|path| path.is_file())
    }

    /// Such as `brute.rs`, or `brute-a.rs` for one of a contest's binaries.
    pub fn brute_force_path(&self, extension: &str) -> PathBuf {
        self.folder().join(match self.label().split_once('/') {
            Some((_, binary)) => format!("brute-{binary}.{extension}"),
            None => format!("brute.{extension}"),
        })
    }

    pub fn reference(&self) -> Result<Option<Helper>> {
        let by_name = || {
            let file = self.brute_force()?.file_name()?.to_string_lossy().into_owned();
            Some(Helper::new(
                Role::Reference,
                file,
                [self.folder(); 2],
                Some(Arc::clone(&self.owner)),
            ))
        };
        Ok(self.used(self.keys()?.reference)?.or_else(by_name))
    }

    pub fn generator(&self) -> Result<Option<Helper>> {
        self.used(self.keys()?.generator)
    }

    /// A helper that a flag names, whose paths start from the current folder.
    pub fn helper(&self, role: Role, line: &str) -> Result<Helper> {
        let here = std::env::current_dir()?;
        Ok(Helper::new(role, line.to_owned(), [&here; 2], Some(Arc::clone(&self.owner))))
    }

    /// The problem as if its `site` key named this one.
    pub fn with_site(&self, name: Option<&str>) -> Self {
        Self { site: name.map(str::to_owned), ..self.clone() }
    }
}
