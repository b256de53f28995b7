//! The solver against the naive reference.

#[path = "../lab/reference.rs"]
mod reference;

use boj_16173::{parse, solve};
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
    format!("{side}\n{cells}-1\n")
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
fn random_boards(#[values(2, 5, 12, 100)] longest_hop: usize) {
    let mut rng = fastrand::Rng::with_seed(longest_hop as u64);
    let mut answers = std::collections::HashSet::new();
    for _ in 0..100 {
        // Mostly short hops, so that both answers are common.
        let hop = |rng: &mut fastrand::Rng| if rng.bool() { 1 } else { rng.usize(..=longest_hop) };
        answers.insert(check(&board(rng.usize(2..=40), || hop(&mut rng))));
    }
    assert_eq!(answers.len(), 2);
}

#[rstest]
#[case(101, "HaruHaru")]
#[case(102, "Hing")]
#[case(301, "HaruHaru")]
fn the_longest_hop_lands_exactly(#[case] side: usize, #[case] expected: &str) {
    assert_eq!(answer(&board(side, || 100)), expected);
}
