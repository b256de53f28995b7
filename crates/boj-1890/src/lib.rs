//! Hops only go right or down, so one sweep in reading order can add each cell's number of
//! routes to the two cells that it hops to.
//!
//! Counts on the way may be huge even when the answer is 0. So the first sweep saturates: each
//! cell gets the lesser of its true count and `u128::MAX`, which is exact wherever it is below
//! that. Only an answer that is itself huge pays for a second sweep, in long arithmetic.

mod natural;

use grid_core::{Grid, Input, Result, Size, sweep};

pub use natural::Natural;

const MAX_SIDE: usize = 2000;

pub struct Board {
    /// How far each cell sends the piece; 0 is a dead end.
    pub hops: Grid<u8>,
}

pub fn parse(input: &mut Input) -> Result<Board> {
    let side = input.number("N", 1..=MAX_SIDE)?;
    let size = Size { rows: side, cols: side };
    let mut hops = input.numbers(size.area() - 1, "a cell", 0..=9)?;
    hops.push(input.number("the goal", 0..=0)?);
    Ok(Board { hops: Grid::from_vec(size, hops) })
}

pub fn solve(board: &Board) -> Natural {
    match sweep(&board.hops, 1_u128, |routes, more| *routes = routes.saturating_add(*more)) {
        u128::MAX => sweep(&board.hops, Natural::from(1), |routes, more| *routes += more),
        routes => Natural::from(routes),
    }
}
