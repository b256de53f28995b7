//! A problem's reference, generators and explanation, gathered in one value.

use grid_core::{Input, InputError};
use gridjump_input::{Sizing, Source, TestCase};

use crate::{Choices, Dice, Explanation};

type Draw = fn(&mut Dice) -> String;
type Parser<P> = fn(&mut Input) -> grid_core::Result<P>;

/// Reads an input. With the result come the reader's warnings.
type Reader<T> = Box<dyn Fn(Vec<u8>) -> Result<(T, Vec<String>), InputError>>;

/// Everything that the tools know of a problem, beyond its metadata.
pub struct Lab {
    pub(crate) reference: fn(&str) -> String,
    pub(crate) recipes: Vec<Recipe>,
    pub(crate) workloads: Vec<(&'static str, Draw)>,
    pub(crate) max_scale: usize,
    pub(crate) check: Option<Reader<()>>,
    pub(crate) explain: Option<Reader<Explanation>>,
}

/// A named way to make inputs.
#[derive(Clone, Copy)]
pub(crate) struct Recipe {
    pub name: &'static str,
    generator: Draw,
    shape: Option<fn(&mut Dice) -> Choices>,
}

/// A recipe whose sizes may reach `scale` times their limits.
struct Scaled {
    recipe: Recipe,
    scale: usize,
}

impl Lab {
    /// `reference` answers a legal input in the plainest way, with none of the solver's code.
    pub fn new(reference: fn(&str) -> String) -> Self {
        let (recipes, workloads) = (Vec::new(), Vec::new());
        Self { reference, recipes, workloads, max_scale: usize::MAX, check: None, explain: None }
    }

    /// Adds a maker of legal inputs, which takes all its randomness from the [`Dice`].
    pub fn generator(mut self, name: &'static str, generator: Draw) -> Self {
        self.recipes.push(Recipe { name, generator, shape: None });
        self
    }

    /// Adds a way to steer the last generator into a hard corner, by choosing what it draws.
    ///
    /// The input stays legal and shrinks value by value, however it was planned.
    ///
    /// # Panics
    /// If no generator has been added.
    pub fn shape(mut self, name: &'static str, shape: fn(&mut Dice) -> Choices) -> Self {
        let generator = self.recipes.last().expect("a shape needs a generator before it").generator;
        self.recipes.push(Recipe { name, generator, shape: Some(shape) });
        self
    }

    /// Adds an input for `bench`. With none, it takes each generator at its largest.
    pub fn workload(mut self, name: &'static str, workload: Draw) -> Self {
        self.workloads.push((name, workload));
        self
    }

    /// Caps `stress --scale` at what the solver is meant to accept.
    pub fn max_scale(mut self, scale: usize) -> Self {
        self.max_scale = scale.max(1);
        self
    }

    /// Lets `add-case` refuse an illegal input before the reference sees it.
    pub fn parser<P: 'static>(mut self, parse: Parser<P>) -> Self {
        let check = move |bytes| Ok(((), Input::new(bytes).read_all(parse)?.1));
        self.check = Some(Box::new(check));
        self
    }

    /// Says what `explain` shows. It also sets the [`Lab::parser`].
    pub fn explain<P: 'static>(mut self, parse: Parser<P>, explain: fn(&P) -> Explanation) -> Self {
        self.explain = Some(Box::new(move |bytes| {
            let (parsed, warnings) = Input::new(bytes).read_all(parse)?;
            Ok((explain(&parsed), warnings))
        }));
        self.parser(parse)
    }

    pub(crate) fn sources(&self, scale: usize) -> Vec<Box<dyn Source>> {
        self.recipes.iter().map(|&recipe| Box::new(Scaled { recipe, scale }) as _).collect()
    }
}

impl Recipe {
    /// The draws, and the input unless the generator throws it away.
    pub fn make(self, seed: u64, growth: f64, scale: usize) -> (Choices, Option<String>) {
        let mut dice = Dice::random(seed, growth, scale);
        match self.shape {
            Some(shape) => self.replay(&shape(&mut dice), scale),
            None => dice.record(self.generator),
        }
    }

    pub fn replay(self, edited: &Choices, scale: usize) -> (Choices, Option<String>) {
        Dice::replay(edited, scale).record(self.generator)
    }
}

impl Source for Scaled {
    fn name(&self) -> &str {
        self.recipe.name
    }

    fn sizing(&self) -> Sizing {
        Sizing::Free
    }

    fn make(&self, seed: u64, growth: f64) -> anyhow::Result<Option<TestCase>> {
        let (choices, text) = self.recipe.make(seed, growth, self.scale);
        Ok(text.map(|text| TestCase { text: text.into(), choices, seed }))
    }

    fn replay(&self, edited: &Choices) -> anyhow::Result<(Choices, Option<Vec<u8>>)> {
        let (choices, text) = self.recipe.replay(edited, self.scale);
        Ok((choices, text.map(Into::into)))
    }
}
