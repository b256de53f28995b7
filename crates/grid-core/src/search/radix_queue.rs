//! A priority queue for costs that never fall below the one last taken out.
//!
//! Costs are read as digits in base 64. An item waits at the highest digit in which its cost
//! differs from `floor`, in the bucket for its own value of that digit. So the first bucket in use
//! holds the cheapest items, and at the lowest digit they all cost the same. An item only ever
//! moves to a lower digit, at most ten times and for small costs once or twice.

const DIGIT_BITS: usize = 6;
const BASE: usize = 1 << DIGIT_BITS;
const DIGITS: usize = 64 / DIGIT_BITS + 1;

pub struct RadixQueue<T> {
    /// No cost in the queue is lower.
    floor: u64,
    /// `BASE` buckets for each digit that has been needed.
    buckets: Vec<Vec<(u64, T)>>,
    /// For each digit, a bit for each of its buckets that holds items.
    in_use: [u64; DIGITS],
}

impl<T> RadixQueue<T> {
    pub fn new() -> Self {
        RadixQueue { floor: 0, buckets: Vec::new(), in_use: [0; DIGITS] }
    }

    #[inline]
    pub fn push(&mut self, cost: u64, item: T) {
        let highest_difference = 63 - ((cost ^ self.floor) | 1).leading_zeros() as usize;
        let digit = highest_difference / DIGIT_BITS;
        let value = (cost >> (digit * DIGIT_BITS)) as usize % BASE;
        if self.buckets.len() <= digit * BASE + value {
            self.buckets.resize_with((digit + 1) * BASE, Vec::new);
        }
        self.buckets[digit * BASE + value].push((cost, item));
        self.in_use[digit] |= 1 << value;
    }

    /// Takes out one of the cheapest items.
    #[inline]
    pub fn pop(&mut self) -> Option<(u64, T)> {
        if self.in_use[0] == 0 {
            self.spread_first_bucket()?;
        }
        let value = self.in_use[0].trailing_zeros() as usize;
        let bucket = &mut self.buckets[value];
        self.in_use[0] ^= u64::from(bucket.len() == 1) << value;
        bucket.pop()
    }

    /// Raises the floor to the least cost, which brings its bucket's items to lower digits.
    fn spread_first_bucket(&mut self) -> Option<()> {
        let digit = self.in_use.iter().position(|&buckets| buckets != 0)?;
        let value = self.in_use[digit].trailing_zeros() as usize;
        self.in_use[digit] ^= 1 << value;
        let items = std::mem::take(&mut self.buckets[digit * BASE + value]);
        self.floor = items.iter().map(|&(cost, _)| cost).min()?;
        for (cost, item) in items {
            self.push(cost, item);
        }
        Some(())
    }
}
