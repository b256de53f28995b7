//! Whether the tokens can be on one seat after exactly t moves is a question of arithmetic.
//!
//! By then A has made a = ceil(t / 2) moves and B has made b = floor(t / 2). If i of A's go
//! right and j of B's go left, the tokens meet when
//!
//! ```text
//! 2 DA i + 2 DB j = B - A + a DA + b DB  (mod N),   0 <= i <= a,   0 <= j <= b.
//! ```
//!
//! The i that have any j are evenly spaced, and their least j are evenly spaced modulo a period,
//! so a recursion like Euclid's finds the smallest of them. A meeting after t moves gives one
//! after t + 4, with each token going there and back, so bisection finds the first: O(log² N).

mod modular;

use std::fmt;

use grid_core::{Input, Result};

use modular::{Multiples, lowest_residue};

const MAX_SEATS: u32 = 100_000_000;

pub struct Ring {
    pub seats: u32,
    /// Where the token that moves first starts; seats are numbered from 1.
    pub a: u32,
    pub b: u32,
    pub step_a: u32,
    pub step_b: u32,
}

/// The fewest moves, if the tokens can meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Answer(pub Option<u32>);

pub fn parse(input: &mut Input) -> Result<Ring> {
    let seats = input.number("N", 2..=MAX_SEATS)?;
    Ok(Ring {
        seats,
        a: input.number("A", 1..=seats)?,
        b: input.number("B", 1..=seats)?,
        step_a: input.number("DA", 1..=seats - 1)?,
        step_b: input.number("DB", 1..=seats - 1)?,
    })
}

pub fn solve(ring: &Ring) -> Answer {
    let meets_after = meeting_test(ring);
    let first_in_block = |block: u32| (4 * block..4 * block + 4).find(|&moves| meets_after(moves));
    // N net steps bring a token back, so neither needs more than N / 2 either way: tokens that
    // can meet at all can do so within N + 1 moves.
    let (mut low, mut high) = (0, (ring.seats + 1) / 4);
    let mut first = first_in_block(high);
    while first.is_some() && low < high {
        let middle = (low + high) / 2;
        match first_in_block(middle) {
            Some(moves) => (high, first) = (middle, Some(moves)),
            None => low = middle + 1,
        }
    }
    Answer(first)
}

/// A test of whether the tokens can be on one seat after exactly so many moves.
fn meeting_test(ring: &Ring) -> impl Fn(u32) -> bool {
    let gap = i64::from(ring.b) - i64::from(ring.a);
    let (step_a, step_b) = (i64::from(ring.step_a), i64::from(ring.step_b));
    let of_b = Multiples::new(2 * step_b, ring.seats.into());
    // B can make up any multiple of its gcd with N; A must supply the remainder.
    let of_a = Multiples::new(2 * step_a, of_b.gcd);
    let j_step = of_b.least_factor(-2 * step_a * of_a.period);
    move |moves| {
        let (a, b) = (i64::from(moves - moves / 2), i64::from(moves / 2));
        let target = gap + a * step_a + b * step_b;
        if target % of_a.gcd != 0 {
            return false;
        }
        let i = of_a.least_factor(target);
        let j = of_b.least_factor(target - 2 * step_a * i);
        i <= a && lowest_residue(j, j_step, (a - i) / of_a.period, of_b.period) <= b
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(moves) => write!(f, "{moves}"),
            None => f.write_str("Evil Galazy"),
        }
    }
}
