//! Starts rustc and Cargo. No other crate knows their flags, variables and messages.
//!
//! A [`Driver`] has two jobs. [`Driver::compile`] runs rustc on one [`Unit`], as a judge would.
//! [`Driver::build`] has Cargo build what a bundle needs but does not hold: build scripts,
//! procedural macros and the crates that a judge provides. Both keep their results in one
//! [`Cache`]. Beside them, a [`ProgramBuild`] builds a solver as `cargo build` does,
//! and a problem's helpers are built from one source file each.
//!
//! This crate serves the project's own tools, and its interface may change with any release.

mod c_family;
mod cache;
mod cargo;
mod config;
mod cpu_lock;
mod files;
mod process;
mod rustc;
mod toolchain;
mod variables;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
pub use cache::Cache;
pub use cargo::{
    Activated, Activation, BuildRequest, BuildScriptOutput, Built, Dependency, Profile, Program,
    ProgramBuild, Resolution, Runnable, Selection, SingleFile, extern_names, root_around,
    workspace_metadata,
};
pub use config::Config;
pub use cpu_lock::{CpuGuard, CpuLock};
pub use files::{create_file, digest, files_in, replace_file};
pub use process::{cargo, update_package};
pub use rustc::{Compiled, CrateType, Diagnostic, Fix, Goal, Library, Root, Unit};
pub use toolchain::Toolchain;
pub use variables::package_variables;

/// One toolchain at work in one workspace.
#[derive(Clone, Debug)]
pub struct Driver {
    pub toolchain: Toolchain,
    pub workspace_root: PathBuf,
    pub cache: Arc<Cache>,
    pub config: Arc<Config>,
    cpu: CpuLock,
}

impl Driver {
    /// The cache is `bundle-cache` in Cargo's target directory.
    pub fn new(toolchain: Toolchain, workspace_root: &Path, target_dir: &Path) -> Result<Self> {
        Ok(Self {
            cache: Cache::open(target_dir.join("bundle-cache"))?.into(),
            config: Config::read(&toolchain, workspace_root).into(),
            workspace_root: workspace_root.to_owned(),
            cpu: CpuLock::of(target_dir),
            toolchain,
        })
    }

    pub fn with(&self, toolchain: Toolchain) -> Self {
        Self { toolchain, ..self.clone() }
    }
}
