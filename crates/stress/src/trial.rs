//! Tries one input on a program and on the reference.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;
use gridjump_judge::{Data, Execution, Judgement, Verdict, file_of, plain};

use crate::invariants::Invariants;
use crate::{BadReference, Fault, Plan, Reference, parallel};

/// A brute force gets this long, and a few times what it has needed for any input so far.
pub(crate) const BRUTE_FORCE_TIME: Duration = Duration::from_millis(200);
/// A program that hangs is given this long, and a few times its quickest run.
const BRIEF_TIME: Duration = Duration::from_millis(40);
/// How often an input is run again, where a second answer is expected. It may be one in two.
const THOROUGH_REPEATS: usize = 12;

pub enum Trial {
    /// With what it printed.
    Passed(Vec<u8>),
    Failed(Fault),
    /// The reference crashed, or passed a limit.
    Unanswered(Judgement),
}

/// How long a program gets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Timeout {
    /// A few times its quickest run, which is enough to tell a hang.
    Brief,
    /// The problem's limit. A time-out is confirmed with nothing else running.
    Usual,
    /// The same, and the caller confirms a time-out.
    Unconfirmed,
    /// Half as much again, so that a time-out will show again on the next run.
    Long,
}

/// A program under test.
pub trait Subject {
    fn try_on(&mut self, input: &[u8], timeout: Timeout) -> Result<Trial>;

    /// The trials in order, up to the first that does not pass, or that ends after the deadline.
    fn try_each(&mut self, inputs: &[&[u8]], _deadline: Instant) -> Vec<Result<Trial>> {
        inputs.iter().take(1).map(|input| self.try_on(input, Timeout::Usual)).collect()
    }

    /// How many inputs it is worth giving to `try_each`.
    fn batch_len(&self) -> usize {
        1
    }

    /// Whether it has failed on an input so small that shrinking may stop.
    fn is_satisfied(&self) -> bool {
        false
    }

    /// How many runs of a native program one of its runs is worth. It moves in coarse steps, so
    /// that a seed seldom gives two results.
    fn slowness(&self) -> usize {
        1
    }
}

/// A real program. The reference is a process too, so it cannot hang or exhaust its caller.
pub(crate) struct Process<'a> {
    plan: &'a Plan<'a>,
    invariants: &'a Invariants<'a>,
    reference: Option<&'a Reference>,
    /// How often an input is run again, to see whether its answer changes.
    repeats: usize,
    experience: Mutex<Experience>,
}

#[derive(Default)]
struct Experience {
    has_judged_outputs: bool,
    quickest: Option<Duration>,
    quickest_answer: Option<Duration>,
}

impl<'a> Process<'a> {
    pub fn of(plan: &'a Plan, invariants: &'a Invariants) -> Self {
        Self {
            plan,
            invariants,
            reference: plan.reference,
            repeats: 1,
            experience: Mutex::default(),
        }
    }

    pub fn with_reference(self, reference: Option<&'a Reference>) -> Self {
        Self { reference, ..self }
    }

    /// For trying an earlier failure again.
    pub fn thorough(self) -> Self {
        Self { repeats: THOROUGH_REPEATS, ..self }
    }

    /// Whether any output has been found right or wrong.
    pub fn has_judged_outputs(&self) -> bool {
        self.experience().has_judged_outputs
    }

    /// The CPU time of the reference's quickest answer.
    pub fn answer_time(&self) -> Duration {
        self.experience().quickest_answer.unwrap_or_default()
    }

    fn experience(&self) -> MutexGuard<'_, Experience> {
        self.experience.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The reference's answer, if there is a reference; or else how it has failed.
    pub fn answer(&self, input: &[u8]) -> Result<Result<Option<Vec<u8>>, Judgement>> {
        let Some(reference) = self.reference else { return Ok(Ok(None)) };
        let mut rules = reference.rules(self.plan.rules);
        // Nobody wrote it with these inputs in mind, so it is given up on soon.
        if let Some(quickest) = self.experience().quickest_answer
            && !reference.is_patient
        {
            rules.limits.time = rules.limits.time.min(BRUTE_FORCE_TIME + 4 * quickest);
        }
        let run = rules.execute(&reference.program, file_of(input)?);
        Ok(match run.map_err(|error| BadReference(format!("{error:#}")))? {
            Execution::Finished { output, usage, .. } => {
                lower(&mut self.experience().quickest_answer, usage.time);
                Ok(Some(plain(&output)))
            }
            Execution::Failed(run) => Err(run),
        })
    }

    /// Runs the solver, and judges it by this answer, or else by the invariants.
    pub fn judge(&self, input: &[u8], answer: Option<Vec<u8>>, timeout: Timeout) -> Result<Trial> {
        let mut rules = self.plan.rules.clone();
        let (usual, quickest) = (rules.limits.time, self.experience().quickest);
        rules.limits.time = match timeout {
            Timeout::Brief => usual.min(BRIEF_TIME + 3 * quickest.unwrap_or_default()),
            Timeout::Usual | Timeout::Unconfirmed => usual,
            Timeout::Long => usual * 3 / 2,
        };
        let data = Data::Generated { input, answer: answer.as_deref() };
        let mut seen = match timeout {
            Timeout::Usual => rules.observe_confirmed(&self.plan.solver, data, &self.plan.cpu)?,
            _ => rules.observe(&self.plan.solver, data)?,
        };
        let Judgement { verdict, usage, .. } = seen.judgement;
        if !verdict.is_failure() || verdict == Verdict::WrongAnswer {
            lower(&mut self.experience().quickest, usage.time);
        }
        let is_judged = matches!(verdict, Verdict::Accepted | Verdict::WrongAnswer);
        self.experience().has_judged_outputs |= is_judged;
        if !verdict.is_failure() && answer.is_none() {
            if let Some(cause) = self.invariants.broken_by(&seen.output) {
                seen.conclude(Verdict::WrongAnswer, vec![cause]);
            } else if let Some(details) =
                self.invariants.broken_by_reruns(input, &seen.output, usage.time, self.repeats)?
            {
                seen.conclude(Verdict::WrongAnswer, details);
            }
        }
        Ok(match seen.judgement.verdict.is_failure() {
            true => Trial::Failed(Fault::of(seen, answer)),
            false => Trial::Passed(seen.output),
        })
    }

    pub fn trial(&self, input: &[u8], timeout: Timeout) -> Result<Trial> {
        match self.answer(input)? {
            Ok(answer) => self.judge(input, answer, timeout),
            Err(run) => Ok(Trial::Unanswered(run)),
        }
    }
}

impl Subject for Process<'_> {
    fn try_on(&mut self, input: &[u8], timeout: Timeout) -> Result<Trial> {
        self.trial(input, timeout)
    }

    fn try_each(&mut self, inputs: &[&[u8]], deadline: Instant) -> Vec<Result<Trial>> {
        let is_last =
            |trial: &_| !matches!(trial, Ok(Trial::Passed(_))) || Instant::now() > deadline;
        let run = |input: &&[u8]| self.trial(input, Timeout::Unconfirmed);
        let mut trials = parallel::map_until(inputs, run, is_last, drop);
        let last = trials.len().saturating_sub(1);
        if let Some(Ok(Trial::Failed(fault))) = trials.last()
            && fault.verdict == Verdict::TimeLimit
        {
            let _alone = self.plan.cpu.exclusive();
            trials[last] = self.judge(inputs[last], fault.answer.clone(), Timeout::Unconfirmed);
        }
        trials
    }

    /// It is the same on any number of cores, so that a seed gives the same inputs.
    fn batch_len(&self) -> usize {
        32
    }

    fn slowness(&self) -> usize {
        let Experience { quickest, quickest_answer, .. } = *self.experience();
        // Native code, Python, Java.
        match quickest.max(quickest_answer).unwrap_or_default().as_millis() {
            ..8 => 1,
            8..50 => 6,
            50.. => 40,
        }
    }
}

fn lower(least: &mut Option<Duration>, time: Duration) {
    *least = Some(least.map_or(time, |least| least.min(time)));
}
