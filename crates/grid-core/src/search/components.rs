//! Connected components, all in one pass.

use std::marker::PhantomData;

use super::breadth_first::Spread;
use super::tables::Numbers;
use crate::{Search, Space};

/// Splits all that `starts` lead to into connected components. Each start that no earlier one has
/// reached begins a new one.
///
/// `successors` is as for [`bfs`](crate::bfs), and each move should have its reverse. Time is
/// linear in the starts and the moves tried, however many components there are.
///
/// # Panics
/// If a state is outside `space`, or `space` has 2^32 states or more.
///
/// ```
/// # use grid_core::prelude::*;
/// // Regions of one colour.
/// let map = Input::new("RRG BRG").char_grid(Size { rows: 2, cols: 3 })?;
/// let size = map.size();
/// let regions = components(size, size.positions(), |pos, next| {
///     next.extend(size.neighbours(pos, Move::SIDES).filter(|&to| map[to] == map[pos]));
/// });
/// assert!(regions.sizes().eq([3, 2, 1]));
/// assert_eq!(regions.label(Pos::new(1, 2)), Some(1));
/// # Ok::<(), InputError>(())
/// ```
#[track_caller]
pub fn components<S: Space>(
    space: S,
    starts: impl IntoIterator<Item = S::State>,
    mut successors: impl FnMut(S::State, &mut Vec<S::State>),
) -> Components<S> {
    let mut spread = Spread::new(space);
    let mut tally = Tally::new(space.state_count());
    for start in starts {
        let mut size = 0;
        spread.run([start], &mut successors, |state| {
            tally.add_member(space.index_of(state));
            size += 1;
            false
        });
        if size > 0 {
            tally.end_component(size);
        }
    }
    Components::new(spread.finish(None), tally)
}

/// Each state's label, and each label's size.
#[derive(Clone, Debug)]
pub(super) struct Tally {
    labels: Numbers,
    sizes: Numbers,
    /// How many components are complete, which is also the label of the next.
    count: usize,
}

impl Tally {
    pub fn new(state_count: usize) -> Tally {
        Tally { labels: Numbers::new(state_count), sizes: Numbers::new(state_count), count: 0 }
    }

    #[inline(always)]
    pub fn add_member(&mut self, index: usize) {
        self.labels.store(index, self.count as u64);
    }

    #[inline(always)]
    pub fn end_component(&mut self, size: u64) {
        self.sizes.store(self.count, size);
        self.count += 1;
    }
}

/// What [`components`] found. They are labelled from 0, in the order of their starts.
#[derive(Clone, Debug)]
pub struct Components<S: Space> {
    search: Search<S>,
    tally: Tally,
    /// Makes the derives ask that states be `Clone` and `Debug`, as the search needs.
    state_type: PhantomData<S::State>,
}

impl<S: Space> Components<S> {
    pub(super) fn new(search: Search<S>, tally: Tally) -> Self {
        Components { search, tally, state_type: PhantomData }
    }

    /// How many components there are.
    pub fn count(&self) -> usize {
        self.tally.count
    }

    /// How many states each component has, in the order of their labels.
    pub fn sizes(&self) -> impl ExactSizeIterator<Item = usize> + '_ {
        (0..self.count()).map(move |label| self.tally.sizes.get(label) as usize)
    }

    /// The label of a state's component, if it is in one.
    #[track_caller]
    pub fn label(&self, state: S::State) -> Option<usize> {
        let index = self.search.space.index_of(state);
        self.search.findings.parent(index).map(|_| self.tally.labels.get(index) as usize)
    }

    /// How many states a state's component has, or 0 if it is in none.
    #[track_caller]
    pub fn size_at(&self, state: S::State) -> usize {
        self.label(state).map_or(0, |label| self.tally.sizes.get(label) as usize)
    }

    /// Each state's distance and route from the start of its component.
    pub fn search(&self) -> &Search<S> {
        &self.search
    }
}
