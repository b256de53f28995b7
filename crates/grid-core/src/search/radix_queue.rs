//! A priority queue for costs that never fall below the one last taken out.
//!
//! Costs are read as digits in base 64. An item waits at the highest digit in which its cost
//! differs from `floor`, in the bucket for its own value of that digit. So the first bucket in use
//! holds the cheapest items, and at the lowest digit they all cost the same. An item only ever
//! moves to a lower digit: at most ten times, and for small costs once or twice.

const DIGIT_BITS: usize = 6;
const BASE: usize = 1 << DIGIT_BITS;
const DIGITS: usize = 64 / DIGIT_BITS + 1;

/// Items, each with its cost.
type Bucket<T> = Vec<(u64, T)>;

pub struct RadixQueue<T> {
    /// No cost in the queue is lower.
    floor: u64,
    /// `BASE` buckets for each digit, up to the highest that has been needed.
    buckets: Vec<Bucket<T>>,
    /// For each digit, a bit for each of its buckets that holds items.
    in_use: [u64; DIGITS],
    /// Emptied buckets, whose memory the next ones take over.
    spare: Vec<Bucket<T>>,
}

impl<T> RadixQueue<T> {
    pub fn new() -> Self {
        RadixQueue { floor: 0, buckets: Vec::new(), in_use: [0; DIGITS], spare: Vec::new() }
    }

    #[inline(always)]
    pub fn push(&mut self, cost: u64, item: T) {
        let (mut digit, mut value, mut difference) = (0, cost, cost ^ self.floor);
        while difference >= BASE as u64 {
            (digit, value, difference) = (digit + 1, value >> DIGIT_BITS, difference >> DIGIT_BITS);
        }
        let value = value as usize % BASE;
        if self.in_use[digit] >> value & 1 == 0 {
            self.open_bucket(digit, value);
        }
        self.buckets[digit * BASE + value].push((cost, item));
    }

    /// Puts all the cheapest items in place of `batch`, and returns their cost.
    #[inline]
    pub fn pop_cheapest(&mut self, batch: &mut Bucket<T>) -> Option<u64> {
        if self.in_use[0] == 0 {
            self.raise_floor()?;
        }
        let spent = std::mem::replace(batch, self.take_first_bucket(0));
        self.spare.push(spent);
        Some(batch[0].0)
    }

    /// Raises the floor to the least cost, which brings its bucket's items to lower digits.
    fn raise_floor(&mut self) -> Option<()> {
        let digit = self.in_use.iter().position(|&buckets| buckets != 0)?;
        let mut bucket = self.take_first_bucket(digit);
        self.floor = bucket.iter().map(|&(cost, _)| cost).min()?;
        for (cost, item) in bucket.drain(..) {
            self.push(cost, item);
        }
        self.spare.push(bucket);
        Some(())
    }

    fn open_bucket(&mut self, digit: usize, value: usize) {
        if self.buckets.len() <= digit * BASE {
            self.buckets.resize_with((digit + 1) * BASE, Vec::new);
        }
        let mut bucket = self.spare.pop().unwrap_or_default();
        bucket.clear();
        self.buckets[digit * BASE + value] = bucket;
        self.in_use[digit] |= 1 << value;
    }

    #[inline]
    fn take_first_bucket(&mut self, digit: usize) -> Bucket<T> {
        let value = self.in_use[digit].trailing_zeros() as usize;
        self.in_use[digit] ^= 1 << value;
        std::mem::take(&mut self.buckets[digit * BASE + value])
    }
}
