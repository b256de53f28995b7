//! `b`: keeps the solution as the problem's reference.

use anyhow::Result;
use gridjump_judge::Problem;

pub fn start(_: &Problem) -> Result<()> {
    Ok(())
}
