//! Records a generator's draws, and hands it those of an earlier run.

use std::ops::RangeInclusive;
use std::slice;

use grid_core::Size;

use crate::Choices;
use crate::choices::{Choice, Extent};

/// For a generator that draws by itself, and knows what each of its numbers counts.
#[derive(Default)]
pub struct Recorder<'a> {
    earlier: Option<slice::Iter<'a, Choice>>,
    record: Choices,
}

impl<'a> Recorder<'a> {
    pub fn replaying(earlier: &'a Choices) -> Self {
        Self { earlier: Some(earlier.draws.iter()), record: Choices::default() }
    }

    pub fn is_replaying(&self) -> bool {
        self.earlier.is_some()
    }

    /// In a replay, the next draw, fitted to this size and range.
    pub fn replayed(&mut self, size: Size, range: RangeInclusive<i64>) -> Option<Vec<i64>> {
        Some(Choice::fitted(self.earlier.as_mut()?.next(), size, &range).values)
    }

    /// `simplest` is the value that shrinking moves towards.
    pub fn push(&mut self, size: Size, values: Vec<i64>, simplest: i64) {
        self.record.draws.push(Choice { size, values, simplest });
    }

    /// The index that the next draw gets.
    pub fn position(&self) -> usize {
        self.record.draws.len()
    }

    /// Forgets what was drawn from `position` on.
    pub fn rewind(&mut self, position: usize) {
        self.record.draws.truncate(position);
        self.record.extents.retain(|(count, extent)| *count < position && extent.end() <= position);
    }

    /// Says that the number drawn at `count` counts `extent`.
    pub fn link(&mut self, count: usize, extent: Extent) {
        self.record.extents.push((count, extent));
    }

    pub fn finish(self) -> Choices {
        self.record
    }
}
