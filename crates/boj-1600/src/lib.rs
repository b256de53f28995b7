//! A search over (cell, leaps left) meets each cell up to K + 1 times. So look first for a route
//! and a lower bound that agree: `direct` finds them on a fairly open board, and `priced` nearly
//! everywhere else. Only if a gap remains does `exact` search, where the bound leaves room.

mod board;
mod direct;
mod exact;
mod priced;
mod table;
#[cfg(test)]
mod tests;

use std::fmt;

use grid_core::{Grid, Input, Pos, Result, Size};

use board::Board;

const MAX_LEAPS: u8 = 200;
const MAX_SIDE: usize = 2000;

pub struct Maze {
    /// The most leaps that a route may take.
    pub leaps: u8,
    /// 0 is open and 1 is a wall.
    pub cells: Grid<u8>,
}

impl Maze {
    pub fn is_open(&self, pos: Pos) -> bool {
        self.cells[pos] == 0
    }
}

/// The fewest moves, if the goal can be reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Answer(pub Option<u32>);

pub fn parse(input: &mut Input) -> Result<Maze> {
    let leaps = input.number("K", 0..=MAX_LEAPS)?;
    let cols = input.number("W", 1..=MAX_SIDE)?;
    let rows = input.number("H", 1..=MAX_SIDE)?;
    Ok(Maze { leaps, cells: input.grid(Size { rows, cols }, "a cell", 0..=1)? })
}

pub fn solve(maze: &Maze) -> Answer {
    let board = Board::new(maze);
    Answer(direct::fewest_moves(&board).or_else(|| priced::fewest_moves(&board)))
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0.map_or(-1, i64::from))
    }
}
