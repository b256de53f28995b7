//! A first-in, first-out queue that takes an item or leaves it without a branch. Whether a
//! neighbour is new is hard to predict, and a wrong guess costs more than the rest of the visit.

/// The waiting items are `slots[head..tail]`.
pub struct Fifo<T> {
    slots: Vec<T>,
    head: usize,
    tail: usize,
}

impl<T: Copy + Default> Fifo<T> {
    pub fn new() -> Self {
        Fifo { slots: Vec::new(), head: 0, tail: 0 }
    }

    pub fn len(&self) -> usize {
        self.tail - self.head
    }

    /// Empties the queue, and returns what it held.
    #[inline(always)]
    pub fn take_all(&mut self) -> &[T] {
        &self.slots[std::mem::take(&mut self.head)..std::mem::take(&mut self.tail)]
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<T> {
        (self.head < self.tail).then(|| {
            self.head += 1;
            self.slots[self.head - 1]
        })
    }

    /// Makes room for up to `most` more items.
    #[inline(always)]
    pub fn room(&mut self, most: usize) -> Room<'_, T> {
        if self.tail + most > self.slots.len() {
            self.compact(most);
        }
        let slots = &mut self.slots[self.tail..self.tail + most];
        Room { slots, used: 0, tail: &mut self.tail }
    }

    /// Moves the waiting items to the front, with enough room after them to make this rare.
    #[cold]
    fn compact(&mut self, room: usize) {
        self.slots.copy_within(self.head..self.tail, 0);
        (self.head, self.tail) = (0, self.len());
        let wanted = 2 * (self.tail + room) + 256;
        self.slots.resize(wanted.max(self.slots.len()), T::default());
    }
}

/// Free slots at the end of a queue, which takes the items in them when this is dropped.
pub struct Room<'a, T> {
    slots: &'a mut [T],
    used: usize,
    tail: &'a mut usize,
}

impl<T> Room<'_, T> {
    pub fn push_if(&mut self, item: T, condition: bool) {
        self.slots[self.used] = item;
        self.used += usize::from(condition);
    }
}

impl<T> Drop for Room<'_, T> {
    fn drop(&mut self) {
        *self.tail += self.used;
    }
}
