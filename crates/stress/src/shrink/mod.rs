//! Makes a failing input as small as it can.
//!
//! Every candidate comes out of the source, so it is legal. Effort is counted in runs and
//! bytes, so that a seed seldom gives two results; the clock is only a backstop.
//!
//! In goes a [`Failure`], and out comes a simpler one. `cuts` takes the list `5 -2 7` down to `-2`, and
//! `values` takes that to `-1`.

mod cuts;
mod values;

use std::time::{Duration, Instant};

use anyhow::Result;
use gridjump_input::{Choice, Choices, Sizing, TestCase};
use gridjump_judge::Verdict;

use crate::finding::SMALL_INPUT;
use crate::small::Failure;
use crate::{Finding, SmallSearch, Step, Timeout, Trial};

/// The effort that one shrinking may take. A run on a small input costs 1.
const EFFORT: usize = 3500;
const BYTES_PER_EFFORT: usize = 2500;
/// What a run on a description's large input costs, so that even the largest can be cut in half.
const LARGE_EFFORT: usize = EFFORT / 70;
/// A larger input is not shown.
const SMALL_BYTES: usize = 10_000;
/// The effort to spend on new inputs after the last one that was an improvement.
const FRESH_EFFORT: usize = 700;
/// After this many draws in a row with nothing to run, there is little left that is smaller.
const MAX_BARREN_DRAWS: usize = 60;

pub fn shrink(search: &mut SmallSearch, found: Failure, time: Duration) -> Result<Finding> {
    let start = Instant::now();
    let is_time_out = found.fault.verdict == Verdict::TimeLimit;
    let timeout = if is_time_out { Timeout::Brief } else { Timeout::Usual };
    let (best, deadline) = (found.clone(), start + time);
    let mut shrinker = Shrinker { search, best, timeout, effort: EFFORT, deadline, error: None };
    if !is_time_out {
        shrinker.run();
        return shrinker.finish();
    }

    // Suppose that it hangs: then a moment tells as much as the whole time limit.
    shrinker.deadline = start + time / 3;
    shrinker.effort = EFFORT / 2;
    shrinker.run();
    let Failure { source, case, .. } = &shrinker.best;
    match shrinker.search.try_on(*source, case, Timeout::Usual)? {
        Trial::Failed(fault) => shrinker.best.fault = fault,
        Trial::Passed(_) | Trial::Unanswered(_) => {
            shrinker.search.forget_inputs();
            shrinker.best = found.clone();
            shrinker.timeout = Timeout::Long;
            shrinker.effort = EFFORT;
            shrinker.deadline = start + time * 4 / 5;
            shrinker.descend();
            // Those speak of the problem's own limit.
            shrinker.best.fault.details = found.fault.details;
        }
    }
    shrinker.finish()
}

struct Shrinker<'a, 'b> {
    search: &'a mut SmallSearch<'b>,
    best: Failure,
    timeout: Timeout,
    /// What is left of it.
    effort: usize,
    deadline: Instant,
    error: Option<anyhow::Error>,
}

impl Shrinker<'_, '_> {
    fn run(&mut self) {
        self.descend();
        while self.find_fresh() {
            self.descend();
        }
        values::simplify_grids(self);
    }

    fn finish(self) -> Result<Finding> {
        self.error.map_or(Ok(()), Err)?;
        let Failure { source, case, fault } = self.best;
        let is_command = self.search.sources[source].sizing() == Sizing::Fixed;
        let origin = match case.text.len() {
            ..=SMALL_BYTES => SMALL_INPUT.to_owned(),
            bytes => format!("an input of {} kB", bytes / 1000),
        };
        Ok(Finding {
            generator_seed: is_command.then_some(case.seed),
            is_half_shrunk: !is_command && self.effort > 0 && Instant::now() > self.deadline,
            ..Finding::new(Step::Small, origin, case.text, fault)
        })
    }

    /// Edits the best input until no edit helps.
    fn descend(&mut self) {
        // Cell by cell is dear, so on a large input it waits until the end.
        let is_small = |shrinker: &Self| shrinker.choices().value_count() <= 150;
        while cuts::cut(self) | values::lower_numbers(self)
            || is_small(self) && values::simplify_grids(self)
        {}
    }

    /// Looks among new inputs, a little smaller than the best, for one that fails too. That gets
    /// out of dead ends, such as a fault that needs numbers with the right common factors.
    fn find_fresh(&mut self) -> bool {
        // With only a few values there is little to edit, so this is the main hope.
        let allowance = FRESH_EFFORT * if self.choices().value_count() <= 8 { 2 } else { 1 };
        // A description's choices are easy to edit, so new inputs seldom do better.
        let share = self.search.subject.slowness() * if self.is_described() { 4 } else { 1 };
        let last_effort = self.effort.saturating_sub(allowance / share);
        let mut growth = self.search.growth.min(1.0);
        let mut barren_draws = 0;
        while barren_draws < MAX_BARREN_DRAWS && self.effort > last_effort && !self.is_spent() {
            barren_draws += 1;
            let drawn = self.search.draw(growth).map_err(|error| self.error = Some(error));
            let Ok(Some((source, case))) = drawn else { continue };
            self.spend(case.text.len() / BYTES_PER_EFFORT);
            let effort = self.effort;
            // Hover where nearly all are smaller, and so spread over the sizes below the best.
            growth = (growth + if self.is_simpler(&case) { 0.01 } else { -0.15 }).clamp(0.0, 1.0);
            if self.try_case(source, case) {
                return true;
            }
            if self.effort < effort {
                barren_draws = 0;
            }
        }
        false
    }

    fn choices(&self) -> &Choices {
        &self.best.case.choices
    }

    fn replay(&mut self, edited: &Choices) -> (Choices, Option<Vec<u8>>) {
        let replayed = self.search.sources[self.best.source].replay(edited);
        replayed.map_err(|error| self.error = Some(error)).unwrap_or_default()
    }

    /// A command's inputs have no choices, so only their lengths tell.
    fn is_simpler(&self, case: &TestCase) -> bool {
        match self.choices().draws.is_empty() {
            true => case.text.len() < self.best.case.text.len(),
            false => case.choices.cmp_simplicity(self.choices()).is_lt(),
        }
    }

    /// Keeps the best input's choices as `edit` leaves them, if that is simpler and still fails.
    fn try_edit(&mut self, edit: impl FnOnce(&mut Choices)) -> bool {
        if self.is_spent() {
            return false;
        }
        let mut edited = self.choices().clone();
        edit(&mut edited);
        let (choices, Some(text)) = self.replay(&edited) else { return false };
        let case = TestCase { text, choices, seed: self.best.case.seed };
        // A draw that the input does not show needs no run.
        if case.text == self.best.case.text && self.is_simpler(&case) {
            self.best.case = case;
            return true;
        }
        self.try_case(self.best.source, case)
    }

    fn try_case(&mut self, source: usize, case: TestCase) -> bool {
        if !self.is_simpler(&case) || !self.search.is_new(&case.text) {
            return false;
        }
        let is_large = self.is_described() && case.text.len() > SMALL_BYTES;
        self.spend(if is_large { LARGE_EFFORT } else { 1 + case.text.len() / BYTES_PER_EFFORT });
        match self.search.try_on(source, &case, self.timeout) {
            Ok(Trial::Failed(fault)) => {
                self.spend(self.extra_effort(fault.verdict));
                if is_same_fault(fault.verdict, self.best.fault.verdict) {
                    self.best = Failure { source, case, fault };
                    return true;
                }
            }
            Ok(Trial::Passed(_)) => {}
            Ok(Trial::Unanswered(_)) => self.spend(self.extra_effort(Verdict::TimeLimit)),
            Err(error) => self.error = Some(error),
        }
        false
    }

    /// Reaching a limit takes a program far longer than an ordinary run.
    fn extra_effort(&self, verdict: Verdict) -> usize {
        match verdict {
            Verdict::TimeLimit if self.timeout == Timeout::Brief => 20,
            Verdict::TimeLimit => 600,
            Verdict::MemoryLimit | Verdict::OutputLimit => 150,
            _ => 0,
        }
    }

    fn spend(&mut self, effort: usize) {
        self.effort = self.effort.saturating_sub(effort);
    }

    fn is_described(&self) -> bool {
        self.search.sources[self.best.source].sizing() == Sizing::Gradual
    }

    fn is_least(&self) -> bool {
        let is_least = |choice: &Choice| choice.values.iter().all(|&it| it == choice.simplest);
        !self.choices().draws.is_empty() && self.choices().draws.iter().all(is_least)
    }

    fn is_spent(&self) -> bool {
        self.effort == 0
            || self.error.is_some()
            || self.is_least()
            || self.search.subject.is_satisfied()
            || Instant::now() > self.deadline
    }
}

/// One write out of bounds gives now a crash and now a wrong answer.
fn is_same_fault(a: Verdict, b: Verdict) -> bool {
    a == b || [a, b].iter().all(|v| matches!(v, Verdict::WrongAnswer | Verdict::RuntimeError))
}
