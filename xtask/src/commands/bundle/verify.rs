//! Proves a bundle: bare rustc compiles it, and it passes the problem's testdata.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fmt, fs};

use anyhow::{Context, Result, ensure};
use gridjump_bundler::{Bundle, Edition, Options};
use gridjump_judge::{Case, Problem, Program, Workspace, cargo};
use tempfile::TempDir;

use crate::judging::{self, Session};
use crate::outcome::Outcome;

const MAX_ERROR_LINES: usize = 60;

/// Why there is no bundle to hand in.
pub enum Fault {
    Refused(String),
    TooLarge(String),
    DoesNotCompile(String),
    FailsTestdata(String),
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(why) | Self::TooLarge(why) => f.write_str(why),
            Self::DoesNotCompile(errors) => write!(f, "the bundle does not compile:\n{errors}"),
            Self::FailsTestdata(report) => write!(f, "the bundle fails its testdata:\n{report}"),
        }
    }
}

/// A compiler, run with nothing from Cargo.
pub struct Rustc {
    program: OsString,
    /// Its toolchain file decides what plain `rustc` is.
    folder: PathBuf,
}

/// A compiled program, which is deleted when this is dropped.
pub struct Executable {
    pub path: PathBuf,
    _folder: TempDir,
}

impl Rustc {
    pub fn choose(path: Option<&Path>, workspace: &Workspace) -> Result<Self> {
        let folder = workspace.root.clone();
        let Some(path) = path else {
            return Ok(Self { program: env::var_os("RUSTC").unwrap_or("rustc".into()), folder });
        };
        let is_bare_name = path.components().count() == 1;
        let program = if is_bare_name { path.into() } else { std::path::absolute(path)?.into() };
        let rustc = Self { program, folder };
        let version = rustc.command().arg("--version").output();
        let version = version.with_context(|| format!("--rustc: cannot run {}", path.display()))?;
        ensure!(version.status.success(), "--rustc: {} --version fails", path.display());
        Ok(rustc)
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.current_dir(&self.folder).stdin(Stdio::null());
        // `cargo xtask` sets these, and `env!` would find them here but not on a judge.
        let is_cargos =
            |name: &OsString| name.to_string_lossy().starts_with("CARGO_") && name != "CARGO_HOME";
        for name in env::vars_os().map(|(name, _)| name).filter(is_cargos) {
            command.env_remove(name);
        }
        command
    }

    pub fn compile(
        &self,
        source: &str,
        edition: Edition,
        flags: &[&str],
    ) -> Result<Result<Executable, Fault>> {
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        let file = folder.path().join("Main.rs");
        let path = folder.path().join("Main").with_extension(env::consts::EXE_EXTENSION);
        fs::write(&file, source).with_context(|| format!("cannot write {}", file.display()))?;
        let mut command = self.command();
        command.args(["-O", "--edition", &edition.to_string()]).args(flags);
        let output = command.arg(&file).arg("-o").arg(&path).output();
        let output = output.with_context(|| format!("cannot run {}", self.program.display()))?;
        if output.status.success() {
            return Ok(Ok(Executable { path, _folder: folder }));
        }
        let errors = first_errors(&output.stderr).replace(&*file.to_string_lossy(), "bundle");
        Ok(Err(Fault::DoesNotCompile(errors)))
    }
}

pub struct Verifier<'a> {
    rustc: &'a Rustc,
    cases: Vec<Case>,
    session: Session,
}

impl<'a> Verifier<'a> {
    pub fn new(rustc: &'a Rustc, problem: &Problem) -> Result<Self> {
        Ok(Self { rustc, cases: judging::cases_of(problem)?, session: Session::new(problem)? })
    }

    pub fn verify(&self, bundle: &Bundle) -> Result<Result<(), Fault>> {
        let bare = self.verify_with(bundle, "bundle", &[])?;
        // Some judges set this cfg and others do not, so a program that asks must work both ways.
        if bare.is_ok() && bundle.source.contains("ONLINE_JUDGE") {
            return self.verify_with(
                bundle,
                "bundle with --cfg ONLINE_JUDGE",
                &["--cfg", "ONLINE_JUDGE"],
            );
        }
        Ok(bare)
    }

    fn verify_with(
        &self,
        bundle: &Bundle,
        title: &str,
        flags: &[&str],
    ) -> Result<Result<(), Fault>> {
        let executable = match self.rustc.compile(&bundle.source, bundle.edition, flags)? {
            Ok(_) if self.cases.is_empty() => return Ok(Ok(())),
            Ok(executable) => executable,
            Err(fault) => return Ok(Err(fault)),
        };
        let (program, mut report) = (Program::executable(&executable.path), Vec::new());
        Ok(match self.session.run(title, &program, &self.cases, &mut report)?.outcome() {
            Outcome::Passed => Ok(()),
            Outcome::Failed => {
                // A warning may be the very reason, and would otherwise go with the bundle.
                let warnings = bundle.warnings.iter().map(|text| format!("\nwarning: {text}"));
                let report = String::from_utf8_lossy(&report).trim_end().to_owned();
                Err(Fault::FailsTestdata(report + &warnings.collect::<String>()))
            }
        })
    }

    /// What a bundle that has passed is known to do.
    pub fn proof(&self) -> String {
        match self.cases.len() {
            0 => "only compiled: there is no testdata to run".to_owned(),
            1 => "compiled, and passed its 1 case".to_owned(),
            count => format!("compiled, and passed all {count} cases"),
        }
    }
}

/// Cargo's own errors, which name the author's files, if the package does not compile either.
pub fn cargo_errors(problem: &Problem, options: &Options) -> Option<Fault> {
    let mut command = cargo();
    command.current_dir(problem.folder()).args(["check", "--release", "--quiet"]);
    command.args(options.bin.iter().flat_map(|name| ["--bin", name]));
    let output = command.output().ok().filter(|output| !output.status.success())?;
    Some(Fault::Refused(format!("it does not compile:\n{}", first_errors(&output.stderr))))
}

/// A compiler's report from its first error on, with the lines of minified code cut.
fn first_errors(stderr: &[u8]) -> String {
    let report = String::from_utf8_lossy(stderr);
    let first = report.lines().position(|line| line.starts_with("error")).unwrap_or(0);
    let lines = report.lines().skip(first).take(MAX_ERROR_LINES);
    let cut = lines.map(|line| &line[..line.floor_char_boundary(240)]);
    cut.collect::<Vec<_>>().join("\n").trim_end().to_owned()
}
