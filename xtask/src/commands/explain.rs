//! `xtask explain`

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use gridjump_judge::{Workspace, decode, plain};
use gridjump_stress::lab_messages::Request;

use crate::console::{Console, note};
use crate::lab::LabBinary;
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
    let problem = args.problem.resolve(&Workspace::discover(None)?)?;
    if let Some(path) = &args.svg {
        ensure!(!is_other_work(path), "--svg: {} exists, and is no picture", path.display());
    }
    let request = Request::Explain { svg: args.svg.is_some() };
    let Some(report_on) =
        LabBinary::build(&problem)?.report_on(&request, &plain(&stdin::read()?))?
    else {
        return Ok(Outcome::Failed);
    };
    write!(Console::Stdout, "{}", report_on.text.unwrap_or_default())?;
    if let Some(path) = args.svg {
        let none = || format!("--svg: {} draws no picture of this", problem.label());
        files::replace(&path, report_on.svg.with_context(none)?.as_bytes())?;
        note!("drew {}", path.display());
    }
    Ok(Outcome::Passed)
}

/// A source may lie anywhere and have any name, so only an SVG or an empty file is replaced.
fn is_other_work(path: &Path) -> bool {
    let is_svg =
        path.canonicalize().is_ok_and(|real| real.extension().is_some_and(|it| it == "svg"));
    let is_picture = |saved: Vec<u8>| saved.is_empty() || decode(&saved).starts_with(b"<svg");
    path.is_file() && !is_svg && !fs::read(path).is_ok_and(is_picture)
}
