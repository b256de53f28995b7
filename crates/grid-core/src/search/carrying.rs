//! A search over a grid's cells, each with something that the walker carries.

use super::checked_count;
use super::fifo::Fifo;
use super::findings::StateTable;
use super::tables::Flags;
use super::walk::{Place, for_each_move};
use crate::{Grid, Move, Pos, Search, Size, Space};

/// Room in the queue is made for this many states' moves at a time.
const CHUNK: usize = 256;

impl<T> Grid<T> {
    /// A [`flood`](Grid::flood) whose walker carries a load, such as a set of keys, from the space
    /// `loads`. `enter` gives the load after entering a cell, or `None` if the way is barred. The
    /// search stops at the first goal.
    ///
    /// # Panics
    /// If a start is outside the grid, a load is outside `loads`, or there are 2^32 states or more.
    ///
    /// ```
    /// # use grid_core::prelude::*;
    /// // One wall may be broken.
    /// let maze = Input::new(".#. ##. #..").char_grid(Size { rows: 3, cols: 3 })?;
    /// let enter = |broken, &cell: &char| match (cell, broken) {
    ///     ('.', _) => Some(broken),
    ///     (_, 0) => Some(1),
    ///     _ => None,
    /// };
    /// let is_goal = |(pos, _)| pos == Pos::new(2, 2);
    /// let search = maze.flood_carrying(2, [(Pos::ORIGIN, 0)], Move::SIDES, enter, is_goal);
    /// assert_eq!(search.moves(), Some(4));
    /// # Ok::<(), InputError>(())
    /// ```
    #[inline]
    #[track_caller]
    pub fn flood_carrying<L: Space>(
        &self,
        loads: L,
        starts: impl IntoIterator<Item = (Pos, L::State)>,
        moves: impl IntoIterator<Item = Move> + Copy,
        enter: impl Fn(L::State, &T) -> Option<L::State>,
        mut is_goal: impl FnMut((Pos, L::State)) -> bool,
    ) -> Search<(Size, L)> {
        let (size, cells) = (self.size(), &self.cells[..]);
        let count = checked_count((size, loads));
        let (mut table, mut seen) = (StateTable::new(count), Flags::new(count));
        // Each holds the indexes of states, with those of their parents.
        let (mut layer, mut next_layer) = (Fifo::new(), Fifo::new());
        for start in starts {
            let index = (size, loads).index_of(start);
            layer.room(1).push_if((index as u32, index as u32), seen.claim(index));
        }
        let mut distance = 0;
        while layer.len() > 0 {
            let arrivals = layer.take_all();
            for &(index, parent) in arrivals {
                table.record(index, parent, distance);
            }
            for chunk in arrivals.chunks(CHUNK) {
                let mut room = next_layer.room(chunk.len() * moves.into_iter().count());
                for &(parent, _) in chunk {
                    let (cell, load) = (cells.len(), loads).state_at(parent as usize);
                    let from = Place::of(cell, size);
                    if is_goal((from.pos, load)) {
                        return Search::of_states((size, loads), table, Some((from.pos, load)));
                    }
                    for_each_move(
                        moves,
                        #[inline(always)]
                        |_, by| {
                            let Some(to) = from.landing(by, cells.len()) else { return };
                            let Some(load) = enter(load, &cells[to]) else { return };
                            let index = (to * loads.state_count() + loads.index_of(load)) as u32;
                            room.push_if((index, parent), seen.claim(index as usize));
                        },
                    );
                }
            }
            std::mem::swap(&mut layer, &mut next_layer);
            distance += 1;
        }
        Search::of_states((size, loads), table, None)
    }
}
