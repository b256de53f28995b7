//! Runs a program over cases and reports on each: all of `judge`, and the proof of a bundle.

mod evidence;
mod failed_test;
pub mod overflow;

use std::cell::Cell;
use std::fs;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use gridjump_driver::CpuLock;
use gridjump_input::Description;
use gridjump_judge::{
    Case, Cases, Observation, Problem, Program, Rules, Verdict, abridged, has_writer, visible,
};
use gridjump_stress::Extremes;

use self::failed_test::Search;
use crate::console::{Progress, Report, Waiting, note};
use crate::description;
use crate::outcome::Outcome;

/// After this many failures, each gets one line. Cases with no answer are counted apart.
const CASES_IN_FULL: usize = 3;
const PASSING: [Verdict; 2] = [Verdict::Accepted, Verdict::ByEye];
pub const SET_INTERACTOR: &str = "set `interactor` in its Cargo.toml";

/// The problem's cases, after a warning of what is odd about them.
pub fn cases_of(problem: &Problem) -> Result<Vec<Case>> {
    let mut cases = warn_about(problem.cases()?);
    if cases.iter().any(|case| case.answer.is_none()) && lacks_interactor(problem)? {
        note!("note: {}: an input alone is for an interactor; {SET_INTERACTOR}", problem.label());
        cases.retain(|case| case.answer.is_some());
    }
    Ok(cases)
}

/// Whether the problem is interactive, and its `interactor` is still the comment that `new` left.
pub fn lacks_interactor(problem: &Problem) -> Result<bool> {
    let manifest = fs::read_to_string(&problem.manifest_path).unwrap_or_default();
    let has_hint = manifest.lines().any(|line| line.starts_with("# interactor ="));
    Ok(has_hint && !problem.metadata()?.rules.is_interactive())
}

pub fn warn_about(cases: Cases) -> Vec<Case> {
    cases.warnings.iter().for_each(|warning| note!("warning: {warning}"));
    cases.list
}

/// One problem's rules, and how to report under them.
pub struct Session {
    pub rules: Rules,
    /// Whether every case is shown in full.
    pub is_verbose: bool,
    /// Where the inputs and outputs of the cases that are shown are kept whole.
    folder: PathBuf,
    /// The problem's, unless it has a mistake.
    description: Option<Description>,
    has_warned: Cell<bool>,
    cpu: CpuLock,
}

#[derive(Default)]
pub struct Verdicts {
    /// Each case with its verdict, in order.
    pub list: Vec<(Case, Verdict)>,
    pub extremes: Extremes,
}

impl Session {
    pub fn new(problem: &Problem) -> Result<Self> {
        let rules = problem.metadata()?.rules;
        if let Some(warning) = rules.warning() {
            note!("warning: {}: {warning}", problem.label());
        }
        let folder = problem.target_dir().join("judge").join(problem.label());
        let description = description::of(problem).ok().flatten();
        Ok(Self {
            rules,
            is_verbose: false,
            folder,
            description,
            has_warned: Cell::new(false),
            cpu: CpuLock::of(problem.target_dir()),
        })
    }

    /// Reports on each case, and sums up under `title`.
    pub fn run(
        &self,
        title: &str,
        program: &Program,
        cases: &[Case],
        report: &mut impl Report,
    ) -> Result<Verdicts> {
        let waiting = Waiting::on("building a helper");
        self.rules.build_helpers()?;
        drop(waiting);
        let names: Vec<_> = cases.iter().map(|case| visible(case.name.as_bytes())).collect();
        let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0).min(48);
        let mut verdicts = Verdicts::default();
        for (case, name) in cases.iter().zip(names) {
            let (progress, start) =
                (Progress::show(verdicts.list.len(), cases.len()), SystemTime::now());
            let mut seen = self.observe(program, case)?;
            drop(progress);
            // Looking for a writer is slow, and is of no use once several cases have failed.
            let is_early_failure =
                seen.judgement.verdict.is_failure() && verdicts.failures() < CASES_IN_FULL;
            if is_early_failure && is_being_written(case, start) {
                seen.conclude(Verdict::NoAnswer, vec!["it is still being written".to_owned()]);
            }
            let (verdict, usage) = (seen.judgement.verdict, seen.judgement.usage);
            let alike = match verdict {
                Verdict::Accepted => usize::MAX,
                Verdict::NoAnswer | Verdict::ByEye => verdicts.with(&[verdict]).count(),
                _ => verdicts.failures(),
            };

            let label = report.paint(format_args!("{verdict:3}"), PASSING.contains(&verdict));
            let line = format!(
                "{name:width$}  {label} {:>7} {:>9}",
                time(usage.time),
                memory(usage.memory_bytes)
            );
            if self.is_verbose || alike < CASES_IN_FULL {
                writeln!(report, "{line}")?;
                let search =
                    Search { description: self.description.as_ref(), rules: &self.rules, program };
                write!(report, "{}", evidence::in_full(case, &seen, &search, &self.folder)?)?;
            } else {
                writeln!(
                    report,
                    "{}",
                    format!("{line}  {}", evidence::in_brief(&seen)).trim_end()
                )?;
            }
            verdicts.list.push((case.clone(), verdict));
            verdicts.extremes.add(Extremes::of(&format!("the case {name}"), &seen));
        }

        let score = format!("{} of {} passed", verdicts.passes(), cases.len());
        let score = report.paint(score, verdicts.outcome() == Outcome::Passed);
        let (faults, most, unanswered) =
            (verdicts.faults(), at_most(&verdicts.extremes), verdicts.unanswered());
        writeln!(report, "{title}: {score}{faults}; {most}{unanswered}")?;
        Ok(verdicts)
    }

    /// Runs one case. A warning about the set-up is shown once.
    fn observe(&self, program: &Program, case: &Case) -> Result<Observation> {
        let seen = self.rules.observe_confirmed(program, case.into(), &self.cpu)?;
        if let Some(warning) = seen.warning
            && !self.has_warned.replace(true)
        {
            note!("warning: {warning}");
        }
        Ok(seen)
    }
}

impl Verdicts {
    /// With no case, nothing has passed.
    pub fn outcome(&self) -> Outcome {
        let is_good = !self.list.is_empty() && self.passes() == self.list.len();
        if is_good { Outcome::Passed } else { Outcome::Failed }
    }

    pub fn passes(&self) -> usize {
        self.with(&PASSING).count()
    }

    /// A case with no answer has neither passed nor failed.
    pub fn failures(&self) -> usize {
        self.list.iter().filter(|&&(_, verdict)| verdict.is_failure()).count()
    }

    /// The cases with one of these verdicts.
    pub fn with(&self, verdicts: &[Verdict]) -> impl Iterator<Item = &Case> {
        self.list.iter().filter(|(_, verdict)| verdicts.contains(verdict)).map(|(case, _)| case)
    }

    /// Such as `; no answer for largest`, or nothing.
    pub fn unanswered(&self) -> String {
        let names: Vec<_> = self.with(&[Verdict::NoAnswer]).map(|case| &*case.name).collect();
        let list = abridged(names.join(", ").as_bytes());
        if names.is_empty() { list } else { format!("; no answer for {list}") }
    }

    /// Such as `, 2 WA, 1 RE`.
    fn faults(&self) -> String {
        let mut counts: Vec<(Verdict, usize)> = Vec::new();
        for &(_, verdict) in self.list.iter().filter(|(_, verdict)| *verdict != Verdict::Accepted) {
            match counts.iter_mut().find(|(counted, _)| *counted == verdict) {
                Some((_, count)) => *count += 1,
                None => counts.push((verdict, 1)),
            }
        }
        counts.iter().map(|(verdict, count)| format!(", {count} {verdict}")).collect()
    }
}

fn is_being_written(case: &Case, since: SystemTime) -> bool {
    [&case.input].into_iter().chain(&case.answer).any(|file| {
        let modified = file.metadata().and_then(|it| it.modified());
        modified.is_ok_and(|time| (since..=SystemTime::now()).contains(&time)) || has_writer(file)
    })
}

/// Such as `at most 12 ms and 5.1 MB`.
pub fn at_most(extremes: &Extremes) -> String {
    format!("at most {} and {}", time(extremes.time.value), memory(extremes.memory_bytes.value))
}

pub fn time(time: Duration) -> String {
    format!("{:.0} ms", time.as_secs_f64() * 1e3)
}

pub fn memory(bytes: Option<u64>) -> String {
    let megabytes = |bytes| format!("{:.1} MB", bytes as f64 / f64::from(1 << 20));
    bytes.map_or("? MB".to_owned(), megabytes)
}
