//! Tries one input on a program and on the reference.

use std::time::Duration;

use anyhow::Result;
use gridjump_input::Sizing;
use gridjump_judge::{Data, Execution, Judgement, Rules, Verdict, file_of, plain};

use crate::{BadReference, Fault, Plan};

/// A brute force gets this long, and a few times what it has needed for any input so far.
const BRUTE_FORCE_TIME: Duration = Duration::from_millis(200);
/// A program that hangs is given this long, and a few times its quickest run.
const BRIEF_TIME: Duration = Duration::from_millis(40);

pub enum Trial {
    Passed,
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
    /// Half as much again, so that a time-out will show again on the next run.
    Long,
}

/// A program under test.
pub trait Subject {
    fn try_on(&mut self, input: &[u8], timeout: Timeout) -> Result<Trial>;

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
    reference_rules: Option<Rules>,
    has_judged_outputs: bool,
    quickest: Option<Duration>,
}

impl<'a> Process<'a> {
    pub fn of(plan: &'a Plan) -> Self {
        let reference_rules = plan.reference.map(|reference| reference.rules(plan.rules));
        Self { plan, reference_rules, has_judged_outputs: false, quickest: None }
    }

    /// Whether any output has been found right or wrong.
    pub fn has_judged_outputs(&self) -> bool {
        self.has_judged_outputs
    }

    /// The reference's answer, if there is a reference; or else how it has failed.
    pub fn answer(&mut self, input: &[u8]) -> Result<Result<Option<Vec<u8>>, Judgement>> {
        let Some((reference, rules)) = self.plan.reference.zip(self.reference_rules.as_mut())
        else {
            return Ok(Ok(None));
        };
        let run = rules.execute(&reference.program, file_of(input)?);
        Ok(match run.map_err(|error| BadReference(format!("{error:#}")))? {
            Execution::Finished { output, usage, .. } => {
                // Nobody wrote it with these inputs in mind, so it is given up on soon.
                if self.plan.sources.first().is_some_and(|it| it.sizing() == Sizing::Gradual) {
                    rules.limits.time = rules.limits.time.min(BRUTE_FORCE_TIME + 4 * usage.time);
                }
                Ok(Some(plain(&output)))
            }
            Execution::Failed(run) => Err(run),
        })
    }

    pub fn fault_on(
        &mut self,
        input: &[u8],
        answer: Option<Vec<u8>>,
        timeout: Timeout,
    ) -> Result<Option<Fault>> {
        let mut rules = self.plan.rules.clone();
        let usual = rules.limits.time;
        rules.limits.time = match timeout {
            Timeout::Brief => usual.min(BRIEF_TIME + 3 * self.quickest.unwrap_or_default()),
            Timeout::Usual => usual,
            Timeout::Long => usual * 3 / 2,
        };
        let data = Data::Generated { input, answer: answer.as_deref() };
        let seen = match timeout {
            Timeout::Usual => rules.observe_confirmed(&self.plan.solver, data, &self.plan.cpu)?,
            Timeout::Brief | Timeout::Long => rules.observe(&self.plan.solver, data)?,
        };
        let Judgement { verdict, usage, .. } = seen.judgement;
        if !verdict.is_failure() || verdict == Verdict::WrongAnswer {
            self.quickest = Some(self.quickest.map_or(usage.time, |time| time.min(usage.time)));
        }
        self.has_judged_outputs |= matches!(verdict, Verdict::Accepted | Verdict::WrongAnswer);
        Ok(verdict.is_failure().then(|| Fault::of(seen, answer)))
    }
}

impl Subject for Process<'_> {
    fn try_on(&mut self, input: &[u8], timeout: Timeout) -> Result<Trial> {
        Ok(match self.answer(input)? {
            Ok(answer) => {
                self.fault_on(input, answer, timeout)?.map_or(Trial::Passed, Trial::Failed)
            }
            Err(run) => Trial::Unanswered(run),
        })
    }

    fn slowness(&self) -> usize {
        // Native code, Python, Java.
        match self.quickest.unwrap_or_default().as_millis() {
            ..5 => 1,
            5..50 => 6,
            50.. => 40,
        }
    }
}
