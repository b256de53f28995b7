//! Kinds of board, for the generators and the workloads alike.

use std::collections::VecDeque;

use grid_core::{Grid, Move, Pos, Size};
use gridjump_lab::{Dice, lines};

/// 0 is open and 1 is a wall.
pub type Board = Grid<u8>;

pub fn input(leaps: usize, board: &Board) -> String {
    let Size { rows, cols } = board.size();
    format!("{leaps}\n{cols} {rows}\n{}", lines(board))
}

/// Walls where `is_wall` says so, but for the start and the goal.
pub fn walled(size: Size, mut is_wall: impl FnMut(Pos) -> bool) -> Board {
    let is_end = |pos| pos == Pos::ORIGIN || pos == size.bottom_right();
    Grid::from_fn(size, |pos| u8::from(!is_end(pos) && is_wall(pos)))
}

/// How many king's moves lie between a cell and the goal.
pub fn rings_from_goal(size: Size, pos: Pos) -> usize {
    (size.rows - 1 - pos.row).max(size.cols - 1 - pos.col)
}

/// Random walls, with this share of the cells. Both corners have a little room.
pub fn scattered(dice: &mut Dice, size: Size, share: f64) -> Board {
    let room = size.rows.min(size.cols).min(30) / 10;
    let is_far = |pos: Pos| pos.row.max(pos.col).min(rings_from_goal(size, pos)) >= room;
    walled(size, |pos| is_far(pos) && dice.chance(share))
}

/// The board with a wall around its goal that no leap can cross.
pub fn sealed(board: &Board) -> Board {
    walled(board.size(), |pos| board[pos] == 1 || rings_from_goal(board.size(), pos) <= 2)
}

/// One corridor to and fro. A leap crosses its walls only if they are 1 thick.
pub fn snake(size: Size, width: usize, thickness: usize) -> Board {
    let period = width + thickness;
    let door = |row: usize| if row / period % 2 == 0 { size.cols - 1 } else { 0 };
    walled(size, |pos| {
        pos.row + 1 < size.rows && pos.row % period >= width && pos.col != door(pos.row)
    })
}

/// A snake with a stone in each of its walls, so that two leaps cross it.
pub fn stepping_stones(dice: &mut Dice, size: Size) -> Board {
    let mut board = snake(size, 4, 3);
    (5..size.rows).step_by(7).for_each(|row| board[Pos::new(row, dice.below(size.cols))] = 0);
    board
}

/// Walls around the goal, one within the other, with their doors at alternate ends.
pub fn spiral(size: Size, thickness: usize) -> Board {
    let period = thickness + 1;
    walled(size, |pos| {
        let ring = rings_from_goal(size, pos);
        let is_door = if ring / period % 2 == 0 {
            pos.row + 1 == size.rows
        } else {
            pos.col + 1 == size.cols
        };
        let is_outermost = ring / period == rings_from_goal(size, Pos::ORIGIN) / period;
        ring % period > 0 && !is_door && !is_outermost
    })
}

/// Dead ends that hang from the top row and point at the goal. Only the last one is open.
pub fn comb(size: Size) -> Board {
    walled(size, |Pos { row, col }| {
        let is_tooth = (size.cols - 1 - col) % 3 == 0 && row + 3 < size.rows;
        row > 0 && col + 1 < size.cols && !is_tooth
    })
}

/// Closed rooms of this side, with thin walls between them that only a leap crosses.
pub fn rooms(size: Size, side: usize) -> Board {
    let is_wall = |at: usize, end: usize| at % (side + 1) == side && at + 1 < end;
    walled(size, |pos| is_wall(pos.row, size.rows) || is_wall(pos.col, size.cols))
}

/// The fewest leaps with which the goal can be reached at all.
pub fn leaps_needed(board: &Board) -> Option<usize> {
    let size = board.size();
    let mut is_done = Grid::filled(size, false);
    let mut queue = VecDeque::from([(Pos::ORIGIN, 0)]);
    while let Some((pos, leaps)) = queue.pop_front() {
        if pos == size.bottom_right() {
            return Some(leaps);
        }
        if !std::mem::replace(&mut is_done[pos], true) {
            let is_new = |&to: &Pos| board[to] == 0 && !is_done[to];
            let steps = size.neighbours(pos, Move::SIDES).filter(is_new);
            steps.for_each(|to| queue.push_front((to, leaps)));
            queue.extend(
                size.neighbours(pos, Move::KNIGHT).filter(is_new).map(|to| (to, leaps + 1)),
            );
        }
    }
    None
}
