//! Runs the Cargo and the rustc that the package's own folder selects.

use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::OnceLock;

use crate::error::{Error, Result};

/// A rustc that has said which it is.
#[derive(Clone, Debug)]
pub struct Toolchain {
    /// `None` for the one that `folder` selects.
    program: Option<PathBuf>,
    folder: PathBuf,
    version: String,
    pinned: OnceLock<PathBuf>,
}

impl Toolchain {
    pub fn ask(program: Option<&Path>, folder: &Path) -> Result<Self> {
        let (program, folder) = (program.map(Path::to_owned), folder.to_owned());
        let mut toolchain =
            Self { program, folder, version: String::new(), pinned: OnceLock::new() };
        toolchain.version = read(toolchain.rustc().arg("-vV"))?;
        Ok(toolchain)
    }

    pub fn or_other(&self, program: Option<&Path>) -> Result<Self> {
        program.map_or_else(|| Ok(self.clone()), |program| Self::ask(Some(program), &self.folder))
    }

    /// All that `rustc -vV` prints.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// This machine's target triple.
    pub fn host(&self) -> &str {
        self.version.lines().find_map(|line| line.strip_prefix("host: ")).unwrap_or("host-tuple")
    }

    pub fn rustc(&self) -> Command {
        match &self.program {
            Some(program) => within(&self.folder, program),
            None => rustc(&self.folder),
        }
    }

    /// A Cargo that builds with it. A newer one would pass flags that an older rustc lacks.
    pub fn cargo(&self) -> Command {
        let Some(program) = &self.program else { return cargo(&self.folder) };
        let beside = program.with_file_name(format!("cargo{}", std::env::consts::EXE_SUFFIX));
        let is_there = beside.is_absolute() && beside.exists();
        let mut command = if is_there { within(&self.folder, beside) } else { cargo(&self.folder) };
        command.env("RUSTC", program);
        command
    }

    /// A path that leads to it from any folder, whatever toolchain that one selects.
    pub fn pinned(&self) -> Result<&PathBuf> {
        if let Some(program) = self.pinned.get() {
            return Ok(program);
        }
        let sysroot = read(self.rustc().arg("--print=sysroot"))?;
        let name = format!("rustc{}", std::env::consts::EXE_SUFFIX);
        let program = Path::new(sysroot.trim()).join("bin").join(name);
        let or_plain =
            || if program.exists() { program } else { self.rustc().get_program().into() };
        Ok(self.pinned.get_or_init(or_plain))
    }
}

pub fn cargo(folder: &Path) -> Command {
    tool("CARGO", "cargo", folder)
}

pub fn rustc(folder: &Path) -> Command {
    tool("RUSTC", "rustc", folder)
}

fn tool(variable: &str, default: &str, folder: &Path) -> Command {
    within(folder, std::env::var_os(variable).unwrap_or_else(|| default.into()))
}

pub fn within(folder: &Path, program: impl AsRef<std::ffi::OsStr>) -> Command {
    let mut command = Command::new(program);
    command.current_dir(folder).stdin(Stdio::null());
    // Cargo would read a relative path from `folder`, not from where the user stands.
    let target = std::env::var_os("CARGO_TARGET_DIR");
    if let Some(target) = target.and_then(|path| std::path::absolute(path).ok()) {
        command.env("CARGO_TARGET_DIR", target);
    }
    command
}

pub fn run(command: &mut Command) -> Result<Output> {
    command.output().map_err(|error| {
        Error::Setup(format!("cannot run {}: {error}", command.get_program().display()))
    })
}

/// What a command that has to succeed prints.
pub fn read(command: &mut Command) -> Result<String> {
    let output = run(command)?;
    if !output.status.success() {
        let cause = String::from_utf8_lossy(&output.stderr);
        return Err(Error::Setup(cause.trim().trim_start_matches("error: ").to_owned()));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
