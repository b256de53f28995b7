//! Walks blocks, repeats and branches.

use std::collections::HashSet;

use super::nearest::Taken;
use super::{Draw, SINGLE, Stop, Writer};
use crate::choices::Extent;
use crate::expr::Interval;
use crate::shape::Shape;
use crate::syntax::{Item, Repeat, Step};

/// How often a round is drawn, before what came before it is.
const MAX_ATTEMPTS: u32 = 20;

/// The place of an element in its list, or of a round in its repeat.
#[derive(Clone, Copy)]
pub(super) struct Position {
    pub index: usize,
    pub count: usize,
}

impl Position {
    pub const ONLY: Self = Self { index: 0, count: 1 };

    /// How many come after it.
    pub fn remaining(self) -> usize {
        self.count - 1 - self.index
    }
}

/// A distinct or sorted variable's values in earlier rounds.
#[derive(Clone, Default)]
pub(super) struct History {
    pub numbers: Taken,
    pub last_number: Option<i128>,
    pub words: HashSet<Vec<u8>>,
    pub last_word: Vec<u8>,
}

pub(super) enum Value {
    Number(i128),
    Word(Vec<u8>),
}

impl Writer<'_> {
    pub(super) fn block(&mut self, steps: &[Step]) -> Draw<()> {
        for (index, Step { place, item }) in steps.iter().enumerate() {
            let rest = &steps[index + 1..];
            self.place = *place;
            match item {
                Item::Number(number) => self.number(number, rest)?,
                Item::Text(text) => self.output.token(text.as_bytes()),
                Item::Table(table) => self.table(table, rest)?,
                Item::Word(word) => self.word(word, rest)?,
                Item::Grid(grid) => self.grid(grid, rest)?,
                Item::Graph(graph) => self.graph(graph)?,
                Item::Repeat(repeat) => self.repeat(repeat)?,
                Item::Either(branches) => self.either(branches)?,
                Item::Require(condition) if self.value(condition)? == 1 => {}
                Item::Require(_) => return Err(Stop::Stuck(*place)),
                Item::EndOfLine => self.output.end_line(),
            }
        }
        self.steps += 1 + steps.len();
        self.ensure_within_limits()
    }

    fn repeat(&mut self, repeat: &Repeat) -> Draw<()> {
        let (count, outer) = (self.length(&repeat.count)?, self.round);
        let (place, shared) = (self.place, self.description.sums_shared_by(repeat));
        if repeat.is_list && !matches!(repeat.body.last(), Some(Step { item: Item::EndOfLine, .. }))
        {
            self.output.open_line();
        }
        repeat.ordered.iter().for_each(|&slot| self.histories[slot] = History::default());
        let is_distinct = repeat.has_distinct_rounds || !repeat.ordered.is_empty();
        let (mut starts, mut rounds) = (vec![self.position()], HashSet::new());
        for index in 0..count {
            self.round = Position { index, count };
            self.environment.values[repeat.slots.start] = Interval::point(index as i128 + 1);
            let pending = self.pending.len();
            let kept_back = self.keep_back(&shared);
            // The last free value among n takes about n draws to hit.
            let attempts = MAX_ATTEMPTS + if is_distinct { 8 * index as u32 } else { 0 };
            self.with_retries(attempts, Shape::with_random_values, |writer| {
                let start = writer.output.text.len();
                writer.block(&repeat.body)?;
                let text = writer.output.text[start..].trim_ascii();
                let is_new = !repeat.has_distinct_rounds || rounds.insert(text.to_vec());
                is_new.then_some(()).ok_or(Stop::Stuck(place))
            })?;
            shared.iter().zip(kept_back).for_each(|(&sum, kept)| self.allowances[sum] += kept);
            self.remember(pending);
            starts.extend(self.recorder.is_some().then(|| self.position()));
        }
        self.link(&repeat.count, Extent::Rounds(starts));
        self.round = outer;
        Ok(())
    }

    /// Takes the later rounds' shares out of these sums, and gives the amounts.
    fn keep_back(&mut self, sums: &[usize]) -> Vec<i128> {
        let later = self.round.remaining() as i128;
        let keep = |&sum: &usize| {
            let share = self.allowances[sum].max(0) / (later + 1);
            let kept = match self.smallness {
                // Uneven shares are worth trying too.
                Some(_) => share.min(1) * later,
                None => self.allowances[sum].max(0) - share,
            };
            self.allowances[sum] -= kept;
            kept
        };
        sums.iter().map(keep).collect()
    }

    /// Moves a finished round's values, from `start` on, into their histories.
    fn remember(&mut self, start: usize) {
        for (slot, value) in self.pending.drain(start..) {
            let history = &mut self.histories[slot];
            match value {
                Value::Number(number) => {
                    history.numbers.insert(number);
                    history.last_number = Some(number);
                }
                Value::Word(word) => {
                    history.words.insert(word.clone());
                    history.last_word = word;
                }
            }
        }
    }

    /// Takes the proposed branch, or else the next that is possible.
    fn either(&mut self, branches: &[Vec<Step>]) -> Draw<()> {
        let range = Interval::new(0, branches.len() as i128 - 1);
        let proposed = match self.replayed(SINGLE, range) {
            Some(replayed) => replayed[0] as usize,
            None => self.propose_branch(branches.len()),
        };
        let mut order = (proposed..branches.len()).chain(0..proposed);
        let branch = order.find(|&it| self.look_ahead(None, &branches[it], 0).is_ok());
        let branch = branch.unwrap_or(proposed);
        self.record(SINGLE, &[branch as i64], range);
        self.block(&branches[branch])
    }
}
