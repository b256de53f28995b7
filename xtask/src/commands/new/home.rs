//! The workspace that a new problem joins: what it offers, and how to add to it safely.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use gridjump_judge::{Workspace, cargo};
use toml::{Table, Value};

use super::name::clash;
use crate::console::short;

/// Paths within a folder, and their contents.
pub type Files = Vec<(String, String)>;

pub struct Home {
    root: PathBuf,
    /// The root manifest's `[workspace]`.
    table: Value,
    /// Each member's name and folder.
    members: Vec<(String, PathBuf)>,
}

impl Home {
    /// The workspace around the current folder.
    pub fn find() -> Result<Self> {
        let locate = ["locate-project", "--workspace", "--message-format=plain", "--color=never"];
        let located = cargo().args(locate).output().context("cannot run cargo")?;
        let complaint = String::from_utf8_lossy(&located.stderr);
        let complaint = complaint.trim().trim_start_matches("error: ");
        ensure!(located.status.success(), "cannot read the workspace: {complaint}");
        let manifest = PathBuf::from(String::from_utf8_lossy(&located.stdout).trim_end());
        let table = read_toml(&manifest)?.remove("workspace").unwrap_or(Table::new().into());
        let root = manifest.parent().context("the manifest has no folder")?.to_owned();

        // Cargo has no metadata while `crates/*` matches nothing, which this command will mend.
        let has_crates = fs::read_dir(root.join("crates")).is_ok_and(|mut it| it.next().is_some());
        let packages = match Workspace::discover(Some(&manifest)) {
            Ok(workspace) => workspace.packages,
            Err(error) if has_crates => return Err(error),
            Err(_) => Vec::new(),
        };
        let members = packages.iter().map(|it| (it.name.clone(), it.folder().into())).collect();
        Ok(Self { root, table, members })
    }

    /// The value under these keys of `[workspace]`.
    pub fn setting(&self, keys: &[&str]) -> Option<&Value> {
        keys.iter().try_fold(&self.table, |value, key| value.get(key))
    }

    /// A member's folder, from the workspace's root.
    pub fn member(&self, name: &str) -> Option<&Path> {
        let (_, folder) = self.members.iter().find(|(member, _)| member == name)?;
        folder.strip_prefix(&self.root).ok()
    }

    /// Whether a new crate can depend on this one without asking a registry for a namesake.
    pub fn offers(&self, name: &str) -> bool {
        self.setting(&["dependencies", name]).is_some() || self.member(name).is_some()
    }

    pub fn folder_of(&self, package: &str) -> PathBuf {
        self.root.join("crates").join(package)
    }

    pub fn testdata_of(&self, package: &str) -> PathBuf {
        self.root.join("testdata").join(package)
    }

    /// Fails if the name or its folders are taken, or if the crate would not be a member.
    pub fn ensure_room_for(&self, package: &str) -> Result<()> {
        if let Some((name, folder)) = self.members.iter().find(|(name, _)| clash(name, package)) {
            bail!("{name} already exists, in {}", short(folder));
        }
        for path in [self.folder_of(package), self.testdata_of(package)] {
            ensure!(path.symlink_metadata().is_err(), "{} already exists", short(&path));
        }
        if let Some(name) = self.dependencies().iter().find(|name| clash(name, package)) {
            bail!("`{package}` is reserved: the workspace depends on {name}");
        }
        let list = |key| {
            let entries = self.setting(&[key]).and_then(Value::as_array).into_iter().flatten();
            entries.filter_map(Value::as_str).map(|entry| entry.trim_start_matches("./"))
        };
        let (folder, manifest) = (format!("crates/{package}"), self.root.join("Cargo.toml"));
        let manifest = short(&manifest);
        ensure!(
            list("members").any(|pattern| matches(pattern, &folder)),
            "{folder} would be no member; add \"crates/*\" to `members` under [workspace] in {manifest}"
        );
        ensure!(
            !list("exclude").any(|entry| Path::new(&folder).starts_with(entry)),
            "{folder} would be no member; {manifest} has it under `exclude`"
        );
        Ok(())
    }

    /// Direct or not: a namesake of any of them would make `cargo -p` ambiguous.
    fn dependencies(&self) -> Vec<String> {
        let mut names = Vec::new();
        let manifests = self.members.iter().map(|(_, folder)| folder.join("Cargo.toml"));
        let manifests = manifests.filter_map(|path| read_toml(&path).ok()).map(Value::from);
        for table in manifests.chain([self.table.clone()]) {
            for kind in ["dependencies", "dev-dependencies", "build-dependencies"] {
                let declared = table.get(kind).and_then(Value::as_table);
                names.extend(declared.into_iter().flat_map(Table::keys).cloned());
            }
        }
        let lock = read_toml(&self.root.join("Cargo.lock")).unwrap_or_default();
        let locked = lock.get("package").and_then(Value::as_array).into_iter().flatten();
        // An entry with no source may be a deleted problem, whose name is free again.
        let fetched = locked.filter(|package| package.get("source").is_some());
        names.extend(fetched.filter_map(|package| Some(package.get("name")?.as_str()?.into())));
        names
    }

    /// Creates the problem's two folders, or else nothing.
    ///
    /// Half a crate under `crates` would stop every Cargo command, so both are written aside and
    /// then renamed into place.
    pub fn add(&self, package: &str, crate_files: &Files, cases: &Files) -> Result<()> {
        // The wait for a problem may have been long.
        self.ensure_room_for(package)?;
        let (folder, testdata) = (self.folder_of(package), self.testdata_of(package));
        let create = || {
            let aside = tempfile::tempdir_in(&self.root)?;
            let (new_crate, new_cases) = (aside.path().join("crate"), aside.path().join("cases"));
            write_all(&new_crate, crate_files)?;
            write_all(&new_cases, cases)?;
            move_in(&new_crate, &folder)?;
            move_in(&new_cases, &testdata).inspect_err(|_| drop(fs::rename(&folder, &new_crate)))
        };
        create()
            .with_context(|| format!("cannot create {} and {}", short(&folder), short(&testdata)))
    }
}

fn read_toml(path: &Path) -> Result<Table> {
    let read = || anyhow::Ok(fs::read_to_string(path)?.parse()?);
    read().with_context(|| format!("cannot read {}", short(path)))
}

/// Whether an entry of `members`, with at most one `*`, stands for the folder.
fn matches(pattern: &str, folder: &str) -> bool {
    let pattern = pattern.trim_end_matches('/');
    let Some((start, end)) = pattern.split_once('*') else { return pattern == folder };
    let wildcard = folder.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    wildcard.is_some_and(|matched| !matched.contains('/'))
}

fn write_all(folder: &Path, files: &Files) -> std::io::Result<()> {
    fs::create_dir(folder)?;
    files.iter().try_for_each(|(relative, text)| {
        let path = folder.join(relative);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, text)
    })
}

fn move_in(from: &Path, to: &Path) -> std::io::Result<()> {
    fs::create_dir_all(to.parent().unwrap_or(to))?;
    fs::rename(from, to)
}
