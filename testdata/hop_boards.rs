//! The square boards of 16173 and 1890. The test that includes this file supplies `check`, and
//! `GOAL`, the number in the last cell.

use rstest::rstest;

use super::{GOAL, check};

pub fn board(side: usize, mut hop: impl FnMut() -> usize) -> String {
    let cells: String = (1..side * side).map(|_| format!("{} ", hop())).collect();
    format!("{side}\n{cells}{GOAL}\n")
}

#[rstest]
fn every_small_board(#[values(1, 2, 3)] side: usize) {
    // Hops of `side` and more all leave the board.
    let choices = side + 1;
    for mut code in 0..choices.pow((side * side - 1) as u32) {
        check(&board(side, || {
            let hop = code % choices;
            code /= choices;
            hop
        }));
    }
}
