//! What build scripts told Cargo: cfgs, variables and the folder of generated files.

use std::collections::HashMap;

use serde::Deserialize;

use super::Target;
use crate::error::Result;
use crate::toolchain;

#[derive(Clone, Default, Deserialize)]
pub struct BuildOutput {
    package_id: String,
    /// Each is `name` or `name="value"`.
    pub cfgs: Vec<String>,
    pub env: Vec<(String, String)>,
    pub out_dir: String,
}

pub struct BuildOutputs {
    pub by_package: HashMap<String, BuildOutput>,
    pub stderr: String,
}

/// Has Cargo run every build script that `binary` needs.
pub fn run_all(binary: &Target) -> Result<BuildOutputs> {
    let mut command = toolchain::cargo(binary.package.folder());
    command.args(["check", "--release", "--keep-going", "--quiet", "--message-format=json"]);
    command.args(["--package", &binary.package.id, "--bin", &binary.name]);
    // A fault in the program itself is reported later, with its place.
    let output = toolchain::run(&mut command)?;
    let by_package = String::from_utf8_lossy(&output.stdout)
        .lines()
        .filter_map(|line| serde_json::from_str::<BuildOutput>(line).ok())
        .map(|built| (built.package_id.clone(), built))
        .collect();
    Ok(BuildOutputs { by_package, stderr: String::from_utf8_lossy(&output.stderr).into_owned() })
}
