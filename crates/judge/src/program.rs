//! A program to run, the limits to run it under, and what a run leaves behind.

use std::ffi::OsString;
use std::fmt;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::Duration;

use anyhow::{Context, Result, bail};

use crate::{os, text};

pub(crate) const MEGABYTE: u64 = 1 << 20;

/// What one run may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// CPU time, over all the program's threads and processes.
    pub time: Duration,
    /// Resident memory.
    pub memory_bytes: u64,
}

impl Limits {
    pub(crate) const OUTPUT_BYTES: usize = 64 << 20;

    /// How long a program may go without asking for a processor.
    pub(crate) fn idle_time(self) -> Duration {
        2 * self.time + self.time.min(Duration::from_secs(1))
    }
}

/// What one run used.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    /// CPU time, or wall time where the system does not tell.
    pub time: Duration,
    /// Peak resident memory, where the system tells.
    pub memory_bytes: Option<u64>,
}

/// Why a run was ended from outside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    /// The run's usage shows which limit it passed.
    OverLimit,
    Idle,
    TooMuchOutput,
}

pub(crate) struct Run {
    pub status: ExitStatus,
    pub stop: Option<Stop>,
    pub usage: Usage,
    pub streams: Streams,
}

/// All of a run's stdout, and the end of its stderr.
#[derive(Default)]
pub(crate) struct Streams {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

impl Streams {
    const KEPT_STDERR_BYTES: usize = 16 << 10;

    pub fn push_stdout(&mut self, bytes: &[u8]) {
        if !self.is_flooded() {
            self.stdout.extend_from_slice(bytes);
        }
    }

    pub fn push_stderr(&mut self, bytes: &[u8]) {
        self.stderr.extend_from_slice(bytes);
        self.stderr.drain(..self.stderr.len().saturating_sub(Self::KEPT_STDERR_BYTES));
    }

    pub fn is_flooded(&self) -> bool {
        self.stdout.len() > Limits::OUTPUT_BYTES
    }
}

/// An executable file, or a command line in any language.
#[derive(Clone, Debug)]
pub struct Program(Kind);

#[derive(Clone, Debug)]
enum Kind {
    Direct { executable: PathBuf, args: Vec<OsString> },
    Shell(String),
}

impl Program {
    /// The executable at `path`, with no arguments.
    pub fn executable(path: impl Into<PathBuf>) -> Self {
        Self(Kind::Direct { executable: path.into(), args: Vec::new() })
    }

    /// Adds an argument for an executable. A command line has all its own.
    pub fn arg(mut self, arg: &str) -> Self {
        if let Kind::Direct { args, .. } = &mut self.0 {
            args.push(arg.into());
        }
        self
    }

    /// A line for the system's shell. Plain words run without one, so that its time is not counted.
    pub fn command_line(line: &str) -> Result<Self> {
        let is_plain = |letter: char| letter.is_alphanumeric() || " /._-+,:@".contains(letter);
        let mut words = line.split_whitespace();
        let Some(first) = words.next() else { bail!("the command is empty") };
        Ok(if Path::new(line).components().count() > 1 && Path::new(line).is_file() {
            Self::executable(line)
        } else if let Some(executable) = os::locate(first).filter(|_| line.chars().all(is_plain)) {
            Self(Kind::Direct { executable, args: words.map(OsString::from).collect() })
        } else {
            Self(Kind::Shell(line.to_owned()))
        })
    }

    /// Runs on `stdin` to the end, or to a limit. It is an error if the program cannot start.
    pub(crate) fn run(&self, stdin: File, limits: Limits) -> Result<Run> {
        run_command(self.command(), stdin, limits).with_context(|| format!("cannot run `{self}`"))
    }

    /// Times one run with as little overhead as can be, for a program that has been judged on
    /// this input before: its output is dropped and its memory is not watched.
    pub fn time(&self, stdin: File, limits: Limits) -> Result<Duration> {
        let mut command = self.command();
        command.stdin(stdin);
        os::time(command, limits)?.with_context(|| format!("`{self}` failed while it was timed"))
    }

    fn command(&self) -> Command {
        match &self.0 {
            Kind::Direct { executable, args } => {
                let mut command = Command::new(executable);
                command.args(args);
                command
            }
            Kind::Shell(line) => os::shell(line, &[]),
        }
    }
}

/// Runs `command`, taking a shell's complaint that it has no such program as an error.
pub(crate) fn run_command(mut command: Command, stdin: File, limits: Limits) -> Result<Run> {
    command.stdin(stdin);
    let run = os::run(command, limits)?;
    if os::shell_could_not_start(run.status, &run.streams.stderr) {
        bail!("{}", text::last_lines(&run.streams.stderr).join("; "));
    }
    Ok(run)
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Kind::Direct { executable, args } => {
                executable.display().fmt(f)?;
                args.iter().try_for_each(|arg| write!(f, " {}", arg.display()))
            }
            Kind::Shell(line) => f.write_str(line),
        }
    }
}
