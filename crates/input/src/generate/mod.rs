//! Makes legal inputs.
//!
//! Each value is *proposed*, by a [`Shape`] or by the record of an earlier input, and then moved to
//! the nearest value that leaves the rest of its block possible. What the look ahead misses is
//! caught when the rule is reached, and the round is drawn again.
//!
//! In go a description and a shape, and out comes a text. For `n: 1..=9, m: 1..=9, require n * m <= 20`,
//! the largest sizes propose 9 and 9, and give `9 2`.

mod blocks;
mod counts;
mod graph;
mod indexed;
mod lookahead;
mod nearest;
mod numbers;
mod output;
mod proposals;
mod skeleton;
mod small;
mod text;

use std::collections::BTreeMap;

use fastrand::Rng;
use grid_core::Size;

use self::blocks::{History, Position, Value};
use self::output::Output;
use self::small::Smallness;
use crate::choices::Extent;
use crate::decimal::unscaled;
use crate::error::{Error, Place};
use crate::expr::{Environment, Expr, Interval, Slot};
use crate::recorder::Recorder;
use crate::shape::Shape;
use crate::syntax::{Description, Item, Role};

const MAX_BYTES: usize = 64 << 20;
/// In one list, word or grid, which is held in memory whole.
const MAX_VALUES: usize = 25_000_000;
/// How often an input is started afresh.
const MAX_ATTEMPTS: u32 = 12;
/// The steps that may be taken for each byte that is printed, beyond a first allowance.
const STEPS_PER_BYTE: usize = 40;

#[derive(Clone, Debug)]
pub struct LargeInput {
    pub text: Vec<u8>,
    /// What follows "on" in a report, such as `a sorted permutation`.
    pub name: String,
    /// Its named sizes and single numbers, such as `3 tests, the first with n = 200000, k = 1`.
    pub numbers: String,
}

impl Description {
    /// An input of this shape, unless the shape cannot pass the description's rules.
    ///
    /// # Errors
    /// If the input would be too large.
    pub fn generate(&self, shape: &Shape, seed: u64) -> Result<Option<LargeInput>, Error> {
        let mut writer = Writer::new(self, *shape, seed.wrapping_add(shape.draw as u64));
        match writer.input() {
            Ok(()) => {
                let (name, numbers) = (writer.name(), writer.numbers());
                Ok(Some(LargeInput { text: writer.output.text, name, numbers }))
            }
            Err(Stop::Stuck(_) | Stop::OutOfSteps(_)) => Ok(None),
            Err(stop) => Err(self.explain(stop)),
        }
    }

    /// # Errors
    /// If no input can be found that satisfies the description.
    pub fn ensure_satisfiable(&self) -> Result<(), Error> {
        let small = |seed: u32| Writer::small(self, seed.into(), f64::from(seed) / 100.0, false);
        if (0..50).any(|seed| small(seed).input().is_ok()) {
            return Ok(());
        }
        Writer::new(self, Shape::default(), 0).input().map_err(|stop| self.explain(stop))
    }

    fn explain(&self, stop: Stop) -> Error {
        match stop {
            Stop::Stuck(place) | Stop::OutOfSteps(place) => {
                self.error(place, "no input was found that satisfies this")
            }
            Stop::TooLarge(place) => self.error(
                place,
                format!(
                    "an input would pass {} MB or {MAX_VALUES} values; lower a limit, or add a \
                     bound such as `sum(n) <= 2e5`",
                    MAX_BYTES >> 20
                ),
            ),
        }
    }
}

/// Why an input was given up, and at which step.
#[derive(Clone, Copy, Debug)]
enum Stop {
    /// Other values before it might do.
    Stuck(Place),
    OutOfSteps(Place),
    TooLarge(Place),
}

type Draw<T> = Result<T, Stop>;

struct Writer<'a> {
    description: &'a Description,
    shape: Shape,
    /// For a small input.
    smallness: Option<Smallness>,
    recorder: Option<Recorder<'a>>,
    rng: Rng,
    /// What stays the same throughout an input, such as its few distinct values, comes from this.
    seed: u64,
    environment: Environment,
    /// What is left of each sum, for the current round.
    allowances: Vec<i128>,
    /// Where each variable's value is in the record.
    recorded_at: Vec<Option<usize>>,
    histories: Vec<History>,
    /// The distinct or sorted values of unfinished rounds, which may yet be drawn again.
    pending: Vec<(Slot, Value)>,
    /// The largest prime up to each bound that a shape has asked about.
    largest_primes: BTreeMap<i128, Option<i128>>,
    output: Output,
    place: Place,
    round: Position,
    /// How often the current round, or else the input, has been drawn in vain.
    retries: u32,
    /// Whether numbers are taken as they are proposed, in the hope that the round's rules hold.
    is_hasty: bool,
    /// While a list is drawn number by number: its variable, and the rules on its elements.
    list_rules: Option<(Slot, Vec<Expr>)>,
    /// Whether this is the first round of each repeat around it.
    is_first_round: bool,
    /// Each variable's value in that round.
    first_values: Vec<Option<i128>>,
    /// The shape that the input as a whole got in the end.
    final_shape: Shape,
    /// Whether many rounds had to be random, since the shape broke a rule.
    is_partly_random: bool,
    steps: usize,
    free_steps: usize,
    max_values: usize,
}

impl<'a> Writer<'a> {
    fn new(description: &'a Description, shape: Shape, seed: u64) -> Self {
        let variables = description.variables.len();
        Self {
            description,
            shape,
            smallness: None,
            recorder: None,
            rng: Rng::with_seed(seed),
            seed,
            environment: Environment::new(variables),
            allowances: Vec::new(),
            recorded_at: vec![None; variables],
            histories: vec![History::default(); variables],
            pending: Vec::new(),
            largest_primes: BTreeMap::new(),
            output: Output::default(),
            place: Place::default(),
            round: Position::ONLY,
            retries: 0,
            is_hasty: false,
            list_rules: None,
            is_first_round: true,
            first_values: vec![None; variables],
            final_shape: shape,
            is_partly_random: false,
            steps: 0,
            free_steps: 10_000_000,
            max_values: MAX_VALUES,
        }
    }

    fn input(&mut self) -> Draw<()> {
        self.allowances = self.description.allowances();
        let steps = &self.description.steps;
        self.with_retries(MAX_ATTEMPTS, Shape::with_random_numbers, |writer| {
            (writer.final_shape, writer.is_partly_random) = (writer.shape, false);
            writer.block(steps)
        })?;
        self.output.end_line();
        Ok(())
    }

    /// Runs `draw` until it is not stuck. After the first time, the shape is as `loosen` makes it.
    fn with_retries(
        &mut self,
        attempts: u32,
        loosen: fn(Shape) -> Shape,
        mut draw: impl FnMut(&mut Self) -> Draw<()>,
    ) -> Draw<()> {
        let (shape, retries) = (self.shape, self.retries);
        let mut result = self.or_undo(&mut draw);
        for attempt in 1..attempts {
            if !matches!(result, Err(Stop::Stuck(_))) || self.is_replaying() {
                break;
            }
            (self.shape, self.retries) = (loosen(shape), attempt);
            result = self.ensure_within_limits().and_then(|()| self.or_undo(&mut draw));
        }
        (self.shape, self.retries) = (shape, retries);
        result
    }

    /// Runs `draw`, and takes back what it has drawn if it gets stuck.
    fn or_undo(&mut self, draw: impl FnOnce(&mut Self) -> Draw<()>) -> Draw<()> {
        let (mark, position, pending) = (self.output.mark(), self.position(), self.pending.len());
        let (allowances, round, is_first) =
            (self.allowances.clone(), self.round, self.is_first_round);
        let result = draw(self);
        if matches!(result, Err(Stop::Stuck(_))) && !self.is_replaying() {
            self.output.rewind(mark);
            self.recorder.iter_mut().for_each(|recorder| recorder.rewind(position));
            self.pending.truncate(pending);
            (self.allowances, self.round, self.is_first_round) = (allowances, round, is_first);
        }
        result
    }

    /// Gives a variable its value, and charges the sums.
    fn assign(&mut self, slot: Slot, value: i128) -> Draw<()> {
        self.environment.values[slot] = Interval::point(value);
        if self.is_first_round {
            self.first_values[slot] = Some(value);
        }
        if self.allowances.is_empty() {
            return Ok(());
        }
        lookahead::charge(self.description, &self.environment, &mut self.allowances, slot, 1)
            .map_err(Stop::Stuck)
    }

    #[inline(always)]
    fn value(&self, expr: &Expr) -> Draw<i128> {
        if let Expr::Constant(value) = expr {
            return Ok(*value);
        }
        self.environment.evaluate(expr).exact().ok_or(Stop::Stuck(self.place))
    }

    fn length(&self, expr: &Expr) -> Draw<usize> {
        match self.value(expr)? {
            ..0 => Err(Stop::Stuck(self.place)),
            length if length > self.max_values as i128 => Err(Stop::TooLarge(self.place)),
            length => Ok(length as usize),
        }
    }

    /// Before so many values are drawn at once.
    fn reserve(&mut self, values: usize) -> Draw<()> {
        if values > self.max_values {
            return Err(Stop::TooLarge(self.place));
        }
        self.steps += values;
        Ok(())
    }

    fn ensure_within_limits(&self) -> Draw<()> {
        match self.output.text.len() {
            bytes if bytes > MAX_BYTES.min(self.max_values * 24) => Err(Stop::TooLarge(self.place)),
            bytes if self.steps > self.free_steps + STEPS_PER_BYTE * bytes => {
                Err(Stop::OutOfSteps(self.place))
            }
            _ => Ok(()),
        }
    }

    fn is_replaying(&self) -> bool {
        self.recorder.as_ref().is_some_and(Recorder::is_replaying)
    }

    fn replayed(&mut self, size: Size, range: Interval) -> Option<Vec<i64>> {
        self.recorder.as_mut()?.replayed(size, range.low as i64..=range.high as i64)
    }

    fn position(&self) -> usize {
        self.recorder.as_ref().map_or(0, Recorder::position)
    }

    /// Gives the draw's index in the record.
    fn record(&mut self, size: Size, values: &[i64], range: Interval) -> usize {
        let position = self.position();
        if let Some(recorder) = &mut self.recorder {
            recorder.push(size, values.to_vec(), range.nearest(0) as i64);
        }
        position
    }

    /// Tells the shrinker that the variables in `count` count `extent`.
    fn link(&mut self, count: &Expr, extent: Extent) {
        let Some(recorder) = &mut self.recorder else { return };
        let mut positions: Vec<_> = count.slots().iter().map(|&it| self.recorded_at[it]).collect();
        positions.dedup();
        positions.into_iter().flatten().for_each(|at| recorder.link(at, extent.clone()));
    }

    fn name(&self) -> String {
        let name = self.description.in_words(&self.final_shape);
        if self.is_partly_random { format!("{name}, where the rules allow") } else { name }
    }

    fn numbers(&self) -> String {
        let tests = self.description.tests().filter(|tests| tests.is_tests);
        let count = tests.and_then(|tests| tests.count.slots().pop());
        let named = self.description.all_steps().into_iter().filter_map(|step| {
            let (number, bars) = match &step.item {
                Item::Number(number) => (number, ""),
                Item::Word(word) => (&word.length, "|"),
                _ => return None,
            };
            let variable = &self.description.variables[number.slot];
            let is_shown = variable.role.is_size() || variable.role == Role::Single;
            if !is_shown || count == Some(number.slot) {
                return None;
            }
            let name = variable.name.as_ref()?;
            let value = unscaled(self.first_values[number.slot]?, number.decimals);
            Some(format!("{bars}{name}{bars} = {value}"))
        });
        let named = named.take(6).collect::<Vec<_>>().join(", ");
        match count.and_then(|slot| self.first_values[slot]) {
            None => named,
            Some(1) if named.is_empty() => "1 test".to_owned(),
            Some(1) => format!("1 test, with {named}"),
            Some(tests) if named.is_empty() => format!("{tests} tests"),
            Some(tests) => format!("{tests} tests, the first with {named}"),
        }
    }
}

/// The size of one number's draw.
const SINGLE: Size = row_of(1);

const fn row_of(cols: usize) -> Size {
    Size { rows: 1, cols }
}
