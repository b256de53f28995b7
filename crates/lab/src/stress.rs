//! Feeds a program inputs of growing size until one fails.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::{Result, ensure};
use fastrand::Rng;

use crate::lab::{Sample, Source};
use crate::trial::{Fault, Patience, Subject, Trial};

/// An input, and how the program fails on it.
#[derive(Clone)]
pub(crate) struct Failure {
    pub sample: Sample,
    pub fault: Fault,
}

/// The search for a failure. Which input comes next depends on the seed, never on the clock.
pub(crate) struct Stress<'a> {
    pub subject: &'a mut dyn Subject,
    pub scale: usize,
    /// How many distinct inputs have been judged.
    pub tried: usize,
    pub largest_bytes: usize,
    /// The growth to keep below, once the reference has failed to answer.
    pub ceiling: Option<f64>,
    /// The growth of the latest input.
    pub growth: f64,
    sources: &'a [Source],
    rng: Rng,
    drawn: usize,
    seen: HashSet<u64>,
}

impl<'a> Stress<'a> {
    pub fn new(
        sources: &'a [Source],
        subject: &'a mut dyn Subject,
        seed: u64,
        scale: usize,
    ) -> Result<Self> {
        ensure!(!sources.is_empty(), "the lab has no generator; add `.generator(name, function)`");
        let (rng, seen) = (Rng::with_seed(seed), HashSet::new());
        let (tried, largest_bytes, ceiling, growth, drawn) = (0, 0, None, 0.0, 0);
        Ok(Self {
            subject,
            scale,
            tried,
            largest_bytes,
            ceiling,
            growth,
            sources,
            rng,
            drawn,
            seen,
        })
    }

    /// Draws one more input, and tries it if it is new.
    pub fn step(&mut self) -> Result<Option<Failure>> {
        let growth = scheduled_growth(self.drawn, self.sources.len());
        let growth = self.ceiling.map_or(growth, |ceiling| growth.min(1.0) * ceiling);
        let Some(sample) = self.draw(growth).filter(|sample| self.is_new(&sample.text)) else {
            return Ok(None);
        };
        let trial = self.subject.try_on(&sample.text, Patience::Usual)?;
        if let Trial::Unanswered = trial {
            self.ceiling = Some(0.75 * growth.min(1.0));
            return Ok(None);
        }
        self.tried += 1;
        self.largest_bytes = self.largest_bytes.max(sample.text.len());
        Ok(if let Trial::Failed(fault) = trial { Some(Failure { sample, fault }) } else { None })
    }

    /// An input from the source whose turn it is.
    pub fn draw(&mut self, growth: f64) -> Option<Sample> {
        let source = self.sources[self.drawn % self.sources.len()];
        self.drawn += 1;
        self.growth = growth;
        source.sample(self.rng.u64(..), growth, self.scale)
    }

    /// Whether this is the first time that anyone asks about `text`.
    pub fn is_new(&mut self, text: &str) -> bool {
        let mut hasher = DefaultHasher::new();
        text.hash(&mut hasher);
        self.seen.insert(hasher.finish())
    }

    pub fn forget_inputs(&mut self) {
        self.seen.clear();
    }
}

/// Sizes climb from tiny to the limit again and again, with every source at every step.
///
/// Most steps are low, since small inputs cost little and show most faults. The first climb is
/// short, so that even a program that is slow to start meets the largest inputs. In a climb's last
/// step but one each size is likely to be at its limit, and in the last all are.
fn scheduled_growth(drawn: usize, sources: usize) -> f64 {
    const FIRST_CLIMB: [f64; 12] =
        [0.0, 0.15, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6, 0.7, 0.85, Source::LARGEST];
    const LATER_STEPS: usize = 32;
    let round = drawn / sources;
    let Some(later) = round.checked_sub(FIRST_CLIMB.len()) else { return FIRST_CLIMB[round] };
    let climbed = (later % LATER_STEPS) as f64 / (LATER_STEPS - 2) as f64;
    if climbed > 1.0 { Source::LARGEST } else { 0.2 + 0.45 * climbed + 0.35 * climbed.powi(12) }
}
