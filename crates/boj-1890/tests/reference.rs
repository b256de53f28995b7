//! The solver against the naive reference.

#[path = "../../../testdata/comparison.rs"]
mod comparison;
#[path = "../../../testdata/hop_boards.rs"]
mod hop_boards;
#[path = "../lab/reference.rs"]
mod reference;

use boj_1890::{parse, solve};
use comparison::check;
use hop_boards::board;
use rstest::rstest;

const GOAL: i8 = 0;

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
