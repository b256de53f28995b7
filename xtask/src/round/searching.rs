//! A round's search: every large shape, and small inputs for a moment.

use std::io::Write;
use std::time::Duration;

use anyhow::Result;
use gridjump_bundler::Verified;
use gridjump_input::Description;
use gridjump_judge::{Case, Problem, Rules};
use gridjump_stress::{BadReference, Event, Extremes, Finding, Plan, Summary};

use super::{Obstacle, Readiness};
use crate::console::{Console, ProgressLine, note, short};
use crate::search::remembered::Remembered;
use crate::search::report::{self, counted};
use crate::search::{Attempt, Helpers, Overrides, Solver};
use crate::{description, judging};

/// Always one seed, so that one file always gets one result.
const SEED: u64 = 1;
const SEARCH_TIME: Duration = Duration::from_millis(1000);
const SHRINK_TIME: Duration = Duration::from_secs(3);
const MISTAKEN_DESCRIPTION: &str = "the description has a mistake";

pub struct Searcher<'a> {
    problem: &'a Problem,
    rules: &'a Rules,
    verified: &'a Verified,
    unconfirmed_cases: Vec<Case>,
    /// Once it has turned out not to compile, or to be wrong.
    skips_reference: bool,
}

/// The remarks on the description's unread conditions. With one, a failing input may be illegal.
pub fn unread(problem: &Problem) -> Vec<String> {
    description::of(problem).ok().flatten().as_ref().map(report::unread).unwrap_or_default()
}

/// How an input that was found earlier still fails, if one does and is sure to be legal.
pub fn earlier_failure(problem: &Problem, verified: &Verified) -> Result<Option<Obstacle>> {
    let obstacle =
        Searcher::new(problem, &problem.metadata()?.rules, verified, Vec::new()).retry()?;
    Ok(if unread(problem).is_empty() { obstacle } else { None })
}

impl<'a> Searcher<'a> {
    pub fn new(
        problem: &'a Problem,
        rules: &'a Rules,
        verified: &'a Verified,
        unconfirmed_cases: Vec<Case>,
    ) -> Self {
        Self { problem, rules, verified, unconfirmed_cases, skips_reference: false }
    }

    /// Tries the inputs that failed before, and forgets those that pass.
    pub fn retry(&mut self) -> Result<Option<Obstacle>> {
        let remembered = Remembered::of(self.problem);
        for earlier in remembered.list() {
            let step = earlier.step;
            let retried = self.with_plan(None, |plan, skips_reference| {
                let mut earlier = earlier.clone();
                // A reference that is broken for now does not take its answer back; one that is gone does.
                if plan.reference.is_none() && !skips_reference {
                    earlier.fault.answer = None;
                }
                gridjump_stress::retry(plan, earlier)
            })?;
            let Some(finding) = retried else {
                remembered.forget(step);
                continue;
            };
            remembered.keep(&finding)?;
            report::finding(&self.problem.label(), &finding)?;
            let path = remembered.input_path(step);
            writeln!(
                Console::Stdout,
                "the input is {}; delete it if it is not legal",
                short(&path)
            )?;
            return Ok(Some(format!("still {}", headline(&finding))));
        }
        Ok(None)
    }

    /// Adds what passes, and what is not checked, to `readiness` and `extremes`.
    pub fn search(
        &mut self,
        readiness: &mut Readiness,
        extremes: &mut Extremes,
    ) -> Result<Option<Obstacle>> {
        let problem = self.problem;
        let mistaken = |error: anyhow::Error| {
            note!("error: {error:#}");
            Ok(Some(MISTAKEN_DESCRIPTION.to_owned()))
        };
        let checked = match description::checked(problem) {
            Ok(checked) => checked,
            Err(error) => return mistaken(error),
        };
        if judging::lacks_interactor(problem)? {
            readiness.unchecked.push("no interactor".to_owned());
            return Ok(None);
        }
        match &checked {
            None => readiness
                .unchecked
                .push("no description (copy the statement, and `d` makes one)".to_owned()),
            Some(checked) if checked.is_narrower_than_cases => {
                readiness.unchecked.push("the description is narrower than the samples".to_owned());
            }
            Some(_) => {}
        }

        let description = checked.as_ref().map(|checked| &checked.description);
        readiness.remarks.extend(description.into_iter().flat_map(report::unread));
        let (summary, has_reference) = match self
            .with_plan(description, |plan, _| Ok((run(problem, plan)?, plan.reference.is_some())))
        {
            Err(error) if error.is::<gridjump_input::Error>() => {
                return mistaken(description::with_place(error, problem));
            }
            searched => searched?,
        };
        self.account_for(&summary, has_reference, readiness);
        extremes.add(summary.large);
        let headlines: Vec<_> = summary.findings.iter().map(headline).collect();
        Ok((!headlines.is_empty()).then(|| headlines.join(", and ")))
    }

    fn account_for(&self, summary: &Summary, has_reference: bool, readiness: &mut Readiness) {
        if summary.large.runs > 0 {
            readiness.passed.push(counted(summary.large.runs, "large input"));
        }
        let compared = summary.compared.map(report::compared);
        readiness.passed.extend(compared.map(|shapes| format!("the answers to {shapes}")));
        readiness.passed.extend(summary.small.as_ref().map(|it| counted(it.tried, "small input")));
        let lacks_answers = match summary.small {
            Some(_) => self.rules.compares_outputs() && !summary.has_judged_outputs,
            None => self.rules.needs_answer() && !has_reference,
        };
        if self.skips_reference {
            readiness.unchecked.push("the reference was skipped".to_owned());
        } else if lacks_answers {
            readiness.unchecked.push("no reference".to_owned());
        }
        if summary.lacks_overflow_checks {
            readiness.unchecked.push("no build with overflow checks".to_owned());
        }
    }

    /// A bad reference is named, and `run` starts again without it. That is its second argument.
    fn with_plan<T>(
        &mut self,
        description: Option<&Description>,
        run: impl Fn(&Plan, bool) -> Result<T>,
    ) -> Result<T> {
        let Self { problem, rules, .. } = *self;
        let attempt = Attempt {
            problem,
            rules,
            solver: Solver::Bundle(self.verified),
            unconfirmed_cases: &self.unconfirmed_cases,
            seed: SEED,
            search_time: SEARCH_TIME,
            shrink_time: SHRINK_TIME,
        };
        if !self.skips_reference {
            let helpers = Helpers::of(problem, description, Overrides::NONE);
            match helpers.and_then(|helpers| helpers.with_plan(&attempt, |plan| run(plan, false))) {
                Err(error) if error.is::<BadReference>() => note!("warning: {error:#}"),
                result => return result,
            }
            self.skips_reference = true;
        }
        Helpers::without_reference(problem, description, Overrides::NONE)?
            .with_plan(&attempt, |plan| run(plan, true))
    }
}

/// Shows what fails, and saves it under `target`.
fn run(problem: &Problem, plan: &Plan) -> Result<Summary> {
    let mut progress = ProgressLine::default();
    gridjump_stress::search(plan, |event| {
        match event {
            Event::Progress { done, total } => progress.show(done, total),
            Event::Found(finding) => {
                progress.clear();
                Remembered::of(problem).keep(finding)?;
                report::finding(&problem.label(), finding)?;
                let case = report::save_aside(problem, finding)?;
                let options = [
                    ("cases", Some(short(&report::aside(problem)).to_string())),
                    ("case", Some(case)),
                ];
                if report::shows_in_judge(finding, plan.rules) {
                    report::say_how_to_repeat("judge", &problem.label(), &options)?;
                }
            }
            _ => {}
        }
        Ok(())
    })
}

fn headline(finding: &Finding) -> String {
    format!("{} on {}", finding.kind(), finding.origin)
}
