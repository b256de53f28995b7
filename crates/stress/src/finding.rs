//! An input that makes the solver fail, and how it fails.

use gridjump_judge::{Observation, Verdict};

pub(crate) const SMALL_INPUT: &str = "a small input";

/// The step of the search that has found it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Large,
    Overflow,
    Small,
}

#[derive(Clone)]
pub struct Finding {
    pub step: Step,
    /// What follows "on" in a report, such as `ascending values (n = 3000)`.
    pub origin: String,
    pub input: Vec<u8>,
    pub fault: Fault,
    /// Where the build with overflow checks stops on it, such as `overflows at src/main.rs:4:9: …`.
    pub panic: Option<String>,
    /// The seed for which a generator in any language prints it.
    pub generator_seed: Option<u64>,
    /// Whether the clock ended its shrinking, so that the same seed may get further another time.
    pub is_half_shrunk: bool,
}

#[derive(Clone)]
pub struct Fault {
    pub verdict: Verdict,
    pub details: Vec<String>,
    /// What it printed, if it ran to its end.
    pub output: Option<String>,
    pub answer: Option<Vec<u8>>,
}

impl Step {
    pub const ALL: [Self; 3] = [Self::Small, Self::Large, Self::Overflow];

    pub fn name(self) -> &'static str {
        match self {
            Self::Large => "large",
            Self::Overflow => "overflow",
            Self::Small => "small",
        }
    }
}

impl Finding {
    pub fn new(step: Step, origin: String, input: Vec<u8>, fault: Fault) -> Self {
        Self {
            step,
            origin,
            input,
            fault,
            panic: None,
            generator_seed: None,
            is_half_shrunk: false,
        }
    }

    pub fn is_shrunk(&self) -> bool {
        self.origin == SMALL_INPUT
    }

    /// Such as `TLE`.
    pub fn kind(&self) -> String {
        match self.step {
            Step::Overflow => "an overflow".to_owned(),
            Step::Large | Step::Small => self.fault.verdict.to_string(),
        }
    }
}

impl Fault {
    pub(crate) fn of(seen: Observation, answer: Option<Vec<u8>>) -> Self {
        let verdict = seen.judgement.verdict;
        let has_output = verdict == Verdict::WrongAnswer && seen.dialogue.is_none();
        let output = has_output.then(|| String::from_utf8_lossy(&seen.output).into_owned());
        Self { verdict, details: seen.into_judgement().details, output, answer }
    }
}
