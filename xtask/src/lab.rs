//! Talks to a problem's lab binary: the other end of gridjump-lab's `serve` module.

mod server;

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use gridjump_judge::{Problem, Program, file_of, tether};
use gridjump_stress::lab_messages::{InputReport, REFERENCE, Refusal, Request, UNKNOWN_REQUEST};
use serde::de::DeserializeOwned;

pub use self::server::LabServer;
use crate::console::{note, short};
use crate::home::Home;
use crate::{compile, invocation};

const NO_REPLY: &str = "the lab did not reply; its `main` must return `Lab::main`";

/// What stands in a lab that `new` or [`advice`] has given, until it is written.
const UNWRITTEN: [&str; 3] =
    ["todo!(\"write the reference", "todo!(\"write the generator", "todo!(\"answer "];

pub struct LabBinary {
    executable: PathBuf,
}

/// How the problem gets a lab that works, in this workspace.
pub fn advice(problem: &Problem) -> String {
    if let Some(lab) = &problem.lab {
        return format!("Or write the generator and the reference in {}.", short(&lab.source));
    }
    let (name, folder) = (&problem.name, problem.folder());
    let lack = format!("{name} has no lab, which generates, answers and shrinks inputs.");
    let Some(dependency) = Home::find().ok().and_then(|it| it.dependency("gridjump-lab", folder))
    else {
        let xtask = invocation::xtask();
        return format!(
            "{lack} For one, first run `{xtask} init --from URL`, with the URL of gridjump's git \
             repository."
        );
    };
    let steps = format!(
        include_str!("missing_lab.txt"),
        name = name,
        dependency = dependency,
        manifest = short(&problem.manifest_path),
        lab = short(&folder.join("lab.rs")),
    );
    format!("{lack} {}", steps.trim_end())
}

/// Whether the problem has a lab that is more than what `new` left.
pub fn is_filled_in(problem: &Problem) -> bool {
    let source = problem.lab.as_ref().and_then(|lab| fs::read_to_string(&lab.source).ok());
    source.is_some_and(|source| !UNWRITTEN.iter().any(|todo| source.contains(todo)))
}

impl LabBinary {
    /// Builds the problem's lab, or says what to add if it has none.
    pub fn build(problem: &Problem) -> Result<Self> {
        let target = problem.lab.as_ref().with_context(|| advice(problem))?;
        let executable = compile::example(problem, target)?;
        let broken = || format!("cannot build {}", short(&target.source));
        Ok(Self { executable: executable.with_context(broken)? })
    }

    pub fn reference(&self) -> Program {
        Program::executable(&self.executable).arg(REFERENCE)
    }

    /// Prints what the lab's parser says of `input`. `None` means that it is illegal.
    pub fn report_on(&self, request: &Request, input: &[u8]) -> Result<Option<InputReport>> {
        let report_on: InputReport = self.ask(request, file_of(input)?.into())?;
        report_on.warnings.iter().flatten().for_each(|warning| note!("warning: {warning}"));
        report_on.illegal.iter().for_each(|error| note!("error: {error}"));
        Ok(report_on.illegal.is_none().then_some(report_on))
    }

    /// Makes a request that has one reply.
    pub fn ask<T: DeserializeOwned>(&self, request: &Request, stdin: Stdio) -> Result<T> {
        self.start(request, stdin)?.reply()
    }

    fn start(&self, request: &Request, stdin: Stdio) -> Result<RunningLab> {
        let mut command = Command::new(&self.executable);
        command.arg(serde_json::to_string(request)?).stdin(stdin).stdout(Stdio::piped());
        let mut child = tether(&mut command).spawn().context("cannot start the lab")?;
        let replies = BufReader::new(child.stdout.take().context("the lab has no stdout")?);
        Ok(RunningLab { child, replies })
    }
}

struct RunningLab {
    child: Child,
    replies: BufReader<ChildStdout>,
}

impl RunningLab {
    fn reply<T: DeserializeOwned>(&mut self) -> Result<T> {
        for line in (&mut self.replies).split(b'\n') {
            let line = line?;
            if line.starts_with(b"{\"error\"")
                && let Ok(Refusal { error }) = serde_json::from_slice(&line)
            {
                let update = format!("{} init --update", invocation::xtask());
                ensure!(
                    error != UNKNOWN_REQUEST,
                    "the gridjump-lab in Cargo.lock is too old for this xtask; run `{update}`"
                );
                bail!("{error}");
            }
            match serde_json::from_slice(&line) {
                Ok(reply) if line.starts_with(b"{") => return Ok(reply),
                // The author's own printing.
                _ if !line.is_empty() => note!("{}", String::from_utf8_lossy(&line)),
                _ => {}
            }
        }
        let status = self.child.wait()?;
        ensure!(status.success(), "the lab failed ({status})");
        bail!(NO_REPLY)
    }
}

impl Drop for RunningLab {
    fn drop(&mut self) {
        // Waiting closes its stdin first, which ends it.
        let _ = self.child.wait();
    }
}
