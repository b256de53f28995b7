//! Builds one target of one package, so that no other package's faults matter.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use anyhow::{Context, Result};
use cargo_metadata::Artifact;

use super::freshness::Records;
use super::messages::{OnWait, Run};
use crate::CpuLock;
use crate::files::sources_in;
use crate::process::cargo;
use crate::rustc::flags;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Profile {
    Release,
    Debug,
    /// With overflow checks, in a folder of its own so that the release build stays fresh.
    Checked,
}

impl Profile {
    fn flags(self) -> &'static [&'static str] {
        match self {
            Self::Release => &["--release"],
            Self::Debug => &[],
            Self::Checked => &[
                "--profile=overflow-checks",
                "--config=profile.overflow-checks.inherits='release'",
                "--config=profile.overflow-checks.overflow-checks=true",
                "--config=profile.overflow-checks.opt-level=1",
                "--config=profile.overflow-checks.lto=false",
                "--config=profile.overflow-checks.strip=false",
                "--config=profile.overflow-checks.debug='line-tables-only'",
            ],
        }
    }
}

pub enum Runnable<'r> {
    Binary { name: &'r str, stack_bytes: u64 },
    Example { name: &'r str, stack_bytes: Option<u64> },
}

/// A package, and how it is built.
pub struct ProgramBuild<'p> {
    pub package: &'p str,
    pub manifest_path: &'p Path,
    pub workspace_root: &'p Path,
    pub target_dir: &'p Path,
    pub profile: Profile,
    pub has_colour: bool,
    pub on_wait: OnWait,
}

pub struct Program {
    /// `None` if it does not compile.
    pub executable: Option<PathBuf>,
    /// The lines of Cargo's warnings and errors.
    pub remarks: Vec<String>,
}

impl ProgramBuild<'_> {
    pub fn run(&self, target: &Runnable) -> Result<Program> {
        let (selector, link_flag, subfolder) = match *target {
            Runnable::Binary { name, stack_bytes } => {
                (["--bin", name], flags::stack(stack_bytes), "")
            }
            Runnable::Example { name, stack_bytes } => {
                (["--example", name], stack_bytes.and_then(flags::stack), "examples")
            }
        };
        let mut command = self.cargo(if link_flag.is_some() { "rustc" } else { "build" });
        command.args(["--package", self.package, Run::FORMAT]).args(selector);
        command.args(["--color", if self.has_colour { "always" } else { "never" }]);
        command.args(link_flag.iter().flat_map(|flag| ["--", flag]));

        // Cargo's own lock ends before we have copied what it built.
        let records = Records::lock(self.folder().join(".records"), self.workspace_root)?;
        let _busy = CpuLock::of(self.target_dir).shared();
        let run = records.build(&mut command, || self.cargo("clean"), self.on_wait)?;
        if !run.has_succeeded {
            return Ok(Program { executable: None, remarks: run.remarks });
        }
        // The one executable comes last, after what it depends on.
        let built = run.artifacts.iter().rfind(|it| it.executable.is_some());
        let built = built.context("cargo built no executable")?;
        let copy = copy_out(built, &self.folder().join(self.package).join(subfolder));
        let copy = copy.with_context(|| format!("cannot copy {}", built.target.name))?;
        Ok(Program { executable: Some(copy), remarks: run.remarks })
    }

    /// Cargo's complaints, if the package's library does not compile.
    pub fn library_errors(&self) -> Result<Option<Vec<String>>> {
        let mut command = self.cargo("check");
        let run = Run::of(command.args(["--lib", "--color=never", Run::FORMAT]), self.on_wait)?;
        Ok((!run.has_succeeded).then_some(run.remarks))
    }

    /// The files that a program was last built from.
    pub fn last_sources(&self, target: &Runnable) -> Vec<PathBuf> {
        let dep_info = self.folder().join(self.package).join(match target {
            Runnable::Binary { name, .. } => format!("{name}.d"),
            Runnable::Example { name, .. } => format!("examples/{name}.d"),
        });
        sources_in(&fs::read_to_string(dep_info).unwrap_or_default(), self.workspace_root)
    }

    fn cargo(&self, subcommand: &str) -> Command {
        let mut command = cargo();
        command.arg(subcommand).args(self.profile.flags());
        command.arg("--manifest-path").arg(self.manifest_path);
        command.arg("--target-dir").arg(self.target_dir);
        command
    }

    /// Our own files for builds of this profile.
    fn folder(&self) -> PathBuf {
        self.target_dir.join("programs").join(match self.profile {
            Profile::Release => "release",
            Profile::Debug => "debug",
            Profile::Checked => "overflow-checks",
        })
    }
}

/// Cargo keeps one file for all binaries of one name, so each package's is run from a copy.
fn copy_out(built: &Artifact, folder: &Path) -> io::Result<PathBuf> {
    fs::create_dir_all(folder)?;
    let dep_info = built.executable.iter().map(|file| file.with_extension("d"));
    for file in built.filenames.iter().cloned().chain(dep_info).filter(|file| file.is_file()) {
        let copy = folder.join(file.file_name().unwrap_or_default());
        // Some systems scan a new executable before its first run.
        if fs::read(&copy).ok() != Some(fs::read(&file)?) {
            let staged = folder.join(".staged");
            fs::copy(&file, &staged).and_then(|_| fs::rename(&staged, &copy))?;
        }
    }
    Ok(folder.join(format!("{}{EXE_SUFFIX}", built.target.name)))
}
