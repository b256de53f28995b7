//! A grid of tolls: the least sum along a route from corner to corner, both ends included.

use grid_core::prelude::*;

fn solve(input: &mut Input, out: &mut Output) -> Result<()> {
    let size = Size { rows: input.number("H", 1..)?, cols: input.number("W", 1..)? };
    let tolls = input.grid::<u16>(size, "a toll", 0..=999)?;
    let search = tolls.flood_by_cost([Pos::ORIGIN], Move::SIDES, |&toll| Some(toll.into()));
    out.line(u64::from(tolls[Pos::ORIGIN]) + search.distance(size.bottom_right()).unwrap());
    Ok(())
}

fn main() -> ExitCode {
    run_batch(solve)
}
