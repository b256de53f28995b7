//! A program that has started, and the meter that holds it to its limits.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::io;
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::capture::{Capture, lock};
use super::{Run, Stop};
use crate::Usage;
use crate::run::limits::Allowance;
use crate::run::os::{self, Job, RunGuard};

pub const TICK: Duration = Duration::from_millis(10);

/// How many times its idle allowance a program may take when it is only kept from a processor.
pub const STARVATION_FACTOR: u32 = 30;

/// A program is stopped only this far past its memory limit, so that endless recursion, with a
/// stack as large as that limit, always gets to report its overflow.
const MEMORY_LEEWAY: u64 = 8 << 20;

pub struct Running {
    job: Job,
    stderr: Capture<Vec<u8>>,
    allowance: Allowance,
    seen: Usage,
    last_sample: Instant,
    last_busy: Instant,
    /// Wall time left, in which busy time counts for little: that spares a loaded machine.
    idle_time_left: Duration,
}

impl Running {
    /// Also returns the program's stdout, and its stdin if `command` makes that a pipe.
    pub fn start(
        mut command: Command,
        allowance: Allowance,
        turn: &RunGuard,
    ) -> io::Result<(Self, ChildStdout, Option<ChildStdin>)> {
        let idle_time_left = allowance.limits.idle_time() + time_to_start(command.get_program());
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut job = Job::start(command, Some(allowance), turn)?;
        // If it is done by then, its output needs no threads.
        job.has_exited(TICK / 2);
        let pipes = job.child.stdout.take().zip(job.child.stderr.take());
        let (stdout, stderr) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        let (stdin, stderr) = (job.child.stdin.take(), Capture::messages(stderr)?);
        let (seen, last_sample, last_busy) = (Usage::default(), Instant::now(), Instant::now());
        Ok((
            Self { job, stderr, allowance, seen, last_sample, last_busy, idle_time_left },
            stdout,
            stdin,
        ))
    }

    /// Waits for at most `timeout`, and says whether the program has exited.
    pub fn has_exited(&self, timeout: Duration) -> bool {
        self.job.has_exited(timeout)
    }

    /// Waits until it exits, passes a limit, or has written too much.
    pub fn wait(&mut self, turn: &RunGuard, is_flooded: impl Fn() -> bool) -> Option<Stop> {
        let mut stop = None;
        while stop.is_none() && !self.has_exited(TICK) && !turn.is_interrupted() {
            stop = if is_flooded() { Some(Stop::TooMuchOutput) } else { self.check(false) };
        }
        stop
    }

    /// Whether it has lately wanted a processor. Some systems count time only in steps of 16 ms.
    pub fn is_busy(&self) -> bool {
        self.last_sample - self.last_busy < 5 * TICK
    }

    /// Whether it is known to wait for its standard input.
    pub fn awaits_input(&mut self) -> bool {
        self.job.awaits_input()
    }

    /// Does not count the time that it has waited so far.
    pub fn reset_idle_time(&mut self) {
        self.idle_time_left = self.idle_time_left.max(self.allowance.limits.idle_time());
    }

    /// Says which limit it has passed. Waiting for a busy partner is no idling.
    pub fn check(&mut self, is_partner_busy: bool) -> Option<Stop> {
        let elapsed = self.last_sample.elapsed();
        if elapsed < TICK {
            return None;
        }
        let reading = self.job.sample();
        self.last_sample = Instant::now();
        if reading.is_runnable || reading.usage.time > self.seen.time {
            self.last_busy = self.last_sample;
        }
        self.seen = self.seen.max(reading.usage);
        let weight = if self.is_busy() || is_partner_busy { STARVATION_FACTOR } else { 1 };
        // A long gap means that we were held up ourselves.
        self.idle_time_left = self.idle_time_left.saturating_sub(elapsed.min(5 * TICK) / weight);

        let limits = self.allowance.limits;
        let most_memory = limits.memory_bytes.saturating_add(MEMORY_LEEWAY);
        if self.seen.time > limits.time || self.seen.memory_bytes > Some(most_memory) {
            Some(Stop::OverLimit)
        } else {
            self.idle_time_left.is_zero().then_some(Stop::Idle)
        }
    }

    /// Ends whatever is left of it. The caller has read its output, and fills that in.
    pub fn finish(mut self, stop: Option<Stop>, turn: &RunGuard) -> io::Result<Run> {
        let (status, usage) = self.job.finish()?;
        // Another thread's guard may keep us alive for a moment, and this run proves nothing.
        if turn.is_interrupted() {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let (usage, allowance) = (usage.max(self.seen), self.allowance);
        Ok(Run { status, stop, usage, allowance, output: Vec::new(), stderr: self.stderr.finish() })
    }
}

/// The wait for a virus scan, the first time that we start this executable.
fn time_to_start(executable: &OsStr) -> Duration {
    static STARTED: Mutex<BTreeSet<OsString>> = Mutex::new(BTreeSet::new());
    os::FIRST_START * u32::from(lock(&STARTED).insert(executable.to_owned()))
}
