//! Runs one program to its end or to a limit, and says how it failed.
//!
//! In go a command and its limits, and out comes a [`Run`]: the output, the exit status and the
//! resources used. A program that spins under a limit of 100 ms is ended, and its fault is a TLE.

pub mod capture;
pub mod helper;
pub mod limits;
pub mod messages;
pub mod os;
pub mod placeholders;
pub mod program;
pub mod running;
pub mod streams;

use std::io;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use self::capture::Capture;
use self::running::{Running, STARVATION_FACTOR, TICK};
use crate::run::limits::{Allowance, MEGABYTE};
use crate::run::os::{Job, RunGuard};
use crate::{Limits, Usage, Verdict};

/// Why a run was ended from outside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The run's usage shows which limit it passed.
    OverLimit,
    Idle,
    TooMuchOutput,
}

/// What a run leaves behind.
pub struct Run {
    pub status: ExitStatus,
    pub stop: Option<Stop>,
    pub usage: Usage,
    pub allowance: Allowance,
    pub output: Vec<u8>,
    pub stderr: Vec<u8>,
}

impl Run {
    /// Runs `command` to its end, to a limit, or until it `has_written_too_much` elsewhere.
    pub fn of(
        command: Command,
        allowance: Allowance,
        has_written_too_much: impl Fn() -> bool,
    ) -> io::Result<Self> {
        let turn = RunGuard::take();
        let (mut running, stdout, _) = Running::start(command, allowance, &turn)?;
        let stdout = Capture::output(stdout, allowance.output_bytes)?;
        let is_flooded = || stdout.byte_count() > allowance.output_bytes || has_written_too_much();
        let stop = running.wait(&turn, is_flooded);
        let ended = running.finish(stop, &turn)?;
        Ok(Self { output: stdout.finish(), ..ended })
    }

    /// The verdict and its cause, unless the program ended well and within its limits.
    pub fn fault(&self) -> Option<(Verdict, String)> {
        let Self { allowance, usage, stop, status, .. } = *self;
        let Allowance { limits, output_bytes, .. } = allowance;
        let says = |signs: &[&str]| {
            !status.success()
                && signs.iter().any(|sign| messages::end_of(&self.stderr).contains(sign))
        };
        // Under Wine, the exit status does not always tell.
        let last_words = &self.stderr[self.stderr.len().saturating_sub(300)..];
        Some(if messages::end_of(last_words).contains("has overflowed its stack") {
            (Verdict::RuntimeError, format!("stack overflow, as in endless recursion ({status})"))
        } else if usage.memory_bytes > Some(limits.memory_bytes) {
            (Verdict::MemoryLimit, format!("the limit is {} MB", limits.memory_bytes / MEGABYTE))
        } else if stop == Some(Stop::TooMuchOutput) || self.output.len() > output_bytes {
            let limit = output_bytes as u64 / MEGABYTE;
            (Verdict::OutputLimit, format!("printed more than {limit} MB"))
        } else if stop == Some(Stop::Idle) {
            (
                Verdict::TimeLimit,
                format!("still waiting after {} ms", limits.idle_time().as_millis()),
            )
        } else if usage.time > limits.time || stop.is_some() {
            (Verdict::TimeLimit, format!("the limit is {} ms", limits.time.as_millis()))
        } else if status.success() {
            return None;
        } else if says(&["memory allocation of ", "std::bad_alloc", "MemoryError"]) {
            // In Rust, C++, and Python or Java. A refused request never shows as resident memory.
            (Verdict::MemoryLimit, status.to_string())
        } else {
            (Verdict::RuntimeError, status.to_string())
        })
    }
}

/// The CPU time of a successful run, with its output dropped and nothing watched.
pub fn time(mut command: Command, limits: Limits) -> io::Result<Option<Duration>> {
    let turn = RunGuard::take();
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let mut job = Job::start(command, None, &turn)?;
    let deadline = Instant::now() + limits.idle_time() * STARVATION_FACTOR;
    while !job.has_exited(TICK) && !turn.is_interrupted() && Instant::now() < deadline {}
    let (status, usage) = job.finish()?;
    Ok(status.success().then_some(usage.time))
}
