//! The record of what a generator drew. Shrinking edits it, and lets the generator run again.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeMap;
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

    /// The counts that the generator has stated, in their order.
    pub fn counts(&self) -> Vec<Count> {
        let mut extents: BTreeMap<usize, Vec<Extent>> = BTreeMap::new();
        for (index, extent) in &self.extents {
            extents.entry(*index).or_default().push(extent.clone());
        }
        let count = |(index, extents): (usize, Vec<Extent>)| Count {
            index,
            value: self.draws[index].values[0].max(0) as usize,
            extents,
        };
        extents.into_iter().map(count).collect()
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

    pub(crate) fn new(size: Size, values: Vec<i64>) -> Self {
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

    /// Has these rows and these columns stand so many `times` over.
    fn repeat(&mut self, rows: Range<usize>, cols: Range<usize>, times: usize) {
        let rows = repeated(self.size.rows, rows, times);
        let cols = repeated(self.size.cols, cols, times);
        let row = |&row: &usize| cols.iter().map(move |col| (row, col));
        let value = |(row, col): (usize, &usize)| self.values[row * self.size.cols + col];
        self.values = rows.iter().flat_map(row).map(value).collect();
        self.size = Size { rows: rows.len(), cols: cols.len() };
    }
}

/// The indexes below `length`, with those of `piece` so many `times` over.
fn repeated(length: usize, piece: Range<usize>, times: usize) -> Vec<usize> {
    let (start, end) = (piece.start.min(length), piece.end.min(length));
    (0..start).chain((0..times).flat_map(|_| start..end)).chain(end..length).collect()
}

/// A number that says how much of something follows.
pub struct Count {
    /// Its place among the draws.
    pub index: usize,
    pub value: usize,
    pub extents: Vec<Extent>,
}

impl Count {
    pub fn has(&self, is_wanted: fn(&Extent) -> bool) -> bool {
        self.extents.iter().any(is_wanted)
    }

    pub fn remove(&self, choices: &mut Choices, rows: Range<usize>, cols: Range<usize>) {
        self.repeat(choices, rows, cols, 0);
    }

    /// Has a piece of all that it counts stand so many `times` over. Rounds go by `rows`.
    pub(crate) fn repeat(
        &self,
        choices: &mut Choices,
        rows: Range<usize>,
        cols: Range<usize>,
        times: usize,
    ) {
        let draws = &mut choices.draws;
        // An earlier cut of the same edit may have emptied a one-by-one grid.
        if let Some(value) = draws[self.index].values.first_mut() {
            *value += (times as i64 - 1) * rows.len() as i64;
        }
        let mut pieces = Vec::new();
        for extent in &self.extents {
            match extent {
                Extent::Rows(at) => draws[*at].repeat(rows.clone(), 0..0, times),
                Extent::Cols(at) => draws[*at].repeat(0..0, cols.clone(), times),
                Extent::Rounds(starts) => {
                    let start_of = |round| starts.get(round).copied().unwrap_or(extent.end());
                    pieces.push(start_of(rows.start)..start_of(rows.end));
                }
                Extent::Nothing => {}
            }
        }
        // From the back, so that each piece is still in its place.
        pieces.sort_by_key(|piece| Reverse(piece.start));
        for piece in pieces {
            let piece = piece.start.min(draws.len())..piece.end.min(draws.len());
            let copies: Vec<_> = (0..times).flat_map(|_| draws[piece.clone()].to_vec()).collect();
            draws.splice(piece, copies);
        }
    }
}
