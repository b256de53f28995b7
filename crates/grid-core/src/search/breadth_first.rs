//! Search where every move costs the same.

use super::checked_count;
use super::findings::StateTable;
use super::tables::Flags;
use crate::{Search, Space};

/// Searches from all of `starts` at once, until it meets a goal or has seen all that it can.
///
/// `successors` pushes the states that are one move from the given one. To visit everything,
/// pass `|_| false` as `is_goal`. Time is linear in the moves tried; memory is 4 to 8 bytes
/// a state.
///
/// # Panics
/// If a state is outside `space`, or `space` has 2^32 states or more.
///
/// ```
/// # use grid_core::bfs;
/// // From 1 to 10, by adding one or doubling.
/// let moves = |n: usize, next: &mut Vec<usize>| {
///     next.extend([n + 1, 2 * n].iter().filter(|&&to| to <= 10));
/// };
/// let search = bfs(11, [1], moves, |n| n == 10);
/// assert_eq!(search.moves(), Some(4));
/// assert_eq!(search.route(10), Some(vec![1, 2, 4, 5, 10]));
/// ```
#[track_caller]
pub fn bfs<S: Space>(
    space: S,
    starts: impl IntoIterator<Item = S::State>,
    mut successors: impl FnMut(S::State, &mut Vec<S::State>),
    is_goal: impl FnMut(S::State) -> bool,
) -> Search<S> {
    let mut spread = Spread::new(space);
    let goal = spread.run(starts, &mut successors, is_goal);
    spread.finish(goal)
}

/// A way into a state.
#[derive(Clone, Copy)]
pub(super) struct Arrival<State> {
    pub state: State,
    pub index: u32,
    /// The index of the state before it, or its own for a start.
    pub parent: u32,
}

impl<State: Copy> Arrival<State> {
    #[track_caller]
    pub fn at_start(space: impl Space<State = State>, state: State) -> Self {
        let index = space.index_of(state) as u32;
        Arrival { state, index, parent: index }
    }
}

/// A breadth-first search under way, a layer at a time.
pub(super) struct Spread<S: Space> {
    space: S,
    table: StateTable,
    seen: Flags,
    layer: Vec<Arrival<S::State>>,
    next_layer: Vec<Arrival<S::State>>,
    listed: Vec<S::State>,
}

impl<S: Space> Spread<S> {
    #[track_caller]
    pub fn new(space: S) -> Self {
        let count = checked_count(space);
        let (table, seen) = (StateTable::new(count), Flags::new(count));
        Spread { space, table, seen, layer: Vec::new(), next_layer: Vec::new(), listed: Vec::new() }
    }

    /// Reaches all that `starts` lead to, up to the first goal. `is_goal` sees each state once.
    #[inline]
    #[track_caller]
    pub fn run(
        &mut self,
        starts: impl IntoIterator<Item = S::State>,
        successors: &mut impl FnMut(S::State, &mut Vec<S::State>),
        mut is_goal: impl FnMut(S::State) -> bool,
    ) -> Option<S::State> {
        for start in starts {
            let start = Arrival::at_start(self.space, start);
            if self.seen.claim(start.index as usize) {
                self.layer.push(start);
            }
        }
        let mut distance = 0;
        while !self.layer.is_empty() {
            if let Some(goal) = self.layer.iter().position(|arrival| is_goal(arrival.state)) {
                for arrival in &self.layer[..=goal] {
                    self.table.record(arrival.index, arrival.parent, distance);
                }
                return Some(self.layer[goal].state);
            }
            self.advance(distance, successors);
            distance += 1;
        }
        None
    }

    /// Records the layer, and replaces it with the next. One loop does both, so that the wait for
    /// the table's memory overlaps other work.
    #[inline(never)] // as a parameter, `self` is known to the compiler to overlap nothing else
    #[track_caller]
    fn advance(
        &mut self,
        distance: u64,
        successors: &mut impl FnMut(S::State, &mut Vec<S::State>),
    ) {
        let Spread { space, table, seen, layer, next_layer, listed } = self;
        let space = *space;
        for from in layer.iter() {
            table.record(from.index, from.parent, distance);
            listed.clear();
            successors(from.state, listed);
            for &state in listed.iter() {
                let index = space.index_of(state);
                if !seen.is_set(index) {
                    seen.set(index);
                    next_layer.push(Arrival { state, index: index as u32, parent: from.index });
                }
            }
        }
        layer.clear();
        std::mem::swap(layer, next_layer);
    }

    pub fn finish(self, goal: Option<S::State>) -> Search<S> {
        Search::of_states(self.space, self.table, goal)
    }
}
