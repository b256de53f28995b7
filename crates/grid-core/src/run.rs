//! The whole of a solution's `main`.

use std::fmt::Display;
use std::io::{self, Read, Write};
use std::process::ExitCode;

use crate::{Input, InputError, Result, text};

const MAX_BYTES: usize = 64 << 20;

/// Parses standard input, solves, and prints the answer with a final newline.
///
/// Warnings go to standard error. Bad input, or more than 64 MB of it, gets one line there,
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
    let (problem, warnings) = match read_stdin().and_then(|input| input.read_all(parse)) {
        Ok(parsed) => parsed,
        Err(error) => return fail(&error),
    };
    for warning in warnings {
        let _ = writeln!(io::stderr(), "warning: {warning}");
    }
    match io::stdout().write_all(format!("{}\n", solve(&problem)).as_bytes()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => fail(&format!("cannot write the answer: {error}")),
    }
}

/// The buffer starts at a size whose doubling ends just past the limit, and not at twice that.
fn read_stdin() -> Result<Input> {
    let mut bytes = Vec::with_capacity((MAX_BYTES >> 10) + 1);
    let read = io::stdin().take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes);
    read.map_err(|error| InputError(format!("cannot read the input: {error}")))?;
    if bytes.len() > MAX_BYTES {
        let cause = "expected at most 64 MB of input, found more";
        return Err(InputError(text::placed(&bytes[..MAX_BYTES], cause)));
    }
    Ok(Input::new(bytes))
}

/// Unlike `eprintln!`, this does not panic on a closed pipe.
fn fail(cause: &dyn Display) -> ExitCode {
    let _ = writeln!(io::stderr(), "error: {cause}");
    ExitCode::FAILURE
}
