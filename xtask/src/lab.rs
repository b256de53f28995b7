//! Talks to a problem's lab binary: the other end of gridjump-lab's `serve` module.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use gridjump_judge::{Execution, Limits, Metadata, Problem, Program, tether};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::compile;
use crate::console::{note, short};

const REFERENCE_LIMITS: Limits = Limits { time: Duration::from_secs(60), memory_bytes: 2 << 30 };

pub struct Lab {
    executable: PathBuf,
}

/// What a lab makes of an input that the user gave.
#[derive(Deserialize)]
pub struct Reading {
    /// The parser's error.
    illegal: Option<String>,
    warnings: Option<Vec<String>>,
    pub text: Option<String>,
    pub svg: Option<String>,
}

impl Reading {
    /// Prints what the parser had to say, and tells whether it took the input.
    pub fn report(&self) -> bool {
        self.warnings.iter().flatten().for_each(|warning| note!("warning: {warning}"));
        self.illegal.iter().for_each(|error| note!("error: {error}"));
        self.illegal.is_none()
    }
}

impl Lab {
    /// Builds the problem's lab, or says what to add if it has none.
    pub fn build(problem: &Problem) -> Result<Self> {
        let Some(target) = &problem.lab else {
            bail!(
                include_str!("missing_lab.txt"),
                name = problem.name,
                manifest = short(&problem.manifest_path),
                lab = short(&problem.folder().join("lab.rs")),
            );
        };
        let executable = compile::example(problem, target)?;
        let broken = || format!("cannot build {}", short(&target.source));
        Ok(Self { executable: executable.with_context(broken)? })
    }

    /// The reference's answer.
    pub fn answer(&self, input: File) -> Result<Vec<u8>> {
        let mut rules = Metadata::default().rules;
        rules.limits = REFERENCE_LIMITS;
        match rules.execute(&Program::executable(&self.executable).arg("reference"), input)? {
            Execution::Finished { output, .. } => Ok(output),
            Execution::Failed(run) => {
                bail!(
                    "the reference gave no answer: {}, {}",
                    run.verdict,
                    run.details.join("\n    ")
                )
            }
        }
    }

    /// Makes a request that has one reply.
    pub fn ask<T: DeserializeOwned>(&self, request: &Value, stdin: Stdio) -> Result<T> {
        let mut last = None;
        self.converse(request, stdin, |reply| {
            last = Some(reply);
            Ok(())
        })?;
        last.context("the lab did not reply; its `main` must return `Lab::main`")
    }

    /// Makes a request, and hands over each reply as it comes.
    pub fn converse<T: DeserializeOwned>(
        &self,
        request: &Value,
        stdin: Stdio,
        mut on_reply: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let mut command = Command::new(&self.executable);
        command.arg(request.to_string()).stdin(stdin).stdout(Stdio::piped());
        let mut child = tether(&mut command).spawn().context("cannot start the lab")?;
        let replies = BufReader::new(child.stdout.take().context("the lab has no stdout")?);
        for line in replies.split(b'\n') {
            let line = line?;
            match serde_json::from_slice(&line) {
                Ok(Value::Object(reply)) => match reply.get("error").and_then(Value::as_str) {
                    Some(error) => bail!("{error}"),
                    None => on_reply(T::deserialize(reply).context("cannot understand the lab")?)?,
                },
                // The author's own printing.
                _ if !line.is_empty() => note!("{}", String::from_utf8_lossy(&line)),
                _ => {}
            }
        }
        let status = child.wait()?;
        ensure!(status.success(), "the lab failed ({status})");
        Ok(())
    }
}
