//! The solver against the naive reference.

#[path = "../lab/reference.rs"]
mod reference;

use boj_1890::{parse, solve};
use grid_core::Input;
use rstest::rstest;

fn answer(input: &str) -> String {
    solve(&parse(&mut Input::new(input)).unwrap()).to_string()
}

fn check(input: &str) -> String {
    let expected = reference::answer(input);
    assert_eq!(answer(input), expected, "for\n{input}");
    expected
}

fn board(side: usize, mut hop: impl FnMut() -> usize) -> String {
    let cells: String = (1..side * side).map(|_| format!("{} ", hop())).collect();
    format!("{side}\n{cells}0\n")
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

#[rstest]
fn random_boards(#[values(0, 1)] shortest: usize, #[values(2, 4, 9)] longest: usize) {
    let mut rng = fastrand::Rng::with_seed((10 * shortest + longest) as u64);
    for _ in 0..40 {
        check(&board(rng.usize(2..=50), || rng.usize(shortest..=longest)));
    }
}

#[test]
fn counts_on_both_sides_of_128_bits() {
    let mut rng = fastrand::Rng::with_seed(128);
    let mut fits = Vec::new();
    for side in (64..=70).chain([150]) {
        fits.push(check(&board(side, || 1)).parse::<u128>().is_ok());
        check(&board(side, || 1 + usize::from(rng.u8(..50) == 0)));
    }
    assert!(fits.contains(&true) && fits.contains(&false));
}
