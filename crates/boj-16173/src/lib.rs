//! Hops only go right or down, so every way into a cell starts earlier in reading order.
//! One sweep in that order marks all that can be reached, with no queue and no second visit.

use std::fmt;

use grid_core::{Grid, Input, Result, Size, sweep};

const MAX_SIDE: usize = 2000;

pub struct Board {
    /// How far each cell sends the jelly. The goal holds 0 in place of the input's -1.
    pub hops: Grid<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Reachable,
    Unreachable,
}

pub fn parse(input: &mut Input) -> Result<Board> {
    let side = input.number("N", 1..=MAX_SIDE)?;
    let size = Size { rows: side, cols: side };
    let mut hops = input.numbers(size.area() - 1, "a cell", 0..=100)?;
    input.number("the goal", -1..=-1)?;
    hops.push(0);
    Ok(Board { hops: Grid::from_vec(size, hops) })
}

pub fn solve(board: &Board) -> Answer {
    if sweep(&board.hops, true, |reached, from| *reached |= from) {
        Answer::Reachable
    } else {
        Answer::Unreachable
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Answer::Reachable => "HaruHaru",
            Answer::Unreachable => "Hing",
        })
    }
}
