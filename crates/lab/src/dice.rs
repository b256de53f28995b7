//! A generator's only source of randomness.

use std::ops::RangeInclusive;

use fastrand::Rng;
use grid_core::{Grid, Size};
use gridjump_input::{Choice, Choices, Integer};

/// Draws values within ranges, and remembers them.
///
/// To shrink an input, the lab runs its generator again on simpler values. Each still lies in the
/// range that the generator asks for, so whatever a generator can print must be legal.
pub struct Dice<'a> {
    source: Source<'a>,
    scale: usize,
    /// `None` where nobody will shrink the draws.
    record: Option<Choices>,
    is_legal: bool,
}

enum Source<'a> {
    /// `growth` goes from 0, for the smallest sizes, to 1, for the largest.
    Random {
        rng: Rng,
        growth: f64,
    },
    Replay(std::slice::Iter<'a, Choice>),
}

impl<'a> Dice<'a> {
    pub(crate) fn random(seed: u64, growth: f64, scale: usize) -> Self {
        let source = Source::Random { rng: Rng::with_seed(seed), growth };
        Self { source, scale, record: None, is_legal: true }
    }

    pub(crate) fn replay(choices: &'a Choices, scale: usize) -> Self {
        Self { source: Source::Replay(choices.draws.iter()), scale, record: None, is_legal: true }
    }

    /// What `generator` draws, and its input if that is legal.
    pub(crate) fn record(
        mut self,
        generator: fn(&mut Dice) -> String,
    ) -> (Choices, Option<String>) {
        self.record = Some(Choices::default());
        let mut text = generator(&mut self);
        if !text.ends_with('\n') {
            text.push('\n');
        }
        (self.record.unwrap_or_default(), self.is_legal.then_some(text))
    }

    /// A length or a side. It starts small, and grows to the range's end times [`Dice::scale`].
    pub fn size(&mut self, range: RangeInclusive<usize>) -> usize {
        let range = *range.start()..=range.end().saturating_mul(self.scale);
        let draw = |rng: &mut Rng, growth: f64, low: i64, high: i64| {
            if growth > 1.0 {
                return vec![high];
            }
            let span = ((high - low + 1) as f64).powf(growth) - 1.0;
            // Rounding at random lets even a range of two grow gradually.
            let top = high.min(low + (span + rng.f64()) as i64);
            vec![match rng.u8(..8) {
                0 => rng.i64(low..=top.min(low + 2)),
                1..4 => rng.i64(low..=top),
                _ => top,
            }]
        };
        self.draw(Choice::SINGLE, range, draw)[0]
    }

    /// A number that favours the range's ends, and values near zero.
    pub fn number<T: Integer>(&mut self, range: RangeInclusive<T>) -> T {
        self.draw(Choice::SINGLE, range, |rng, _, low, high| vec![favouring_ends(rng, low, high)])
            [0]
    }

    /// A list, drawn as one row of a [`Dice::grid`].
    pub fn numbers<T: Integer>(&mut self, count: usize, range: RangeInclusive<T>) -> Vec<T> {
        self.draw(Size { rows: 1, cols: count }, range, |rng, _, low, high| {
            varied_values(rng, count, low, high)
        })
    }

    /// A grid whose cells are sometimes spread evenly, sometimes close, sometimes mostly the same.
    pub fn grid<T: Integer>(&mut self, size: Size, range: RangeInclusive<T>) -> Grid<T> {
        let cells =
            self.draw(size, range, |rng, _, low, high| varied_values(rng, size.area(), low, high));
        Grid::from_vec(size, cells)
    }

    /// One of the items, each as likely. It shrinks towards the first.
    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        assert!(!items.is_empty(), "there is nothing to pick from");
        items[self.below(items.len())].clone()
    }

    /// A number from 0 up to but without `end`, each as likely.
    pub fn below(&mut self, end: usize) -> usize {
        assert!(end > 0, "no number is below 0");
        self.draw(Choice::SINGLE, 0..=end - 1, |rng, _, low, high| vec![rng.i64(low..=high)])[0]
    }

    /// `true` with this probability. It shrinks towards `false`.
    pub fn chance(&mut self, probability: f64) -> bool {
        let draw = |rng: &mut Rng, _, _, _| vec![i64::from(rng.f64() < probability)];
        self.draw(Choice::SINGLE, 0..=1, draw)[0] == 1
    }

    /// Throws this input away unless the condition holds: for rules that no range can state.
    pub fn require(&mut self, condition: bool) {
        self.is_legal &= condition;
    }

    /// The command's `--scale`: 1 for the judge's own limits.
    pub fn scale(&self) -> usize {
        self.scale
    }

    /// The side of a square with [`Dice::scale`] times the cells of one with this side.
    pub fn scaled_side(&self, side: usize) -> usize {
        (side as f64 * (self.scale as f64).sqrt()).round() as usize
    }

    fn draw<T: Integer>(
        &mut self,
        size: Size,
        range: RangeInclusive<T>,
        fresh: impl FnOnce(&mut Rng, f64, i64, i64) -> Vec<i64>,
    ) -> Vec<T> {
        let (low, high) = (range.start().widened(), range.end().widened());
        assert!(low <= high, "cannot draw from the empty range {low}..={high}");
        let choice = match &mut self.source {
            Source::Replay(earlier) => Choice::fitted(earlier.next(), size, &(low..=high)),
            Source::Random { rng, growth } => Choice {
                size,
                values: fresh(rng, *growth, low, high),
                simplest: 0.clamp(low, high),
            },
        };
        let values = choice.values.iter().copied().map(narrow).collect();
        if let Some(record) = &mut self.record {
            record.draws.push(choice);
        }
        values
    }
}

fn narrow<T: Integer>(value: i64) -> T {
    T::try_from(value).ok().expect("a value lies within its range, whose ends have this type")
}

fn favouring_ends(rng: &mut Rng, low: i64, high: i64) -> i64 {
    match rng.u8(..8) {
        0 => low,
        1 => high,
        2 | 3 => {
            let (low, high) = near_zero(rng, low, high);
            rng.i64(low..=high)
        }
        _ => rng.i64(low..=high),
    }
}

/// The part of the range around its simplest value, of any order of magnitude.
fn near_zero(rng: &mut Rng, low: i64, high: i64) -> (i64, i64) {
    let (simplest, reach) =
        (0.clamp(low, high), (high.abs_diff(low) as f64).powf(rng.f64()) as i64);
    (low.max(simplest.saturating_sub(reach)), high.min(simplest.saturating_add(reach)))
}

fn varied_values(rng: &mut Rng, count: usize, low: i64, high: i64) -> Vec<i64> {
    let (low, high) = if rng.bool() { (low, high) } else { near_zero(rng, low, high) };
    let (usual, share) =
        (favouring_ends(rng, low, high), rng.choice([0.0, 0.0, 0.3, 0.6, 0.9, 1.0]));
    let value = |_| if Some(rng.f64()) < share { usual } else { rng.i64(low..=high) };
    (0..count).map(value).collect()
}
