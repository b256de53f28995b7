//! Sets of states that can be numbered densely.

use crate::{Pos, Size};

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
    #[track_caller]
    fn index_of(self, state: Self::State) -> usize;

    /// The state with that number.
    fn state_at(self, index: usize) -> Self::State;
}

impl Space for usize {
    type State = usize;

    fn state_count(self) -> usize {
        self
    }

    /// The message takes copies, so that a search can keep both numbers in registers.
    #[inline]
    fn index_of(self, state: usize) -> usize {
        assert!(state < self, "the state {} is outside 0..{}", { state }, { self });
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

    #[inline]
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

    #[inline]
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

    #[inline]
    fn index_of(self, (a, b, c): Self::State) -> usize {
        ((self.0, self.1), self.2).index_of(((a, b), c))
    }

    fn state_at(self, index: usize) -> Self::State {
        let ((a, b), c) = ((self.0, self.1), self.2).state_at(index);
        (a, b, c)
    }
}
