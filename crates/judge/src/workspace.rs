//! Finds a workspace's packages through Cargo's metadata, so that no list names them.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use crate::Problem;
use crate::problem::Shared;

/// A command for the Cargo that started this process, or else the one on the path.
pub fn cargo() -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    // A relative path would move if the caller ran Cargo in another folder.
    let target = env::var_os("CARGO_TARGET_DIR").and_then(|path| std::path::absolute(path).ok());
    command.envs(target.map(|path| ("CARGO_TARGET_DIR", path)));
    command
}

#[derive(Clone, Debug)]
pub struct Workspace {
    pub root: PathBuf,
    /// Cargo's target directory.
    pub target_dir: PathBuf,
    /// Every member, by name, with or without judge metadata.
    pub packages: Vec<Problem>,
}

impl Workspace {
    /// The workspace around `manifest_path`, or else around the current folder.
    pub fn discover(manifest_path: Option<&Path>) -> Result<Self> {
        let mut command = cargo();
        command.args(["metadata", "--no-deps", "--format-version=1", "--color=never"]);
        if let Some(path) = manifest_path {
            command.arg("--manifest-path").arg(path);
        }
        let output = command.output().context("cannot run cargo")?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        let complaint = complaint.trim().trim_start_matches("error: ");
        ensure!(output.status.success(), "cannot read the workspace: {complaint}");
        let found = cargo_metadata::MetadataCommand::parse(String::from_utf8_lossy(&output.stdout))
            .context("cannot understand `cargo metadata`")?;

        let shared = Arc::new(Shared {
            root: found.workspace_root.into(),
            target_dir: found.target_directory.into(),
            defaults: found.workspace_metadata["judge"].clone(),
        });
        let mut packages: Vec<_> =
            found.packages.iter().map(|package| Problem::new(package, &shared)).collect();
        packages.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Self { root: shared.root.clone(), target_dir: shared.target_dir.clone(), packages })
    }

    /// The members that have judge metadata.
    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.packages.iter().filter(|package| package.has_metadata())
    }
}
