//! Breadth-first search over states that can be numbered densely.

use std::collections::VecDeque;

use crate::{Grid, Move, Pos, Size};

/// A set of states, numbered from 0 without gaps, so that a search needs no hashing.
///
/// A [`Size`] is the space of its positions, a `usize` that of the numbers below it, and a pair
/// or triple of spaces that of their pairs or triples: `(size, 1 << 6)` is a cell and six keys.
pub trait Space: Copy {
    /// One member of the set.
    type State: Copy;

    /// How many states there are.
    fn state_count(self) -> usize;

    /// A state's number. Panics if the state is not in the set.
    fn index_of(self, state: Self::State) -> usize;

    /// The state with that number.
    fn state_at(self, index: usize) -> Self::State;
}

impl Space for usize {
    type State = usize;

    fn state_count(self) -> usize {
        self
    }

    #[inline]
    fn index_of(self, state: usize) -> usize {
        assert!(state < self, "the state {} is outside 0..{}", state, self);
        state
    }

    fn state_at(self, index: usize) -> usize {
        index
    }
}

impl Space for Size {
    type State = Pos;

    fn state_count(self) -> usize {
        self.area()
    }

    fn index_of(self, pos: Pos) -> usize {
        self.offset(pos)
    }

    fn state_at(self, index: usize) -> Pos {
        Pos::new(index / self.cols, index % self.cols)
    }
}

impl<A: Space, B: Space> Space for (A, B) {
    type State = (A::State, B::State);

    fn state_count(self) -> usize {
        self.0.state_count().saturating_mul(self.1.state_count())
    }

    fn index_of(self, (a, b): Self::State) -> usize {
        self.0.index_of(a) * self.1.state_count() + self.1.index_of(b)
    }

    fn state_at(self, index: usize) -> Self::State {
        let inner = self.1.state_count();
        (self.0.state_at(index / inner), self.1.state_at(index % inner))
    }
}

impl<A: Space, B: Space, C: Space> Space for (A, B, C) {
    type State = (A::State, B::State, C::State);

    fn state_count(self) -> usize {
        ((self.0, self.1), self.2).state_count()
    }

    fn index_of(self, (a, b, c): Self::State) -> usize {
        ((self.0, self.1), self.2).index_of(((a, b), c))
    }

    fn state_at(self, index: usize) -> Self::State {
        let ((a, b), c) = ((self.0, self.1), self.2).state_at(index);
        (a, b, c)
    }
}

/// Searches from all of `starts` at once, until it meets a goal or has seen all that it can.
///
/// `successors` pushes the states that are one move from the given one. To visit everything,
/// pass `|_| false` as `is_goal`. Time is linear in the moves tried; memory is 8 bytes a state.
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
pub fn bfs<S: Space>(
    space: S,
    starts: impl IntoIterator<Item = S::State>,
    mut successors: impl FnMut(S::State, &mut Vec<S::State>),
    mut is_goal: impl FnMut(S::State) -> bool,
) -> Search<S> {
    let count = space.state_count();
    assert!(count <= u32::MAX as usize, "too many states: {}", count);
    let mut search = Search { space, depth: vec![0; count], parent: vec![0; count], goal: None };
    let mut queue = VecDeque::new();
    let mut next: Vec<_> = starts.into_iter().collect();
    let (mut parent, mut depth) = (0, 1);
    loop {
        for state in next.drain(..) {
            let index = space.index_of(state);
            if search.depth[index] == 0 {
                search.depth[index] = depth;
                search.parent[index] = parent as u32;
                if is_goal(state) {
                    search.goal = Some(state);
                    return search;
                }
                queue.push_back(state);
            }
        }
        let Some(state) = queue.pop_front() else { return search };
        parent = space.index_of(state);
        depth = search.depth[parent] + 1;
        successors(state, &mut next);
    }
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
    pub fn flood(
        &self,
        starts: impl IntoIterator<Item = Pos>,
        moves: impl IntoIterator<Item = Move> + Copy,
        is_open: impl Fn(&T) -> bool,
    ) -> Search<Size> {
        let size = self.size();
        let open_beside = |pos| size.neighbours(pos, moves).filter(|&to| is_open(&self[to]));
        bfs(size, starts, |pos, next| next.extend(open_beside(pos)), |_| false)
    }
}

/// What [`bfs`] found.
pub struct Search<S: Space> {
    space: S,
    /// The distance plus one; 0 is unseen, so memory that the search never visits stays untouched.
    depth: Vec<u32>,
    parent: Vec<u32>,
    goal: Option<S::State>,
}

impl<S: Space> Search<S> {
    /// The nearest goal, if one can be reached.
    pub fn goal(&self) -> Option<S::State> {
        self.goal
    }

    /// The fewest moves to a goal, if one can be reached.
    pub fn moves(&self) -> Option<u32> {
        self.distance(self.goal?)
    }

    /// The fewest moves to a state, if the search reached it before it stopped.
    pub fn distance(&self, to: S::State) -> Option<u32> {
        self.depth[self.space.index_of(to)].checked_sub(1)
    }

    /// A shortest route from a start to a state, with both ends, if the search reached it.
    pub fn route(&self, to: S::State) -> Option<Vec<S::State>> {
        let mut route = vec![to];
        let mut index = self.space.index_of(to);
        for _ in 0..self.distance(to)? {
            index = self.parent[index] as usize;
            route.push(self.space.state_at(index));
        }
        route.reverse();
        Some(route)
    }

    /// Every state that the search reached, with its distance, in the space's order.
    pub fn reached(&self) -> impl Iterator<Item = (S::State, u32)> + '_ {
        let seen = self.depth.iter().enumerate().filter(|&(_, &depth)| depth > 0);
        seen.map(move |(index, &depth)| (self.space.state_at(index), depth - 1))
    }
}
