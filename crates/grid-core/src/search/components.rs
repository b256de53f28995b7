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
    let (mut labels, mut sizes) = (Numbers::new(space.state_count()), Vec::new());
    for start in starts {
        let mut size = 0;
        spread.run([start], &mut successors, |state| {
            labels.store(space.index_of(state), sizes.len() as u64);
            size += 1;
            false
        });
        if size > 0 {
            sizes.push(size);
        }
    }
    Components::new(spread.finish(None), labels, sizes)
}

/// What [`components`] found. They are labelled from 0, in the order of their starts.
#[derive(Clone, Debug)]
pub struct Components<S: Space> {
    search: Search<S>,
    labels: Numbers,
    sizes: Vec<u32>,
    /// Makes the derives ask that states be `Clone` and `Debug`, as the search needs.
    state_type: PhantomData<S::State>,
}

impl<S: Space> Components<S> {
    pub(super) fn new(search: Search<S>, labels: Numbers, sizes: Vec<u32>) -> Self {
        Components { search, labels, sizes, state_type: PhantomData }
    }

    /// How many components there are.
    pub fn count(&self) -> usize {
        self.sizes.len()
    }

    /// How many states each component has, in the order of their labels.
    pub fn sizes(&self) -> impl ExactSizeIterator<Item = usize> + '_ {
        self.sizes.iter().map(|&size| size as usize)
    }

    /// The label of a state's component, if it is in one.
    #[track_caller]
    pub fn label(&self, state: S::State) -> Option<usize> {
        let index = self.search.space.index_of(state);
        self.search.findings.parent(index).map(|_| self.labels.at(index) as usize)
    }

    /// How many states a state's component has, or 0 if it is in none.
    #[track_caller]
    pub fn size_at(&self, state: S::State) -> usize {
        self.label(state).map_or(0, |label| self.sizes[label] as usize)
    }

    /// Each state's distance and route from the start of its component.
    pub fn search(&self) -> &Search<S> {
        &self.search
    }
}
