//! Compiles one file of C or C++, such as a checker, and remembers the result.

use std::env::{self, consts::EXE_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use anyhow::Result;

use crate::files::{contents, sources_in};
use crate::replace_file;
use crate::{Driver, Program, process};

const DEP_INFO_FILE: &str = "dep-info";

impl Driver {
    /// The executable lasts at least as long as this driver.
    pub fn compile_c_family(&self, source: &Path) -> Result<Program> {
        let (variable, usual, flags) = match source.extension().is_some_and(|it| it == "c") {
            true => ("CC", "cc", ["-O2", "-lm"]),
            false => ("CXX", "c++", ["-O2", "-std=gnu++2a"]),
        };
        let compiler = env::var(variable).unwrap_or_else(|_| usual.into());
        let (key, name) = ((&compiler, source), format!("helper{EXE_SUFFIX}"));
        let dep_info = self.cache.entry(key)?.join(DEP_INFO_FILE);
        let sources = || sources_in(&joined(&dep_info), Path::new(""));
        let result_key = || (key, contents(&sources()));
        let done =
            |folder: PathBuf| Program { executable: Some(folder.join(&name)), remarks: vec![] };
        if let Some(folder) = self.cache.find(result_key()) {
            return Ok(done(folder));
        }

        let (scratch, started) = (self.cache.scratch()?, SystemTime::now());
        let [executable, new_dep_info] = [&*name, DEP_INFO_FILE].map(|it| scratch.path().join(it));
        // As with make, the variable may hold a launcher or flags too.
        let mut words = compiler.split_whitespace();
        let mut command = Command::new(words.next().unwrap_or(usual));
        command.args(words).arg(source).args(flags).arg("-o").arg(executable);
        let output = process::run(command.args(["-MMD", "-MF"]).arg(&new_dep_info))?;
        if !output.status.success() {
            let remarks = process::complaint(&output).lines().map(Into::into).collect();
            return Ok(Program { executable: None, remarks });
        }
        replace_file(&dep_info, joined(&new_dep_info).as_bytes())?;
        // The compiler may have read such a file before it was saved, so this must not be found.
        let is_newer =
            |file: &PathBuf| file.metadata().and_then(|it| it.modified()).ok() > Some(started);
        Ok(done(match sources().iter().any(is_newer) {
            true => self.cache.store(scratch, (result_key(), started))?,
            false => self.cache.store(scratch, result_key())?,
        }))
    }
}

/// A makefile's rule, on one line.
fn joined(dep_info: &Path) -> String {
    let rule = fs::read_to_string(dep_info).unwrap_or_default();
    rule.lines().map(|line| line.trim_end_matches('\\').trim()).collect::<Vec<_>>().join(" ")
}
