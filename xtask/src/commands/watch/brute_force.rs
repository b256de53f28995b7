//! `b`: keeps the solution as the problem's reference.

use std::fs;

use anyhow::{Context, Result, ensure};
use gridjump_judge::Problem;

use crate::console::{note, short};
use crate::files;
use crate::user_command::UserCommand;

/// Copies the solution unless a brute force is there, and opens that.
pub fn start(problem: &Problem) -> Result<()> {
    let path = problem.brute_force().unwrap_or_else(|| problem.brute_force_path("rs"));
    if path.exists() {
        note!("{} is there already, and stays as it is", short(&path));
    } else {
        ensure!(problem.reference()?.is_none(), "{} has a `reference` key", problem.label());
        let source = &problem.binary(None)?.source;
        files::create(
            &path,
            &fs::read(source).with_context(|| format!("cannot read {}", short(source)))?,
        )?;
        note!("copied the solution to {}, which is now the reference", short(&path));
    }
    UserCommand::of(problem, "open")?.map_or(Ok(()), |editor| editor.open(&path))
}
