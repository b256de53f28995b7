//! Search where moves have costs.

use super::breadth_first::Arrival;
use super::checked_count;
use super::findings::StateTable;
use super::radix_queue::RadixQueue;
use super::tables::{Flags, push_if};
use crate::{Search, Space};

pub(super) const OVERFLOW: &str = "the least cost of a route does not fit 64 bits";

/// Finds the cheapest routes from all of `starts` at once, until it meets a goal or has seen all
/// that it can.
///
/// `successors` pushes each state that is one move away, with the cost of that move. To visit
/// everything, pass `|_| false` as `is_goal`. Time is linear in the moves tried, times a factor
/// that grows with the logarithm of their costs; memory is 12 to 24 bytes a state, and the queue.
///
/// # Panics
/// If a state is outside `space`, if `space` has 2^32 states or more, or if the search comes to a
/// state whose least cost does not fit a `u64`.
///
/// ```
/// # use grid_core::prelude::*;
/// let roads = [vec![(1, 4), (2, 9)], vec![(2, 3)], vec![]];
/// let search = dijkstra(roads.len(), [0], |town, next| next.extend(&roads[town]), |_| false);
/// assert_eq!(search.distance(2), Some(7));
/// assert_eq!(search.route(2), Some(vec![0, 1, 2]));
/// ```
#[track_caller]
pub fn dijkstra<S: Space>(
    space: S,
    starts: impl IntoIterator<Item = S::State>,
    mut successors: impl FnMut(S::State, &mut Vec<(S::State, u64)>),
    mut is_goal: impl FnMut(S::State) -> bool,
) -> Search<S, u64> {
    let count = checked_count(space);
    let mut table = StateTable::new(count);
    let (mut queued, mut settled) = (Flags::new(count), Flags::new(count));
    let (mut queue, mut best_so_far) = (RadixQueue::new(), vec![0; count]);
    for start in starts {
        let start = Arrival::at_start(space, start);
        queued.claim(start.index as usize);
        queue.push(0, start);
    }
    let (mut cheapest, mut listed, mut overflowed) = (Vec::new(), Vec::new(), Vec::new());
    while let Some(distance) = queue.pop_cheapest(&mut cheapest) {
        for (_, from) in &cheapest {
            if !settled.claim(from.index as usize) {
                continue; // a cheaper way to it came out of the queue before
            }
            table.record(from.index, from.parent, distance);
            if is_goal(from.state) {
                return Search::of_states(space, table, Some(from.state));
            }
            listed.clear();
            successors(from.state, &mut listed);
            for &(state, cost) in &listed {
                let index = space.index_of(state);
                let Some(total) = distance.checked_add(cost) else {
                    overflowed.push(index);
                    continue;
                };
                if queued.claim(index) || total < best_so_far[index] {
                    best_so_far[index] = total;
                    queue.push(total, Arrival { state, index: index as u32, parent: from.index });
                }
            }
        }
    }
    // A sum that overflows does no harm if there is a cheaper way to the same state.
    assert!(overflowed.iter().all(|&index| settled.is_set(index)), "{}", OVERFLOW);
    Search::of_states(space, table, None)
}

/// As [`dijkstra`], for moves that cost 0 or 1. Time is linear in the moves tried.
///
/// # Panics
/// If a cost is more than 1, a state is outside `space`, or `space` has 2^32 states or more.
///
/// ```
/// # use grid_core::prelude::*;
/// // From 1 to 11, where doubling is free and adding one is not.
/// let moves = |n: usize, next: &mut Vec<(usize, u64)>| {
///     next.extend([(2 * n, 0), (n + 1, 1)].iter().filter(|(to, _)| *to <= 11));
/// };
/// assert_eq!(zero_one_bfs(12, [1], moves, |n| n == 11).cost(), Some(2));
/// ```
#[track_caller]
pub fn zero_one_bfs<S: Space>(
    space: S,
    starts: impl IntoIterator<Item = S::State>,
    mut successors: impl FnMut(S::State, &mut Vec<(S::State, u64)>),
    mut is_goal: impl FnMut(S::State) -> bool,
) -> Search<S, u64> {
    let count = checked_count(space);
    let mut table = StateTable::new(count);
    let mut settled = Flags::new(count);
    // The ways into states at the distance in hand, and at one more.
    let mut ways = [Vec::new(), Vec::new()];
    for start in starts {
        ways[0].push(Arrival::at_start(space, start));
    }
    let (mut listed, mut distance) = (Vec::new(), 0);
    while !ways[0].is_empty() {
        while let Some(from) = ways[0].pop() {
            if !settled.claim(from.index as usize) {
                continue;
            }
            table.record(from.index, from.parent, distance);
            if is_goal(from.state) {
                return Search::of_states(space, table, Some(from.state));
            }
            listed.clear();
            successors(from.state, &mut listed);
            for &(state, cost) in &listed {
                assert!(cost <= 1, "a move costs {}, and not 0 or 1", cost);
                let index = space.index_of(state);
                let way = Arrival { state, index: index as u32, parent: from.index };
                push_if(&mut ways[cost as usize], way, !settled.is_set(index));
            }
        }
        ways.swap(0, 1);
        distance += 1;
    }
    Search::of_states(space, table, None)
}
