//! Runs a program against an interactor, and decides whose fault a failure is.

use std::process::{ChildStdin, ChildStdout, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::dialogue::{Relay, Side, Transcript};
use super::{Decision, Validator, ValidatorFiles, crash_site};
use crate::run::capture::{Capture, lock};
use crate::run::limits::Allowance;
use crate::run::os::RunGuard;
use crate::run::running::{Running, TICK};
use crate::run::{Run, Stop};
use crate::{Program, Verdict, messages};

/// How long an interactor that is still at work may take to object to what it has been told.
const LAST_WORD: Duration = Duration::from_secs(2);

const DEADLOCK: &str = "the program and the interactor wait for each other; flush stdout after \
    each line, and read only when a reply is due";

/// How a dialogue went.
pub(crate) struct Interaction {
    pub run: Run,
    pub dialogue: Transcript,
    pub verdict: Verdict,
    pub details: Vec<String>,
}

/// The two sides, while both run.
struct Conversation<'a> {
    program: Running,
    interactor: Running,
    questions: Relay,
    replies: Relay,
    dialogue: Arc<Mutex<Transcript>>,
    output_bytes: usize,
    turn: &'a RunGuard,
}

impl Validator {
    /// An error means that the interactor is broken, or that the program cannot start.
    pub fn interact(
        &self,
        files: &ValidatorFiles,
        program: &Program,
        allowance: Allowance,
    ) -> Result<Interaction> {
        let (turn, start) = (RunGuard::take(), Instant::now());
        let (interactor, says, hears) = self.start_interactor(files, &turn)?;
        let mut command = program.command();
        command.stdin(Stdio::piped());
        let (running, asks, is_told) =
            Running::start(command, allowance, &turn).with_context(|| program.cannot_run())?;
        let dialogue = Arc::default();
        let questions = Relay::start(Side::Program, asks, hears, &dialogue)?;
        let replies = Relay::start(Side::Interactor, says, is_told, &dialogue)?;
        let talk = Conversation {
            program: running,
            interactor,
            questions,
            replies,
            dialogue,
            output_bytes: allowance.output_bytes,
            turn: &turn,
        };
        let (interaction, decision) = self.supervise(talk, files)?;
        program.ensure_started(&interaction.run)?;

        // A rejection comes before the program's own failure.
        let counts =
            |it: &Decision| it.verdict != Verdict::Accepted || interaction.verdict == it.verdict;
        let Some(Decision { verdict, details, crash_site }) = decision.filter(counts) else {
            return Ok(interaction);
        };
        if crash_site.is_some() && self.crashes_alone(files, start.elapsed(), &turn)? == crash_site
        {
            let message: Vec<_> = details.into_iter().skip(1).chain(files.lack()).collect();
            return Err(self.broken("it crashes before it is told anything", &message));
        }
        Ok(Interaction { verdict, details, ..interaction })
    }

    /// Sees both sides to their end: the program's, and the interactor's if it came to decide.
    fn supervise(
        &self,
        mut talk: Conversation,
        files: &ValidatorFiles,
    ) -> Result<(Interaction, Option<Decision>)> {
        let (first, mut stop) = talk.wait_for_either();
        let is_lively = lock(&talk.dialogue).was_active_within(Duration::from_secs(1));
        let Conversation {
            mut program,
            mut interactor,
            mut questions,
            mut replies,
            dialogue,
            output_bytes,
            turn,
        } = talk;

        let (run, failure, decision);
        if first == Side::Interactor && stop.is_some() && is_lively {
            let cause = "the dialogue does not come to an end".to_owned();
            (run, decision) = (program.finish(None, turn)?, None);
            failure = Some((Verdict::TimeLimit, cause));
            drop(interactor);
        } else if first == Side::Interactor {
            let decided = self.decision(&interactor.finish(stop, turn)?, files)?;
            if decided.verdict == Verdict::Accepted {
                replies.allow_end();
                stop = program.wait(turn, || lock(&dialogue).program_bytes > output_bytes);
            }
            (run, decision) = (program.finish(stop, turn)?, Some(decided));
            failure = run.fault();
        } else {
            run = program.finish(stop, turn)?;
            let deadlock =
                (stop == Some(Stop::Idle)).then(|| (Verdict::TimeLimit, DEADLOCK.into()));
            failure = deadlock.or(run.fault());
            let has_ruled = if failure.is_none() {
                questions.allow_end();
                stop = interactor.wait(turn, || false);
                true
            } else {
                // Without seeing the end of its input, it can only object to what was said.
                stop.take().is_none() && exits_unprompted(&mut interactor, Duration::ZERO, turn)
            };
            let ended = interactor.finish(stop, turn)?;
            decision = has_ruled.then(|| self.decision(&ended, files)).transpose()?;
        }
        replies.capture.wait();
        let (verdict, details) = failure
            .map_or((Verdict::Accepted, Vec::new()), |(verdict, cause)| (verdict, vec![cause]));
        Ok((Interaction { run, dialogue: questions.capture.finish(), verdict, details }, decision))
    }

    /// Where the interactor crashes if its partner says nothing, given that it `took` so long before.
    fn crashes_alone(
        &self,
        files: &ValidatorFiles,
        took: Duration,
        turn: &RunGuard,
    ) -> Result<Option<String>> {
        let (mut interactor, says, _hears) = self.start_interactor(files, turn)?;
        let _said = Capture::output(says, Allowance::USUAL_OUTPUT_BYTES)?;
        exits_unprompted(&mut interactor, 2 * took, turn);
        Ok(crash_site(&messages::end_of(&interactor.finish(None, turn)?.stderr)))
    }

    fn start_interactor(
        &self,
        files: &ValidatorFiles,
        turn: &RunGuard,
    ) -> Result<(Running, ChildStdout, Option<ChildStdin>)> {
        let (mut command, allowance) = self.command(files, &files.for_interactor())?;
        command.stdin(Stdio::piped());
        Running::start(command, allowance, turn)
            .map_err(|error| self.broken(&error.to_string(), &[]))
    }
}

impl Conversation<'_> {
    /// The side that exits or passes a limit first.
    fn wait_for_either(&mut self) -> (Side, Option<Stop>) {
        let (start, mut is_interactor_starting) = (Instant::now(), true);
        loop {
            let is_program_done = self.program.has_exited(TICK) || self.turn.is_interrupted();
            if self.interactor.has_exited(Duration::ZERO) {
                return (Side::Interactor, None);
            } else if is_program_done {
                return (Side::Program, None);
            } else if lock(&self.dialogue).program_bytes > self.output_bytes {
                return (Side::Program, Some(Stop::TooMuchOutput));
            }
            is_interactor_starting = is_interactor_starting
                && start.elapsed() < Validator::LIMITS.time
                && !lock(&self.dialogue).has_interactor_spoken
                && !self.interactor.awaits_input();
            if is_interactor_starting {
                self.program.reset_idle_time();
            }
            let is_talking = lock(&self.dialogue).was_active_within(2 * TICK);
            if let Some(stop) = self.program.check(is_talking || self.interactor.is_busy()) {
                return (Side::Program, Some(stop));
            }
            // If both wait, that is put down to the program.
            if let Some(stop) = self.interactor.check(true).filter(|&stop| stop != Stop::Idle) {
                return (Side::Interactor, Some(stop));
            }
            // A side may close its output and live on, to wait for the other's last word.
            for (relay, speaker) in
                [(&mut self.questions, &self.program), (&mut self.replies, &self.interactor)]
            {
                if relay.capture.has_ended() && !speaker.is_busy() && !speaker.has_exited(TICK) {
                    relay.allow_end();
                }
            }
        }
    }
}

/// Whether it exits before it comes to rest, which it is given at least `least` to do.
fn exits_unprompted(interactor: &mut Running, least: Duration, turn: &RunGuard) -> bool {
    let start = Instant::now();
    while !interactor.has_exited(TICK) {
        let is_at_rest = start.elapsed() > least.max(20 * TICK) && !interactor.is_busy();
        if is_at_rest || start.elapsed() > LAST_WORD || turn.is_interrupted() {
            return false;
        }
        interactor.check(true);
    }
    true
}
