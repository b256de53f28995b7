//! Has Cargo build one target of one problem, so that no other problem's faults matter.

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{ChildStderr, Command, Stdio};
use std::thread;

use anyhow::{Context, Result};
use cargo_metadata::Message;
use gridjump_judge::{Problem, Target, cargo};

use crate::console::{Console, Report, Waiting, note};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Profile {
    Release,
    Debug,
    /// With overflow checks, in a folder of its own so that the release build stays fresh.
    Checked,
}

impl Profile {
    /// How many times the time limit a build of this kind gets.
    pub fn slowdown(self) -> u32 {
        match self {
            Self::Release => 1,
            Self::Checked => 5,
            Self::Debug => 20,
        }
    }

    fn flags(self) -> &'static [&'static str] {
        match self {
            Self::Release => &["--release"],
            Self::Debug => &[],
            Self::Checked => &[
                "--profile=overflow-checks",
                "--config=profile.overflow-checks.inherits='release'",
                "--config=profile.overflow-checks.overflow-checks=true",
                "--config=profile.overflow-checks.opt-level=1",
                "--config=profile.overflow-checks.lto=false",
                "--config=profile.overflow-checks.strip=false",
                "--config=profile.overflow-checks.debug='line-tables-only'",
            ],
        }
    }
}

/// Builds the solver. `None` means that it does not compile, and the user knows why.
pub fn solver(problem: &Problem, profile: Profile) -> Result<Option<PathBuf>> {
    let link_flags = problem.metadata()?.rules.link_flags();
    let mut command = cargo_for(problem, if link_flags.is_empty() { "build" } else { "rustc" });
    command.args(profile.flags()).args(["--bin", &problem.binary(None)?.name]);
    if !link_flags.is_empty() {
        command.arg("--").args(link_flags);
    }
    let label = problem.label();
    if profile == Profile::Checked {
        // Its warnings were shown a moment ago.
        return build(command, &format!("building {label} with overflow checks"), false);
    }
    let executable = build(command, &format!("building {label}"), true)?;
    if executable.is_none() {
        note!("{label} does not compile");
    }
    Ok(executable)
}

/// Builds an example in release. `None` means that Cargo has shown why it cannot.
pub fn example(problem: &Problem, example: &Target) -> Result<Option<PathBuf>> {
    let mut command = cargo_for(problem, "build");
    command.args(["--release", "--example", &example.name]);
    build(command, &format!("building {}", example.name), true)
}

fn cargo_for(problem: &Problem, subcommand: &str) -> Command {
    let colour = if Console::Stderr.takes_colour() { "always" } else { "never" };
    let mut command = cargo();
    command.args([subcommand, "--message-format=json-render-diagnostics", "--color", colour]);
    command.arg("--manifest-path").arg(&problem.manifest_path).args(["--package", &problem.name]);
    command
}

fn build(mut command: Command, task: &str, shows_messages: bool) -> Result<Option<PathBuf>> {
    let _waiting = Waiting::on(task);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().context("cannot run cargo")?;
    let stderr = child.stderr.take().context("cargo has no stderr")?;
    let output = thread::scope(|scope| {
        scope.spawn(|| relay(stderr, shows_messages));
        child.wait_with_output()
    })?;
    if !output.status.success() {
        return Ok(None);
    }
    // The one executable comes last, after what it depends on.
    let mut lines = output.stdout.rsplit(|&byte| byte == b'\n');
    let executable = lines.find_map(|line| match serde_json::from_slice(line) {
        Ok(Message::CompilerArtifact(artifact)) => artifact.executable,
        _ => None,
    });
    Ok(Some(executable.context("cargo built no executable")?.into()))
}

/// Passes on what Cargo says, but not its routine. `--quiet` would hide a wait for its lock too.
fn relay(stderr: ChildStderr, shows_messages: bool) {
    const ROUTINE: [&str; 7] =
        ["Compiling", "Finished", "Updating", "Locking", "Adding", "Downloading", "Downloaded"];
    for line in BufReader::new(stderr).split(b'\n').map_while(Result::ok) {
        let line = String::from_utf8_lossy(&line);
        // Cargo's verb is padded to twelve columns, and may be coloured.
        let has_verb = |verb: &str| {
            let colour = line.split_once(&format!("{verb:>12}")).map(|(before, _)| before);
            colour.is_some_and(|colour| !colour.contains([' ', '|']))
        };
        if has_verb("Blocking") || shows_messages && !ROUTINE.into_iter().any(has_verb) {
            let _ = writeln!(Console::Stderr, "{line}");
        }
    }
}
