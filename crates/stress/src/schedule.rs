//! Decides how large the next input is.
//!
//! Most faults show on small inputs, which also cost the reference least; a few need the largest.
//! So two kinds of step take turns. *Small* steps hover at a few hundred bytes, whatever the ranges.
//! *Climbing* steps go from tiny to the limit, and each puts us in debt for small ones.

use fastrand::Rng;
use gridjump_input::LARGEST_GROWTH;

/// The small steps before the first climb: about a second of a native program's runs.
const OPENING_DEBT: usize = 500;
/// Each source starts with this many inputs of its least sizes, which hidden tests nearly always hold.
const SMALLEST_STEPS: usize = 2;
/// A climbing step owes one small step for each so many bytes, up to `MAX_DEBT`.
const BYTES_PER_DEBT: usize = 200;
const MAX_DEBT: usize = 40;
/// Most small steps stay under this size, and none that is ten times as large is run.
const SMALL_BYTES: usize = 200;

pub(crate) struct Schedule {
    debt: usize,
    small_steps: usize,
    climbing_steps: usize,
    /// For each source, the growth up to which its inputs are small.
    small_growths: Vec<f64>,
}

impl Schedule {
    pub fn new(sources: usize) -> Self {
        let small_growths = vec![0.15; sources];
        Self { debt: OPENING_DEBT, small_steps: 0, climbing_steps: 0, small_growths }
    }

    /// The source whose turn it is, and its growth.
    pub fn next(&self, rng: &mut Rng) -> (usize, f64) {
        let sources = self.small_growths.len();
        if self.debt == 0 {
            return (self.climbing_steps % sources, climb(self.climbing_steps / sources));
        }
        let turn = self.small_steps % sources;
        if self.small_steps < SMALLEST_STEPS * sources {
            return (turn, 0.0);
        }
        (turn, self.small_growths[turn] * (0.6 + 0.4 * rng.f64()))
    }

    /// Takes note of the size that came of `next`, and says whether the input is to be run.
    ///
    /// A program that is slow to start pays its debt sooner, so it too meets the largest inputs.
    pub fn record(&mut self, bytes: Option<usize>, slowness: usize) -> bool {
        if self.debt == 0 {
            self.climbing_steps += 1;
            self.debt = MAX_DEBT.min(bytes.unwrap_or(0) / BYTES_PER_DEBT) / slowness;
            return true;
        }
        let turn = self.small_steps % self.small_growths.len();
        let change = if bytes > Some(SMALL_BYTES) { -0.06 } else { 0.01 };
        self.small_growths[turn] = (self.small_growths[turn] + change).clamp(0.0, 1.0);
        self.small_steps += 1;
        self.debt = self.debt.saturating_sub(slowness);
        bytes <= Some(10 * SMALL_BYTES)
    }
}

/// Sizes climb from tiny to the limit again and again, and most steps are low.
///
/// The first climb is short. In a climb's last step but one each size is likely to be at its limit,
/// and in the last all are.
fn climb(step: usize) -> f64 {
    const FIRST_CLIMB: [f64; 12] =
        [0.0, 0.15, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6, 0.7, 0.85, LARGEST_GROWTH];
    const LATER_STEPS: usize = 32;
    let Some(later) = step.checked_sub(FIRST_CLIMB.len()) else { return FIRST_CLIMB[step] };
    let climbed = (later % LATER_STEPS) as f64 / (LATER_STEPS - 2) as f64;
    if climbed > 1.0 { LARGEST_GROWTH } else { 0.2 + 0.45 * climbed + 0.35 * climbed.powi(12) }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    /// The sizes that are run, for square boards with sides of up to 1,000.
    fn sizes(slowness: usize) -> Vec<usize> {
        let (mut schedule, mut rng) = (Schedule::new(1), Rng::with_seed(1));
        let mut step = || {
            let bytes = 1e6_f64.powf(schedule.next(&mut rng).1.min(1.0)) as usize;
            schedule.record(Some(bytes), slowness).then_some(bytes)
        };
        (0..2000).filter_map(|_| step()).collect()
    }

    #[test]
    fn small_inputs_come_first_and_keep_coming() {
        let sizes = sizes(1);
        assert!(sizes[..400].iter().all(|&bytes| bytes <= 2000));
        assert!(sizes[1000..].iter().filter(|&&bytes| bytes <= 400).count() > 700);
    }

    #[rstest]
    #[case(1, 700)]
    #[case(40, 40)]
    fn the_largest_input_is_reached(#[case] slowness: usize, #[case] within: usize) {
        assert!(sizes(slowness)[..within].contains(&1_000_000));
    }
}
