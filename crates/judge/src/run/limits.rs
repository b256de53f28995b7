//! What a run may use, and what it used.

use std::time::Duration;

pub(crate) const MEGABYTE: u64 = 1 << 20;

/// What one run may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// CPU time, over all the program's threads and processes.
    pub time: Duration,
    /// Resident memory.
    pub memory_bytes: u64,
}

impl Limits {
    /// How long a program may go without asking for a processor.
    pub(crate) fn idle_time(self) -> Duration {
        2 * self.time + self.time.min(Duration::from_secs(1))
    }
}

/// The limits, and those on the stack and the output that come with them.
#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    pub limits: Limits,
    pub stack_bytes: u64,
    pub output_bytes: usize,
}

impl Allowance {
    pub const USUAL_OUTPUT_BYTES: usize = 64 << 20;

    /// Unless a judge says otherwise, the stack may fill the memory limit.
    pub fn new(limits: Limits, stack_bytes: Option<u64>) -> Self {
        // Each thread of a C or Python program reserves this much too, so it cannot be boundless.
        let stack_bytes = stack_bytes.unwrap_or(limits.memory_bytes.clamp(8 << 20, 2 << 30));
        Self { limits, stack_bytes, output_bytes: Self::USUAL_OUTPUT_BYTES }
    }

    /// Leaves room for an output of twice this size.
    pub fn for_answer_of(self, bytes: u64) -> Self {
        let twice = usize::try_from(bytes.saturating_mul(2)).unwrap_or(usize::MAX);
        Self { output_bytes: self.output_bytes.max(twice), ..self }
    }
}

/// What one run used.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    /// CPU time.
    pub time: Duration,
    /// Peak memory, where the system tells.
    pub memory_bytes: Option<u64>,
}

impl Usage {
    /// The greater of each figure.
    pub fn max(self, other: Self) -> Self {
        let memory_bytes = self.memory_bytes.max(other.memory_bytes);
        Self { time: self.time.max(other.time), memory_bytes }
    }
}
