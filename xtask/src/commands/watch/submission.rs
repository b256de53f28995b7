//! `s` and `s!`. Each press submits at most once, and never a file that was saved after it.

use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::time::SystemTime;

use anyhow::{Context, Result};
use gridjump_judge::Problem;

use super::worker::{RoundArgs, Task, Worker};
use crate::commands::submit;
use crate::console::note;
use crate::outcome::Outcome;

#[derive(Default)]
pub struct Submission {
    request: Option<Request>,
    /// The user's tool. No save cuts it short.
    tool: Option<Child>,
}

struct Request {
    problem: Problem,
    time: SystemTime,
    /// For `s!`, which waits for nothing but its own bundle.
    forced: Option<Worker>,
}

impl Submission {
    /// Asks for `problem` to be submitted once a round has found it ready.
    pub fn ask(&mut self, problem: &Problem) -> Result<()> {
        if self.request.is_some() || self.tool.is_some() {
            note!("a submission is already on its way");
            return Ok(());
        }
        submit::command_for(problem)?;
        self.request =
            Some(Request { problem: problem.clone(), time: SystemTime::now(), forced: None });
        Ok(())
    }

    pub fn force(&mut self, problem: &Problem, flags: &RoundArgs) -> Result<()> {
        self.request.take_if(|request| request.forced.is_none());
        self.ask(problem)?;
        if let Some(request) = self.request.as_mut().filter(|request| request.forced.is_none()) {
            request.forced = Some(Worker::prepare(flags)?.start(Task::Force, &problem.label()));
        }
        Ok(())
    }

    pub fn awaits_round(&self) -> bool {
        self.request.as_ref().is_some_and(|request| request.forced.is_none())
    }

    pub fn on_round_start(&mut self, label: &str) {
        if self.request.as_ref().is_some_and(|request| request.problem.label() != label) {
            self.cancel("you have moved on to another problem");
        }
    }

    /// The news of a save may come after the key, although the save came before it.
    pub fn on_save(&mut self, changed: &[PathBuf]) {
        let mut times = changed.iter().filter_map(|path| path.metadata().ok()?.modified().ok());
        if self.request.as_ref().is_some_and(|request| times.any(|time| time > request.time)) {
            self.cancel("it was saved again since");
        }
    }

    /// `bundle` is there if the round for the last save has found it ready.
    pub fn on_result(&mut self, bundle: Option<&[u8]>) -> Result<()> {
        self.conclude(bundle, "it is not ready; `s!` submits it anyway")
    }

    /// Submits a forced bundle once it is made, and says how the tool has ended once it has.
    pub fn poll(&mut self) -> Result<()> {
        if let Some(status) = self.tool.as_mut().and_then(|tool| tool.try_wait().ok()?) {
            self.tool = None;
            if submit::outcome_of(status) == Outcome::Passed {
                note!("the `submit` command has finished");
            }
        }
        if let Some(Request { forced: Some(worker), .. }) = &mut self.request
            && worker.has_ended()
        {
            let bundle = worker.bundle();
            self.conclude(bundle.as_deref(), "there is no bundle")?;
        }
        Ok(())
    }

    pub fn cancel(&mut self, cause: &str) {
        if let Some(request) = self.request.take() {
            note!("{} was not submitted: {cause}", request.problem.label());
        }
    }

    fn conclude(&mut self, bundle: Option<&[u8]>, cause_of_none: &str) -> Result<()> {
        let Some(bundle) = bundle else {
            self.cancel(cause_of_none);
            return Ok(());
        };
        if let Some(Request { problem, .. }) = self.request.take() {
            note!("submitting {}", problem.label());
            let tool = submit::tool_for(&problem, bundle)?.stdin(Stdio::null()).spawn();
            self.tool = Some(tool.context("cannot run `submit`")?);
        }
        Ok(())
    }
}
