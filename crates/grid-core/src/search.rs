//! What every search returns: the states that it reached, how far each is, and by which way.

pub mod breadth_first;
pub mod components;
mod radix_queue;
mod tables;
pub mod weighted;

// Edition 2018, which a bundle may have, lacks this in its prelude.
use std::convert::TryFrom;
use std::marker::PhantomData;

use crate::Space;
use tables::{Flags, Numbers};

/// What a search found. A distance is a `u32` of moves from [`bfs`](crate::bfs), and a `u64` sum
/// of costs from [`dijkstra`](crate::prelude::dijkstra) and
/// [`zero_one_bfs`](crate::prelude::zero_one_bfs).
#[derive(Clone, Debug)]
pub struct Search<S: Space, Distance = u32> {
    space: S,
    /// The states whose distance is final.
    settled: Flags,
    distances: Numbers,
    /// How far each state's index is from that of the state before it, which is seldom far.
    /// It is 0 for a start.
    ways_back: Numbers,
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
        self.distance_at(self.space.index_of(to))
    }

    /// A shortest route from a start to a state, with both ends, if the search reached it.
    #[track_caller]
    pub fn route(&self, to: S::State) -> Option<Vec<S::State>> {
        let mut index = self.space.index_of(to);
        self.distance_at(index)?;
        let mut route = vec![to];
        while let Some(parent) = self.parent_of(index) {
            route.push(self.space.state_at(parent));
            index = parent;
        }
        route.reverse();
        Some(route)
    }

    /// Every state that the search reached, with its distance, in the space's order.
    pub fn reached(&self) -> impl Iterator<Item = (S::State, Distance)> + '_ {
        (0..self.space.state_count()).filter_map(move |index| {
            self.distance_at(index).map(|distance| (self.space.state_at(index), distance))
        })
    }

    #[track_caller]
    fn new(space: S) -> Self {
        let count = space.state_count();
        // So any number of moves fits a `u32`.
        assert!(count <= u32::MAX as usize, "too many states: {}", count);
        Search {
            space,
            settled: Flags::new(count),
            distances: Numbers::new(count),
            ways_back: Numbers::new(count),
            goal: None,
            distance_type: PhantomData,
        }
    }

    fn distance_at(&self, index: usize) -> Option<Distance> {
        let distance = self.settled.is_set(index).then(|| self.distances.at(index))?;
        Distance::try_from(distance).ok()
    }

    /// Notes a way into a state. The lowest bit of a way back is its direction.
    #[inline]
    fn record(&mut self, index: usize, parent: usize, distance: u64) {
        self.distances.store(index, distance);
        self.ways_back
            .store(index, (index.abs_diff(parent) as u64) << 1 | u64::from(parent < index));
    }

    fn parent_of(&self, index: usize) -> Option<usize> {
        let way_back = self.ways_back.at(index);
        let gap = (way_back >> 1) as usize;
        (gap > 0).then(|| if way_back & 1 == 1 { index - gap } else { index + gap })
    }
}
