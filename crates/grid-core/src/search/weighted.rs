//! Search where moves have costs.

use super::radix_queue::RadixQueue;
use super::tables::Flags;
use crate::{Search, Space};

/// Finds the cheapest routes from all of `starts` at once, until it meets a goal or has seen all
/// that it can.
///
/// `successors` pushes each state that is one move away, with the cost of that move. To visit
/// everything, pass `|_| false` as `is_goal`. Time is linear in the moves tried, times a factor
/// that grows with the logarithm of their costs; memory is 4 to 12 bytes a state, and the queue.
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
    let mut search = Search::new(space);
    let (mut queue, mut queued) = (RadixQueue::new(), Flags::new(space.state_count()));
    for start in starts {
        queued.claim(space.index_of(start));
        queue.push(0, start);
    }
    let (mut next, mut overflowed) = (Vec::new(), Vec::new());
    while let Some((distance, from)) = queue.pop() {
        let parent = space.index_of(from);
        if !search.settled.claim(parent) {
            continue; // a cheaper way to it came out of the queue before
        }
        if is_goal(from) {
            search.goal = Some(from);
            return search;
        }
        next.clear();
        successors(from, &mut next);
        for &(to, cost) in &next {
            let index = space.index_of(to);
            let Some(total) = distance.checked_add(cost) else {
                overflowed.push(index);
                continue;
            };
            if queued.claim(index) || total < search.distances.at(index) {
                search.record(index, parent, total);
                queue.push(total, to);
            }
        }
    }
    // A sum that overflows does no harm if there is a cheaper way to the same state.
    let all_fit = overflowed.iter().all(|&index| search.settled.is_set(index));
    assert!(all_fit, "the least cost of a route does not fit 64 bits");
    search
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
    let mut search = Search::new(space);
    // Ways into states, each with its parent's index: at the distance in hand, and at one more.
    let (mut ways, mut dearer_ways) = (Vec::new(), Vec::new());
    for start in starts {
        ways.push((start, space.index_of(start)));
    }
    let (mut next, mut distance) = (Vec::new(), 0);
    while !ways.is_empty() {
        while let Some((from, parent)) = ways.pop() {
            let index = space.index_of(from);
            if !search.settled.claim(index) {
                continue;
            }
            search.record(index, parent, distance);
            if is_goal(from) {
                search.goal = Some(from);
                return search;
            }
            next.clear();
            successors(from, &mut next);
            for &(to, cost) in &next {
                assert!(cost <= 1, "a move costs {}, and not 0 or 1", cost);
                let list = if cost == 0 { &mut ways } else { &mut dearer_ways };
                list.push((to, index));
                list.truncate(list.len() - usize::from(search.settled.is_set(space.index_of(to))));
            }
        }
        std::mem::swap(&mut ways, &mut dearer_ways);
        distance += 1;
    }
    search
}
