//! Runs a program over cases and reports on each: all of `judge`, and the proof of a bundle.

mod evidence;
pub mod overflow;

use std::path::PathBuf;

use anyhow::Result;
use gridjump_judge::{Case, Cases, Observation, Problem, Program, Rules, Usage, Verdict, visible};

use crate::console::{Progress, Report, note};
use crate::outcome::Outcome;

/// After this many failures, each gets one line.
const FAILURES_IN_FULL: usize = 3;

/// The problem's cases, after a warning of what is odd about them.
pub fn cases_of(problem: &Problem) -> Result<Vec<Case>> {
    Ok(warn_about(problem.cases()?))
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
}

/// Each case's verdict, in order.
pub struct Scorecard(Vec<Verdict>);

impl Session {
    pub fn new(problem: &Problem) -> Result<Self> {
        let rules = problem.metadata()?.rules;
        if let Some(warning) = rules.warning() {
            note!("warning: {}: {warning}", problem.label());
        }
        let folder = problem.target_dir().join("judge").join(problem.label());
        Ok(Self { rules, is_verbose: false, folder })
    }

    /// Reports on each case, and sums up under `title`.
    pub fn run(
        &self,
        title: &str,
        program: &Program,
        cases: &[Case],
        report: &mut impl Report,
    ) -> Result<Scorecard> {
        let names: Vec<_> = cases.iter().map(|case| visible(case.name.as_bytes())).collect();
        let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0).min(48);
        let (mut verdicts, mut failures, mut most) = (Vec::new(), 0, Usage::default());
        for (case, name) in cases.iter().zip(names) {
            let progress = Progress::show(verdicts.len(), cases.len());
            let seen = self.rules.observe(program, case)?;
            drop(progress);
            let (verdict, usage) = (seen.judgement.verdict, seen.judgement.usage);
            let has_passed = verdict == Verdict::Accepted;
            failures += usize::from(!has_passed);

            let label = report.paint(format_args!("{verdict:3}"), has_passed);
            let line = format!("{name:width$}  {label} {:>7} {:>9}", time(usage), memory(usage));
            if self.is_verbose || !has_passed && failures <= FAILURES_IN_FULL {
                writeln!(report, "{line}")?;
                self.show(case, &seen, report)?;
            } else if has_passed {
                writeln!(report, "{line}")?;
            } else {
                writeln!(report, "{line}  {}", evidence::in_brief(&seen))?;
            }
            verdicts.push(verdict);
            most = most.max(usage);
        }

        let tally = Scorecard(verdicts);
        let score = format!("{} of {} passed", cases.len() - failures, cases.len());
        let score = report.paint(score, tally.outcome() == Outcome::Passed);
        let (faults, time, memory) = (tally.faults(), time(most), memory(most));
        writeln!(report, "{title}: {score}{faults}; at most {time} and {memory}")?;
        Ok(tally)
    }

    /// Writes about a screen of what went in and came out.
    pub fn show(&self, case: &Case, seen: &Observation, report: &mut impl Report) -> Result<()> {
        Ok(write!(report, "{}", evidence::in_full(case, seen, &self.folder)?)?)
    }
}

impl Scorecard {
    /// With no case, nothing has passed.
    pub fn outcome(&self) -> Outcome {
        let is_good = !self.0.is_empty() && self.0.iter().all(|&it| it == Verdict::Accepted);
        if is_good { Outcome::Passed } else { Outcome::Failed }
    }

    /// The index of the first case with one of these verdicts.
    pub fn first(&self, verdicts: &[Verdict]) -> Option<usize> {
        self.0.iter().position(|verdict| verdicts.contains(verdict))
    }

    /// Such as `, 2 WA, 1 RE`.
    fn faults(&self) -> String {
        let mut counts: Vec<(Verdict, usize)> = Vec::new();
        for &verdict in self.0.iter().filter(|&&verdict| verdict != Verdict::Accepted) {
            match counts.iter_mut().find(|(counted, _)| *counted == verdict) {
                Some((_, count)) => *count += 1,
                None => counts.push((verdict, 1)),
            }
        }
        counts.iter().map(|(verdict, count)| format!(", {count} {verdict}")).collect()
    }
}

fn time(usage: Usage) -> String {
    format!("{:.0} ms", usage.time.as_secs_f64() * 1e3)
}

pub fn memory(usage: Usage) -> String {
    let megabytes = |bytes| format!("{:.1} MB", bytes as f64 / f64::from(1 << 20));
    usage.memory_bytes.map_or("? MB".to_owned(), megabytes)
}
