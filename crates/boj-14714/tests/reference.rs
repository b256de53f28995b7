//! The solver against the naive reference.

#[path = "../../../testdata/comparison.rs"]
mod comparison;
#[path = "../lab/reference.rs"]
mod reference;

use boj_14714::{parse, solve};
use comparison::{answer, check};
use rstest::rstest;

#[test]
fn every_small_ring() {
    for seats in 2..=20 {
        for b in 1..=seats {
            for step_a in 1..seats {
                for step_b in 1..seats {
                    check(&format!("{seats} {} {b} {step_a} {step_b}", seats / 2));
                }
            }
        }
    }
}

#[rstest]
#[case::within_the_judges_limit(500, 3000)]
#[case::far_past_it(30_000, 100)]
fn random_rings(#[case] most_seats: u32, #[case] rounds: u32) {
    let mut rng = fastrand::Rng::with_seed(most_seats.into());
    for _ in 0..rounds {
        // Steps that are small, or that share a factor with N, make the longest games.
        let factor = rng.u32(1..=12);
        let seats = factor * rng.u32(2..=most_seats / factor);
        let [step_a, step_b] = [(); 2].map(|()| match rng.u8(..3) {
            0 => rng.u32(1..seats.min(5)),
            1 => factor * rng.u32(1..seats / factor),
            _ => rng.u32(1..seats),
        });
        let [a, b] = [(); 2].map(|()| rng.u32(1..=seats));
        check(&format!("{seats} {a} {b} {step_a} {step_b}"));
    }
}

/// With equal steps, each move changes the gap by one step, so the answer is how many steps
/// apart the tokens start, up to half the ring.
#[rstest]
fn the_largest_ring(
    #[values(1, 61_803_399, 99_999_999)] step: u64,
    #[values(1, 12_345_678, 50_000_000)] apart: u64,
) {
    let b = 1 + step * apart % 100_000_000;
    assert_eq!(answer(&format!("100000000 1 {b} {step} {step}")), apart.to_string());
}
