//! Gives the shapes to the reference or the checker, at the largest size that it can take.
//!
//! One shape climbs through the sizes first. A brute force then runs out of time before its
//! `1 << n` wraps around, and an editorial's solution reaches the limits.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use anyhow::Result;
use gridjump_driver::digest;
use gridjump_input::Shape;
use gridjump_judge::Verdict;

use crate::invariants::Invariants;
use crate::large_inputs::SHAPE_SEED;
use crate::plan::OnEvent;
use crate::trial::{BRUTE_FORCE_TIME, Process};
use crate::{Event, Finding, LargeInputs, Plan, Reference, Step, Timeout, Trial, large, parallel};

/// The sizes to climb through. After them come the problem's own limits.
const SIZES: [u32; 16] = [4, 8, 12, 16, 20, 24, 28, 32, 40, 52, 64, 128, 512, 2048, 8192, 32768];
/// From one size to the next, a fast reference slows by less than this.
const SLOWDOWN: u32 = 8;
/// The step gets at least this long, however short the search is.
const LEAST_TIME: Duration = Duration::from_secs(2);
/// No larger size is tried after one that has taken this part of the step's time.
const SLOW_SHARE: u32 = 4;

/// How far the outputs were found right.
#[derive(Clone, Copy)]
pub struct Compared {
    pub inputs: usize,
    /// `None` for the problem's own limits.
    pub up_to_size: Option<u32>,
}

pub fn run(
    plan: &Plan,
    invariants: &Invariants,
    inputs: &LargeInputs,
    starts_quickly: bool,
    on_event: OnEvent,
) -> Result<Result<Compared, Finding>> {
    let time = plan.search_time.max(LEAST_TIME);
    let reference_time = if starts_quickly { BRUTE_FORCE_TIME } else { LEAST_TIME };
    let reference = plan
        .reference
        .map(|it| Reference { time: reference_time, ..Reference::patient(it.program.clone()) });
    let mut step = Comparison { plan, invariants, inputs, reference };
    let mut progress = |done, total| drop(on_event(Event::Progress { done, total }));

    let (mut reached, mut seen, mut slowest) = (None, HashSet::new(), Duration::ZERO);
    for (index, cap) in SIZES.map(Some).into_iter().chain([None]).enumerate() {
        progress(index, SIZES.len() + 1);
        let shape = Shape::default().up_to(cap);
        let Some(input) = inputs.description.generate(&shape, SHAPE_SEED)? else { continue };
        if seen.insert(digest(&input.text)) {
            if slowest > time / SLOW_SHARE {
                break;
            }
            let start = Instant::now();
            match step.try_on(input) {
                Outcome::Right(answer_time) => step.allow_for(answer_time),
                Outcome::Undecided => break,
                Outcome::Wrong(finding) => return step.shrunk(*finding).map(Err),
            }
            slowest = start.elapsed();
        }
        reached = Some(cap);
    }
    let Some(cap) = reached else { return Ok(Ok(Compared { inputs: 0, up_to_size: Some(0) })) };

    let (shapes, deadline) = (inputs.description.shapes(), Instant::now() + time);
    let shapes: Vec<_> = shapes.iter().skip(1).filter(|shape| !shape.is_optional()).collect();
    let try_shape = |shape: &&Shape| -> Result<Outcome> {
        let input = inputs.description.generate(&shape.up_to(cap), SHAPE_SEED)?;
        Ok(input.map_or(Outcome::Undecided, |input| step.try_on(input)))
    };
    let is_last = |outcome: &Result<_>| {
        matches!(outcome, Ok(Outcome::Wrong(_)) | Err(_)) || Instant::now() > deadline
    };
    let mut compared = Compared { inputs: 1, up_to_size: cap };
    for outcome in parallel::map_until(&shapes, try_shape, is_last, |it| progress(it, shapes.len()))
    {
        match outcome? {
            Outcome::Right(_) => compared.inputs += 1,
            Outcome::Undecided => {}
            Outcome::Wrong(finding) => return step.shrunk(*finding).map(Err),
        }
    }
    Ok(Ok(compared))
}

enum Outcome {
    /// With the reference's CPU time.
    Right(Duration),
    /// The input is too large for the reference or the checker.
    Undecided,
    Wrong(Box<Finding>),
}

struct Comparison<'a> {
    plan: &'a Plan<'a>,
    invariants: &'a Invariants<'a>,
    inputs: &'a LargeInputs<'a>,
    /// The plan's, with a time that follows its answers.
    reference: Option<Reference>,
}

impl Comparison<'_> {
    fn allow_for(&mut self, answer_time: Duration) {
        let most = LEAST_TIME.max(2 * self.plan.rules.limits.time);
        if let Some(reference) = &mut self.reference {
            reference.time = most.min(BRUTE_FORCE_TIME + SLOWDOWN * answer_time);
        }
    }

    fn process(&self) -> Process<'_> {
        Process::of(self.plan, self.invariants).with_reference(self.reference.as_ref())
    }

    fn try_on(&self, input: gridjump_input::LargeInput) -> Outcome {
        let process = self.process();
        match process.trial(&input.text, Timeout::Unconfirmed) {
            Ok(Trial::Passed(_)) if process.has_judged_outputs() => {
                Outcome::Right(process.answer_time())
            }
            // The limits are the first step's business, which confirms them.
            Ok(Trial::Failed(fault))
                if matches!(fault.verdict, Verdict::WrongAnswer | Verdict::RuntimeError) =>
            {
                let origin = large::in_words(&input.name, &input.numbers);
                Outcome::Wrong(Finding::new(Step::Large, origin, input.text, fault).into())
            }
            _ => Outcome::Undecided,
        }
    }

    fn shrunk(&self, finding: Finding) -> Result<Finding> {
        large::shrunk(self.plan, self.inputs, self.process(), finding)
    }
}
