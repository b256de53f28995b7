//! A search over (cell, leaps left) meets each cell up to K + 1 times. So find a good route and
//! a proof that none is shorter, and search only when the two disagree:
//!
//! 1. `direct`: on a fairly open board, some route is as short as it would be with no walls.
//! 2. `priced`: charge for leaps instead of limiting them. Each cell is then met once, and the
//!    right price gives a route and a lower bound that nearly always agree.
//! 3. `exact`: search the states that the bound cannot rule out.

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
