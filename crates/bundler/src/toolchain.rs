//! Runs the Cargo and the rustc that the package's own folder selects.

use std::path::Path;
use std::process::{Command, Output, Stdio};

use crate::error::{Error, Result};

pub fn cargo(folder: &Path) -> Command {
    tool("CARGO", "cargo", folder)
}

pub fn rustc(folder: &Path) -> Command {
    tool("RUSTC", "rustc", folder)
}

fn tool(variable: &str, default: &str, folder: &Path) -> Command {
    let mut command = Command::new(std::env::var_os(variable).unwrap_or_else(|| default.into()));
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
