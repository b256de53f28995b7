//! A value for each state, in little memory. The first touch of a page of memory takes longer than
//! searching the states on it, and zeros that are never touched cost nothing.

/// A bit for each state, at first unset.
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

    #[inline]
    pub fn set(&mut self, index: usize) {
        self.words[index / 64] |= 1 << (index % 64);
    }

    /// Sets a bit, and returns whether it was unset.
    #[inline]
    pub fn claim(&mut self, index: usize) -> bool {
        let was_set = self.is_set(index);
        self.set(index);
        !was_set
    }
}

/// A `u64` for each state, at first 0. All take as many bytes as the largest, or at least two.
#[derive(Clone, Debug)]
pub struct Numbers {
    low_bits: Vec<u16>,
    /// Every number's third byte, then every number's fourth, as far as any is not 0.
    higher_bytes: Vec<Vec<u8>>,
}

impl Numbers {
    pub fn new(count: usize) -> Numbers {
        Numbers { low_bits: vec![0; count], higher_bytes: Vec::new() }
    }

    #[inline]
    pub fn get(&self, index: usize) -> u64 {
        let bytes = self.higher_bytes.iter().rev().map(|bytes| u64::from(bytes[index]));
        bytes.fold(0, |higher, byte| higher << 8 | byte) << 16 | u64::from(self.low_bits[index])
    }

    /// Stores a number in place of a 0.
    #[inline(always)]
    pub fn store(&mut self, index: usize, number: u64) {
        self.low_bits[index] = number as u16;
        if number >> 16 != 0 {
            match self.higher_bytes.first_mut() {
                Some(third_bytes) if number >> 24 == 0 => third_bytes[index] = (number >> 16) as u8,
                _ => self.store_higher(index, number >> 16),
            }
        }
    }

    /// Stores two numbers side by side, in place of zeros.
    #[inline(always)]
    pub fn store_pair(&mut self, index: usize, [first, second]: [u64; 2]) {
        if (first | second) >> 16 == 0 {
            self.low_bits[index..index + 2].copy_from_slice(&[first as u16, second as u16]);
        } else {
            self.store(index, first);
            self.store(index + 1, second);
        }
    }

    #[inline(never)]
    fn store_higher(&mut self, index: usize, higher: u64) {
        let needed = 8 - higher.leading_zeros() as usize / 8;
        while self.higher_bytes.len() < needed {
            self.higher_bytes.push(vec![0; self.low_bits.len()]);
        }
        for (bytes, &byte) in self.higher_bytes.iter_mut().zip(&higher.to_le_bytes()[..needed]) {
            bytes[index] = byte;
        }
    }
}

/// Pushes without a branch, for a condition that is hard to predict.
#[inline(always)]
pub fn push_if<T>(list: &mut Vec<T>, item: T, condition: bool) {
    let len = list.len();
    list.push(item);
    list.truncate(len + usize::from(condition));
}
