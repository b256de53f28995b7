//! The record of what a generator drew. Shrinking edits it, and lets the generator run again.

use std::cmp::Ordering;
use std::ops::{Range, RangeInclusive};

use grid_core::{Grid, Pos, Size};
use serde::{Deserialize, Serialize};

/// A primitive integer. Values must fit in an `i64`.
pub trait Integer: Copy + TryFrom<i64> + TryInto<i64> {
    fn widened(self) -> i64 {
        self.try_into().ok().expect("a drawn number must fit in an i64")
    }
}

impl<T: Copy + TryFrom<i64> + TryInto<i64>> Integer for T {}

/// The values for a generator's draws, in its order of drawing. A shape returns them.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Choices {
    pub draws: Vec<Choice>,
    /// What the number at each index counts, if the generator says so.
    pub extents: Vec<(usize, Extent)>,
}

/// The draws that a number counts, by their indexes.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub enum Extent {
    Rows(usize),
    Cols(usize),
    /// Where each round of a loop starts, and then where the last one ends.
    Rounds(Vec<usize>),
    /// Such as the vertices of a graph, which has a row for each edge.
    Nothing,
}

impl Extent {
    pub fn end(&self) -> usize {
        match self {
            Self::Rows(index) | Self::Cols(index) => index + 1,
            Self::Rounds(starts) => starts.last().copied().unwrap_or(0),
            Self::Nothing => 0,
        }
    }
}

impl Choices {
    /// Adds the value for a lab's `number` or a `size`.
    pub fn number(mut self, value: impl Integer) -> Self {
        self.draws.push(Choice::new(Choice::SINGLE, vec![value.widened()]));
        self
    }

    /// Adds the values for a lab's `grid`; with one row, for `numbers`.
    pub fn grid(mut self, grid: &Grid<impl Integer>) -> Self {
        let values = grid.rows().flatten().copied().map(Integer::widened).collect();
        self.draws.push(Choice::new(grid.size(), values));
        self
    }

    pub fn value_count(&self) -> usize {
        self.draws.iter().map(|choice| choice.values.len()).sum()
    }

    /// Fewer values are simpler, and then earlier ones that are nearer to zero.
    pub fn cmp_simplicity(&self, other: &Self) -> Ordering {
        fn distances(choices: &Choices) -> impl Iterator<Item = u64> {
            choices.draws.iter().flat_map(|choice| &choice.values).map(|value| value.unsigned_abs())
        }
        let by_count = self.value_count().cmp(&other.value_count());
        by_count.then_with(|| distances(self).cmp(distances(other)))
    }
}

/// One draw: a grid of values. A list has one row, and a number is one by one.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Choice {
    #[serde(with = "SizeFields")]
    pub size: Size,
    pub values: Vec<i64>,
    /// The legal value that is nearest to zero.
    pub simplest: i64,
}

#[derive(Deserialize, Serialize)]
#[serde(remote = "Size")]
struct SizeFields {
    rows: usize,
    cols: usize,
}

impl Choice {
    pub const SINGLE: Size = Size { rows: 1, cols: 1 };

    fn new(size: Size, values: Vec<i64>) -> Self {
        Self { size, values, simplest: 0 }
    }

    /// The values of `earlier` that a draw of this size and range can use, and else the simplest.
    pub fn fitted(earlier: Option<&Self>, size: Size, range: &RangeInclusive<i64>) -> Self {
        let recorded = |pos: Pos| {
            let earlier = earlier
                .filter(|earlier| pos.row < earlier.size.rows && pos.col < earlier.size.cols)?;
            Some(earlier.values[pos.row * earlier.size.cols + pos.col])
        };
        let legal = |value: i64| value.clamp(*range.start(), *range.end());
        let values = size.positions().map(|pos| legal(recorded(pos).unwrap_or(0))).collect();
        Self { size, values, simplest: legal(0) }
    }

    pub fn remove(&mut self, rows: Range<usize>, cols: Range<usize>) {
        let mut positions = self.size.positions();
        let stays = |pos: Pos| !rows.contains(&pos.row) && !cols.contains(&pos.col);
        self.values.retain(|_| positions.next().is_some_and(stays));
        self.size.rows = (0..self.size.rows).filter(|row| !rows.contains(row)).count();
        self.size.cols = (0..self.size.cols).filter(|col| !cols.contains(col)).count();
    }
}
