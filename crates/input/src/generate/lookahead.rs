//! Tells whether the rest of a block can still be drawn, by walking it with intervals for values.
//!
//! It may miss that something is impossible, but never calls a possible thing so.

use super::Writer;
use super::text::indexes;
use crate::error::Place;
use crate::expr::{Environment, Expr, Interval, Slot};
use crate::syntax::{Bounds, Description, Graph, Item, Number, Repeat, Role, Step, Table, Word};

/// The error is the place of a rule that cannot hold.
type Feasible<T> = Result<T, Place>;

impl Writer<'_> {
    /// `candidate` is a variable with the values in question, and `rest` the steps after it.
    /// Later sizes are taken to be at least `least_size`, as far as their ranges go.
    pub(super) fn look_ahead(
        &mut self,
        candidate: Option<(Slot, Interval)>,
        rest: &[Step],
        least_size: i128,
    ) -> Feasible<()> {
        let mut walk = self.walk(least_size);
        candidate.map(|(slot, values)| walk.assign(slot, values)).transpose()?;
        walk.block(rest)
    }

    /// The least that one round adds to each of these sums.
    pub(super) fn least_charges(&mut self, body: &[Step], sums: &[usize]) -> Vec<i128> {
        if sums.is_empty() {
            return Vec::new();
        }
        let mut walk = self.walk(0);
        let _ = walk.block(body);
        let left = walk.allowances;
        sums.iter().map(|&sum| (self.allowances[sum] - left[sum]).max(0)).collect()
    }

    fn walk(&mut self, least_size: i128) -> Walk<'_> {
        Walk {
            description: self.description,
            environment: &mut self.environment,
            allowances: self.allowances.clone(),
            least_size,
            times: 1,
            rounds: 1,
            place: self.place,
            steps: &mut self.steps,
        }
    }
}

/// Takes the least that a variable adds to its sums from their allowances, so many times.
pub(super) fn charge(
    description: &Description,
    environment: &Environment,
    allowances: &mut [i128],
    slot: Slot,
    times: i128,
) -> Feasible<()> {
    let Description { variables, sums, .. } = description;
    for &sum in &variables[slot].restarts {
        allowances[sum] = environment.evaluate(&sums[sum].bound).high;
    }
    for term in &variables[slot].terms {
        // A sum that starts afresh may do so in every round.
        let is_whole = matches!(sums[term.sum].bound, Expr::Constant(_));
        let times = if is_whole { times } else { times.min(1) };
        let least = environment.evaluate(&term.amount).low.saturating_mul(times);
        allowances[term.sum] = allowances[term.sum].saturating_sub(least);
        if allowances[term.sum] < 0 {
            return Err(sums[term.sum].place);
        }
    }
    Ok(())
}

struct Walk<'a> {
    description: &'a Description,
    environment: &'a mut Environment,
    allowances: Vec<i128>,
    least_size: i128,
    /// How often the current block runs, at least.
    times: i128,
    /// The least count of the innermost repeat.
    rounds: i128,
    place: Place,
    steps: &'a mut usize,
}

impl Walk<'_> {
    fn block(&mut self, steps: &[Step]) -> Feasible<()> {
        *self.steps += 1 + steps.len();
        for Step { place, item } in steps {
            self.place = *place;
            match item {
                Item::Number(number) => {
                    let range = self.range(number)?;
                    self.require(!number.order.is_distinct || range.len() >= self.rounds)?;
                    self.assign(number.slot, range)?;
                }
                Item::Table(table) => self.table(table)?,
                Item::Word(word) => self.word(word)?,
                Item::Grid(grid) => {
                    let area =
                        self.length(&grid.rows)?.high.saturating_mul(self.length(&grid.cols)?.high);
                    self.require(area >= grid.marks.len() as i128)?;
                    self.environment.forget_elements(
                        grid.slot,
                        indexes(grid.alphabet.len() + grid.marks.len()),
                    );
                }
                Item::Graph(graph) => self.graph(graph)?,
                Item::Repeat(repeat) => self.repeat(repeat)?,
                Item::Either(either) => self.either(&either.branches)?,
                Item::Require(condition) => {
                    self.require(self.environment.evaluate(condition).high >= 1)?;
                }
                Item::Text(_) | Item::EndOfLine => {}
            }
        }
        Ok(())
    }

    fn span(&self, Bounds { low, high }: &Bounds) -> Interval {
        let span =
            Interval::new(self.environment.evaluate(low).low, self.environment.evaluate(high).high);
        span.intersection(Interval::I64)
    }

    fn range(&self, number: &Number) -> Feasible<Interval> {
        let mut range = self.span(&number.bounds);
        if number.is_prime {
            range.low = range.low.max(2);
        }
        self.require(!range.is_empty())?;
        if self.least_size > 0 && self.description.variables[number.slot].role == Role::Size {
            range.low = range.nearest(self.least_size);
        }
        Ok(range)
    }

    fn length(&self, expr: &Expr) -> Feasible<Interval> {
        let length = self.environment.evaluate(expr);
        self.require(length.high >= 0)?;
        Ok(Interval::new(length.low.max(0), length.high))
    }

    fn table(&mut self, Table { element, rows, cols }: &Table) -> Feasible<()> {
        let rows = rows.as_ref().map_or(Ok(Interval::point(1)), |rows| self.length(rows))?;
        let length = rows.times(self.length(cols)?);
        let range = if length.low > 0 { self.range(element)? } else { self.span(&element.bounds) };
        self.require(!element.order.is_distinct || range.len().max(0) >= length.low)?;
        self.environment.forget_elements(element.slot, range);
        self.assign(element.slot, length.times(range))
    }

    fn word(&mut self, Word { alphabet, length, order }: &Word) -> Feasible<()> {
        let range = self.range(length)?;
        self.require(range.high >= 0)?;
        if order.is_distinct && alphabet.len() > 1 && range.high < 64 {
            let words = |length| (alphabet.len() as i128).saturating_pow(length as u32);
            let words = (range.low.max(0)..=range.high).map(words).fold(0, i128::saturating_add);
            self.require(words >= self.rounds)?;
        }
        self.environment.forget_elements(length.slot, indexes(alphabet.len()));
        self.assign(length.slot, range)
    }

    fn graph(&mut self, Graph { vertices, edges, weights, rules, .. }: &Graph) -> Feasible<()> {
        let most = self.span(vertices).len().max(0);
        let [first, last] = [&vertices.low, &vertices.high].map(|it| self.environment.evaluate(it));
        let fewest = Interval::new(first.high, last.low).len();
        let edges = self.length(edges)?;
        self.require(edges.low <= rules.capacity(most))?;
        self.require(!rules.is_connected || edges.high >= fewest.saturating_sub(1))?;
        for weight in weights.iter().filter(|_| edges.low > 0) {
            let values = self.range(weight)?.len();
            self.require(!weight.order.is_distinct || values >= edges.low)?;
        }
        Ok(())
    }

    fn repeat(&mut self, repeat: &Repeat) -> Feasible<()> {
        let (count, place) = (self.length(&repeat.count)?, self.place);
        self.require(count.high >= repeat.required.len() as i128)?;
        if let Some(list) = repeat.list {
            self.environment.forget_elements(list, Interval::I64);
            self.environment.values[list] = count.times(Interval::I64);
        }
        if count.low == 0 {
            return Ok(());
        }
        let (times, rounds, counter) = (self.times, self.rounds, repeat.slots.start);
        if self.description.variables[counter].is_mentioned {
            (self.times, self.rounds) = (0, 1);
            for round in [1, count.low] {
                self.environment.values[counter] = Interval::point(round);
                self.block(&repeat.body)?;
            }
        }
        (self.times, self.rounds) = (times.saturating_mul(count.low), count.low);
        self.environment.values[counter] = Interval::new(1, count.low);
        self.block(&repeat.body)?;
        (self.times, self.rounds, self.place) = (times, rounds, place);
        self.require(!repeat.has_distinct_rounds || self.variety(&repeat.body) >= count.low)
    }

    /// No more rounds than this can differ.
    fn variety(&self, body: &[Step]) -> i128 {
        let options = |step: &Step| match &step.item {
            Item::Number(number) => self.environment.values[number.slot].len(),
            Item::Text(_) | Item::Require(_) | Item::EndOfLine => 1,
            _ => i128::MAX,
        };
        body.iter().map(options).fold(1, i128::saturating_mul)
    }

    /// Any branch will do, and each round may take another.
    fn either(&mut self, branches: &[Vec<Step>]) -> Feasible<()> {
        let (times, rounds, place) = (self.times, self.rounds, self.place);
        let is_possible = branches.iter().any(|branch| {
            (self.times, self.rounds) = (0, 1);
            self.block(branch).is_ok()
        });
        (self.times, self.rounds, self.place) = (times, rounds, place);
        self.require(is_possible)
    }

    fn assign(&mut self, slot: Slot, values: Interval) -> Feasible<()> {
        self.environment.values[slot] = values;
        charge(self.description, self.environment, &mut self.allowances, slot, self.times)
    }

    fn require(&self, holds: bool) -> Feasible<()> {
        if holds { Ok(()) } else { Err(self.place) }
    }
}
