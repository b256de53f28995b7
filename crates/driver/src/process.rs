//! Starts a tool and waits for it.

use std::env;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use anyhow::{Context, Result, ensure};

/// A command for the Cargo that started this process, or else the one on the path.
pub fn cargo() -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    pin_target_dir(&mut command);
    command
}

/// `cargo update` for one package of the workspace at `root`.
pub fn update_package(root: &Path, package: &str) -> Result<()> {
    read(cargo().current_dir(root).args(["update", "--quiet", package])).map(drop)
}

/// A relative path would move if Cargo ran in another folder.
pub fn pin_target_dir(cargo: &mut Command) {
    let target = env::var_os("CARGO_TARGET_DIR").and_then(|path| std::path::absolute(path).ok());
    cargo.envs(target.map(|path| ("CARGO_TARGET_DIR", path)));
}

pub fn run(command: &mut Command) -> Result<Output> {
    command.output().with_context(|| format!("cannot run {}", command.get_program().display()))
}

/// What a command that has to succeed prints.
pub fn read(command: &mut Command) -> Result<String> {
    let output = run(command.stdin(Stdio::null()))?;
    ensure!(output.status.success(), complaint(&output));
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Why a command failed, in its own words.
pub fn complaint(output: &Output) -> String {
    match String::from_utf8_lossy(&output.stderr).trim().trim_start_matches("error: ") {
        "" => output.status.to_string(),
        words => words.to_owned(),
    }
}
