//! What every search returns: the states that it reached, how far each is, and by which way.

pub mod breadth_first;
mod carrying;
pub mod components;
mod fifo;
mod findings;
mod on_grid;
mod radix_queue;
mod tables;
mod walk;
pub mod weighted;

/// Edition 2018, which a bundle may have, lacks this in its prelude.
use std::convert::TryFrom;
use std::marker::PhantomData;

use crate::Space;
use findings::{Findings, StateTable};

/// What a search found. A distance is a `u32` of moves from [`bfs`](crate::bfs), and a `u64` sum
/// of costs from [`dijkstra`](crate::prelude::dijkstra) and
/// [`zero_one_bfs`](crate::prelude::zero_one_bfs).
#[derive(Clone, Debug)]
pub struct Search<S: Space, Distance = u32> {
    space: S,
    findings: Findings,
    goal: Option<S::State>,
    distance_type: PhantomData<Distance>,
}

impl<S: Space> Search<S> {
    /// The fewest moves to a goal, if one can be reached.
    pub fn moves(&self) -> Option<u32> {
        self.distance(self.goal?)
    }
}

impl<S: Space> Search<S, u64> {
    /// The least cost of a route to a goal, if one can be reached.
    pub fn cost(&self) -> Option<u64> {
        self.distance(self.goal?)
    }
}

impl<S: Space, Distance: TryFrom<u64>> Search<S, Distance> {
    /// The nearest goal, if one can be reached.
    pub fn goal(&self) -> Option<S::State> {
        self.goal
    }

    /// The least distance to a state, if the search reached it before it stopped.
    #[track_caller]
    pub fn distance(&self, to: S::State) -> Option<Distance> {
        Distance::try_from(self.findings.distance(self.space.index_of(to))?).ok()
    }

    /// A shortest route from a start to a state, with both ends, if the search reached it.
    #[track_caller]
    pub fn route(&self, to: S::State) -> Option<Vec<S::State>> {
        let mut index = self.space.index_of(to);
        let mut route = vec![to];
        loop {
            let parent = self.findings.parent(index)?;
            if parent == index {
                break;
            }
            route.push(self.space.state_at(parent));
            index = parent;
        }
        route.reverse();
        Some(route)
    }

    /// Every state that the search reached, with its distance, in the space's order.
    pub fn reached(&self) -> impl Iterator<Item = (S::State, Distance)> + '_ {
        (0..self.space.state_count()).filter_map(move |index| {
            let distance = Distance::try_from(self.findings.distance(index)?).ok()?;
            Some((self.space.state_at(index), distance))
        })
    }
}

impl<S: Space, Distance> Search<S, Distance> {
    fn new(space: S, findings: Findings, goal: Option<S::State>) -> Self {
        Search { space, findings, goal, distance_type: PhantomData }
    }

    fn of_states(space: S, table: StateTable, goal: Option<S::State>) -> Self {
        Search::new(space, Findings::OfStates(table), goal)
    }
}

/// The number of states, which must be so low that any index or number of moves fits a `u32`.
#[track_caller]
fn checked_count(space: impl Space) -> usize {
    let count = space.state_count();
    assert!(count <= u32::MAX as usize, "too many states: {}", count);
    count
}
