//! Runs a program over cases and reports on each: all of `judge`, and the proof of a bundle.

use anyhow::Result;
use gridjump_judge::{Case, Judgement, Problem, Program, Rules, Usage, Verdict, visible};

use crate::console::{Progress, Report, note};
use crate::outcome::Outcome;

/// The problem's cases, after warning of what is odd about them.
pub fn cases_of(problem: &Problem) -> Result<Vec<Case>> {
    let cases = problem.cases()?;
    cases.warnings.iter().for_each(|warning| note!("warning: {warning}"));
    Ok(cases.list)
}

pub struct Session {
    pub rules: Rules,
}

pub struct Tally(Outcome);

impl Tally {
    pub fn outcome(&self) -> Outcome {
        self.0
    }
}

impl Session {
    pub fn new(problem: &Problem) -> Result<Self> {
        Ok(Self { rules: problem.metadata()?.rules })
    }

    pub fn run(
        &self,
        title: &str,
        program: &Program,
        cases: &[Case],
        report: &mut impl Report,
    ) -> Result<Tally> {
        judge_cases(title, program, cases, &self.rules, report).map(Tally)
    }
}

/// Writes a line per case and a summary under `title`. With no case, nothing has passed.
pub fn judge_cases(
    title: &str,
    program: &Program,
    cases: &[Case],
    rules: &Rules,
    report: &mut impl Report,
) -> Result<Outcome> {
    let names: Vec<_> = cases.iter().map(|case| visible(case.name.as_bytes())).collect();
    let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0).min(48);
    let mut tally = vec![(Verdict::Accepted, 0)];
    let mut most = Usage::default();
    for (done, (case, name)) in cases.iter().zip(names).enumerate() {
        let progress = Progress::show(done, cases.len());
        let Judgement { verdict, details, usage } = rules.judge(program, case)?;
        drop(progress);
        let label = report.paint(format_args!("{verdict:3}"), verdict == Verdict::Accepted);
        writeln!(report, "{name:width$}  {label} {:>7} {:>9}", time(usage), memory(usage))?;
        details.iter().try_for_each(|line| writeln!(report, "    {line}"))?;

        match tally.iter_mut().find(|(counted, _)| *counted == verdict) {
            Some((_, count)) => *count += 1,
            None => tally.push((verdict, 1)),
        }
        most.time = most.time.max(usage.time);
        most.memory_bytes = most.memory_bytes.max(usage.memory_bytes);
    }

    let passed = tally[0].1;
    let is_good = passed > 0 && passed == cases.len();
    let score = report.paint(format_args!("{passed} of {} passed", cases.len()), is_good);
    let faults: String = tally[1..].iter().map(|(kind, n)| format!(", {n} {kind}")).collect();
    writeln!(report, "{title}: {score}{faults}; at most {} and {}", time(most), memory(most))?;
    Ok(if is_good { Outcome::Passed } else { Outcome::Failed })
}

fn time(usage: Usage) -> String {
    format!("{:.0} ms", usage.time.as_secs_f64() * 1e3)
}

pub fn memory(usage: Usage) -> String {
    let megabytes = |bytes| format!("{:.1} MB", bytes as f64 / f64::from(1 << 20));
    usage.memory_bytes.map_or("? MB".to_owned(), megabytes)
}
