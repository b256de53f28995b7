//! Small inputs that differ a little from a sample, or from an input whose answer was rare.
//!
//! Such inputs have a structure that random ones lack, as where nearly all answers are "No". Their
//! choices are edited and replayed, so each result is legal.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use fastrand::Rng;

use crate::{Choices, Description, Extent, Sizing, Source, TestCase};

/// A larger input is no starting point.
const MAX_BYTES: usize = 1500;
const MAX_STARTS: usize = 64;
/// How far a count may pass those that the reference has answered.
const MAX_COUNT_STEP: usize = 4;
/// How many edits are tried, since one may break a rule.
const ATTEMPTS: usize = 8;
/// Other lines are rare once one line is this share of at least so many.
const USUAL_SHARE: f64 = 0.7;
const ENOUGH_LINES: usize = 20;

/// One of a problem's own cases.
pub struct Sample {
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
}

pub(crate) struct Mutations<'a> {
    /// It replays choices, and makes inputs to start from too.
    random: Box<dyn Source + 'a>,
    /// The numbers in the samples and in their answers.
    numbers: Vec<i64>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Samples that the reference has yet to answer, those with the smallest values first.
    untried: Vec<TestCase>,
    turn: usize,
    samples: Vec<Choices>,
    rare: Vec<Choices>,
    largest_count: usize,
    /// How often each line has been printed.
    lines: HashMap<Vec<u8>, usize>,
    line_count: usize,
    usual_line: Vec<u8>,
}

impl<'a> Mutations<'a> {
    pub fn new(description: &Description, random: Box<dyn Source + 'a>, all: &[Sample]) -> Self {
        let samples = || all.iter().filter(|sample| sample.input.len() <= MAX_BYTES);
        let inputs = samples().flat_map(|sample| match description.tests_apart(&sample.input) {
            tests if tests.is_empty() => vec![sample.input.clone()],
            tests => tests,
        });
        let mut untried: Vec<_> =
            inputs.filter_map(|input| description.case_of(&input)).take(MAX_STARTS).collect();
        untried.sort_by_key(|case| values(&case.choices).map(i64::unsigned_abs).max());
        let texts = samples().flat_map(|sample| sample.answer.iter().chain([&sample.input]));
        let words = texts.flat_map(|text| text.split(u8::is_ascii_whitespace).take(MAX_BYTES));
        let numbers = words.filter_map(|word| str::from_utf8(word).ok()?.parse().ok()).collect();
        Self { random, numbers, state: Mutex::new(State { untried, ..State::default() }) }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Changes one value, one column, one list or the length of something.
    fn edit(&self, choices: &mut Choices, rng: &mut Rng) -> Option<()> {
        let own: Vec<_> = values(choices).collect();
        let counts = choices.counts();
        let draw = rng.choice(0..choices.draws.len())?;
        let at = rng.choice(0..choices.draws[draw].values.len())?;
        let step = if rng.bool() { 1 } else { -1 };
        let nudge = if rng.u8(..3) == 0 { step } else { 0 };
        let list = &mut choices.draws[draw].values;
        match rng.u8(..12) {
            0..3 => list[at] = list[at].saturating_add(step),
            3 => list[at] = rng.choice(&own)?.saturating_add(nudge),
            4 | 5 => list[at] = rng.choice(&self.numbers)?.saturating_add(nudge),
            6 => {
                let start = rng.usize(..own.len());
                let terms = own[start..].iter().take(rng.usize(2..6)).filter(|_| rng.u8(..4) > 0);
                list[at] = terms.fold(nudge, |sum, &term| sum.saturating_add(term));
            }
            7 => {
                let (few, from) = (list.clone(), rng.usize(..=at));
                list[from..].fill_with(|| few[rng.usize(..few.len())]);
            }
            8 => {
                let by = if rng.bool() { step } else { rng.choice(&own)?.saturating_mul(step) };
                shift_column(choices, draw, at, by);
            }
            _ => {
                let count = rng.choice(&counts).filter(|count| count.value > 0)?;
                let start = rng.usize(..count.value);
                let piece = start..rng.usize(start + 1..=count.value);
                count.repeat(choices, piece.clone(), piece, [0, 2, 2][rng.usize(..3)]);
            }
        }
        Some(())
    }
}

impl Source for Mutations<'_> {
    fn name(&self) -> &str {
        "inputs changed a little"
    }

    fn sizing(&self) -> Sizing {
        Sizing::Gradual
    }

    fn make(&self, seed: u64, growth: f64) -> Result<Option<TestCase>> {
        /// Inputs that are made to be changed stay about as small as a sample.
        const MAX_GROWTH: f64 = 0.2;
        let (mut state, mut rng) = (self.state(), Rng::with_seed(seed));
        if !state.untried.is_empty() {
            state.turn += 1;
            return Ok(Some(state.untried[(state.turn - 1) % state.untried.len()].clone()));
        }
        let start = match rng.u8(..4) {
            0 => None,
            1 => rng.choice(&state.rare),
            _ => rng.choice(&state.samples).or(rng.choice(&state.rare)),
        };
        let mut case = match start {
            Some(choices) => TestCase { text: Vec::new(), choices: choices.clone(), seed },
            None => match self.random.make(seed, growth.min(MAX_GROWTH))? {
                Some(case) => case,
                None => return Ok(None),
            },
        };
        let mut edits_left = [1, 1, 2, 3][rng.usize(..4)];
        for _ in 0..ATTEMPTS {
            let mut edited = case.choices.clone();
            if edits_left > 0
                && self.edit(&mut edited, &mut rng).is_some()
                && let (choices, Some(text)) = self.replay(&edited)?
                && largest_count(&choices) <= state.largest_count + MAX_COUNT_STEP
            {
                (case, edits_left) = (TestCase { text, choices, seed }, edits_left - 1);
            }
        }
        Ok((!case.text.is_empty()).then_some(case))
    }

    fn replay(&self, edited: &Choices) -> Result<(Choices, Option<Vec<u8>>)> {
        self.random.replay(edited)
    }

    fn learn(&self, case: &TestCase, output: Option<&[u8]>) {
        let mut state = self.state();
        let sample = state.untried.iter().position(|sample| sample.text == case.text);
        let Some(output) = output else {
            // The later ones have larger values still.
            return sample.into_iter().for_each(|index| state.untried.truncate(index));
        };
        if case.text.len() > MAX_BYTES {
            return;
        }
        state.largest_count = state.largest_count.max(largest_count(&case.choices));
        if sample.is_some() {
            state.untried.retain(|sample| sample.text != case.text);
            state.samples.push(case.choices.clone());
        } else if state.is_rare(output) {
            if state.rare.len() == MAX_STARTS {
                state.rare.remove(0);
            }
            state.rare.push(case.choices.clone());
        }
    }
}

impl State {
    /// Counts the output's lines, and says whether one of them is seldom printed.
    fn is_rare(&mut self, output: &[u8]) -> bool {
        let output = output[..output.len().min(MAX_BYTES)].trim_ascii();
        let lines = || output.split(|&byte| byte == b'\n');
        let mut usual = self.lines.get(&self.usual_line).copied().unwrap_or(0);
        for line in lines() {
            let count = self.lines.entry(line.to_vec()).or_default();
            *count += 1;
            if *count > usual {
                (usual, self.usual_line) = (*count, line.to_vec());
            }
            self.line_count += 1;
        }
        self.line_count >= ENOUGH_LINES
            && usual as f64 >= USUAL_SHARE * self.line_count as f64
            && lines().any(|line| line != self.usual_line)
    }
}

/// Adds `by` to a value's column of a table, its list, or its like in every round.
fn shift_column(choices: &mut Choices, draw: usize, at: usize, by: i64) {
    let in_each_round = choices.extents.iter().find_map(|(_, extent)| {
        let Extent::Rounds(starts) = extent else { return None };
        let offset = draw - starts.windows(2).find(|it| (it[0]..it[1]).contains(&draw))?[0];
        Some(starts.windows(2).map(|it| it[0] + offset).filter(|&it| it < extent.end()).collect())
    });
    let size = choices.draws[draw].size;
    let (first, stride) = if size.rows > 1 { (at % size.cols, size.cols) } else { (0, 1) };
    for draw in in_each_round.unwrap_or_else(|| vec![draw]) {
        let column = choices.draws[draw].values.iter_mut().skip(first).step_by(stride);
        column.for_each(|value| *value = value.saturating_add(by));
    }
}

fn values(choices: &Choices) -> impl Iterator<Item = i64> {
    choices.draws.iter().flat_map(|choice| choice.values.iter().copied())
}

fn largest_count(choices: &Choices) -> usize {
    choices.counts().iter().map(|count| count.value).max().unwrap_or(0)
}
