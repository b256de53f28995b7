//! Walks blocks, repeats and branches.

use std::collections::HashSet;

use super::nearest::Taken;
use super::{Draw, SINGLE, Stop, Writer, row_of};
use crate::choices::Extent;
use crate::elements::Elements;
use crate::expr::{Interval, Slot};
use crate::shape::{Rounds, Shape};
use crate::syntax::{Either, Item, Repeat, Step};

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
                Item::Repeat(repeat) => self.repeat(repeat, rest)?,
                Item::Either(either) => self.either(either)?,
                Item::Require(condition) if self.value(condition)? == 1 => {}
                Item::Require(_) => return Err(Stop::Stuck(*place)),
                Item::EndOfLine => self.output.end_line(),
            }
        }
        self.steps += 1 + steps.len();
        self.ensure_within_limits()
    }

    fn repeat(&mut self, repeat: &Repeat, rest: &[Step]) -> Draw<()> {
        let count = self.length(&repeat.count)?;
        let is_used = |&list: &Slot| self.description.variables[list].is_mentioned;
        let Some(list) = repeat.list.filter(is_used) else { return self.rounds(repeat, count) };
        let any_total = Interval::point(count as i128).times(Interval::I64);
        self.list_rules = Some((list, self.rules_on(list, any_total, Interval::I64, rest)?));
        self.environment.elements[list] = Elements::filled(row_of(count), Interval::I64);
        let drawn = self.rounds(repeat, count);
        self.list_rules = None;
        drawn?;
        self.assign(list, self.environment.elements[list].values.iter().map(|it| it.low).sum())
    }

    fn rounds(&mut self, repeat: &Repeat, count: usize) -> Draw<()> {
        let outer = self.round;
        let (place, shared) = (self.place, self.description.sums_shared_by(repeat));
        if repeat.is_list && !matches!(repeat.body.last(), Some(Step { item: Item::EndOfLine, .. }))
        {
            self.output.open_line();
        }
        repeat.ordered.iter().for_each(|&slot| self.histories[slot] = History::default());
        let is_distinct = repeat.has_distinct_rounds || !repeat.ordered.is_empty();
        let (mut starts, mut rounds) = (vec![self.position()], HashSet::new());
        let mut round = |writer: &mut Self| {
            let start = writer.output.text.len();
            writer.block(&repeat.body)?;
            let text = &writer.output.text[start..];
            let is_new = !repeat.has_distinct_rounds || rounds.insert(text.trim_ascii().to_vec());
            if is_new { Ok(()) } else { Err(Stop::Stuck(place)) }
        };
        let least = self.least_charges(&repeat.body, &shared);
        let mut kept_back = vec![0; shared.len()];
        let (was_first, was_hasty) = (self.is_first_round, self.is_hasty);
        let (mut failed_in_haste, mut random_rounds) = (0, 0);
        for index in 0..count {
            (self.round, self.is_first_round) =
                (Position { index, count }, was_first && index == 0);
            self.environment.values[repeat.slots.start] = Interval::point(index as i128 + 1);
            let pending = self.pending.len();
            self.keep_back(&shared, &least, &mut kept_back);
            // Looking ahead is most of the work, and most rounds have no rule that needs it.
            self.is_hasty = self.smallness.is_none() && 4 * failed_in_haste <= index;
            let is_done = self.is_hasty
                && match self.or_undo(&mut round) {
                    Err(Stop::Stuck(_)) => false,
                    result => result.map(|()| true)?,
                };
            failed_in_haste += usize::from(self.is_hasty && !is_done);
            self.is_hasty = false;
            if !is_done {
                // The last free value among n takes about n draws to hit.
                let attempts = MAX_ATTEMPTS + if is_distinct { 8 * index as u32 } else { 0 };
                let mut tries = 0;
                self.with_retries(attempts, Shape::with_random_values, |writer| {
                    tries += 1;
                    round(writer)
                })?;
                random_rounds += usize::from(tries > 1);
            }
            shared.iter().zip(&kept_back).for_each(|(&sum, kept)| self.allowances[sum] += kept);
            if let Some((list, _)) = self.list_rules {
                self.environment.elements[list].values[index] =
                    self.environment.values[repeat.slots.start + 1];
            }
            if !repeat.ordered.is_empty() {
                self.remember(pending);
            }
            if self.recorder.is_some() {
                starts.push(self.position());
            }
        }
        self.link(&repeat.count, Extent::Rounds(starts));
        self.is_partly_random |= self.shape.has_shaped_rounds() && 10 * random_rounds > count;
        (self.round, self.is_first_round, self.is_hasty) = (outer, was_first, was_hasty);
        if repeat.required.iter().any(|&slot| self.is_missing(slot)) {
            return Err(Stop::Stuck(place));
        }
        Ok(())
    }

    /// Takes the later rounds' shares out of these sums, and notes them in `kept`. Each round takes
    /// at `least` so much of each.
    fn keep_back(&mut self, sums: &[usize], least: &[i128], kept: &mut [i128]) {
        let later = self.round.remaining() as i128;
        for (index, &sum) in sums.iter().enumerate() {
            let share = self.allowances[sum].max(0) / (later + 1);
            kept[index] = if self.smallness.is_some() || self.shape.rounds == Rounds::OneLong {
                share.min(least[index]) * later
            } else {
                self.allowances[sum].max(0) - share
            };
            self.allowances[sum] -= kept[index];
        }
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
    fn either(&mut self, Either { branches, required }: &Either) -> Draw<()> {
        let range = Interval::new(0, branches.len() as i128 - 1);
        let mut proposed = match self.replayed(SINGLE, range) {
            Some(replayed) => replayed[0] as usize,
            None => self.propose_branch(branches.len()),
        };
        let missing = || required.iter().filter(|it| self.is_missing(it.1)).map(|it| it.0);
        if missing().count() > self.round.remaining() && missing().all(|it| it != proposed) {
            proposed = missing().next().unwrap_or(proposed);
        }
        let mut order = (proposed..branches.len()).chain(0..proposed);
        let branch =
            order.find(|&it| self.is_hasty || self.look_ahead(None, &branches[it], 0).is_ok());
        let branch = branch.unwrap_or(proposed);
        self.record(SINGLE, &[branch as i64], range);
        let taken = required.iter().filter(|it| it.0 == branch);
        self.pending.extend(taken.map(|&(_, slot)| (slot, Value::Number(1))));
        self.block(&branches[branch])
    }

    /// Whether no earlier round has taken the required branch that this variable stands for.
    fn is_missing(&self, slot: Slot) -> bool {
        self.histories[slot].last_number.is_none()
    }
}
