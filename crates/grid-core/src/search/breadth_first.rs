//! Search where every move costs the same.

use crate::{Grid, Move, Pos, Search, Size, Space};

/// Searches from all of `starts` at once, until it meets a goal or has seen all that it can.
///
/// `successors` pushes the states that are one move from the given one. To visit everything,
/// pass `|_| false` as `is_goal`. Time is linear in the moves tried; memory is 4 to 8 bytes a state.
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
    successors: impl FnMut(S::State, &mut Vec<S::State>),
    is_goal: impl FnMut(S::State) -> bool,
) -> Search<S> {
    let mut search = Search::new(space);
    search.goal = search.spread(&mut Frontier::new(), starts, successors, is_goal);
    search
}

impl<T> Grid<T> {
    /// The commonest [`bfs`]: from all of `starts`, through every cell that `is_open` accepts.
    ///
    /// ```
    /// # use grid_core::{Input, Move, Pos, Size};
    /// let map = Input::new("F.#. ...F").char_grid(Size { rows: 2, cols: 4 })?;
    /// let fire = map.flood(map.find_all('F'), Move::SIDES, |&cell| cell != '#');
    /// assert_eq!(fire.distance(Pos::new(1, 1)), Some(2));
    /// assert_eq!(fire.distance(Pos::new(0, 2)), None);
    /// # Ok::<(), grid_core::InputError>(())
    /// ```
    #[track_caller]
    pub fn flood(
        &self,
        starts: impl IntoIterator<Item = Pos>,
        moves: impl IntoIterator<Item = Move> + Copy,
        is_open: impl Fn(&T) -> bool,
    ) -> Search<Size> {
        let successors = |pos, next: &mut _| self.push_open_neighbours(pos, moves, &is_open, next);
        bfs(self.size(), starts, successors, |_| false)
    }

    #[inline]
    pub(super) fn push_open_neighbours(
        &self,
        from: Pos,
        moves: impl IntoIterator<Item = Move>,
        is_open: impl Fn(&T) -> bool,
        next: &mut Vec<Pos>,
    ) {
        self.size().neighbours(from, moves).for_each(|to| {
            // Walls are hard to predict, so taking a push back is quicker than a branch.
            next.push(to);
            next.truncate(next.len() - usize::from(!is_open(&self[to])));
        });
    }
}

/// The lists that a search works in, which one search can hand on to the next.
pub(super) struct Frontier<State> {
    /// The states at the distance in hand.
    layer: Vec<State>,
    /// Those one move further.
    next_layer: Vec<State>,
    successors: Vec<State>,
}

impl<State> Frontier<State> {
    pub(super) fn new() -> Self {
        Frontier { layer: Vec::new(), next_layer: Vec::new(), successors: Vec::new() }
    }
}

impl<S: Space> Search<S> {
    /// Settles all that `starts` lead to, up to the first goal. `is_goal` sees each state once.
    #[inline]
    #[track_caller]
    pub(super) fn spread(
        &mut self,
        frontier: &mut Frontier<S::State>,
        starts: impl IntoIterator<Item = S::State>,
        mut push_successors: impl FnMut(S::State, &mut Vec<S::State>),
        mut is_goal: impl FnMut(S::State) -> bool,
    ) -> Option<S::State> {
        let (space, Frontier { layer, next_layer, successors }) = (self.space, frontier);
        for start in starts {
            if self.settled.claim(space.index_of(start)) {
                if is_goal(start) {
                    return Some(start);
                }
                layer.push(start);
            }
        }
        let mut distance = 0;
        while !layer.is_empty() {
            distance += 1;
            for &from in layer.iter() {
                let parent = space.index_of(from);
                successors.clear();
                push_successors(from, successors);
                for &to in successors.iter() {
                    let index = space.index_of(to);
                    if self.settled.claim(index) {
                        self.record(index, parent, distance);
                        if is_goal(to) {
                            return Some(to);
                        }
                        next_layer.push(to);
                    }
                }
            }
            layer.clear();
            std::mem::swap(layer, next_layer);
        }
        None
    }
}
