//! Has Cargo build one target of one problem, so that no other problem's faults matter.

use std::path::PathBuf;
use std::process::Stdio;

use anyhow::{Context, Result};
use gridjump_judge::{Problem, Target, cargo};
use serde_json::Value;

use crate::console::note;

/// Builds the solver in release. `None` means that it does not compile, and the user knows why.
pub fn solver(problem: &Problem) -> Result<Option<PathBuf>> {
    let executable = build(problem, "--bin", &problem.binary(None)?.name)?;
    if executable.is_none() {
        note!("{} does not compile", problem.name);
    }
    Ok(executable)
}

/// Builds an example in release. `None` means that Cargo has shown why it cannot.
pub fn example(problem: &Problem, example: &Target) -> Result<Option<PathBuf>> {
    build(problem, "--example", &example.name)
}

fn build(problem: &Problem, kind: &str, target: &str) -> Result<Option<PathBuf>> {
    let output = cargo()
        .args(["build", "--release", "--quiet", "--message-format=json-render-diagnostics"])
        .args([kind, target])
        .arg("--manifest-path")
        .arg(&problem.manifest_path)
        .args(["--package", &problem.name])
        .stderr(Stdio::inherit())
        .output()
        .context("cannot run cargo")?;
    if !output.status.success() {
        return Ok(None);
    }
    let messages = output.stdout.rsplit(|&byte| byte == b'\n');
    let executable = messages
        .filter_map(|line| serde_json::from_slice::<Value>(line).ok())
        .filter(|message| message["target"]["name"] == target)
        .find_map(|message| message["executable"].as_str().map(PathBuf::from));
    executable.map(Some).with_context(|| format!("cargo built no executable for {target}"))
}
