//! Small inputs, for the search to compare and shrink.

use fastrand::Rng;

use super::Writer;
use crate::expr::{Expr, Interval, Slot};
use crate::mutate::{Mutations, Sample};
use crate::recorder::Recorder;
use crate::shape::Shape;
use crate::syntax::Description;
use crate::{Choices, Sizing, Source, TestCase};

/// What sizes reach at a growth of 1.
const LARGEST_SIZE: f64 = 2e5;
const MAX_TESTS: i128 = 4;

/// How an input is kept small.
#[derive(Clone, Copy)]
pub(super) struct Smallness {
    /// How far a size may lie above its least.
    size_span: i128,
    test_count: Option<Slot>,
    size: f64,
    has_large_values: bool,
    window_seed: u64,
    /// Whether each variable has a window of its own. With one for all, their values collide.
    has_own_windows: bool,
}

/// The part of a range that values come from. A few values from a wide range would never collide.
#[derive(Clone, Copy)]
enum Window {
    Whole,
    NearZero { width: i128 },
    Top { width: i128 },
}

impl Smallness {
    pub fn size(self, rng: &mut Rng, slot: Slot, range: Interval, retries: u32) -> i128 {
        let span = match self.test_count == Some(slot) {
            true => self.size_span.min(MAX_TESTS - 1),
            false => self.size_span + i128::from(retries / 2),
        };
        let top = range.nearest(range.low + span);
        if rng.bool() { top } else { rng.i128(range.low..=top) }
    }

    fn window(self, slot: Slot) -> Window {
        let own = if self.has_own_windows { slot as u64 } else { 0 };
        let mut rng = Rng::with_seed(self.window_seed.wrapping_add(own));
        let widest = if self.has_own_windows { 30.0 } else { 10.0 } * self.size;
        let width = 1 + widest.powf(rng.f64()) as i128;
        match rng.u8(..6) {
            _ if !self.has_large_values => Window::NearZero { width },
            0 | 1 => Window::Top { width },
            2 if self.has_own_windows => Window::NearZero { width },
            3 if self.has_own_windows => Window::NearZero { width: 2 << rng.u32(..48) },
            _ => Window::Whole,
        }
    }

    pub fn narrowed(self, slot: Slot, range: Interval, needed: usize, retries: u32) -> Interval {
        let widened = |width: i128| (width << retries).max(needed as i128 + width - 2);
        match self.window(slot) {
            // The rules may rule out all of the window.
            _ if retries > 4 => range,
            Window::Whole => range,
            Window::NearZero { width } => range.around_zero(widened(width)),
            Window::Top { width } => {
                Interval::new(range.nearest(range.high + 1 - widened(width)), range.high)
            }
        }
    }
}

impl<'a> Writer<'a> {
    pub(super) fn small(
        description: &'a Description,
        seed: u64,
        growth: f64,
        has_large_values: bool,
    ) -> Self {
        let mut rng = Rng::with_seed(seed);
        let size = LARGEST_SIZE.powf(growth.min(1.0));
        let size_span = if growth > 0.0 { size as i128 } else { 0 };
        let test_count = description.tests().and_then(|tests| match tests.count {
            Expr::Variable(slot) => Some(slot),
            _ => None,
        });
        Self {
            smallness: Some(Smallness {
                size_span,
                test_count,
                size,
                has_large_values,
                window_seed: rng.u64(..),
                has_own_windows: rng.bool(),
            }),
            recorder: Some(Recorder::default()),
            free_steps: 200_000,
            max_values: 2_000_000,
            ..Self::new(description, Shape::random(&mut rng), rng.u64(..))
        }
    }

    fn recorded_input(mut self) -> (Choices, Option<Vec<u8>>) {
        let is_legal = self.input().is_ok();
        (self.recorder.unwrap_or_default().finish(), is_legal.then_some(self.output.text))
    }
}

impl Description {
    /// The first keeps values small as well as sizes, so that any reference can answer it.
    pub fn sources(&self, samples: &[Sample]) -> Vec<Box<dyn Source + '_>> {
        let source =
            |has_large_values| Box::new(SmallInputs { description: self, has_large_values });
        vec![source(false), source(true), Box::new(Mutations::new(self, source(false), samples))]
    }

    /// The legal input that is nearest to this one, with its choices.
    pub fn case_of(&self, input: &[u8]) -> Option<TestCase> {
        let (choices, text) = self.replay(&self.draws_of(input)?);
        Some(TestCase { text: text?, choices, seed: 0 })
    }

    fn replay(&self, edited: &Choices) -> (Choices, Option<Vec<u8>>) {
        let writer = Writer {
            recorder: Some(Recorder::replaying(edited)),
            // An edit can put any number in a size's place.
            max_values: 4 * edited.value_count() + 1000,
            ..Writer::small(self, 0, 0.0, false)
        };
        writer.recorded_input()
    }
}

struct SmallInputs<'a> {
    description: &'a Description,
    has_large_values: bool,
}

impl Source for SmallInputs<'_> {
    fn name(&self) -> &str {
        if self.has_large_values { "values of the whole range" } else { "small values" }
    }

    fn sizing(&self) -> Sizing {
        Sizing::Gradual
    }

    fn make(&self, seed: u64, growth: f64) -> anyhow::Result<Option<TestCase>> {
        let writer = Writer::small(self.description, seed, growth, self.has_large_values);
        let (choices, text) = writer.recorded_input();
        Ok(text.map(|text| TestCase { text, choices, seed }))
    }

    fn replay(&self, edited: &Choices) -> anyhow::Result<(Choices, Option<Vec<u8>>)> {
        Ok(self.description.replay(edited))
    }
}
