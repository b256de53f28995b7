//! The order of the steps. A failure ends the search, but for an overflow, which may hide another.

use std::thread;
use std::time::Duration;

use anyhow::Result;
use gridjump_input::Sizing;
use gridjump_judge::{Data, Verdict};

use crate::invariants::Invariants;
use crate::plan::OnEvent;
use crate::small::Failure;
use crate::trial::Process;
use crate::{
    Compared, Event, Finding, Plan, SmallSearch, Step, Summary, Timeout, Trial, compare, large,
    overflow, shrink,
};

/// Small inputs get this long before the large ones are compared, as a small failure is easier to read.
const OPENING_TIME: Duration = Duration::from_secs(1);

/// An error is a fault of the set-up. It may be a [`BadReference`](crate::BadReference), or a
/// [`gridjump_input::Error`] in the description.
pub fn search(plan: &Plan, mut on_event: impl FnMut(Event) -> Result<()>) -> Result<Summary> {
    plan.rules.build_helpers()?;
    let invariants = &Invariants::of(plan);
    let mut search =
        Search { plan, invariants, on_event: &mut on_event, summary: Summary::default() };
    thread::scope(|scope| {
        if let Some(checked) = plan.checked
            && plan.has_inputs()
        {
            scope.spawn(|| checked.program());
        }
        search.run()
    })?;
    Ok(search.summary)
}

/// Tries the input of an earlier finding again. `None` means that it passes now.
///
/// The reference is asked for its answer anew. If it gives none, the earlier answer stands.
pub fn retry(plan: &Plan, earlier: Finding) -> Result<Option<Finding>> {
    plan.rules.build_helpers()?;
    let fault = match earlier.step {
        Step::Overflow => {
            let data = Data::Generated { input: &earlier.input, answer: None };
            plan.checked.and_then(|checked| checked.fault_on(data))
        }
        Step::Large | Step::Small => {
            let invariants = Invariants::of(plan);
            let process = Process::of(plan, &invariants).thorough();
            let mut answer = earlier.fault.answer.clone();
            if (earlier.step == Step::Small || answer.is_some())
                && let Ok(Some(new)) = process.answer(&earlier.input)?
            {
                answer = Some(new);
            }
            match process.judge(&earlier.input, answer, Timeout::Usual)? {
                Trial::Failed(fault) => Some(fault),
                _ => None,
            }
        }
    };
    fault.map(|fault| completed(plan, Finding { fault, panic: None, ..earlier })).transpose()
}

struct Search<'a> {
    plan: &'a Plan<'a>,
    invariants: &'a Invariants<'a>,
    on_event: OnEvent<'a>,
    summary: Summary,
}

impl Search<'_> {
    fn run(&mut self) -> Result<()> {
        let plan = self.plan;
        if let Some(inputs) = &plan.large {
            match large::run(plan, self.invariants, inputs, &mut self.summary.large, self.on_event)?
            {
                Some(finding) => return self.report(finding),
                None => (self.on_event)(Event::LargePassed(&self.summary.large))?,
            }
        }
        if plan.sources.is_empty() {
            return self.look_for_overflow();
        }

        let mut process = Process::of(plan, self.invariants);
        let mut small = SmallSearch::new(plan.sources, &mut process, plan.seed);
        // Small inputs fill the wait for the build with overflow checks.
        let is_building = || plan.checked.is_some_and(|it| !it.is_built());
        let mut failure =
            self.run_small(&mut small, |spent| spent < OPENING_TIME || is_building())?;
        self.look_for_overflow()?;
        if failure.is_none() {
            // A reference that answers nothing is an error.
            small.stats(None)?;
            if let Some(finding) = self.compare(small.subject.slowness() == 1)? {
                self.summary.has_judged_outputs = true;
                return self.report(finding);
            }
            failure = self.run_small(&mut small, |_| true)?;
        }
        let stats = small.stats(failure.as_ref())?;
        (self.on_event)(Event::SmallSearched(&stats))?;
        self.summary.small = Some(stats);
        let finding = failure.map(|it| shrink(&mut small, it, plan.shrink_time)).transpose()?;
        self.summary.has_judged_outputs = process.has_judged_outputs();
        finding.map_or(Ok(()), |finding| self.report(finding))
    }

    fn run_small(
        &mut self,
        small: &mut SmallSearch,
        goes_on: impl Fn(Duration) -> bool,
    ) -> Result<Option<Failure>> {
        let time = self.plan.search_time;
        small.run(time, |spent| {
            let (done, total) = (spent.as_secs() as usize, time.as_secs_f64().ceil() as usize);
            (self.on_event)(Event::Progress { done, total }).is_ok() && goes_on(spent)
        })
    }

    fn compare(&mut self, starts_quickly: bool) -> Result<Option<Finding>> {
        let Plan { rules, reference, sources, large: Some(inputs), .. } = self.plan else {
            return Ok(None);
        };
        // Whoever wrote a generator may have found that a description cannot say every rule.
        let has_generator = sources[0].sizing() == Sizing::Fixed;
        let can_judge = reference.is_some() || rules.has_validator() && !rules.is_interactive();
        if has_generator || !can_judge {
            return Ok(None);
        }
        match compare::run(self.plan, self.invariants, inputs, starts_quickly, self.on_event)? {
            Ok(Compared { inputs: 0, .. }) => Ok(None),
            Ok(compared) => {
                self.summary.compared = Some(compared);
                (self.on_event)(Event::Compared(compared)).map(|()| None)
            }
            Err(finding) => Ok(Some(finding)),
        }
    }

    fn look_for_overflow(&mut self) -> Result<()> {
        let checked = match self.plan.checked {
            Some(checked) if self.plan.has_inputs() => checked,
            _ => return Ok(()),
        };
        if checked.program().is_none() {
            self.summary.lacks_overflow_checks = true;
            return Ok(());
        }
        match overflow::run(self.plan, checked, self.on_event)? {
            Some(finding) => self.report(finding),
            None => (self.on_event)(Event::NoOverflow),
        }
    }

    fn report(&mut self, finding: Finding) -> Result<()> {
        let finding = completed(self.plan, finding)?;
        (self.on_event)(Event::Found(&finding))?;
        self.summary.findings.push(finding);
        Ok(())
    }
}

/// Makes sure that the reference is to be believed, and looks for the line at fault.
fn completed(plan: &Plan, mut finding: Finding) -> Result<Finding> {
    if let (Some(reference), Some(answer)) = (plan.reference, &finding.fault.answer) {
        reference.ensure_trusted(plan.rules, plan.cases, answer)?;
    }
    let data = Data::Generated { input: &finding.input, answer: None };
    finding.panic = match (plan.checked, finding.fault.verdict) {
        _ if finding.step == Step::Overflow => None,
        // The bundle's own panic names a line of the bundle.
        (Some(checked), Verdict::RuntimeError) => checked.panic_on(data),
        (Some(checked), Verdict::WrongAnswer) => checked.overflow_on(data),
        _ => None,
    };
    Ok(finding)
}
