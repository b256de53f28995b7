//! `cargo xtask add-case`

use std::io::Write;

use anyhow::{Context, Result, ensure};
use gridjump_judge::{Workspace, decode, visible};
use serde_json::json;

use crate::console::{Console, note, short};
use crate::lab::{Lab, Reading};
use crate::new_case::NewCase;
use crate::outcome::Outcome;
use crate::stdin;

/// Save the input on stdin as a case in a problem's testdata
#[derive(clap::Args)]
pub struct Args {
    /// A package's name (boj-1600), or its number alone (1600)
    problem: String,

    /// The case's name, best for what it catches: NAME.in and NAME.out are written
    name: String,

    /// The right answer. Without it, the reference in the problem's lab is asked
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    answer: Option<String>,
}

pub fn run(args: Args) -> Result<Outcome> {
    let workspace = Workspace::discover(None)?;
    let problem = workspace.problem(&args.problem)?;
    let case = NewCase::named(&problem.testdata, &args.name)?;
    case.ensure_is_free()?;
    let input = stdin::read()?;
    let input = tidy(&decode(&input)).context("the input is not UTF-8 or UTF-16 text")?;
    if input.trim().is_empty() {
        note!("error: the input is empty; give it on stdin");
        return Ok(Outcome::Failed);
    }

    let answer = match args.answer {
        Some(answer) => answer.into_bytes(),
        None => {
            let advice = "give --answer, or let the problem's reference answer";
            let lab = Lab::build(problem).context(advice)?;
            let input_file = || stdin::as_file(input.as_bytes());
            if !lab.ask::<Reading>(&json!({ "do": "check" }), input_file()?.into())?.report() {
                return Ok(Outcome::Failed);
            }
            lab.answer(input_file()?).context(advice)?
        }
    };
    let answer = tidy(&answer).unwrap_or_default();
    ensure!(!answer.trim().is_empty(), "the answer is empty");
    case.save(&input, &answer)?;

    let [input_path, answer_path] = [&case.input, &case.answer].map(|path| short(path));
    writeln!(Console::Stdout, "saved {input_path} and {answer_path}")?;
    if let [line] = answer.lines().collect::<Vec<_>>()[..] {
        writeln!(Console::Stdout, "the answer is {}", visible(line.as_bytes()))?;
    }
    Ok(Outcome::Passed)
}

/// Text from a web page or from Windows, as a judge would give it to any program.
fn tidy(bytes: &[u8]) -> Option<String> {
    let text = str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'))?;
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ");
    Some(if text.ends_with('\n') { text } else { text + "\n" })
}
