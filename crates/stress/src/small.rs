//! Feeds a program small inputs until one fails.
//!
//! In go sources, a program and a seed, and out comes the first [`Failure`], if there is one. For a
//! sum that forgets negative numbers, that may be `3`, `5 -2 7` on the fourth input.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use fastrand::Rng;
use gridjump_input::{Sizing, Source, TestCase};
use gridjump_judge::{Judgement, Verdict};

use crate::schedule::Schedule;
use crate::{BadReference, Fault, Subject, Timeout, Trial};

/// After this many draws in a row with nothing new, every input has been tried.
const ENOUGH_REPEATS: usize = 2000;
/// The same, for a command that has only ever printed one input.
const ENOUGH_REPEATS_OF_ONE: usize = 30;
/// Any source but the first is dropped once the reference has left this many unanswered.
const MAX_UNANSWERED: usize = 4;
const MAX_LOST: Duration = Duration::from_secs(1);
const MAX_BATCH_BYTES: usize = 4 << 20;

struct Drawn {
    source: usize,
    growth: f64,
    case: TestCase,
}

/// An input, and how the program fails on it.
#[derive(Clone)]
pub struct Failure {
    /// An index into the sources.
    pub source: usize,
    pub case: TestCase,
    pub fault: Fault,
}

/// How the search went.
pub struct SmallStats {
    /// How many distinct inputs were judged.
    pub tried: usize,
    pub time: Duration,
    pub largest_bytes: usize,
    pub sources: Vec<String>,
    /// The reference's verdict on the first input that it did not answer, with that input.
    pub first_unanswered: Option<String>,
    /// The verdict on the input that failed, that input's size, and the name of its source.
    pub failure: Option<(Verdict, usize, String)>,
}

/// The search for a failure. The next input depends on the seed, and on whether runs were slow.
pub struct SmallSearch<'a> {
    pub(crate) subject: &'a mut dyn Subject,
    pub(crate) sources: &'a [Box<dyn Source + 'a>],
    /// The growth of the search's latest input.
    pub(crate) growth: f64,
    /// How many distinct inputs have been judged.
    tried: usize,
    largest_bytes: usize,
    /// For each source.
    reaches: Vec<Reach>,
    /// Why the reference left an input unanswered for the first time.
    first_unanswered: Option<String>,
    spent: Duration,
    /// What the first unanswered inputs have taken. It is made up for, up to a limit.
    lost: Duration,
    /// How many draws in a row have given nothing new.
    repeats: usize,
    schedule: Schedule,
    rng: Rng,
    drawn: usize,
    seen: HashSet<u64>,
}

/// How large a source's inputs can be, for the reference to answer them.
#[derive(Clone, Default)]
struct Reach {
    /// The largest growth that has had an answer.
    answered: f64,
    /// The growth to keep below, once the reference has failed to answer.
    ceiling: Option<f64>,
    unanswered: usize,
}

impl Reach {
    /// The growth that a brute force is trusted with from the start.
    const FIRST: f64 = 0.15;
    /// Up to this growth, sizes are below about 80. There a shift may wrap around, so steps are short.
    const SHIFTS_END: f64 = 0.36;
    const SHORT_STEP: f64 = 0.003;
    const LONG_STEP: f64 = 0.05;

    fn limit(&self, growth: f64, sizing: Sizing) -> f64 {
        let growth = self.ceiling.map_or(growth, |ceiling| growth.min(1.0) * ceiling);
        match sizing {
            Sizing::Gradual if self.answered < Self::SHIFTS_END => {
                growth.min(self.answered.max(Self::FIRST) + Self::SHORT_STEP)
            }
            Sizing::Gradual => growth.min(self.answered + Self::LONG_STEP),
            Sizing::Free | Sizing::Fixed => growth,
        }
    }
}

impl<'a> SmallSearch<'a> {
    /// There must be a source.
    pub fn new(
        sources: &'a [Box<dyn Source + 'a>],
        subject: &'a mut dyn Subject,
        seed: u64,
    ) -> Self {
        Self {
            subject,
            sources,
            growth: 0.0,
            tried: 0,
            largest_bytes: 0,
            reaches: vec![Reach::default(); sources.len()],
            first_unanswered: None,
            spent: Duration::ZERO,
            lost: Duration::ZERO,
            repeats: 0,
            schedule: Schedule::new(sources.len()),
            rng: Rng::with_seed(seed),
            drawn: 0,
            seen: HashSet::new(),
        }
    }

    /// Tries inputs until one fails, or `time` has been spent in all, or `goes_on` says no.
    /// That hears the time spent. Another call goes on from there.
    pub fn run(
        &mut self,
        time: Duration,
        mut goes_on: impl FnMut(Duration) -> bool,
    ) -> Result<Option<Failure>> {
        while !self.is_exhausted() && self.spent < time + self.lost && goes_on(self.spent) {
            let start = Instant::now();
            let found = self.try_batch(start + (time + self.lost - self.spent))?;
            self.spent += start.elapsed();
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    fn is_exhausted(&self) -> bool {
        let is_constant = self.sources[0].sizing() == Sizing::Fixed && self.seen.len() == 1;
        let is_hopeless = self.tried == 0 && self.reaches[0].unanswered > MAX_UNANSWERED;
        is_hopeless
            || self.repeats >= if is_constant { ENOUGH_REPEATS_OF_ONE } else { ENOUGH_REPEATS }
    }

    /// Fails if not one input was judged.
    pub(crate) fn stats(&self, failure: Option<&Failure>) -> Result<SmallStats> {
        match &self.first_unanswered {
            _ if self.tried > 0 => {}
            Some(cause) => bail!(BadReference(format!("the reference answered no input: {cause}"))),
            None => bail!("no legal small input was found"),
        }
        let name = |source: usize| self.sources[source].name().to_owned();
        Ok(SmallStats {
            tried: self.tried,
            time: self.spent,
            largest_bytes: self.largest_bytes,
            sources: (0..self.sources.len()).map(name).collect(),
            first_unanswered: self.first_unanswered.clone(),
            failure: failure.map(|it| (it.fault.verdict, it.case.text.len(), name(it.source))),
        })
    }

    /// Draws one more input, and tries it if it is new.
    pub fn step(&mut self) -> Result<Option<Failure>> {
        self.try_batch(Instant::now())
    }

    fn try_batch(&mut self, deadline: Instant) -> Result<Option<Failure>> {
        let batch = self.draw_batch(deadline)?;
        let inputs: Vec<_> = batch.iter().map(|drawn| &drawn.case.text[..]).collect();
        let trials = self.subject.try_each(&inputs, deadline);
        for untried in &inputs[trials.len()..] {
            self.seen.remove(&hash(untried));
        }
        for (Drawn { source, growth, case }, trial) in batch.into_iter().zip(trials) {
            let (trial, reach) = (trial?, &mut self.reaches[source]);
            self.growth = growth;
            if let Trial::Unanswered(run) = &trial {
                reach.ceiling = Some(0.75 * growth.min(1.0));
                reach.unanswered += 1;
                self.lost = MAX_LOST.min(self.lost + run.usage.time);
                self.note_unanswered(source, &case, run)?;
                self.sources.iter().for_each(|source| source.learn(&case, None));
                continue;
            }
            reach.answered = reach.answered.max(growth);
            self.tried += 1;
            self.largest_bytes = self.largest_bytes.max(case.text.len());
            match trial {
                Trial::Failed(fault) => return Ok(Some(Failure { source, case, fault })),
                Trial::Passed(output) => {
                    self.sources.iter().for_each(|source| source.learn(&case, Some(&output)));
                }
                Trial::Unanswered(_) => {}
            }
        }
        Ok(None)
    }

    /// New inputs. Each is drawn as if those before it had been answered, since a batch ends at the
    /// first that is not.
    fn draw_batch(&mut self, deadline: Instant) -> Result<Vec<Drawn>> {
        // The first input tells how quickly the programs start.
        let len = if self.tried == 0 { 1 } else { self.subject.batch_len() };
        // A first run is often slow, and must not decide which inputs follow.
        let slowness = if self.tried > 1 { self.subject.slowness() } else { 1 };
        let (mut batch, mut bytes, mut reaches) = (Vec::new(), 0, self.reaches.clone());
        loop {
            let (turn, growth) = self.schedule.next(&mut self.rng);
            let source = self.active(turn);
            let sizing = self.sources[source].sizing();
            let growth = reaches[source].limit(growth, sizing);
            let case = self.sources[source].make(self.rng.u64(..), growth)?;
            let size = case.as_ref().map(|case| case.text.len());
            let is_wanted = self.schedule.record(size, slowness) || sizing == Sizing::Fixed;
            self.repeats += 1;
            if let Some(case) = case
                && is_wanted
                && self.is_new(&case.text)
            {
                reaches[source].answered = reaches[source].answered.max(growth);
                (self.repeats, bytes) = (0, bytes + case.text.len());
                batch.push(Drawn { source, growth, case });
            }
            let is_full = batch.len() == len || bytes > MAX_BATCH_BYTES;
            if is_full || self.is_exhausted() || Instant::now() >= deadline {
                return Ok(batch);
            }
        }
    }

    /// An input from the source whose turn it is, with that source's index.
    pub(crate) fn draw(&mut self, growth: f64) -> Result<Option<(usize, TestCase)>> {
        self.drawn += 1;
        let source = self.active((self.drawn - 1) % self.sources.len());
        let case = self.sources[source].make(self.rng.u64(..), growth)?;
        Ok(case.map(|case| (source, case)))
    }

    fn active(&self, turn: usize) -> usize {
        let is_dropped = self.sources[turn].sizing() == Sizing::Gradual
            && self.reaches[turn].unanswered >= MAX_UNANSWERED;
        if is_dropped { 0 } else { turn }
    }

    pub(crate) fn try_on(
        &mut self,
        source: usize,
        case: &TestCase,
        timeout: Timeout,
    ) -> Result<Trial> {
        let trial = self.subject.try_on(&case.text, timeout)?;
        if let Trial::Unanswered(run) = &trial {
            self.note_unanswered(source, case, run)?;
        }
        Ok(trial)
    }

    /// Fails, unless smaller inputs may be all that the reference was written for.
    fn note_unanswered(&mut self, source: usize, case: &TestCase, run: &Judgement) -> Result<()> {
        let start: String = String::from_utf8_lossy(&case.text).chars().take(200).collect();
        let (verdict, details) = (run.verdict, run.details.join("\n    "));
        match (self.sources[source].sizing(), verdict) {
            (Sizing::Fixed, _) => {
                bail!(BadReference(format!(
                    "the reference failed on seed {}: {verdict}, {details}",
                    case.seed
                )))
            }
            (Sizing::Free, Verdict::RuntimeError) => {
                bail!(BadReference(format!("the reference crashed on {start:?}\n    {details}")))
            }
            _ => {}
        }
        self.first_unanswered.get_or_insert_with(|| match verdict {
            Verdict::RuntimeError => format!("{verdict} on {start:?}\n    {details}"),
            _ => format!("{verdict} on {} bytes", case.text.len()),
        });
        Ok(())
    }

    /// Whether this is the first time that anyone asks about `text`.
    pub(crate) fn is_new(&mut self, text: &[u8]) -> bool {
        self.seen.insert(hash(text))
    }

    pub(crate) fn forget_inputs(&mut self) {
        self.seen.clear();
    }
}

fn hash(text: &[u8]) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(text)
}
