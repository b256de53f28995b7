//! A step gains at most 1 on the distance to the goal and a leap at most 3. So a route that
//! only goes right and down, and takes all K leaps, cannot be beaten.

use crate::board::Board;

const NO_ROUTE: u8 = u8::MAX;

/// The answer, if such a route is easy to find.
pub fn fewest_moves(board: &Board) -> Option<u32> {
    let needed = leaps_needed(board);
    let stride = board.stride;
    let (mut cell, mut left, mut moves) = (board.start, board.max_leaps, 0);
    while cell != board.goal {
        // Leap whenever the rest of the way can spare it.
        let leap = [stride + 2, 2 * stride + 1].iter().copied().find(|by| needed[cell + by] < left);
        let step = [1, stride].iter().copied().find(|by| needed[cell + by] <= left);
        cell += leap.or(step)?;
        left -= u8::from(leap.is_some());
        moves += 1;
    }
    (left == 0).then_some(moves)
}

/// For each cell, the fewest leaps to the goal going only right and down.
fn leaps_needed(board: &Board) -> Vec<u8> {
    let stride = board.stride;
    let width = stride - 2;
    let mut needed = vec![NO_ROUTE; board.open.len()];
    let mut right = 0; // the sweep starts at the goal, which needs none
    for first in (board.start..board.goal + 1).step_by(stride).rev() {
        let (above, below) = needed.split_at_mut(first + stride);
        let (row, open) = (&mut above[first..][..width], &board.open[first..][..width]);
        let (down, wide, tall) =
            (&below[..width], &below[2..][..width], &below[stride + 1..][..width]);
        // Moves into the rows below come first, in a loop of their own that vectorises.
        for col in 0..width {
            row[col] = down[col].min(wide[col].min(tall[col]).saturating_add(1));
        }
        for (here, &open) in row.iter_mut().zip(open).rev() {
            right = right.min(*here) | if open { 0 } else { NO_ROUTE };
            *here = right;
        }
        right = NO_ROUTE;
    }
    needed
}
