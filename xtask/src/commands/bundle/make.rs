//! Makes a bundle that passes verification, falling back on a larger one if it must.

use std::{fmt, fs};

use anyhow::Result;
use gridjump_bundler::{Bundle, Error, Options};

use super::confirm;
use super::solution::Solution;
use super::verify::Verifier;
use crate::console::{Waiting, note, short};

/// What `new` leaves in place of a solution.
const UNSOLVED: &str = "todo!(\"not solved yet\")";

pub struct Made {
    pub bundle: Bundle,
    /// What it is known to do.
    pub proof: String,
    /// Where rustc finds that it does something other than its source.
    pub difference: Option<String>,
}

/// Why there is no bundle to hand in.
pub enum Rejection {
    Refused(String),
    TooLarge(String),
    /// rustc's errors in the user's own files.
    Faulty(String),
    DoesNotCompile {
        how: String,
        errors: String,
    },
    FailsTestdata(String),
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(why) | Self::TooLarge(why) => f.write_str(why),
            Self::Faulty(errors) => write!(f, "it does not compile:\n{errors}"),
            Self::DoesNotCompile { how, errors } => {
                write!(f, "the bundle does not compile{how}:\n{errors}")
            }
            Self::FailsTestdata(report) => write!(f, "the bundle fails its testdata:\n{report}"),
        }
    }
}

/// The outer error is in the set-up, the inner one in the program or its bundle.
pub fn make(
    solution: &Solution,
    options: &Options,
    verifier: Option<&Verifier>,
) -> Result<Result<Made, Rejection>> {
    if let Some(main) = &solution.main
        && fs::read_to_string(main).is_ok_and(|text| text.contains(UNSOLVED))
    {
        return Ok(Err(Rejection::Refused(format!("{} still has `{UNSOLVED}`", short(main)))));
    }
    let _waiting = Waiting::on(&format!("bundling {}", solution.label));
    let made = match attempt(options, verifier)? {
        Err(rejection) => recover(rejection, solution, options, verifier)?,
        Ok(made) => Ok(confirm::or_unshaken(made, options, verifier)),
    };
    if let Ok(Made { bundle, .. }) = &made {
        bundle.notes.iter().for_each(|text| note!("note: {text}"));
        bundle.warnings.iter().for_each(|text| note!("warning: {text}"));
    }
    Ok(made)
}

fn attempt(options: &Options, verifier: Option<&Verifier>) -> Result<Result<Made, Rejection>> {
    let bundle = match gridjump_bundler::bundle(options) {
        Ok(bundle) => bundle,
        Err(Error::Refused(why)) => return Ok(Err(Rejection::Refused(why))),
        Err(Error::TooLarge(why)) => return Ok(Err(Rejection::TooLarge(why))),
        Err(error) => return Err(error.into()),
    };
    match verifier {
        Some(verifier) => confirm::verify(bundle, verifier),
        None => Ok(Ok(Made { bundle, proof: "not verified".to_owned(), difference: None })),
    }
}

/// Finds out whether the fault is the program's or ours, and in that case works round it.
fn recover(
    rejection: Rejection,
    solution: &Solution,
    options: &Options,
    verifier: Option<&Verifier>,
) -> Result<Result<Made, Rejection>> {
    if !options.shake || matches!(rejection, Rejection::TooLarge(_) | Rejection::Faulty(_)) {
        return Ok(Err(rejection));
    }

    let mut whole = options.clone();
    whole.shake = false;
    let mut unlimited = whole.clone();
    (unlimited.max_bytes, unlimited.judge.max_characters) = (None, None);
    let Ok(unshaken) = attempt(&unlimited, verifier)? else { return Ok(Err(rejection)) };
    note!("warning: {}: {rejection}", solution.label);
    note!("warning: it works with --no-shake, so this is a bug in the bundler; please report it");
    note!("warning: going on with the unshaken bundle");
    let mut limits = whole.max_bytes.into_iter().chain(whole.judge.max_characters);
    let fits = limits.all(|limit| unshaken.bundle.source.len() <= limit);
    if fits { Ok(Ok(unshaken)) } else { attempt(&whole, verifier) }
}
