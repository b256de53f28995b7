//! The commonest searches, where what a move does depends only on the cell that it enters.

use super::components::{Components, Tally};
use super::radix_queue::RadixQueue;
use super::tables::{Numbers, push_if};
use super::walk::{Place, Walk};
use super::weighted::OVERFLOW;
use crate::{Grid, Move, Pos, Search, Size};

impl<T> Grid<T> {
    /// The fewest moves from any of `starts`, through every cell that `is_open` accepts.
    /// A start need not be open. Time is linear in the cells; memory is 3 to 5 bytes a cell.
    /// It has no goal, so ask its result for a `distance`.
    ///
    /// # Panics
    /// If a start is outside the grid.
    ///
    /// ```
    /// # use grid_core::{Input, Move, Pos, Size};
    /// let map = Input::new("F.#. ...F").char_grid(Size { rows: 2, cols: 4 })?;
    /// let fire = map.flood(map.find_all('F'), Move::SIDES, |&cell| cell != '#');
    /// assert_eq!(fire.distance(Pos::new(1, 1)), Some(2));
    /// assert_eq!(fire.distance(Pos::new(0, 2)), None);
    /// # Ok::<(), grid_core::InputError>(())
    /// ```
    #[inline]
    #[track_caller]
    pub fn flood(
        &self,
        starts: impl IntoIterator<Item = Pos>,
        moves: impl IntoIterator<Item = Move> + Copy,
        is_open: impl Fn(&T) -> bool,
    ) -> Search<Size> {
        let mut walk = Walk::new(self, is_open);
        let mut distances = Numbers::new(self.size().area());
        for start in walk.mark_starts(starts) {
            walk.enter_neighbours(start, moves);
        }
        walk.spread(moves, |cell, distance| {
            distances.store(cell, distance);
            true
        });
        walk.finish(moves, distances, None)
    }

    /// A [`flood`](Grid::flood) that stops at the nearest goal.
    ///
    /// ```
    /// # use grid_core::prelude::*;
    /// let map = Input::new("S#G ...").char_grid(Size { rows: 2, cols: 3 })?;
    /// let search = map.flood_to([Pos::ORIGIN], Move::SIDES, |&it| it != '#', |pos| map[pos] == 'G');
    /// assert_eq!((search.goal(), search.moves()), (Some(Pos::new(0, 2)), Some(4)));
    /// # Ok::<(), InputError>(())
    /// ```
    #[inline]
    #[track_caller]
    pub fn flood_to(
        &self,
        starts: impl IntoIterator<Item = Pos>,
        moves: impl IntoIterator<Item = Move> + Copy,
        is_open: impl Fn(&T) -> bool,
        mut is_goal: impl FnMut(Pos) -> bool,
    ) -> Search<Size> {
        let mut walk = Walk::new(self, is_open);
        let mut distances = Numbers::new(self.size().area());
        let mut as_goal = |cell| Some(Place::of(cell, self.size()).pos).filter(|&pos| is_goal(pos));
        let starts = walk.mark_starts(starts);
        let mut goal = starts.iter().find_map(|&start| as_goal(start));
        for start in starts {
            walk.enter_neighbours(start, moves);
        }
        // After the goal, the cells that have been entered still get their distances.
        walk.spread(moves, |cell, distance| {
            distances.store(cell, distance);
            goal = goal.or_else(|| as_goal(cell));
            goal.is_none()
        });
        walk.finish(moves, distances, goal)
    }

    /// The least cost from any of `starts`, where `cost` gives that of entering a cell, or `None`
    /// for a wall. The start's own cell is free. With costs of 0 and 1, time is linear.
    ///
    /// # Panics
    /// If a start is outside the grid, or a cell's least cost does not fit a `u64`.
    ///
    /// ```
    /// # use grid_core::prelude::*;
    /// let tolls = Input::new("591 111").digit_grid(Size { rows: 2, cols: 3 }, "a toll", ..)?;
    /// let search = tolls.flood_by_cost([Pos::ORIGIN], Move::SIDES, |&toll| Some(toll.into()));
    /// assert_eq!(search.distance(Pos::new(0, 2)), Some(4));
    /// # Ok::<(), InputError>(())
    /// ```
    #[inline]
    #[track_caller]
    pub fn flood_by_cost(
        &self,
        starts: impl IntoIterator<Item = Pos>,
        moves: impl IntoIterator<Item = Move> + Copy,
        cost: impl Fn(&T) -> Option<u64>,
    ) -> Search<Size, u64> {
        self.flood_by_cost_to(starts, moves, cost, |_| false)
    }

    /// A [`flood_by_cost`](Grid::flood_by_cost) that stops at the cheapest goal.
    #[inline]
    #[track_caller]
    pub fn flood_by_cost_to(
        &self,
        starts: impl IntoIterator<Item = Pos>,
        moves: impl IntoIterator<Item = Move> + Copy,
        cost: impl Fn(&T) -> Option<u64>,
        mut is_goal: impl FnMut(Pos) -> bool,
    ) -> Search<Size, u64> {
        let mut walk = Walk::new(self, |cell| cost(cell).is_some());
        let (mut distances, mut by_cost) = (Numbers::new(self.size().area()), RadixQueue::new());
        for start in walk.mark_starts(starts) {
            by_cost.push(0, start as u32);
        }
        let (mut cheapest, mut dearer) = (Vec::new(), Vec::new());
        while let Some(distance) = by_cost.pop_cheapest(&mut cheapest) {
            while !cheapest.is_empty() {
                let mut positions =
                    cheapest.iter().map(|&(_, cell)| Place::of(cell as usize, self.size()).pos);
                if let Some(goal) = positions.find(|&pos| is_goal(pos)) {
                    return walk.finish(moves, distances, Some(goal));
                }
                for (_, cell) in cheapest.drain(..) {
                    walk.enter_neighbours(cell as usize, moves);
                }
                // A cell costs the same from every side, so the first way into it is the cheapest.
                for &cell in walk.entered.take_all() {
                    let cost = cost(&self.cells[cell as usize]).unwrap_or_default();
                    let total = distance.checked_add(cost).expect(OVERFLOW);
                    distances.store(cell as usize, total);
                    // A free cell is as cheap as those in hand, so it skips the queue.
                    push_if(&mut cheapest, (total, cell), cost == 0);
                    push_if(&mut dearer, (total, cell), cost > 0);
                }
            }
            for (total, cell) in dearer.drain(..) {
                by_cost.push(total, cell);
            }
        }
        walk.finish(moves, distances, None)
    }

    /// The connected [`components`](crate::prelude::components) of the cells that `is_open`
    /// accepts, labelled in reading order. Each move should have its reverse among `moves`.
    ///
    /// ```
    /// # use grid_core::prelude::*;
    /// let map = Input::new("##. ..#").char_grid(Size { rows: 2, cols: 3 })?;
    /// assert_eq!(map.components(Move::SIDES, |&cell| cell == '#').count(), 2);
    /// assert_eq!(map.components(Move::KING, |&cell| cell == '#').count(), 1);
    /// # Ok::<(), InputError>(())
    /// ```
    #[inline]
    pub fn components(
        &self,
        moves: impl IntoIterator<Item = Move> + Copy,
        is_open: impl Fn(&T) -> bool,
    ) -> Components<Size> {
        let (mut walk, area) = (Walk::new(self, is_open), self.size().area());
        let (mut distances, mut tally) = (Numbers::new(area), Tally::new(area));
        for start in 0..area {
            if walk.start_if_open(start) {
                let mut size = 1;
                tally.add_member(start);
                walk.enter_neighbours(start, moves);
                walk.spread(moves, |cell, distance| {
                    distances.store(cell, distance);
                    tally.add_member(cell);
                    size += 1;
                    true
                });
                tally.end_component(size);
            }
        }
        Components::new(walk.finish(moves, distances, None), tally)
    }
}
