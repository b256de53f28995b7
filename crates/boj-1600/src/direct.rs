//! A step gains at most 1 on the distance to the goal and a leap at most 3. So a route that
//! only goes right and down, and takes all K leaps, cannot be beaten.

use crate::board::Board;

const NO_ROUTE: u8 = u8::MAX;

/// The length of such a route, if one is found.
pub fn fewest_moves(board: &Board) -> Option<u32> {
    let needed = leaps_needed(board);
    // How far each move goes, and the leaps that it uses. Leap whenever the rest can spare it.
    let choices = [(board.stride + 2, 1), (2 * board.stride + 1, 1), (1, 0), (board.stride, 0)];
    let (mut cell, mut leaps_left, mut moves) = (board.start, board.max_leaps, 0);
    while cell != board.goal {
        let fits =
            |&(by, leaps): &(usize, u8)| needed[cell + by].saturating_add(leaps) <= leaps_left;
        let (by, leaps) = choices[choices.iter().position(fits)?];
        (cell, leaps_left, moves) = (cell + by, leaps_left - leaps, moves + 1);
    }
    (leaps_left == 0).then_some(moves)
}

/// For each cell, the fewest leaps to the goal going only right and down.
fn leaps_needed(board: &Board) -> Vec<u8> {
    let (stride, width) = (board.stride, board.width());
    let mut needed = vec![NO_ROUTE; board.open.len()];
    // What the cell to the right needs. The sweep starts at the goal, which needs none.
    let mut right = 0;
    for first in board.row_starts().rev() {
        let (row, below) = needed[first..].split_at_mut(stride);
        // Moves into the rows below get a loop of their own, which vectorises.
        for col in 0..width {
            let by_leap = below[col + 2].min(below[col + stride + 1]).saturating_add(1);
            row[col] = below[col].min(by_leap);
        }
        for (here, &open) in row[..width].iter_mut().zip(&board.open[first..]).rev() {
            right = right.min(*here) | if open { 0 } else { NO_ROUTE };
            *here = right;
        }
        right = NO_ROUTE;
    }
    needed
}
