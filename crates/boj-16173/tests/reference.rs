//! The solver against the naive reference.

#[path = "../../../testdata/comparison.rs"]
mod comparison;
#[path = "../../../testdata/hop_boards.rs"]
mod hop_boards;
#[path = "../lab/reference.rs"]
mod reference;

use boj_16173::{parse, solve};
use comparison::{answer, check};
use hop_boards::board;
use rstest::rstest;

const GOAL: i8 = -1;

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
