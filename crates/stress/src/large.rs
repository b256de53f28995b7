//! Runs the largest inputs under the problem's limits.

use std::ops::ControlFlow::{self, Break, Continue};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use gridjump_judge::Verdict;

use crate::invariants::Invariants;
use crate::large_inputs::LargeInput;
use crate::plan::OnEvent;
use crate::small::Failure;
use crate::trial::Process;
use crate::{
    Event, Extremes, Fault, Finding, LargeInputs, Plan, SmallSearch, Step, parallel, shrink,
};

/// How long each pass goes on with inputs that are only more random numbers.
const OPTIONAL_TIME: Duration = Duration::from_millis(400);
const OPTIONAL_BATCH: usize = 16;

/// What passes is added to `extremes`.
pub fn run(
    plan: &Plan,
    invariants: &Invariants,
    inputs: &LargeInputs,
    extremes: &mut Extremes,
    on_event: OnEvent,
) -> Result<Option<Finding>> {
    let rules = plan.rules.without_checker();
    let run = |input: &LargeInput| {
        let mut seen = inputs.with_data(input, |data| rules.observe(&plan.solver, data))?;
        if !seen.judgement.verdict.is_failure()
            && let Some(cause) = invariants.broken_by(&seen.output)
        {
            seen.conclude(Verdict::WrongAnswer, vec![cause]);
        }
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
    let finding = Finding::new(Step::Large, input.in_words(), inputs.text_of(&input)?, fault);
    // A reference may not take this size, and has not been needed to see the fault.
    shrunk(plan, inputs, Process::of(plan, invariants).with_reference(None), finding).map(Some)
}

/// A wrong answer, on as small an input as can be found. Any other finding stays as it is.
pub fn shrunk(
    plan: &Plan,
    inputs: &LargeInputs,
    mut process: Process,
    finding: Finding,
) -> Result<Finding> {
    if finding.fault.verdict != Verdict::WrongAnswer {
        return Ok(finding);
    }
    let Some(case) =
        inputs.description.case_of(&finding.input).filter(|it| it.text == finding.input)
    else {
        return Ok(finding);
    };
    let sources = inputs.description.sources(&[]);
    let mut search = SmallSearch::new(&sources, &mut process, plan.seed);
    let failure = Failure { source: 0, case, fault: finding.fault.clone() };
    let shrunk = shrink(&mut search, failure, plan.shrink_time)?;
    Ok(if shrunk.is_shrunk() {
        shrunk
    } else if shrunk.input == finding.input {
        finding
    } else {
        let origin = format!("{}, shrunk from {}", shrunk.origin, finding.origin);
        Finding { step: Step::Large, origin, ..shrunk }
    })
}

/// Such as `ascending values (n = 3000)`.
pub fn in_words(name: &str, numbers: &str) -> String {
    if numbers.is_empty() { name.to_owned() } else { format!("{name} ({numbers})") }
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
