//! `xtask add-case`

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use gridjump_judge::{Workspace, file_of, plain, visible};
use gridjump_stress::Reference;
use gridjump_stress::lab_messages::Request;

use crate::compile;
use crate::console::Console;
use crate::judging::{self, SET_INTERACTOR};
use crate::lab::{self, LabBinary};
use crate::new_case::NewCase;
use crate::outcome::Outcome;
use crate::selection::Single;
use crate::stdin;

/// Save the input on stdin as a case in a problem's testdata
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    problem: Single,

    /// The case's name, best for what it catches: NAME.in and NAME.out are written [default: case-1, or the next]
    name: Option<String>,

    /// The right answer [default: the reference's or the lab's; with a checker or an interactor, none]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    answer: Option<String>,
}

pub fn run(mut args: Args) -> Result<Outcome> {
    let workspace = Workspace::discover(None)?;
    // Within a problem's folder, one word is the case's name.
    let here = Single { problem: None, bin: args.problem.bin.clone() };
    let can_be_name = |word: &mut String| NewCase::named(Path::new(""), word).is_ok();
    if args.name.is_none() && here.resolve(&workspace).is_ok() {
        args.name = args.problem.problem.take_if(can_be_name);
    }
    let problem = args.problem.resolve(&workspace)?;
    let case = match &args.name {
        Some(name) => NewCase::named(&problem.testdata, name)?,
        None => NewCase::numbered(&problem.testdata, "case")?,
    };
    case.ensure_is_free()?;
    let input = tidy(&stdin::read()?).context("the input is not text")?;

    let lacks_interactor = judging::lacks_interactor(&problem)?;
    let can_do_without = || {
        let rules = problem.metadata()?.rules;
        let has_reference = problem.reference()?.is_some() || lab::is_filled_in(&problem);
        anyhow::Ok(rules.is_interactive() || !rules.needs_answer() && !has_reference)
    };
    let answer = match args.answer {
        Some(answer) => Some(answer.into_bytes()),
        None if lacks_interactor || can_do_without()? => None,
        None => {
            let advice = "give --answer, or put a brute force in brute.rs beside the manifest";
            let program = match problem.reference()? {
                Some(helper) => compile::helper(&helper)?,
                None => {
                    let lab = LabBinary::build(&problem).context(advice)?;
                    if lab.report_on(&Request::Check, input.as_bytes())?.is_none() {
                        return Ok(Outcome::Failed);
                    }
                    lab.reference()
                }
            };
            let (reference, rules) = (Reference::patient(program), problem.metadata()?.rules);
            let answer = reference.answer(&rules, file_of(input.as_bytes())?);
            let answer = answer.context("give --answer, or let the problem's reference answer")?;
            reference.confirm(&rules, &problem.cases()?.list)?;
            Some(answer)
        }
    };
    let answer = answer.map(|it| tidy(&it).context("the answer is not text")).transpose()?;
    let saved = case.save(input.as_bytes(), answer.as_deref().map(str::as_bytes))?;

    writeln!(Console::Stdout, "saved {saved}")?;
    if lacks_interactor && answer.is_none() {
        writeln!(Console::Stdout, "to judge {} on it, {SET_INTERACTOR}", problem.label())?;
    }
    if input.trim().is_empty() {
        writeln!(Console::Stdout, "the input is empty")?;
    }
    if let [line] = answer.unwrap_or_default().lines().collect::<Vec<_>>()[..] {
        writeln!(Console::Stdout, "the answer is {}", visible(line.as_bytes()))?;
    }
    Ok(Outcome::Passed)
}

/// Text from a web page or from Windows, as a judge would give it to any program.
fn tidy(bytes: &[u8]) -> Option<String> {
    let text = String::from_utf8(plain(bytes)).ok().filter(|text| !text.contains('\0'))?;
    let text = text.replace('\r', "\n");
    Some(if text.is_empty() || text.ends_with('\n') { text } else { text + "\n" })
}
