//! What the search needs of a source of inputs: a lab's recipe, a description or a command.

use anyhow::Result;

use crate::Choices;

/// The growth that makes every size its largest.
pub const LARGEST_GROWTH: f64 = 2.0;

/// A legal input, and how to make it again.
#[derive(Clone)]
pub struct TestCase {
    pub text: Vec<u8>,
    pub choices: Choices,
    pub seed: u64,
}

/// How far the search may steer the size of a source's inputs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sizing {
    /// Up to the limits at once, since the reference was written for them.
    Free,
    /// Only a little past what the reference has answered. One that tries `1 << n` subsets then
    /// runs out of time before it wraps around.
    Gradual,
    /// Not at all, so the reference has to answer every input.
    Fixed,
}

pub trait Source: Sync {
    fn name(&self) -> &str;

    fn sizing(&self) -> Sizing;

    /// A new input, unless it is thrown away. Sizes go from tiny to the limit as `growth` goes
    /// from 0 to 1.
    fn make(&self, seed: u64, growth: f64) -> Result<Option<TestCase>>;

    /// What it makes of edited choices: the draws as it takes them, and the input if legal.
    fn replay(&self, edited: &Choices) -> Result<(Choices, Option<Vec<u8>>)>;

    /// Hears what was printed for an input of any source, or that the reference gave no answer.
    fn learn(&self, _case: &TestCase, _output: Option<&[u8]>) {}
}
