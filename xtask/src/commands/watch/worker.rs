//! A round or another task, in a process of its own so that a save can cut it short.
//!
//! The process reads a task and a problem's name from its stdin. When stdin closes it ends, with all that it
//! has started. So nothing outlives `watch`, however that is ended.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{LazyLock, mpsc};
use std::{env, fs, thread};

use anyhow::{Context, Error, Result};
use clap::ValueEnum;
use gridjump_judge::{Problem, ProcessGroup, Workspace};
use gridjump_stress::LargeInputs;
use tempfile::TempDir;

use crate::commands::bundle;
use crate::console::note;
use crate::outcome::Outcome;
use crate::round::{Readiness, Round};
use crate::selection::Single;
use crate::{clipboard, description, files};

/// In the process's folder. It is there only if it may be handed in.
const BUNDLE_FILE: &str = "bundle.rs";

#[derive(clap::Args)]
pub struct RoundArgs {
    /// Put each bundle on the clipboard
    #[arg(long)]
    pub copy: bool,

    /// Compare no output; a crash or a time-out still counts
    #[arg(long)]
    no_cases: bool,

    /// This one of the package's binaries
    #[arg(long, value_name = "NAME")]
    pub bin: Option<String>,
}

impl RoundArgs {
    /// As the round's own command takes them.
    fn words(&self) -> Vec<&str> {
        let switches = [(self.copy, "--copy"), (self.no_cases, "--no-cases")];
        let switches = switches.into_iter().filter_map(|(is_on, word)| is_on.then_some(word));
        switches.chain(self.bin.iter().flat_map(|name| ["--bin", name])).collect()
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Task {
    Round,
    /// Bundle whatever compiles and fits.
    Force,
    ForceAndCopy,
    /// Make the description's large inputs, so that the first search need not.
    MakeInputs,
    /// Build what a new problem depends on.
    WarmUp,
}

/// The process, as `watch` holds it. Dropping it cuts it short.
pub struct Worker {
    child: Child,
    /// For its temporary files, which it cannot remove if it is cut short. It is not `TMPDIR`,
    /// because a compiler's server that the round starts would go on using that.
    scratch: TempDir,
}

impl Worker {
    pub fn prepare(flags: &RoundArgs) -> Result<Self> {
        Self::spawn(flags, Stdio::inherit)
    }

    pub fn prepare_silent(flags: &RoundArgs) -> Result<Self> {
        Self::spawn(flags, Stdio::null)
    }

    fn spawn(flags: &RoundArgs, output: fn() -> Stdio) -> Result<Self> {
        // Asked only once, as Linux gives no path for an executable that has been rebuilt.
        static XTASK: LazyLock<Option<PathBuf>> = LazyLock::new(|| env::current_exe().ok());
        let mut command = Command::new(XTASK.as_ref().context("cannot find xtask's own file")?);
        let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
        command.arg("watch-round").arg(scratch.path()).stdout(output()).stderr(output());
        let child = command.args(flags.words()).stdin(Stdio::piped()).spawn();
        Ok(Self { child: child.context("cannot start xtask")?, scratch })
    }

    pub fn start(mut self, task: Task, label: &str) -> Self {
        let task = task.to_possible_value().expect("no task is skipped");
        // If it has gone, it has said why.
        let _ =
            self.child.stdin.as_mut().map(|stdin| writeln!(stdin, "{} {label}", task.get_name()));
        self
    }

    pub fn has_ended(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }

    /// Once it has ended: the bundle, if that is ready or was forced.
    pub fn bundle(&self) -> Option<Vec<u8>> {
        fs::read(self.scratch.path().join(BUNDLE_FILE)).ok()
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // Waiting closes its stdin first.
        let _ = self.child.wait();
    }
}

/// The process's own side.
pub fn run(scratch: &Path, flags: RoundArgs) -> Result<Outcome> {
    let group = ProcessGroup::new()?;
    let _ = tempfile::env::override_temp_dir(scratch);
    let (sender, labels) = mpsc::channel();
    thread::spawn(move || {
        io::stdin().lines().map_while(Result::ok).for_each(|line| drop(sender.send(line)));
        group.end();
    });
    let workspace = Workspace::discover(None);
    let Ok(line) = labels.recv() else { return Ok(Outcome::Passed) };

    let (task, label) = line.split_once(' ').context("no task was given")?;
    let task = Task::from_str(task, false).map_err(Error::msg)?;
    let named = Single { problem: Some(label.to_owned()), bin: flags.bin.clone() };
    let (problem, workspace) = match workspace.and_then(|it| Ok((named.resolve(&it)?, it))) {
        Ok(found) => found,
        Err(error) => {
            note!("error: {error:#}");
            say_unreadable(label, None);
            return Ok(Outcome::Failed);
        }
    };
    let round = |copies| Round {
        problem: &problem,
        workspace: &workspace,
        copies,
        is_repeated: true,
        accepts_any_output: flags.no_cases,
        way_out: None,
    };
    let bundle = match task {
        Task::Round => round(flags.copy).run(),
        Task::Force => round(false).force()?,
        Task::ForceAndCopy => round(true).force()?,
        Task::MakeInputs => make_inputs(&problem).map(|()| None)?,
        Task::WarmUp => bundle::warm_up(&problem).map(|()| None)?,
    };
    if let Some(bundle) = bundle {
        files::replace(&scratch.join(BUNDLE_FILE), bundle.as_bytes())?;
    }
    Ok(Outcome::Passed)
}

/// Ends a round that could not start. With a target directory, it says what the clipboard holds.
pub fn say_unreadable(label: &str, target_dir: Option<&Path>) {
    let remarks = target_dir.map(clipboard::earlier_contents).into_iter().collect();
    Readiness { remarks, ..Readiness::default() }
        .say_not_ready(label, "the workspace cannot be read");
}

fn make_inputs(problem: &Problem) -> Result<()> {
    if let Some(checked) = description::checked(problem)? {
        LargeInputs::new(&checked.description, problem.target_dir()).of_shapes(|_, _| {})?;
    }
    Ok(())
}
