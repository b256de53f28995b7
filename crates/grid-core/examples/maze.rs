//! Rows of `.` and `#`: the fewest moves over `.` from corner to corner, or -1.

use grid_core::prelude::*;

fn solve(input: &mut Input, out: &mut Output) -> Result<()> {
    let size = Size { rows: input.number("H", 1..)?, cols: input.number("W", 1..)? };
    let maze = input.char_grid(size)?;
    let search = maze.flood([Pos::ORIGIN], Move::SIDES, |&cell| cell == '.');
    out.line(search.distance(size.bottom_right()).map_or(-1, i64::from));
    Ok(())
}

fn main() -> ExitCode {
    run_batch(solve)
}
