//! A judge's build wraps on overflow in silence, so inputs also go to a build that checks.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::Result;
use gridjump_judge::messages::Panic;
use gridjump_judge::{Data, Program, Rules, Verdict, visible};

use crate::large_inputs::LargeInput;
use crate::plan::OnEvent;
use crate::{Fault, Finding, Plan, SmallSearch, Step, Subject, Timeout, Trial, large, shrink};

/// How many times the time limit such a build gets. Passing that is no finding.
const SLOWDOWN: u32 = 5;
/// Small inputs get this part of the time that they get on the judge's build.
const SMALL_SHARE: u32 = 5;
const MAX_SHRINK_TIME: Duration = Duration::from_secs(3);

/// The solver with overflow checks. It is built when it is first needed.
pub struct CheckedSolver<'a> {
    build: Box<dyn Fn() -> Option<Program> + Sync + 'a>,
    program: OnceLock<Option<Program>>,
    rules: Rules,
}

impl<'a> CheckedSolver<'a> {
    /// `build` gives `None` if the solver does not compile so.
    pub fn new(rules: &Rules, build: impl Fn() -> Option<Program> + Sync + 'a) -> Self {
        let mut rules = rules.without_checker();
        rules.limits.time *= SLOWDOWN;
        Self { build: Box::new(build), program: OnceLock::new(), rules }
    }

    pub(crate) fn program(&self) -> Option<&Program> {
        // `sum` and `pow` panic inside std, and only a backtrace tells who called them.
        let build = || Some((self.build)()?.with_variable("RUST_BACKTRACE", "1"));
        self.program.get_or_init(build).as_ref()
    }

    pub(crate) fn is_built(&self) -> bool {
        self.program.get().is_some()
    }

    /// Such as `overflows at src/main.rs:12:5: attempt to add with overflow`.
    pub fn overflow_on(&self, data: Data) -> Option<String> {
        self.panic_on(data).filter(|panic| is_overflow(panic))
    }

    /// An overflow, or else such as `panics at src/main.rs:12:5: index out of bounds`.
    pub(crate) fn panic_on(&self, data: Data) -> Option<String> {
        // Whatever else goes wrong here, the verdict on the judge's build stands.
        let stderr = self.rules.observe(self.program()?, data).ok()?.stderr;
        let Panic { place, message, .. } = Panic::first_in(&stderr)?;
        let message = message.first()?;
        Some(format!(
            "{} at {place}: {message}",
            if is_overflow(message) { "overflows" } else { "panics" }
        ))
    }

    pub(crate) fn fault_on(&self, data: Data) -> Option<Fault> {
        let details = vec![format!("it {}", self.overflow_on(data)?)];
        Some(Fault { verdict: Verdict::RuntimeError, details, output: None, answer: None })
    }
}

fn is_overflow(panic: &str) -> bool {
    panic.ends_with(" with overflow")
}

/// Tries the unconfirmed cases, the large inputs and some small ones.
pub fn run(plan: &Plan, mut checked: &CheckedSolver, on_event: OnEvent) -> Result<Option<Finding>> {
    for case in plan.unconfirmed_cases {
        if let Some(fault) = checked.fault_on(case.into()) {
            let origin = format!("the case {}", visible(case.name.as_bytes()));
            let input = Data::Stored(case).input()?;
            return Ok(Some(Finding::new(
                Step::Overflow,
                origin,
                gridjump_judge::plain(&input),
                fault,
            )));
        }
    }
    if let Some(inputs) = &plan.large {
        let run = |input: &LargeInput| {
            inputs.with_data(input, |data| Ok(checked.fault_on(data).map_or(Continue(()), Break)))
        };
        let failure = large::first_failure(
            inputs,
            plan.seed,
            run,
            |_, fault| Ok(Break(fault)),
            drop,
            on_event,
        )?;
        if let Some((input, fault)) = failure {
            return Ok(Some(Finding::new(
                Step::Overflow,
                input.in_words(),
                inputs.text_of(&input)?,
                fault,
            )));
        }
    }
    if plan.sources.is_empty() {
        return Ok(None);
    }
    // Such as `n - 2` for an `n` of 1.
    let mut search = SmallSearch::new(plan.sources, &mut checked, plan.seed);
    let Some(failure) = search.run(plan.search_time / SMALL_SHARE, |_| true)? else {
        return Ok(None);
    };
    let finding = shrink(&mut search, failure, plan.shrink_time.min(MAX_SHRINK_TIME))?;
    Ok(Some(Finding { step: Step::Overflow, ..finding }))
}

impl Subject for &CheckedSolver<'_> {
    fn try_on(&mut self, input: &[u8], _: Timeout) -> Result<Trial> {
        Ok(self
            .fault_on(Data::Generated { input, answer: None })
            .map_or(Trial::Passed(Vec::new()), Trial::Failed))
    }
}
