//! Reads an input by its description, token by token.
//!
//! In go a description and a text, and out comes a [`Fit`], or else a [`Mismatch`]. Under
//! `n: 1..=3, [1..=9; n]`, `2 4` lacks a token, while `2 4 10` fits with a warning.

mod graph;
mod text;

use std::collections::HashSet;
use std::fmt;
use std::ops::Range;

use grid_core::Size;

pub(crate) use self::graph::fault as graph_fault;
use crate::choices::{Choice, Choices};
use crate::decimal::{scaled, unscaled};
use crate::elements::Elements;
use crate::error::Place;
use crate::expr::{Environment, Expr, Interval, Slot};
use crate::primes::is_prime;
use crate::syntax::{Description, Either, Item, Number, Order, Repeat, Step, Table};

/// An input whose tokens are those that the description asks for.
#[derive(Clone, Debug)]
pub struct Fit {
    /// The first rule that it breaks, such as a range.
    pub warning: Option<Mismatch>,
    /// The bytes of each test, if the input is a count and that many tests.
    pub tests: Vec<Range<usize>>,
}

/// Where an input and its description disagree, and how.
#[derive(Clone, Debug)]
pub struct Mismatch {
    input_line: usize,
    description_line: usize,
    cause: String,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { input_line, description_line, cause } = self;
        write!(f, "line {input_line}: {cause} (line {description_line} of `input`)")
    }
}

impl std::error::Error for Mismatch {}

impl Description {
    /// # Errors
    /// If a token is missing, extra or of the wrong kind.
    pub fn check(&self, input: &str) -> Result<Fit, Mismatch> {
        self.read(input, None).map(|(fit, _)| fit)
    }

    /// Whether it fits, and breaks no rule.
    pub fn allows(&self, input: &[u8]) -> bool {
        self.check(&String::from_utf8_lossy(input)).is_ok_and(|fit| fit.warning.is_none())
    }

    /// Each test as a legal input of its own. There are none unless it says that it has tests.
    pub fn tests_apart(&self, input: &[u8]) -> Vec<Vec<u8>> {
        let input = String::from_utf8_lossy(input);
        let has_tests = self.tests().is_some_and(|tests| tests.is_tests);
        if !has_tests {
            return Vec::new();
        }
        let Ok(fit) = self.check(&input) else { return Vec::new() };
        let alone = |test: Range<usize>| format!("1\n{}\n", &input[test]).into_bytes();
        let tests: Vec<_> = fit.tests.into_iter().map(alone).collect();
        if tests.iter().all(|test| self.allows(test)) { tests } else { Vec::new() }
    }

    /// The draws that would make this input, in the generator's order.
    pub(crate) fn draws_of(&self, input: &[u8]) -> Option<Choices> {
        let (_, draws) = self.read(&String::from_utf8_lossy(input), Some(Vec::new())).ok()?;
        Some(Choices { draws: draws?, extents: Vec::new() })
    }

    fn read(&self, input: &str, draws: Draws) -> Result<(Fit, Draws), Mismatch> {
        let mut reader = Reader {
            description: self,
            input,
            progress: Progress { allowances: self.allowances(), ..Progress::default() },
            environment: Environment::new(self.variables.len()),
            histories: self.variables.iter().map(|_| History::default()).collect(),
            tests: Vec::new(),
            draws,
            steps_left: 1_000_000 + 100 * input.len(),
            place: Place::default(),
        };
        let locate = |finding: Finding| Mismatch {
            input_line: input[..finding.offset].matches('\n').count() + 1,
            description_line: finding.place.line(&self.text),
            cause: finding.cause,
        };
        reader.block(&self.steps).map_err(locate)?;
        if let Ok(extra) = reader.token("") {
            return Err(locate(reader.finding(format!("{} is left over", quote(extra)))));
        }
        Ok((
            Fit { warning: reader.progress.warning.map(locate), tests: reader.tests },
            reader.draws,
        ))
    }
}

/// A [`Mismatch`] whose lines have not been counted.
#[derive(Clone)]
struct Finding {
    offset: usize,
    place: Place,
    cause: String,
}

type Read<T> = Result<T, Finding>;
/// `None` where nobody has asked for them.
type Draws = Option<Vec<Choice>>;

/// What is undone when a branch of an `either` turns out to be the wrong one.
#[derive(Clone, Default)]
struct Progress {
    offset: usize,
    /// Whether the description's current line has had a token.
    is_within_line: bool,
    warning: Option<Finding>,
    broken_rules: usize,
    /// How many tokens differ from fixed ones, which tell branches apart.
    wrong_literals: usize,
    allowances: Vec<i128>,
    /// The distinct or sorted values of the rounds that are being read.
    pending: Vec<(Slot, Vec<i64>)>,
}

/// A distinct or sorted variable's values in earlier rounds. A number is a list of one.
#[derive(Default)]
struct History {
    seen: HashSet<Vec<i64>>,
    last: Option<Vec<i64>>,
}

struct Reader<'a> {
    description: &'a Description,
    input: &'a str,
    progress: Progress,
    environment: Environment,
    histories: Vec<History>,
    tests: Vec<Range<usize>>,
    draws: Draws,
    /// Rounds that read nothing could go on for ever.
    steps_left: usize,
    place: Place,
}

impl<'a> Reader<'a> {
    fn block(&mut self, steps: &[Step]) -> Read<()> {
        if self.steps_left <= steps.len() {
            return Err(self.finding("too many rounds read nothing".into()));
        }
        self.steps_left -= 1 + steps.len();
        for Step { place, item } in steps {
            self.place = *place;
            match item {
                Item::Number(number) => {
                    let value = self.number(number)?;
                    self.record_number(number, value);
                    self.compare_with_earlier_rounds(number.slot, number.order, &[value]);
                    self.assign(number.slot, value.into());
                }
                Item::Text(text) => {
                    let token = self.token(&quote(text))?;
                    self.progress.wrong_literals += usize::from(token != text);
                    self.require(token == text, || format!("{} is not `{text}`", quote(token)));
                }
                Item::Table(table) => self.table(table)?,
                Item::Word(word) => self.word(word)?,
                Item::Grid(grid) => self.grid(grid)?,
                Item::Graph(graph) => self.graph(graph)?,
                Item::Repeat(repeat) => self.repeat(repeat)?,
                Item::Either(either) => self.either(either)?,
                Item::Require(condition) => {
                    let holds = self.environment.evaluate(condition).low == 1;
                    self.require(holds, || "a `require` does not hold".into());
                }
                Item::EndOfLine => self.progress.is_within_line = false,
            }
        }
        Ok(())
    }

    fn number(&mut self, number: &Number) -> Read<i64> {
        let name = &self.description.variables[number.slot].name;
        let expected = if number.decimals == 0 { "an integer" } else { "a number" };
        let token = self.token(expected)?;
        let Some(value) = scaled(token, number.decimals) else {
            return Err(self.finding(format!("expected {expected}, but found {}", quote(token))));
        };
        let what =
            || name.as_ref().map_or(quote(token), |name| format!("{} in {name}", quote(token)));
        self.require_within(number, value, what);
        self.require(!number.is_prime || is_prime(value), || format!("{} is no prime", what()));
        Ok(value.clamp(i64::MIN.into(), i64::MAX.into()) as i64)
    }

    fn require_within(&mut self, number: &Number, value: i128, what: impl Fn() -> String) {
        let [low, high] = [&number.bounds.low, &number.bounds.high].map(|end| self.value(end));
        let is_within = (low..=high).contains(&value);
        self.progress.wrong_literals += usize::from(!is_within && number.is_fixed());
        let [low, high] = [low, high].map(|end| move || unscaled(end, number.decimals));
        self.require(is_within, || match number.is_fixed() {
            true => format!("{} is not {}", what(), low()),
            false => format!("{} is outside {}..={}", what(), low(), high()),
        });
    }

    fn table(&mut self, Table { element, rows, cols }: &Table) -> Read<()> {
        let rows = rows.as_ref().map_or(1, |rows| self.length(rows));
        let cols = self.length(cols);
        let values = (0..rows.saturating_mul(cols)).map(|_| self.number(element));
        let values = values.collect::<Read<Vec<_>>>()?;
        self.record(Size { rows, cols }, &values);
        self.require_order(element.order, &values);
        self.keep_elements(element.slot, Size { rows, cols }, &values);
        self.assign(element.slot, values.iter().copied().map(i128::from).sum());
        Ok(())
    }

    fn require_order(&mut self, order: Order, values: &[i64]) {
        self.require(!order.is_sorted || values.is_sorted(), || "a list is not sorted".into());
        let mut seen = HashSet::new();
        let is_distinct = !order.is_distinct || values.iter().all(|value| seen.insert(value));
        self.require(is_distinct, || "a list has a value twice".into());
    }

    fn repeat(&mut self, repeat: &Repeat) -> Read<()> {
        let place = self.place;
        let is_tests = self.description.tests().is_some_and(|it| it.slots == repeat.slots);
        repeat.ordered.iter().for_each(|&slot| self.histories[slot] = History::default());
        let mut rounds = HashSet::new();
        let mut total = 0;
        if let Some(list) = repeat.list {
            self.environment.elements[list] = Elements::of(Size { rows: 1, cols: 0 }, &[]);
        }
        for round in 0..self.length(&repeat.count) {
            let (start, pending) = (self.progress.offset, self.progress.pending.len());
            self.assign(repeat.slots.start, round as i128 + 1);
            self.block(&repeat.body)?;
            if let Some(list) = repeat.list {
                let number = self.environment.values[repeat.slots.start + 1];
                total += number.low;
                self.environment.elements[list].push(number);
            }
            for (slot, value) in self.progress.pending.drain(pending..) {
                self.histories[slot].seen.insert(value.clone());
                self.histories[slot].last = Some(value);
            }
            let text = self.input[start..self.progress.offset].trim_ascii_start();
            if is_tests {
                self.tests.push(self.progress.offset - text.len()..self.progress.offset);
            }
            if repeat.has_distinct_rounds {
                self.place = place;
                let is_new = rounds.insert(text.split_ascii_whitespace().collect::<Vec<_>>());
                self.require(is_new, || "two rounds are alike".into());
            }
        }
        if let Some(list) = repeat.list {
            self.environment.values[list] = Interval::point(total);
        }
        self.place = place;
        let has_each = repeat.required.iter().all(|&slot| self.histories[slot].last.is_some());
        self.require(has_each, || "no round takes a `required` branch".into());
        Ok(())
    }

    fn compare_with_earlier_rounds(&mut self, slot: Slot, order: Order, value: &[i64]) {
        if order.is_free() {
            return;
        }
        let History { seen, last } = &self.histories[slot];
        let (is_new, is_in_order) = (!seen.contains(value), last.as_deref() <= Some(value));
        self.require(is_new || !order.is_distinct, || "a value comes twice".into());
        self.require(is_in_order || !order.is_sorted, || "the values are not sorted".into());
        self.progress.pending.push((slot, value.into()));
    }

    /// Takes the first branch that breaks no rule, or else the one that comes nearest.
    fn either(&mut self, either: &Either) -> Read<()> {
        let (before, drawn) = (self.progress.clone(), self.draws.as_ref().map_or(0, Vec::len));
        let mut nearest = None;
        // Two branches may both fit, and then a required one has been taken.
        let missing = either.required.iter().filter(|it| self.histories[it.1].last.is_none());
        let order: Vec<_> = missing.map(|it| it.0).chain(0..either.branches.len()).collect();
        for index in order {
            let branch = &either.branches[index];
            let is_ruled_out = matches!(branch.first(),
                Some(Step { item: Item::Require(condition), .. }) if self.value(condition) != 1);
            let fails = self.branch(either, index).is_err();
            let Progress { wrong_literals, broken_rules, .. } = self.progress;
            if !fails && broken_rules == before.broken_rules {
                return Ok(());
            }
            let distance = (is_ruled_out, wrong_literals, fails, broken_rules, index);
            nearest = Some(nearest.map_or(distance, |nearest| distance.min(nearest)));
            self.progress.clone_from(&before);
            self.draws.iter_mut().for_each(|draws| draws.truncate(drawn));
        }
        self.branch(either, nearest.map_or(0, |(.., index)| index))
    }

    fn branch(&mut self, either: &Either, index: usize) -> Read<()> {
        self.record(Choice::SINGLE, &[index as i64]);
        let required = either.required.iter().filter(|it| it.0 == index);
        self.progress.pending.extend(required.map(|&(_, slot)| (slot, Vec::new())));
        self.block(&either.branches[index])
    }

    fn record(&mut self, size: Size, values: &[i64]) {
        if let Some(draws) = &mut self.draws {
            draws.push(Choice::new(size, values.to_vec()));
        }
    }

    fn record_number(&mut self, number: &Number, value: i64) {
        if self.draws.is_some() && !number.is_fixed() {
            self.record(Choice::SINGLE, &[value]);
        }
    }

    fn assign(&mut self, slot: Slot, value: i128) {
        let Description { variables, sums, .. } = self.description;
        self.environment.values[slot] = Interval::point(value);
        for &sum in &variables[slot].restarts {
            self.progress.allowances[sum] = self.value(&sums[sum].bound);
        }
        for term in &variables[slot].terms {
            let left = self.progress.allowances[term.sum].saturating_sub(self.value(&term.amount));
            self.progress.allowances[term.sum] = left;
            let place = std::mem::replace(&mut self.place, sums[term.sum].place);
            self.require(left >= 0, || "a `sum` passes its bound".into());
            self.place = place;
        }
    }

    /// For the rules that count or index them.
    fn keep_elements(&mut self, slot: Slot, size: Size, values: &[i64]) {
        self.environment.keep_elements(&self.description.variables[slot], slot, size, values);
    }

    fn value(&self, expr: &Expr) -> i128 {
        self.environment.evaluate(expr).low
    }

    fn length(&mut self, expr: &Expr) -> usize {
        let length = self.value(expr);
        self.require(length >= 0, || "a length is negative".into());
        usize::try_from(length.max(0)).unwrap_or(usize::MAX)
    }

    fn token(&mut self, expected: &str) -> Read<&'a str> {
        let rest = self.input[self.progress.offset..].trim_ascii_start();
        let Some(token) = rest.split_ascii_whitespace().next() else {
            return Err(self.finding(format!("expected {expected}, but the input ends")));
        };
        self.progress.offset = self.input.len() - rest.len() + token.len();
        self.progress.is_within_line = true;
        Ok(token)
    }

    fn require(&mut self, holds: bool, cause: impl FnOnce() -> String) {
        self.progress.broken_rules += usize::from(!holds);
        if !holds && self.progress.warning.is_none() {
            self.progress.warning = Some(self.finding(cause()));
        }
    }

    fn finding(&self, cause: String) -> Finding {
        Finding { offset: self.progress.offset, place: self.place, cause }
    }
}

fn quote(token: &str) -> String {
    let start: String = token.chars().take(30).collect();
    format!("`{}{}`", start.escape_debug(), if start.len() < token.len() { "…" } else { "" })
}
