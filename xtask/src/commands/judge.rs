//! `cargo xtask judge`

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use gridjump_judge::{Case, Problem, Program, Workspace};

use crate::compile;
use crate::console::{Console, short};
use crate::judging::judge_cases;
use crate::outcome::Outcome;
use crate::selection::{self, Selection};

/// Run a problem's cases under its time and memory limits
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,

    /// Take NAME.in and NAME.out (or NAME.ans) from here, and not from the problem's testdata
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,

    /// Judge this shell command in the solver's place
    #[arg(long, value_name = "CMD")]
    command: Option<String>,
}

pub fn run(args: Args) -> Result<Outcome> {
    if let Some(folder) = &args.cases {
        ensure!(folder.is_dir(), "--cases: {} is not a folder", folder.display());
    }
    let workspace = Workspace::discover(None)?;
    selection::for_each(&args.selection.resolve(&workspace)?, |problem| judge(problem, &args))
}

fn judge(problem: &Problem, args: &Args) -> Result<Outcome> {
    let rules = problem.metadata()?.rules;
    let folder = args.cases.as_ref().unwrap_or(&problem.testdata);
    let cases = if args.cases.is_some() {
        Case::all_in(folder)?
    } else {
        crate::judging::cases_of(problem)?
    };
    if cases.is_empty() {
        let (name, folder) = (&problem.name, short(folder));
        writeln!(Console::Stdout, "{name}: no cases in {folder}; add NAME.in and NAME.out")?;
        return Ok(Outcome::Failed);
    }
    let program = match &args.command {
        Some(line) => Program::command_line(line)?,
        None => match compile::solver(problem)? {
            Some(executable) => Program::executable(executable),
            None => return Ok(Outcome::Failed),
        },
    };
    judge_cases(&problem.label(), &program, &cases, &rules, &mut Console::Stdout)
}
