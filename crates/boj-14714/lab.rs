//! Generators, workloads and the explanation for `cargo xtask`. None of this is submitted.
#![allow(clippy::incompatible_msrv, reason = "no judge compiles this")]

#[path = "lab"]
mod lab {
    pub mod explain;
    #[cfg(test)]
    mod mistakes;
    pub mod reference;
}

use gridjump_lab::{Choices, Dice, Lab, line};

use crate::lab::{explain, reference};

/// The limit of the larger sibling, 14705.
const TIMED_SEATS: usize = 500_000;

fn lab() -> Lab {
    Lab::new(reference::answer)
        .generator("random", random)
        .shape("even-odds", even_odds)
        .shape("shared-factors", shared_factors)
        .shape("short-cycle", short_cycle)
        .shape("long-chase", long_chase)
        .workload("far", |dice| line([TIMED_SEATS * dice.scale() - 1, 1, 2, 2, 2]))
        .workload("never", |dice| line([TIMED_SEATS * dice.scale(), 1, 2, 2, 4]))
        .max_scale(200_000)
        .explain(boj_14714::parse, explain::explain)
}

fn main() -> std::process::ExitCode {
    lab().main()
}

fn random(dice: &mut Dice) -> String {
    let seats = seats(dice);
    let [a, b] = [(); 2].map(|()| dice.number(1..=seats));
    dice.require(a != b);
    line([seats, a, b, dice.number(1..=seats - 1), dice.number(1..=seats - 1)])
}

fn seats(dice: &mut Dice) -> usize {
    dice.size(2..=500)
}

/// What `random` must draw for B to sit `gap` seats after A.
fn choices(dice: &mut Dice, seats: usize, gap: usize, [step_a, step_b]: [usize; 2]) -> Choices {
    let a = dice.number(0..=seats - 1);
    let numbers = [seats, a + 1, (a + gap) % seats + 1, step_a, step_b];
    numbers.into_iter().fold(Choices::default(), Choices::number)
}

/// Any gap and steps, each as likely.
fn even_odds(dice: &mut Dice) -> Choices {
    let seats = seats(dice);
    let [gap, step_a, step_b] = [(); 3].map(|()| 1 + dice.below(seats - 1));
    choices(dice, seats, gap, [step_a, step_b])
}

/// Steps that are multiples of N's divisors, so that each token keeps to a part of the ring.
fn shared_factors(dice: &mut Dice) -> Choices {
    let seats = seats(dice);
    let small = (1..=seats.isqrt()).filter(|factor| seats % factor == 0);
    let divisors: Vec<_> = small.flat_map(|d| [d, seats / d]).filter(|&d| d < seats).collect();
    let [gap, step_a, step_b] = [(); 3].map(|()| {
        let divisor = dice.pick(&divisors);
        divisor * (1 + dice.below(seats / divisor - 1))
    });
    choices(dice, seats, gap, [step_a, step_b])
}

/// One token is back at its seat after two to four steps, so positions recur on either turn.
fn short_cycle(dice: &mut Dice) -> Choices {
    let period = dice.pick(&[2, 3, 3, 4]);
    let short = (seats(dice) / period).max(1);
    let seats = short * period;
    let [gap, other] = [(); 2].map(|()| 1 + dice.below(seats - 1));
    let steps = dice.pick(&[[short, other], [seats - short, other], [other, short]]);
    choices(dice, seats, gap, steps)
}

/// Steps of one length, or nearly, and a gap that takes the most of them.
fn long_chase(dice: &mut Dice) -> Choices {
    let seats = seats(dice);
    let step = dice.number(1..=seats - 1);
    let other = dice.pick(&[step, seats - step, 2 * step % seats, seats / 2]);
    let steps_apart = dice.pick(&[1, seats / 2, seats / 2, seats / 2 + 1]);
    choices(dice, seats, (step * steps_apart % seats).max(1), [step, other])
}
