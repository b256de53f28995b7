//! A release build wraps on overflow in silence, so a case that has not passed is run again with
//! checks.

use std::io::Write;

use anyhow::Result;
use gridjump_judge::{Case, Problem, Program, Verdict, visible};
use gridjump_stress::CheckedSolver;

use super::Verdicts;
use crate::compile::{self, Profile};
use crate::console::Console;

/// The first case that an overflow may have failed, and all whose output nothing has checked.
pub fn suspects(verdicts: &Verdicts) -> Vec<Case> {
    let failed = verdicts.with(&[Verdict::WrongAnswer, Verdict::RuntimeError]).take(1);
    failed.chain(verdicts.with(&[Verdict::NoAnswer])).cloned().collect()
}

/// Says where the first of `cases` that makes the solver overflow does so.
pub fn check(problem: &Problem, cases: &[Case]) -> Result<()> {
    // Cargo's build, like the one that was judged.
    let build = || Some(Program::executable(compile::solver(problem, Profile::Checked).ok()??));
    let solver = CheckedSolver::new(&problem.metadata()?.rules, build);
    if let Some((case, overflow)) =
        cases.iter().find_map(|it| Some((it, solver.overflow_on(it.into())?)))
    {
        let name = visible(case.name.as_bytes());
        writeln!(Console::Stdout, "{}: case {name} {overflow}", problem.label())?;
    }
    Ok(())
}
