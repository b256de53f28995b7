//! How the stages talk to rustc: it compiles a text, and the result is cached, since most
//! libraries rarely change.

mod diagnostic;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::{fs, io};

pub use diagnostic::{Diagnostic, Fix};

use crate::error::{Error, Result};
use crate::toolchain::{self, Toolchain};

const SOURCE_FILE: &str = "source.rs";
const REPORT_FILE: &str = "report.json";

pub struct Compiler<'t> {
    toolchain: &'t Toolchain,
    cache: PathBuf,
}

pub struct Checked {
    pub diagnostics: Vec<Diagnostic>,
    /// What a dependent crate is checked against. It exists only if there was no error.
    pub metadata: PathBuf,
}

impl<'t> Compiler<'t> {
    pub fn new(toolchain: &'t Toolchain, cache: PathBuf) -> Self {
        Self { toolchain, cache }
    }

    /// Type-checks a crate that is one text, with the cfgs of a release build.
    pub fn check(&self, crate_name: &str, text: &str, arguments: &[String]) -> Result<Checked> {
        let mut hasher = DefaultHasher::new();
        (self.toolchain.version(), crate_name, text, arguments).hash(&mut hasher);
        let key = format!("{:016x}", hasher.finish());
        let metadata = format!("lib{crate_name}.rmeta");
        let entry = self.cache.join(&key);
        let report = |json: &str| Checked {
            diagnostics: Diagnostic::parse_all(json, &key),
            metadata: entry.join(&metadata),
        };
        if let Ok(json) = fs::read_to_string(entry.join(REPORT_FILE)) {
            return Ok(report(&json));
        }

        let unwritable = |error: io::Error| {
            Error::Setup(format!("cannot use {}: {error}", self.cache.display()))
        };
        let scratch = fs::create_dir_all(&self.cache)
            .and_then(|()| tempfile::tempdir_in(&self.cache))
            .map_err(unwritable)?;
        let folder = scratch.path();
        fs::write(folder.join(SOURCE_FILE), text).map_err(unwritable)?;
        let mut rustc = self.toolchain.rustc();
        rustc.args(["-O", "--emit=metadata", "--error-format=json", "--crate-name", crate_name]);
        rustc.arg(format!("-Cmetadata={key}"));
        // The key as its folder tells this text's spans from those in its dependencies.
        rustc.arg(format!("--remap-path-prefix={}={key}", folder.display()));
        rustc.args(arguments).arg(folder.join(SOURCE_FILE)).arg("-o").arg(folder.join(&metadata));
        let output = toolchain::run(&mut rustc)?;
        let json = String::from_utf8_lossy(&output.stderr);
        match output.status.code() {
            Some(0) => {
                fs::write(folder.join(REPORT_FILE), &*json).map_err(unwritable)?;
                // If this fails, another run has just made the same entry.
                let _ = fs::rename(folder, &entry);
            }
            // Not kept, since the cause may lie outside the text.
            Some(1) => {}
            _ => return Err(Error::Setup(format!("rustc failed: {}", output.status))),
        }
        Ok(report(&json))
    }
}

impl Checked {
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error())
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    const NEEDS_NO_CFG: &str = "#[cfg(broken)] compile_error!(\"broken\"); fn main() {}";

    fn errors(compiler: &Compiler, text: &str, arguments: &[&str]) -> Vec<String> {
        let arguments: Vec<String> = arguments.iter().map(|&word| word.to_owned()).collect();
        let report = compiler.check("app", text, &arguments).unwrap();
        report.errors().map(|error| error.message().to_owned()).collect()
    }

    #[test]
    fn the_cache_notices_a_changed_text_or_flag() {
        let folder = tempfile::tempdir().unwrap();
        let toolchain = Toolchain::ask(None, Path::new(".")).unwrap();
        let compiler = Compiler::new(&toolchain, folder.path().into());
        assert!(errors(&compiler, NEEDS_NO_CFG, &[]).is_empty());
        assert_eq!(errors(&compiler, NEEDS_NO_CFG, &["--cfg=broken"]), ["broken"]);
        assert_eq!(
            errors(&compiler, &NEEDS_NO_CFG.replace("(broken)", "(all())"), &[]),
            ["broken"]
        );
    }

    #[test]
    #[cfg(unix)]
    fn the_cache_serves_only_the_same_compiler() {
        let folder = tempfile::tempdir().unwrap();
        let real = Toolchain::ask(None, Path::new(".")).unwrap();
        let cache = folder.path().join("cache");
        assert!(errors(&Compiler::new(&real, cache.clone()), NEEDS_NO_CFG, &[]).is_empty());

        // This compiler only tells its version, so a check succeeds only from the cache.
        let is_served = |name: &str, version: &str| {
            let (script, answer) = (folder.path().join(name), folder.path().join("version"));
            fs::write(&answer, version).unwrap();
            let text = format!("#!/bin/sh\n[ $1 = -vV ] || exit 9\ncat '{}'\n", answer.display());
            // Written by a child, so that no thread's fork can inherit it open, and make it busy.
            let mut write = std::process::Command::new("sh");
            write
                .args(["-c", "printf %s \"$1\" > \"$0\" && chmod +x \"$0\""])
                .arg(&script)
                .arg(text);
            assert!(write.status().unwrap().success());
            let other = Toolchain::ask(Some(&script), folder.path()).unwrap();
            Compiler::new(&other, cache.clone()).check("app", NEEDS_NO_CFG, &[]).is_ok()
        };
        assert!(is_served("same", real.version()));
        assert!(!is_served("older", "rustc 1.0.0\n"));
    }
}
