//! A release build wraps on overflow in silence, so a failed case is run again with checks.

use std::io::Write;

use anyhow::Result;
use gridjump_judge::messages::Panic;
use gridjump_judge::{Case, Problem, Program, visible};

use crate::compile::{self, Profile};
use crate::console::Console;

/// Says where `case` makes the solver overflow, if it does.
pub fn check(problem: &Problem, case: &Case) -> Result<()> {
    let mut rules = problem.metadata()?.rules;
    rules.limits.time *= Profile::Checked.slowdown();
    let Some(executable) = compile::solver(problem, Profile::Checked)? else { return Ok(()) };
    // `sum` and `pow` panic inside std, and only a backtrace tells who called them.
    let program = Program::executable(executable).with_variable("RUST_BACKTRACE", "1");
    // Whatever else goes wrong here, the verdict stands.
    let panic = rules.observe(&program, case).ok().and_then(|seen| Panic::first_in(&seen.stderr));
    let Some(Panic { place, message, .. }) = panic else { return Ok(()) };
    if let Some(overflow) = message.first().filter(|line| line.ends_with(" with overflow")) {
        let (label, name) = (problem.label(), visible(case.name.as_bytes()));
        writeln!(Console::Stdout, "{label}: case {name} overflows at {place}: {overflow}")?;
    }
    Ok(())
}
