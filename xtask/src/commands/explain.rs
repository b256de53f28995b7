//! `cargo xtask explain`

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use gridjump_judge::Workspace;
use serde_json::json;

use crate::console::{Console, note};
use crate::lab::{Lab, Reading};
use crate::outcome::Outcome;
use crate::selection::Single;
use crate::{files, stdin};

/// Show the answer to the input on stdin, and why it is right
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    problem: Single,

    /// Also draw it into this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<Outcome> {
    let workspace = Workspace::discover(None)?;
    let problem = &args.problem.resolve(&workspace)?;
    let lab = Lab::build(problem)?;
    let request = json!({ "do": "explain", "svg": args.svg.is_some() });
    let reading: Reading = lab.ask(&request, stdin::as_file(&stdin::read()?)?.into())?;
    if !reading.report() {
        return Ok(Outcome::Failed);
    }
    write!(Console::Stdout, "{}", reading.text.unwrap_or_default())?;
    if let Some(path) = args.svg {
        let svg = reading
            .svg
            .with_context(|| format!("--svg: {} draws no picture of this", problem.name))?;
        files::replace(&path, svg.as_bytes())?;
        note!("drew {}", path.display());
    }
    Ok(Outcome::Passed)
}
