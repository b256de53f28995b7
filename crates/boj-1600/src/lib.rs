//! A search over (cell, leaps left) meets each cell up to K + 1 times, one at a time. `layers` does
//! that work for many cells at once. Often it is not needed, because a route turns up whose leaps
//! all save as much as a leap can: `direct` looks for one on open boards, `shortcuts` in corridors.

mod board;
mod direct;
mod layers;
mod shortcuts;
#[cfg(test)]
mod tests;

use std::fmt;

use grid_core::{Grid, Input, Pos, Result, Size};

use board::Board;
use layers::Layer;

const MAX_LEAPS: u8 = 200;
const MAX_SIDE: usize = 2000;

pub struct Maze {
    /// The most that a route may take.
    pub leaps: u8,
    /// 0 is open and 1 is a wall.
    pub cells: Grid<u8>,
}

impl Maze {
    pub fn is_open(&self, pos: Pos) -> bool {
        self.cells[pos] == 0
    }
}

/// The fewest moves, if any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Answer(pub Option<u32>);

pub fn parse(input: &mut Input) -> Result<Maze> {
    let leaps = input.number("K", 0..=MAX_LEAPS)?;
    let cols = input.number("W", 1..=MAX_SIDE)?;
    let rows = input.number("H", 1..=MAX_SIDE)?;
    let size = Size { rows, cols };
    let mut cells = read_while_swapped(input, size)?;
    cells.extend(input.numbers(size.area() - cells.len(), "a cell", 0..=1)?);
    Ok(Maze { leaps, cells: Grid::from_vec(size, cells) })
}

/// Reads cells while their lines are as long as a column, and warns if all lines are.
fn read_while_swapped(input: &mut Input, size: Size) -> Result<Vec<u8>> {
    let (Size { rows, cols }, mut cells) = (size, Vec::new());
    while rows != cols && input.is_at_line_end() == (cells.len() % rows == 0) {
        if cells.len() == size.area() {
            input.warn(format!("rows of {rows} read as {cols} wide; width and height swapped?"));
            break;
        }
        cells.push(input.number("a cell", 0..=1)?);
    }
    Ok(cells)
}

pub fn solve(maze: &Maze) -> Answer {
    let board = Board::new(maze);
    if board.is_goal_walled_in() {
        return Answer(None);
    }
    Answer(direct::fewest_moves(&board).or_else(|| {
        let layer = Layer::without_leaps(&board);
        shortcuts::fewest_moves(&board, &layer).or_else(|| layer.fewest_moves())
    }))
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0.map_or(-1, i64::from))
    }
}
