//! Runs rustc on one crate, and remembers the result.
//!
//! Which files a crate is made of is known only once it is compiled. So the cache has two entries
//! for it. The first is named after the command, and holds rustc's last list of what it read. The
//! second is named after the contents of those files too, and holds the result.

mod compiled;
mod diagnostic;
pub mod flags;
mod unit;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::SystemTime;
use std::{env, hash::Hash};

use anyhow::Result;
pub use compiled::Compiled;
pub use diagnostic::{Diagnostic, Fix};
pub use unit::{CrateType, Goal, Library, Root, Unit};

use crate::files::{contents, digest, replace_file, sources_in};
use crate::{Driver, process};

const DEP_INFO_FILE: &str = "dep-info";
const STDERR_FILE: &str = "stderr";
/// What judges call a submission.
const TEXT_FILE: &str = "Main.rs";

impl Driver {
    /// An error is a fault of the set-up. If the crate has one, the result says so.
    pub fn compile(&self, unit: &Unit, goal: &Goal) -> Result<Compiled> {
        let (root, config) = (&self.workspace_root, self.config.digest());
        let key =
            digest((self.toolchain.identity(), root, config, &self.config.rustflags, unit, goal));
        if matches!(goal, Goal::RunMacros) {
            let scratch = self.cache.scratch()?;
            return Compilation::new(self, unit, goal, key, scratch.path().into()).run();
        }
        let entry = self.cache.entry(&key)?;
        let compilation = Compilation::new(self, unit, goal, key, entry);
        compilation.cached().map_or_else(|| compilation.run(), Ok)
    }
}

struct Compilation<'c> {
    driver: &'c Driver,
    unit: &'c Unit,
    goal: &'c Goal,
    key: String,
    /// The first of the two entries.
    entry: PathBuf,
    /// Where rustc runs.
    folder: &'c Path,
    root_file: PathBuf,
}

impl<'c> Compilation<'c> {
    fn new(
        driver: &'c Driver,
        unit: &'c Unit,
        goal: &'c Goal,
        key: String,
        entry: PathBuf,
    ) -> Self {
        let workspace = driver.workspace_root.as_path();
        let (folder, root_file) = match &unit.root {
            // As Cargo passes it, since `file!()` shows this path.
            Root::File(path) => (workspace, path.strip_prefix(workspace).unwrap_or(path).into()),
            Root::Text(_) => (workspace, entry.join(TEXT_FILE)),
            Root::Stdin { folder, .. } => (folder.as_deref().unwrap_or(workspace), "-".into()),
        };
        Self { driver, unit, goal, key, entry, folder, root_file }
    }

    fn cached(&self) -> Option<Compiled> {
        let dep_info = fs::read_to_string(self.entry.join(DEP_INFO_FILE)).ok()?;
        let folder = self.driver.cache.find(self.result_key(&dep_info))?;
        let stderr = fs::read_to_string(folder.join(STDERR_FILE)).ok()?;
        Some(Compiled { has_succeeded: true, folder, ..self.unstored(stderr, &dep_info) })
    }

    fn run(&self) -> Result<Compiled> {
        let _busy = self.driver.cpu.shared();
        // A guess, which saves a second run of rustc.
        let text = match &self.unit.root {
            Root::Text(text) | Root::Stdin { text, .. } => text.clone(),
            Root::File(path) => fs::read_to_string(path).unwrap_or_default(),
        };
        let named = text.split("env!(\"").skip(1).filter_map(|rest| rest.split('"').next());
        self.run_without(named.filter(|name| self.is_users_variable(name)).collect())
    }

    /// Whether the crate would get this variable from the user's shell, which a judge has not.
    fn is_users_variable(&self, name: &str) -> bool {
        let is_given = self.unit.variables.iter().any(|(given, _)| given == name);
        // Without `PATH`, rustc finds no linker; and every judge has one.
        !self.goal.is_for_macros() && !is_given && name != "PATH" && env::var_os(name).is_some()
    }

    /// rustc needs much of the environment, so only what the crate turns out to read is hidden.
    fn run_without(&self, hidden: BTreeSet<&str>) -> Result<Compiled> {
        let cache = &self.driver.cache;
        let (scratch, mut command) = (cache.scratch()?, self.command()?);
        for name in &hidden {
            command.env_remove(name);
        }
        let started = SystemTime::now();
        let output = process::run(command.arg("--out-dir").arg(scratch.path()))?;
        let (has_succeeded, stderr) =
            (output.status.success(), String::from_utf8_lossy(&output.stderr));
        let is_silent = !has_succeeded && stderr.trim().is_empty();
        let stderr =
            if is_silent { format!("rustc failed: {}", output.status) } else { stderr.into() };
        let dep_info = scratch.path().join(format!("{}.d", self.stem()));
        let dep_info = fs::read_to_string(dep_info).unwrap_or_default();
        let leaked = variables_in(&dep_info)
            .filter(|name| self.is_users_variable(name) && !hidden.contains(name));
        let leaked: Vec<_> = leaked.collect();
        if !leaked.is_empty() {
            return self.run_without(hidden.into_iter().chain(leaked).collect());
        }
        let compiled = Compiled { has_succeeded, ..self.unstored(stderr, &dep_info) };
        // A failure is not kept, since its cause may lie outside the crate.
        if !has_succeeded || matches!(self.goal, Goal::RunMacros) {
            return Ok(compiled);
        }

        replace_file(&scratch.path().join(STDERR_FILE), compiled.stderr.as_bytes())?;
        replace_file(&self.entry.join(DEP_INFO_FILE), dep_info.as_bytes())?;
        let key = self.result_key(&dep_info);
        // rustc may have read such a file before it was saved, so this result must not be found.
        let is_newer =
            |file: &PathBuf| file.metadata().and_then(|it| it.modified()).ok() > Some(started);
        let folder = match compiled.sources.iter().any(is_newer) {
            true => cache.store(scratch, (key, started))?,
            false => cache.store(scratch, key)?,
        };
        Ok(Compiled { folder, ..compiled })
    }

    fn command(&self) -> Result<Command> {
        let Self { driver, unit, goal, key, root_file, .. } = self;
        let mut command = driver.toolchain.rustc_in(self.folder);
        command.args(flags::of_unit(unit));
        command.args(flags::of_goal(goal, unit, root_file, &driver.config.rustflags));
        command.args([format!("-Cmetadata={key}"), format!("-Cextra-filename=-{key}")]);
        command.arg(root_file).stdin(Stdio::null());
        if let Root::Text(text) | Root::Stdin { text, .. } = &unit.root {
            let file = self.entry.join(TEXT_FILE);
            if !file.exists() {
                replace_file(&file, text.as_bytes())?;
            }
            command.stdin(File::open(file)?);
        }

        // `cargo xtask` sets these. They describe another package, and no judge has them.
        let is_cargos = |name: &str| name.starts_with("CARGO_") && name != "CARGO_HOME";
        let inherited = env::vars_os().filter_map(|(name, _)| name.into_string().ok());
        let configured = driver.config.variables.iter().map(|(name, _)| name.clone());
        for name in inherited.filter(|name| is_cargos(name)).chain(configured) {
            command.env_remove(name);
        }
        if goal.is_for_macros() {
            command.env("CARGO", driver.toolchain.cargo().get_program());
        }
        command.envs(unit.variables.iter().cloned());
        Ok(command)
    }

    fn result_key(&self, dep_info: &str) -> impl Hash {
        let seen = variables_in(dep_info).filter(|name| !self.is_users_variable(name));
        let values: Vec<_> = seen.filter_map(|name| Some((name, env::var_os(name)?))).collect();
        (&self.key, contents(&sources_in(dep_info, self.folder)), digest(values))
    }

    fn stem(&self) -> String {
        format!("{}-{}", self.unit.name, self.key)
    }

    /// A failed run, which has no files.
    fn unstored(&self, stderr: String, dep_info: &str) -> Compiled {
        Compiled {
            has_succeeded: false,
            diagnostics: Diagnostic::parse_all(&stderr, &self.root_file.to_string_lossy()),
            sources: sources_in(dep_info, self.folder),
            stderr,
            folder: PathBuf::new(),
            stem: self.stem(),
            dependency_folders: self
                .unit
                .externs
                .values()
                .flat_map(|it| it.folders.clone())
                .collect(),
            _cache: self.driver.cache.clone(),
        }
    }
}

/// The variables that `env!` and `option_env!` asked for.
fn variables_in(dep_info: &str) -> impl Iterator<Item = &str> {
    let lines = dep_info.lines().filter_map(|line| line.strip_prefix("# env-dep:"));
    lines.filter_map(|line| line.split('=').next())
}

#[cfg(test)]
mod tests;
