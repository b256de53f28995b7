//! A value for each state, in little memory. The first touch of a page of memory takes longer than
//! searching the states on it, and zeros that are never touched cost nothing.

/// A bit for each state, at first unset.
#[derive(Clone, Debug)]
pub struct Flags {
    words: Vec<u64>,
}

impl Flags {
    pub fn new(count: usize) -> Flags {
        Flags { words: vec![0; count / 64 + 1] }
    }

    #[inline]
    pub fn is_set(&self, index: usize) -> bool {
        self.words[index / 64] >> (index % 64) & 1 == 1
    }

    /// Sets a bit, and returns whether it was unset.
    #[inline]
    pub fn claim(&mut self, index: usize) -> bool {
        let is_new = !self.is_set(index);
        if is_new {
            self.words[index / 64] |= 1 << (index % 64);
        }
        is_new
    }
}

/// A `u64` for each state, at first 0. Each takes two bytes until one of them needs more.
#[derive(Clone, Debug)]
pub struct Numbers {
    low_bits: Vec<u16>,
    higher_bits: Option<Box<Numbers>>,
}

impl Numbers {
    pub fn new(count: usize) -> Numbers {
        Numbers { low_bits: vec![0; count], higher_bits: None }
    }

    #[inline]
    pub fn at(&self, index: usize) -> u64 {
        let higher = self.higher_bits.as_ref().map_or(0, |higher| higher.at(index));
        higher << 16 | u64::from(self.low_bits[index])
    }

    #[inline]
    pub fn store(&mut self, index: usize, number: u64) {
        self.low_bits[index] = number as u16;
        if number >> 16 != 0 || self.higher_bits.is_some() {
            self.store_higher(index, number >> 16);
        }
    }

    #[inline(never)]
    fn store_higher(&mut self, index: usize, bits: u64) {
        let count = self.low_bits.len();
        self.higher_bits.get_or_insert_with(|| Box::new(Numbers::new(count))).store(index, bits);
    }
}
