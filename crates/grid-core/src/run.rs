//! The whole of a solution's `main`.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use crate::dialogue::Dialogue;
use crate::output::{Output, write_stdout};
use crate::{Input, Result};

/// Gives `solve` standard input, of any size, and prints its output once it has succeeded.
///
/// Bad input, or a token or line of over 64 MB, gets one line on standard error, nothing on
/// standard output, and exit status 1. Input that `solve` leaves unread draws only a warning, so it
/// may return early.
///
/// ```no_run
/// # use grid_core::prelude::*;
/// fn main() -> ExitCode {
///     run_batch(|input, out| {
///         let count = input.read()?;
///         let mut heights: Vec<i64> = input.list(count)?;
///         heights.sort();
///         out.lines(heights);
///         Ok(())
///     })
/// }
/// ```
pub fn run_batch(solve: impl FnOnce(&mut Input, &mut Output) -> Result<()>) -> ExitCode {
    let (mut input, mut out) = (Input::from_reader(io::stdin()), Output::default());
    exit_code(solve(&mut input, &mut out).and_then(|()| {
        if let Some(warning) = input.leftover() {
            report("warning", warning);
        }
        out.finish()
    }))
}

/// Lets `solve` talk with the judge over standard input and output, a line at a time.
///
/// An error gets one line on standard error, and exit status 1.
///
/// ```no_run
/// # use grid_core::prelude::*;
/// fn main() -> ExitCode {
///     run_interactive(|judge| {
///         let secret: i64 = judge.receive()?.read()?;
///         judge.send(("!", secret))
///     })
/// }
/// ```
pub fn run_interactive(solve: impl FnOnce(&mut Dialogue) -> Result<()>) -> ExitCode {
    exit_code(solve(&mut Dialogue::over(Input::from_reader(io::stdin()))))
}

/// Parses standard input, solves, and prints the answer with a final newline. It suits a solution
/// whose tests call `parse` and a pure `solve` apart.
///
/// Warnings go to standard error. Bad input gets one line there,
/// nothing on standard output, and exit status 1.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     grid_core::run(|input| input.number("N", 0..=1000), |n: &u32| n * n)
/// }
/// ```
pub fn run<P, A: Display>(
    parse: impl FnOnce(&mut Input) -> Result<P>,
    solve: impl FnOnce(&P) -> A,
) -> ExitCode {
    exit_code(Input::from_reader(io::stdin()).read_all(parse).and_then(|(problem, warnings)| {
        warnings.iter().for_each(|warning| report("warning", warning));
        write_stdout(format!("{}\n", solve(&problem)).as_bytes())
    }))
}

fn exit_code(result: Result<()>) -> ExitCode {
    let Err(error) = result else { return ExitCode::SUCCESS };
    report("error", error);
    ExitCode::FAILURE
}

/// Unlike `eprintln!`, this does not panic on a closed pipe.
pub(crate) fn report(kind: &str, message: impl Display) {
    let _ = writeln!(io::stderr(), "{kind}: {message}");
}
