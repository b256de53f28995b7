//! `xtask submit`

use std::process::{Command, ExitStatus};

use anyhow::{Context, Result};
use gridjump_judge::{Problem, Workspace};

use super::bundle;
use crate::console::{note, short};
use crate::files;
use crate::outcome::Outcome;
use crate::round::Round;
use crate::selection::Single;
use crate::user_command::UserCommand;

/// Check a problem as `watch` does, and if it is ready, hand it to your own submitting tool
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    problem: Single,

    /// Compare no output; a crash or a time-out still counts
    #[arg(long)]
    no_cases: bool,

    /// Submit anything that compiles and fits
    #[arg(long)]
    force: bool,
}

pub fn run(args: Args) -> Result<Outcome> {
    let workspace = Workspace::discover(None)?;
    let problem = args.problem.resolve(&workspace)?;
    problem.metadata()?;
    command_for(&problem)?;
    let round = Round {
        problem: &problem,
        workspace: &workspace,
        copies: false,
        is_repeated: false,
        accepts_any_output: args.no_cases,
        way_out: Some("nothing was submitted, but `--force` would"),
    };
    let Some(bundle) = (if args.force { round.force()? } else { round.run() }) else {
        return Ok(Outcome::Failed);
    };
    Ok(outcome_of(tool_for(&problem, bundle.as_bytes())?.status().context("cannot run `submit`")?))
}

/// The user's tool, with a copy of the bundle that no later save or command replaces.
pub fn tool_for(problem: &Problem, bundle: &[u8]) -> Result<Command> {
    let copy = bundle::usual_path(&problem.target_dir().join("submitted"), &problem.label());
    files::replace(&copy, bundle)?;
    Ok(command_for(problem)?.with_file(&copy))
}

pub fn command_for(problem: &Problem) -> Result<UserCommand> {
    UserCommand::of(problem, "submit")?.with_context(|| {
        format!(
            "xtask logs in nowhere, so name a tool that does, in {}:\n\n    \
             [workspace.metadata.judge]\n    submit = \"submitter {{{{url}}}} rust {{{{file}}}}\"",
            short(&problem.workspace_root().join("Cargo.toml"))
        )
    })
}

/// Some tools exit with 1 on a wrong answer, and so a failure does not mean that nothing was sent.
pub fn outcome_of(status: ExitStatus) -> Outcome {
    if status.success() {
        return Outcome::Passed;
    }
    note!(
        "the `submit` command ended with {status}; see on the judge's site whether it was submitted"
    );
    Outcome::Failed
}
