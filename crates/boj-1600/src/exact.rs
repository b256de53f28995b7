//! Breadth-first search over (cell, leaps left). A state is dropped if its cell was reached
//! no later with at least as many leaps, since that state can do all that this one can.

use crate::board::{Board, Cell};

/// The fewest moves over the states that `keep(cell, moves, leaps left)` accepts.
pub fn fewest_moves(board: &Board, mut keep: impl FnMut(Cell, u32, u8) -> bool) -> Option<u32> {
    // The fewest leaps left with which each cell is still worth entering.
    let mut bar: Vec<u8> = board.open.iter().map(|&open| if open { 0 } else { u8::MAX }).collect();
    let (mut layer, mut next) = (vec![(board.start, board.max_leaps)], Vec::new());
    let mut moves = 0;
    while !layer.is_empty() {
        for (cell, left) in layer.drain(..) {
            if cell == board.goal {
                return Some(moves);
            }
            let mut enter = |to: Cell, left: u8| {
                if left >= bar[to] {
                    bar[to] = left + 1;
                    if keep(to, moves + 1, left) {
                        next.push((to, left));
                    }
                }
            };
            board.steps(cell).iter().for_each(|&to| enter(to, left));
            if left > 0 {
                board.leaps(cell).iter().for_each(|&to| enter(to, left - 1));
            }
        }
        std::mem::swap(&mut layer, &mut next);
        moves += 1;
    }
    None
}
