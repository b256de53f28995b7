//! Has Cargo build what a bundle needs but does not hold.

use std::hash::Hash;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Result, ensure};

use super::freshness::{Records, is_editable};
use super::helper::Manifest;
use super::messages::Run;
use super::{Built, Dependency, Selection};
use crate::Driver;
use crate::files::{digest, stamp};
use crate::replace_file;

/// In a helper workspace: a digest of the inputs on the first line, and then Cargo's messages.
const LAST_RUN_FILE: &str = "last-run";

/// A judge's `--release`, whatever the user's configuration says.
const AS_ON_A_JUDGE: [&str; 6] = [
    "--config=profile.release.panic='unwind'",
    "--config=profile.release.opt-level=3",
    "--config=profile.release.lto=false",
    "--config=profile.release.debug-assertions=false",
    "--config=profile.release.overflow-checks=false",
    "--config=profile.release.build-override.opt-level=0",
];

/// What to build. It is plain data, so a bundle can keep it.
#[derive(Clone, Debug)]
pub enum BuildRequest {
    /// A library's build script, or a procedural macro, as `cargo build --release` would make it.
    Library {
        subject: Dependency,
        /// All that it uses, in the program and at build time.
        target: Vec<Dependency>,
        host: Vec<Dependency>,
    },
    /// The build script of the program's own package. No other package can depend on a binary, so
    /// this is built in the user's workspace.
    Program { subject: Dependency, selection: Selection, with_dev: bool },
    /// Crates that a judge provides, as it has built them.
    Provided(Vec<Dependency>),
}

impl Driver {
    /// Only provided crates must all compile. Otherwise the result has what Cargo got done, since
    /// a crate that the program never names may well fail.
    pub fn build(&self, request: &BuildRequest) -> Result<Built> {
        let _busy = self.cpu.shared();
        let check = ["check", "--keep-going"];
        let (run, packages) = match request {
            BuildRequest::Provided(crates) => return self.build_provided(crates),
            BuildRequest::Library { subject, target, host } => {
                let manifest = Manifest::new(self).with_profiles_of(self);
                let manifest = manifest.with("dependencies", target.iter().chain([subject]));
                let manifest = manifest.with("build-dependencies", host).write(self)?;
                // A script may read any variable. These three change with every command in a shell.
                let variables = env::vars_os()
                    .filter(|(name, _)| name != "_" && name != "PWD" && name != "OLDPWD");
                let variables: Vec<_> = variables.collect();
                let run = self.in_helper(&manifest, variables, |cargo| cargo.args(check))?;
                (run, [subject].into_iter().chain(host).cloned().collect())
            }
            BuildRequest::Program { subject, selection, with_dev } => {
                let mut cargo = selection.command(&self.toolchain, check[0]);
                cargo.arg(check[1]).args(["--package", &subject.name]);
                cargo.args(with_dev.then_some("--all-targets"));
                (self.run_cargo(cargo, &selection.manifest_path)?, vec![subject.clone()])
            }
        };
        Ok(Built { run, packages, caveat: None })
    }

    fn build_provided(&self, crates: &[Dependency]) -> Result<Built> {
        let attempt = |packages: Vec<Dependency>| {
            let manifest = Manifest::new(self).with("dependencies", &packages).write(self)?;
            let run = self.in_helper(&manifest, (), |cargo| {
                // With a target, features that only build scripts ask for stay out of the crates.
                cargo.args(["build", "--target", self.toolchain.host()]).args(AS_ON_A_JUDGE);
                cargo.env("CARGO_ENCODED_RUSTFLAGS", "")
            })?;
            anyhow::Ok(Built { run, packages, caveat: None })
        };
        if crates.is_empty() {
            return Ok(Built::default());
        }
        let mut built = attempt(crates.to_vec())?;
        let differs = |it: &Dependency| it.judges_version.as_ref() != Some(&it.locked_version);
        if !built.run.has_succeeded && crates.iter().any(differs) {
            let mut locked = crates.to_vec();
            locked.iter_mut().for_each(|it| it.judges_version = None);
            let caveat = "Cargo cannot build the site's versions of its crates here, \
                so those in Cargo.lock stand in for them";
            built = Built { caveat: Some(caveat), ..attempt(locked)? };
        }
        let names: Vec<_> = crates.iter().map(|it| it.name.as_str()).collect();
        ensure!(
            built.run.has_succeeded,
            "cannot build {}: {}",
            names.join(", "),
            built.complaint()
        );
        Ok(built)
    }

    /// Published crates never change, so for them Cargo is not asked the same thing twice.
    fn in_helper(
        &self,
        manifest: &Path,
        inputs: impl Hash,
        arguments: impl FnOnce(&mut Command) -> &mut Command,
    ) -> Result<Run> {
        let state = |run: &Run| {
            let files = run.artifacts.iter().flat_map(|it| &it.filenames);
            let files = files.chain(run.scripts.iter().map(|it| &it.out_dir));
            digest((&inputs, self.config.digest(), stamp(files)))
        };
        let record = manifest.with_file_name(LAST_RUN_FILE);
        if let Some((earlier, json)) =
            fs::read_to_string(&record).unwrap_or_default().split_once('\n')
            && let run = Run::parse(json.to_owned())
            && self.cache.find("cargo").is_some()
            && state(&run) == earlier
        {
            return Ok(Run { has_succeeded: true, ..run });
        }
        let mut cargo = self.toolchain.cargo();
        arguments(&mut cargo).args(["--color=never", "--manifest-path"]).arg(manifest);
        let run = self.run_cargo(cargo, manifest)?;
        // The last artifact is the helper's own.
        if run.has_succeeded && !run.artifacts.iter().rev().skip(1).any(is_editable) {
            replace_file(&record, format!("{}\n{}", state(&run), run.json).as_bytes())?;
        }
        Ok(run)
    }

    /// In the release profile, with all its files in the cache.
    fn run_cargo(&self, mut build: Command, manifest: &Path) -> Result<Run> {
        let target_dir = self.cache.entry("cargo")?;
        let folders = ["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"].map(|name| (name, &target_dir));
        let clean = || {
            let mut clean = self.toolchain.cargo();
            clean.args(["clean", "--release", "--manifest-path"]).arg(manifest).envs(folders);
            clean
        };
        build.args(["--release", Run::FORMAT]).envs(folders);
        Records::lock(target_dir.join("records"), &self.workspace_root)?.build(
            &mut build,
            clean,
            |_| {},
        )
    }
}
