//! Reaching a cell later is only worth it with more leaps left, so a breadth-first search
//! enters a cell again only then.

use std::collections::VecDeque;
use std::fmt;

use grid_core::{Grid, Input, Move, Pos, Result, Size};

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
    let size = maze.cells.size();
    let mut most_left = Grid::filled(size, None);
    let mut queue = VecDeque::from([(Pos::ORIGIN, maze.leaps, 0)]);
    while let Some((pos, left, moves)) = queue.pop_front() {
        if pos == size.bottom_right() {
            return Answer(Some(moves));
        }
        let steps = size.neighbours(pos, Move::SIDES).map(|to| (to, Some(left)));
        let leaps = size.neighbours(pos, Move::KNIGHT).map(|to| (to, left.checked_sub(1)));
        for (to, left) in steps.chain(leaps) {
            if maze.is_open(to) && left > most_left[to] {
                most_left[to] = left;
                queue.extend(left.map(|left| (to, left, moves + 1)));
            }
        }
    }
    Answer(None)
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0.map_or(-1, i64::from))
    }
}
