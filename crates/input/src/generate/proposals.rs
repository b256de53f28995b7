//! The values that a shape asks for, before the rules have their say.

use fastrand::Rng;

use super::Writer;
use super::blocks::Position;
use super::nearest::nearest;
use crate::expr::{Interval, Slot};
use crate::primes::{is_prime, most_divisible};
use crate::shape::{Branches, Level, Pattern, Ranges, Sizes};
use crate::syntax::{Number, Role};

/// How many values [`Pattern::FewValues`] has.
const FEW: u64 = 3;

impl Writer<'_> {
    #[inline(always)]
    pub(super) fn propose_number(&mut self, number: &Number, range: Interval) -> i128 {
        let role = self.description.variables[number.slot].role;
        if role.is_size() {
            return self.propose_size(number.slot, range);
        }
        let needed = if number.order.is_distinct { self.round.count } else { 1 };
        let narrow = self.narrowed(number.slot, range, needed);
        let pattern = match (role, self.shape.ranges) {
            (Role::Single, _) => return self.propose_single(number.slot, narrow),
            (Role::RangeStart, Ranges::Whole) | (Role::RangeEnd, Ranges::SinglePlace) => {
                return range.low;
            }
            (Role::RangeEnd, Ranges::Whole) => return range.high,
            (Role::InList, _) => self.shape.lists,
            (Role::InRound, _) => self.shape.columns,
            _ => Pattern::Random,
        };
        match pattern {
            // The range starts at the last value, so each round takes its share of what is left.
            Pattern::Random | Pattern::Ascending if number.order.is_sorted => {
                let share = 2 * narrow.len() / (self.round.remaining() as i128 + 2);
                narrow.low + self.rng.i128(0..=share.max(1))
            }
            _ => self.propose_element(pattern, narrow, self.round),
        }
    }

    fn propose_size(&mut self, slot: Slot, range: Interval) -> i128 {
        if let Some(smallness) = self.smallness {
            return smallness.size(&mut self.rng, slot, range, self.retries);
        }
        let high = self.shape.size_cap.map_or(range.high, |cap| range.nearest(cap.into()));
        let range = Interval { high, ..range };
        match self.shape.sizes {
            _ if self.retries >= 2 && self.rng.bool() => {
                let slack = (range.len() * i128::from(self.retries) / 12).min(range.len() - 1);
                range.high - self.rng.i128(0..=slack)
            }
            Sizes::Half(halved) if halved == slot => range.high / 2,
            Sizes::Smallest(smallest) if smallest == slot => range.nearest(1),
            _ => range.high,
        }
    }

    fn propose_single(&mut self, slot: Slot, range: Interval) -> i128 {
        match self.shape.singles {
            Level::Largest => range.high,
            Level::Smallest => range.low,
            Level::BothEnds { starts_large } => {
                let earlier = &self.description.variables[..slot];
                let rank = earlier.iter().filter(|it| it.role == Role::Single).count();
                if (rank % 2 == 0) == starts_large { range.high } else { range.low }
            }
            Level::Middle => range.low + range.len() / 2,
            Level::Prime => self.largest_prime(range),
            Level::ManyDivisors => most_divisible(range.high as i64).into(),
            Level::Random => match self.rng.u8(..10) {
                0 => range.low,
                1 => range.high,
                2 | 3 => of_any_length(&mut self.rng, range),
                4..7 => near_a_power(&mut self.rng, range),
                _ => random(&mut self.rng, range),
            },
        }
    }

    pub(super) fn propose_list(
        &mut self,
        pattern: Pattern,
        range: Interval,
        count: usize,
    ) -> Vec<i64> {
        let (low, high) = (range.low as i64, range.high as i64);
        match pattern {
            _ if count == 0 => Vec::new(),
            Pattern::Random => (0..count).map(|_| self.rng.i64(low..=high)).collect(),
            _ => (0..count)
                .map(|index| self.propose_element(pattern, range, Position { index, count }) as i64)
                .collect(),
        }
    }

    #[inline(always)]
    fn propose_element(&mut self, pattern: Pattern, range: Interval, at: Position) -> i128 {
        let second = range.nearest(range.low + 1);
        match pattern {
            Pattern::Random => random(&mut self.rng, range),
            Pattern::Largest => range.high,
            Pattern::Smallest => range.low,
            Pattern::Ascending | Pattern::Descending => {
                let rank = if pattern == Pattern::Ascending { at.index } else { at.remaining() };
                let start = |rank: usize| range.low + range.len() * rank as i128 / at.count as i128;
                self.rng.i128(start(rank)..start(rank + 1).max(start(rank) + 1))
            }
            Pattern::Alternating => [range.low, range.high][at.index % 2],
            Pattern::Mountain => {
                let rank = at.index.min(at.remaining()) as i128;
                range.low + (range.len() - 1) * rank / (at.count as i128 / 2).max(1)
            }
            Pattern::Outlier if at.index == (self.seed % at.count as u64) as usize => range.high,
            Pattern::Outlier => self.one_of_few(0, range.around_zero(FEW.into())),
            Pattern::Period => self.one_of_few(at.index as u64 % (3 + self.seed % 3), range),
            Pattern::FewValues => {
                let index = self.rng.u64(..FEW);
                self.one_of_few(index, range)
            }
            Pattern::Skewed => {
                let index = self.rng.u64(..).trailing_zeros().min(2 + (self.seed % 2) as u32 * 30);
                self.one_of_few(index.into(), range)
            }
            Pattern::NearPowers => near_a_power(&mut self.rng, range),
            Pattern::Prime => self.largest_prime(range),
            Pattern::LastDiffers => {
                if at.remaining() == 0 {
                    second
                } else {
                    range.low
                }
            }
        }
    }

    /// A random value that is the same throughout the input.
    fn one_of_few(&self, index: u64, range: Interval) -> i128 {
        random(&mut Rng::with_seed(self.seed.wrapping_add(index)), range)
    }

    /// Or the largest value, where there is no prime.
    fn largest_prime(&mut self, range: Interval) -> i128 {
        let primes = self.largest_primes.entry(range.high);
        let prime = primes.or_insert_with(|| prime_near(range.high, Interval::new(2, range.high)));
        prime.filter(|&prime| prime >= range.low).unwrap_or(range.high)
    }

    pub(super) fn propose_branch(&mut self, branches: usize) -> usize {
        let in_turn = || self.round.index * branches / self.round.count;
        match self.shape.branches {
            Branches::Mixed => self.rng.usize(..branches),
            Branches::Only(branch) => branch.min(branches - 1),
            Branches::OneAfterAnother { is_reversed: false } => in_turn(),
            Branches::OneAfterAnother { is_reversed: true } => branches - 1 - in_turn(),
        }
    }

    /// In a small input, the part of a range to draw from. It has at least `needed` values.
    #[inline(always)]
    pub(super) fn narrowed(&self, slot: Slot, range: Interval, needed: usize) -> Interval {
        self.smallness.as_ref().map_or(range, |it| it.narrowed(slot, range, needed, self.retries))
    }
}

fn random(rng: &mut Rng, range: Interval) -> i128 {
    rng.i64(range.low as i64..=range.high as i64).into()
}

/// Every number of digits is as likely as another.
fn of_any_length(rng: &mut Rng, range: Interval) -> i128 {
    let digits = rng.u32(..=range.len().ilog2());
    random(rng, range.around_zero(2 << digits))
}

/// On or beside a square, a cube, or a power of two or ten, where roots and digits change.
fn near_a_power(rng: &mut Rng, range: Interval) -> i128 {
    let around = if rng.bool() { random(rng, range) } else { of_any_length(rng, range) };
    let size = around.abs().max(1);
    let power = match rng.u8(..6) {
        0 | 1 => size.isqrt().pow(2),
        2 => ((size as f64).cbrt() as i128).pow(3),
        3 | 4 => 1 << size.ilog2(),
        _ => 10_i128.pow(size.ilog10()),
    };
    range.nearest(around.signum() * power + rng.i128(-1..=1))
}

pub(super) fn prime_near(value: i128, range: Interval) -> Option<i128> {
    nearest(value, range, |values| values.high >= 2 && values.exact().is_none_or(is_prime))
}
