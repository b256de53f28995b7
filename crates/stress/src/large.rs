//! Runs the largest inputs under the problem's limits.

use std::ops::ControlFlow::{self, Break, Continue};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use gridjump_judge::Verdict;

use crate::large_inputs::LargeInput;
use crate::plan::OnEvent;
use crate::{Event, Extremes, Fault, Finding, LargeInputs, Plan, Step, parallel};

/// How long each pass goes on with inputs that are only more random numbers.
const OPTIONAL_TIME: Duration = Duration::from_millis(400);
const OPTIONAL_BATCH: usize = 16;

/// What passes is added to `extremes`.
pub fn run(
    plan: &Plan,
    inputs: &LargeInputs,
    extremes: &mut Extremes,
    on_event: OnEvent,
) -> Result<Option<Finding>> {
    let rules = plan.rules.without_checker();
    let run = |input: &LargeInput| {
        let seen = inputs.with_data(input, |data| rules.observe(&plan.solver, data))?;
        Ok(match seen.judgement.verdict.is_failure() {
            true => Break(Fault::of(seen, None)),
            false => Continue(Extremes::of(&input.name, &seen)),
        })
    };
    let confirm = |input: &LargeInput, fault: Fault| {
        if fault.verdict != Verdict::TimeLimit {
            return Ok(Break(fault));
        }
        let _alone = plan.cpu.exclusive();
        run(input)
    };
    let failure =
        first_failure(inputs, plan.seed, run, confirm, |passed| extremes.add(passed), on_event)?;
    let Some((input, fault)) = failure else {
        ensure!(extremes.runs > 0, "no large input was found that satisfies `input`");
        return Ok(None);
    };
    Ok(Some(Finding::new(Step::Large, input.in_words(), inputs.text_of(&input)?, fault)))
}

/// The first input that `run` fails, on all cores, and that `confirm` then fails by itself.
pub fn first_failure<T: Send>(
    inputs: &LargeInputs,
    seed: u64,
    run: impl Fn(&LargeInput) -> Result<ControlFlow<Fault, T>> + Sync,
    confirm: impl Fn(&LargeInput, Fault) -> Result<ControlFlow<Fault, T>>,
    mut on_pass: impl FnMut(T),
    on_event: OnEvent,
) -> Result<Option<(LargeInput, Fault)>> {
    let mut progress = |done, total| drop(on_event(Event::Progress { done, total }));
    let mut waiting = inputs.of_shapes(&mut progress)?;
    let (mut optional, mut deadline) = (inputs.optional(seed), None);
    loop {
        if waiting.is_empty() {
            deadline.get_or_insert_with(|| Instant::now() + OPTIONAL_TIME);
            waiting = optional.by_ref().take(OPTIONAL_BATCH).collect::<Result<_>>()?;
            if waiting.is_empty() {
                return Ok(None);
            }
        }
        let is_late = || deadline.is_some_and(|deadline| Instant::now() > deadline);
        let is_last = |result: &Result<_>| !matches!(result, Ok(Continue(_))) || is_late();
        let results =
            parallel::map_until(&waiting, &run, is_last, |done| progress(done, waiting.len()));
        for (input, result) in waiting.drain(..results.len()).zip(results) {
            let result = match result? {
                Break(fault) => confirm(&input, fault)?,
                passed => passed,
            };
            match result {
                Break(fault) => return Ok(Some((input, fault))),
                Continue(passed) => on_pass(passed),
            }
        }
        if is_late() {
            return Ok(None);
        }
    }
}
