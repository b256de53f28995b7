//! Measure every cell by its distance in steps. If no leap saves more than S on that measure, no
//! route saves more than K times S. So a route with K leaps that each save S cannot be beaten.

use crate::board::{Board, Cell};
use crate::layers::{Layer, Moves};

/// The length of such a route, if one is found from the layer without leaps.
pub fn fewest_moves(board: &Board, layer: &Layer) -> Option<u32> {
    let (steps, saving) = (&layer.moves, layer.best_saving());
    // The measure is infinite where steps do not reach, and then it proves nothing.
    let total = steps[board.goal] - saving * Moves::from(board.max_leaps);
    if !total.is_finite() {
        return None;
    }
    // Walk back from the goal, and take each leap that saves the most.
    let (mut cell, mut leaps_left) = (board.goal, board.max_leaps);
    while leaps_left > 0 {
        let gaining = |cells: &[Cell], gain| {
            cells.iter().copied().find(|&from| steps[from] + gain == steps[cell])
        };
        let by_leap = gaining(&board.leaps(cell), saving + 1.0);
        leaps_left -= u8::from(by_leap.is_some());
        cell = by_leap.or_else(|| gaining(&board.steps(cell), 1.0))?;
    }
    Some(total as u32)
}
