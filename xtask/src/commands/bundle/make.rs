//! Has the bundler make a bundle, and judges it on the testdata meanwhile.

use std::fs;

use anyhow::Result;
use gridjump_bundler::{
    Bundle, Comparison, Error, Executable, Options, Verified, bundle, verified_bundle,
};
use gridjump_judge::{Case, Program, Verdict};

use super::solution::Solution;
use crate::console::{Waiting, note, short};
use crate::judging::{Session, Verdicts};

/// What `new` leaves in place of a solution.
const UNSOLVED: &str = "todo!(\"not solved yet\")";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verification {
    None,
    /// It only has to compile, and may differ from the source.
    Forced,
    WithoutCases,
    /// A case can fail only by a crash or a limit.
    WithAnyOutput,
    Full,
}

pub struct Made {
    pub bundle: Bundle,
    /// What it is known to do.
    pub proof: String,
    /// `None` if it was not verified.
    pub verified: Option<Verified>,
    /// On the cases that were run.
    pub verdicts: Verdicts,
}

/// The outer error is in the set-up. The inner one says why there is no bundle to hand in.
pub fn make(
    solution: &Solution,
    options: &Options,
    verification: Verification,
) -> Result<Result<Made, String>> {
    if let Some(main) = &solution.main
        && verification != Verification::Forced
        && fs::read_to_string(main).is_ok_and(|text| text.contains(UNSOLVED))
    {
        return Ok(Err(format!("{} still has `{UNSOLVED}`", short(main))));
    }
    let _waiting = Waiting::on(&format!("bundling {}", solution.label));
    let mut session = Session::new(&solution.problem)?;
    if verification == Verification::WithAnyOutput {
        session.rules = session.rules.without_comparing();
    }
    let made = match verification {
        Verification::None => bundle(options).map(|bundle| Made {
            bundle,
            proof: "not verified".into(),
            verified: None,
            verdicts: Verdicts::default(),
        }),
        Verification::Forced | Verification::WithoutCases => verify(options, &session, None),
        Verification::WithAnyOutput | Verification::Full => {
            verify(options, &session, Some(&solution.cases()?))
        }
    };
    match made {
        Ok(Made {
            verified: Some(Verified { comparison: Comparison::Differs(how), .. }), ..
        }) if verification != Verification::Forced => Ok(Err(format!(
            "the bundle differs from the source:\n{how}\nif that is harmless, `--force` takes it all the same"
        ))),
        Ok(made) => {
            made.bundle.notes.iter().for_each(|text| note!("note: {text}"));
            made.bundle.warnings.iter().for_each(|text| note!("warning: {text}"));
            Ok(Ok(made))
        }
        Err(Error::Refused(why) | Error::TooLarge(why)) => Ok(Err(why)),
        Err(error) => Err(error.into()),
    }
}

/// `cases` is `None` if the user asked for none to be run.
fn verify(options: &Options, session: &Session, cases: Option<&[Case]>) -> Result<Made, Error> {
    let mut verdicts = Verdicts::default();
    let verified = verified_bundle(options, |executable| {
        if let Some(cases @ [_, ..]) = cases {
            verdicts = judge(executable, session, cases)?;
        }
        Ok(())
    })?;
    let compiled = format!("compiled{}", verified.with_compiler);
    let (passes, unanswered) = (verdicts.passes(), verdicts.unanswered());
    let by_eye = verdicts.with(&[Verdict::ByEye]).count();
    let proof = match cases.map(<[_]>::len) {
        None => format!("only {compiled}: no case was run"),
        Some(0) => format!("only {compiled}: there is no testdata to run"),
        Some(count) if passes < count => {
            format!("{compiled}, and passed {passes} of {count} cases{unanswered}")
        }
        Some(_) if by_eye > 0 => {
            format!("{compiled}, and ran its cases, {by_eye} of them to be judged by eye")
        }
        Some(1) => format!("{compiled}, and passed its 1 case"),
        Some(count) => format!("{compiled}, and passed all {count} cases"),
    };
    let proof = match &verified.comparison {
        Comparison::Same => format!("same program; {proof}"),
        Comparison::Unknown(cause) => format!("{proof}; not confirmed: {cause}"),
        _ => format!("differs from the source, see the warning; {proof}"),
    };
    Ok(Made { bundle: verified.bundle.clone(), proof, verified: Some(verified), verdicts })
}

fn judge(executable: &Executable, session: &Session, cases: &[Case]) -> Result<Verdicts, Error> {
    let (program, mut report) = (Program::executable(&executable.path), Vec::new());
    let verdicts =
        session.run(&format!("bundle{}", executable.with_cfgs), &program, cases, &mut report);
    let verdicts = verdicts.map_err(|error| Error::Setup(format!("{error:#}")))?;
    if verdicts.failures() == 0 {
        return Ok(verdicts);
    }
    let mut report = String::from_utf8_lossy(&report).trim_end().to_owned();
    if verdicts.with(&[Verdict::WrongAnswer]).next().is_some() {
        report
            .push_str("\nif several answers are right, set `compare = \"by-eye\"` or a `checker`");
    }
    Err(Error::Refused(format!("the bundle fails its testdata:\n{report}")))
}
