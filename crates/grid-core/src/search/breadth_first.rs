//! Search where every move costs the same.

use super::checked_count;
use super::findings::StateTable;
use super::tables::{Flags, push_if};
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

/// A breadth-first search under way, a layer at a time. Each job has its own short loop over the
/// layer, in which the processor can wait for several states' memory at once.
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
        let Spread { space, table, seen, layer, next_layer, listed } = self;
        for start in starts {
            let start = Arrival::at_start(*space, start);
            push_if(layer, start, seen.claim(start.index as usize));
        }
        let mut distance = 0;
        while !layer.is_empty() {
            let goal = layer.iter().position(|arrival| is_goal(arrival.state));
            for arrival in &layer[..goal.map_or(layer.len(), |goal| goal + 1)] {
                table.record(arrival.index, arrival.parent, distance);
            }
            if let Some(goal) = goal {
                return Some(layer[goal].state);
            }
            expand(*space, layer, next_layer, seen, listed, successors);
            layer.clear();
            std::mem::swap(layer, next_layer);
            distance += 1;
        }
        None
    }

    pub fn finish(self, goal: Option<S::State>) -> Search<S> {
        Search::of_states(self.space, self.table, goal)
    }
}

/// Fills the next layer. As parameters, the lists are known to the compiler not to overlap.
#[inline(never)]
#[track_caller]
fn expand<S: Space>(
    space: S,
    layer: &[Arrival<S::State>],
    next_layer: &mut Vec<Arrival<S::State>>,
    seen: &mut Flags,
    listed: &mut Vec<S::State>,
    successors: &mut impl FnMut(S::State, &mut Vec<S::State>),
) {
    for from in layer {
        listed.clear();
        successors(from.state, listed);
        for &state in listed.iter() {
            let index = space.index_of(state);
            let arrival = Arrival { state, index: index as u32, parent: from.index };
            push_if(next_layer, arrival, seen.claim(index));
        }
    }
}
