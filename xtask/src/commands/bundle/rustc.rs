//! A compiler, run as a judge runs it: with nothing from Cargo.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use gridjump_bundler::Edition;
use gridjump_judge::Workspace;
use tempfile::TempDir;

use super::make::Rejection;

const MAX_ERROR_LINES: usize = 60;

#[derive(Clone)]
pub struct Rustc {
    /// `None` for the workspace's own.
    pub program: Option<PathBuf>,
    /// Its toolchain file decides what plain `rustc` is.
    folder: PathBuf,
}

/// A compiled program, which is deleted when this is dropped.
pub struct Executable {
    pub path: PathBuf,
    _folder: TempDir,
}

impl Rustc {
    pub fn choose(path: Option<&Path>, workspace: &Workspace) -> Result<Self> {
        let own = Self { program: None, folder: workspace.root.clone() };
        let Some(path) = path else { return Ok(own) };
        let is_bare_name = path.components().count() == 1;
        let rustc = own.at(if is_bare_name { path.into() } else { std::path::absolute(path)? });
        rustc.version().context("--rustc")?;
        Ok(rustc)
    }

    pub fn at(&self, program: PathBuf) -> Self {
        Self { program: Some(program), folder: self.folder.clone() }
    }

    /// Such as `1.89.0`.
    pub fn version(&self) -> Result<String> {
        let name = self.name().display().to_string();
        let output = self.command().arg("--version").output();
        let output = output.with_context(|| format!("cannot run {name}"))?;
        ensure!(output.status.success(), "{name} --version fails");
        Ok(String::from_utf8_lossy(&output.stdout).split(' ').nth(1).unwrap_or("?").to_owned())
    }

    fn name(&self) -> OsString {
        let chosen = self.program.clone().map(OsString::from);
        chosen.or_else(|| env::var_os("RUSTC")).unwrap_or("rustc".into())
    }

    fn command(&self) -> Command {
        let mut command = Command::new(self.name());
        command.current_dir(&self.folder).stdin(Stdio::null());
        // `cargo xtask` sets these, and `env!` would find them here but not on a judge.
        let is_cargos =
            |name: &OsString| name.to_string_lossy().starts_with("CARGO_") && name != "CARGO_HOME";
        for name in env::vars_os().map(|(name, _)| name).filter(is_cargos) {
            command.env_remove(name);
        }
        command
    }

    pub fn compile(
        &self,
        source: &str,
        edition: Edition,
        flags: &[String],
    ) -> Result<Result<Executable, Rejection>> {
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        let file = folder.path().join("Main.rs");
        let path = folder.path().join("Main").with_extension(env::consts::EXE_EXTENSION);
        fs::write(&file, source).with_context(|| format!("cannot write {}", file.display()))?;
        let mut command = self.command();
        command.args(["-O", "--edition", &edition.to_string()]).args(flags);
        let output = command.arg(&file).arg("-o").arg(&path).output();
        let output = output.with_context(|| format!("cannot run {}", self.name().display()))?;
        if output.status.success() {
            return Ok(Ok(Executable { path, _folder: folder }));
        }
        let errors = first_errors(&output.stderr).replace(&*file.to_string_lossy(), "bundle");
        Ok(Err(Rejection::DoesNotCompile { how: String::new(), errors }))
    }
}

/// A compiler's report from its first error on, with the lines of minified code cut.
pub fn first_errors(stderr: &[u8]) -> String {
    let report = String::from_utf8_lossy(stderr);
    let first = report.lines().position(|line| line.starts_with("error")).unwrap_or(0);
    let lines = report.lines().skip(first).take(MAX_ERROR_LINES);
    let cut = lines.map(|line| &line[..line.floor_char_boundary(240)]);
    cut.collect::<Vec<_>>().join("\n").trim_end().to_owned()
}
