//! `xtask judge`

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use gridjump_judge::{Case, Cases, Problem, Program, Workspace, abridged};

use crate::compile::{self, Profile};
use crate::console::{Console, short};
use crate::invocation;
use crate::judging::{self, SET_INTERACTOR, Session, overflow};
use crate::outcome::Outcome;
use crate::selection::{self, Selection};

/// How many times the time limit a debug build gets.
const DEBUG_SLOWDOWN: u32 = 20;

/// Run a problem's cases under its time and memory limits
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,

    /// Judge this example, in place of a binary
    #[arg(long, value_name = "NAME", conflicts_with_all = ["bin", "all"], display_order = 92)]
    example: Option<String>,

    #[command(flatten)]
    options: JudgeOptions,
}

#[derive(clap::Args, Default)]
pub struct JudgeOptions {
    /// Run only this case
    #[arg(long, value_name = "NAME")]
    case: Option<String>,

    /// Show the input, the output and stderr of every case, passing ones too
    #[arg(short, long)]
    verbose: bool,

    /// Use the debug build, with twenty times the time limit
    #[arg(long)]
    debug: bool,

    /// Take the cases from here, and not from the problem's testdata
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,

    /// Judge this shell command in the solver's place
    #[arg(long, value_name = "CMD")]
    command: Option<String>,

    #[arg(skip)]
    accepts_any_output: bool,
}

impl JudgeOptions {
    pub fn accepting_any_output(accepts_any_output: bool) -> Self {
        Self { accepts_any_output, ..Self::default() }
    }
}

/// How judging one problem ended.
pub enum JudgeOutcome {
    Passed,
    NoCases,
    DoesNotCompile,
    /// No case has failed, but some have no answer. With the cases to try for an overflow.
    Unanswered(Vec<Case>),
    /// With the cases to try for an overflow.
    Failed(Vec<Case>),
}

pub fn run(Args { selection, example, options }: Args) -> Result<Outcome> {
    if let Some(folder) = &options.cases {
        ensure!(folder.is_dir(), "--cases: {} is not a folder", folder.display());
    }
    let workspace = Workspace::discover(None)?;
    let mut suspects = Vec::new();
    let problems = match &example {
        Some(name) => selection.resolve_example(&workspace, name)?,
        None => selection.resolve(&workspace)?,
    };
    let outcome = selection::for_each(&problems, |problem| {
        match judge_problem(problem, &options)? {
            JudgeOutcome::Passed => return Ok(Outcome::Passed),
            JudgeOutcome::Unanswered(cases) | JudgeOutcome::Failed(cases) => {
                suspects.push((problem.clone(), cases))
            }
            _ => {}
        }
        Ok(Outcome::Failed)
    });
    // Only now, so that no verdict waits for another build.
    suspects.iter().try_for_each(|(problem, cases)| overflow::check(problem, cases))?;
    outcome
}

pub fn judge_problem(problem: &Problem, options: &JudgeOptions) -> Result<JudgeOutcome> {
    let profile = if options.debug { Profile::Debug } else { Profile::Release };
    let mut session = Session::new(problem)?;
    session.is_verbose = options.verbose;
    if options.debug {
        session.rules.limits.time *= DEBUG_SLOWDOWN;
    }
    if options.accepts_any_output {
        session.rules = session.rules.without_comparing();
    }

    let mut cases = match &options.cases {
        Some(folder) => judging::warn_about(Cases::find(folder, &[])?),
        None => judging::cases_of(problem)?,
    };
    let label = problem.label();
    if cases.is_empty() {
        // A contest's package may also have no binary to run, which is the greater fault.
        if problem.binaries.len() > 1 {
            problem.binary(None)?;
        }
        let folder = short(options.cases.as_ref().unwrap_or(&problem.testdata));
        let lacks_interactor = judging::lacks_interactor(problem)?;
        let answer = if session.rules.is_interactive() { "" } else { " --answer TEXT" };
        let advice = match options.cases {
            Some(_) => "add NAME.in and NAME.out".to_owned(),
            None if lacks_interactor => {
                format!(
                    "{SET_INTERACTOR}, and add its inputs with `{} add-case {label}`",
                    invocation::xtask()
                )
            }
            None => format!("add one with `{} add-case {label}{answer}`", invocation::xtask()),
        };
        writeln!(Console::Stdout, "{label}: no cases in {folder}; {advice}")?;
        return Ok(JudgeOutcome::NoCases);
    }
    if let Some(name) = &options.case {
        cases = vec![named(name, cases)?];
    }

    let program = match &options.command {
        Some(line) => Program::command_line(line)?,
        None => match compile::solver(problem, profile)? {
            Some(executable) => Program::executable(executable),
            None => return Ok(JudgeOutcome::DoesNotCompile),
        },
    };
    let verdicts = session.run(&label, &program, &cases, &mut Console::Stdout)?;
    if verdicts.outcome() == Outcome::Passed {
        return Ok(JudgeOutcome::Passed);
    }
    let wraps = options.command.is_none() && !options.debug;
    let suspects = if wraps { overflow::suspects(&verdicts) } else { Vec::new() };
    Ok(if verdicts.failures() == 0 {
        JudgeOutcome::Unanswered(suspects)
    } else {
        JudgeOutcome::Failed(suspects)
    })
}

/// The case of this name, or else the only one whose input's path ends so.
fn named(name: &str, cases: Vec<Case>) -> Result<Case> {
    if let Some(case) = cases.iter().find(|case| case.name == name) {
        return Ok(case.clone());
    }
    let end = Path::new(name.trim_start_matches("./"));
    let ends_so =
        |case: &&Case| case.input.ends_with(end) || case.input.with_extension("").ends_with(end);
    let near: Vec<_> = cases.iter().filter(ends_so).collect();
    let choices = match near[..] {
        [only] => return Ok(only.clone()),
        [] => cases.iter().collect(),
        _ => near,
    };
    let names: Vec<_> = choices.iter().map(|case| &*case.name).collect();
    let (name, names) = (name.escape_debug(), abridged(names.join(", ").as_bytes()));
    bail!("--case: no one case is named `{name}`; choose from {names}")
}
