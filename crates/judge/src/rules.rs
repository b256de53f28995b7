//! Turns a run into a verdict.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};

use crate::compare::Comparison;
use crate::program::{Limits, MEGABYTE, Program, Run, Stop, Usage, run_command};
use crate::text::last_lines;
use crate::verdict::{Judgement, Verdict};
use crate::{Case, os};

/// A problem's limits, and how its outputs are compared.
#[derive(Clone, Debug)]
pub struct Rules {
    pub limits: Limits,
    pub(crate) comparison: Comparison,
    pub(crate) checker: Option<Checker>,
}

/// A run whose output has not been compared yet.
pub enum Execution {
    Finished {
        output: Vec<u8>,
        usage: Usage,
    },
    /// It crashed or passed a limit.
    Failed(Judgement),
}

impl Rules {
    /// Runs `program` on `case` and compares what it prints.
    ///
    /// An error is a fault of the set-up, such as a missing program or an unreadable file.
    pub fn judge(&self, program: &Program, case: &Case) -> Result<Judgement> {
        let input = File::open(&case.input).with_context(|| cannot_read(&case.input))?;
        let (output, usage) = match self.execute(program, input)? {
            Execution::Finished { output, usage } => (output, usage),
            Execution::Failed(judgement) => return Ok(judgement),
        };
        let Some(answer) = &case.answer else {
            let name = crate::visible(case.name.as_bytes());
            let mut details = vec![format!("no answer in {name}.out or {name}.ans; it printed:")];
            details.extend(last_lines(&output));
            return Ok(Judgement { verdict: Verdict::NoAnswer, details, usage });
        };
        // Read only now, since a child's peak memory starts at its parent's.
        let read = |path| fs::read(path).with_context(|| cannot_read(path));
        let input = if self.checker.is_some() { read(&case.input)? } else { Vec::new() };
        Ok(match self.compare(&input, &output, &read(answer)?)? {
            None => Judgement { verdict: Verdict::Accepted, details: Vec::new(), usage },
            Some(details) => Judgement { verdict: Verdict::WrongAnswer, details, usage },
        })
    }

    /// Runs `program` under the limits, with `input` as its standard input.
    pub fn execute(&self, program: &Program, input: File) -> Result<Execution> {
        let run = program.run(input, self.limits)?;
        let usage = run.usage;
        Ok(match fault(&run, self.limits) {
            Some((verdict, details)) => Execution::Failed(Judgement { verdict, details, usage }),
            None => Execution::Finished { output: run.streams.stdout, usage },
        })
    }

    /// Says what is wrong with `output`, if anything is.
    pub fn compare(
        &self,
        input: &[u8],
        output: &[u8],
        answer: &[u8],
    ) -> Result<Option<Vec<String>>> {
        match &self.checker {
            None => Ok(self.comparison.difference(output, answer).map(|it| it.details)),
            Some(checker) => checker
                .objection(input, output, answer)
                .with_context(|| format!("the checker `{}` failed", checker.line)),
        }
    }
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}

fn fault(run: &Run, limits: Limits) -> Option<(Verdict, Vec<String>)> {
    let (verdict, cause) = if run.usage.memory_bytes > Some(limits.memory_bytes) {
        (Verdict::MemoryLimit, format!("the limit is {} MB", limits.memory_bytes / MEGABYTE))
    } else if run.streams.is_flooded() {
        let limit = Limits::OUTPUT_BYTES as u64 / MEGABYTE;
        (Verdict::OutputLimit, format!("printed more than {limit} MB"))
    } else if run.stop == Some(Stop::Idle) {
        (Verdict::TimeLimit, format!("still waiting after {} ms", limits.idle_time().as_millis()))
    } else if run.usage.time > limits.time || run.stop.is_some() {
        (Verdict::TimeLimit, format!("the limit is {} ms", limits.time.as_millis()))
    } else if run.status.success() {
        return None;
    } else {
        let stderr = &run.streams.stderr;
        let verdict =
            if was_refused_memory(stderr) { Verdict::MemoryLimit } else { Verdict::RuntimeError };
        return Some((verdict, [vec![run.status.to_string()], last_lines(stderr)].concat()));
    };
    Some((verdict, vec![cause]))
}

/// A request that the system refuses outright never shows as resident memory.
fn was_refused_memory(stderr: &[u8]) -> bool {
    let stderr = String::from_utf8_lossy(stderr);
    // Rust, C++, and Python or Java.
    ["memory allocation of ", "std::bad_alloc", "MemoryError"].iter().any(|s| stderr.contains(s))
}

/// A command that accepts an output by exiting with 0.
#[derive(Clone, Debug)]
pub(crate) struct Checker {
    pub line: String,
    pub folder: PathBuf,
}

impl Checker {
    const LIMITS: Limits = Limits { time: Duration::from_secs(10), memory_bytes: 2048 * MEGABYTE };

    fn objection(&self, input: &[u8], output: &[u8], answer: &[u8]) -> Result<Option<Vec<String>>> {
        let scratch = tempfile::tempdir()?;
        let paths = ["input", "output", "answer"].map(|name| scratch.path().join(name));
        for (path, bytes) in paths.iter().zip([input, output, answer]) {
            fs::write(path, crate::decode(bytes))?;
        }
        let mut command = os::shell(&self.line, &paths);
        command.current_dir(&self.folder);
        let run = run_command(command, tempfile::tempfile()?, Self::LIMITS)?;
        match fault(&run, Self::LIMITS) {
            None => Ok(None),
            Some((Verdict::RuntimeError, _))
                if run.status.code().is_some_and(|code| code < 128) =>
            {
                let heading = vec![format!("the checker rejects it ({})", run.status)];
                let [stdout, stderr] = [run.streams.stdout, run.streams.stderr];
                Ok(Some([heading, last_lines(&stdout), last_lines(&stderr)].concat()))
            }
            Some((verdict, details)) => bail!("{verdict}: {}", details.join("; ")),
        }
    }
}
