//! Feeds a program inputs until one fails.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::{Result, ensure};
use fastrand::Rng;

use crate::lab::{Recipe, Specimen};
use crate::schedule::Schedule;
use crate::trial::{Misbehaviour, Patience, Subject, Trial};

/// An input, and how the program fails on it.
#[derive(Clone)]
pub(crate) struct Failure {
    pub specimen: Specimen,
    pub fault: Misbehaviour,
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
    /// The growth of the search's latest input.
    pub growth: f64,
    recipes: &'a [Recipe],
    schedule: Schedule,
    rng: Rng,
    drawn: usize,
    seen: HashSet<u64>,
}

impl<'a> Stress<'a> {
    pub fn new(
        recipes: &'a [Recipe],
        subject: &'a mut dyn Subject,
        seed: u64,
        scale: usize,
    ) -> Result<Self> {
        ensure!(!recipes.is_empty(), "the lab has no generator; add `.generator(name, function)`");
        let (rng, seen) = (Rng::with_seed(seed), HashSet::new());
        let (tried, largest_bytes, ceiling, growth, drawn) = (0, 0, None, 0.0, 0);
        Ok(Self {
            subject,
            scale,
            tried,
            largest_bytes,
            ceiling,
            growth,
            recipes,
            schedule: Schedule::new(recipes.len()),
            rng,
            drawn,
            seen,
        })
    }

    /// Draws one more input, and tries it if it is new.
    pub fn step(&mut self) -> Result<Option<Failure>> {
        let (turn, growth) = self.schedule.next(&mut self.rng);
        let growth = self.ceiling.map_or(growth, |ceiling| growth.min(1.0) * ceiling);
        self.growth = growth;
        let specimen = self.recipes[turn].make(self.rng.u64(..), growth, self.scale);
        let bytes = specimen.as_ref().map(|specimen| specimen.text.len());
        let is_wanted = self.schedule.record(bytes, self.subject.slowness());
        let Some(specimen) = specimen.filter(|it| is_wanted && self.is_new(&it.text)) else {
            return Ok(None);
        };
        let trial = self.subject.try_on(&specimen.text, Patience::Usual)?;
        if let Trial::Unanswered = trial {
            self.ceiling = Some(0.75 * growth.min(1.0));
            return Ok(None);
        }
        self.tried += 1;
        self.largest_bytes = self.largest_bytes.max(specimen.text.len());
        Ok(if let Trial::Failed(fault) = trial { Some(Failure { specimen, fault }) } else { None })
    }

    /// An input from the recipe whose turn it is.
    pub fn draw(&mut self, growth: f64) -> Option<Specimen> {
        let recipe = self.recipes[self.drawn % self.recipes.len()];
        self.drawn += 1;
        recipe.make(self.rng.u64(..), growth, self.scale)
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

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use grid_core::Size;
    use gridjump_judge::Verdict;

    use super::*;
    use crate::{Dice, Lab, lines};

    fn maze(dice: &mut Dice) -> String {
        let size = Size { rows: dice.size(1..=1000), cols: dice.size(1..=1000) };
        lines(&dice.grid(size, 0..=1)).replace(' ', "")
    }

    /// The moves from corner to corner, through at most one wall. It takes two flags for each cell.
    fn moves(maze: &str, flags: usize) -> Option<usize> {
        let rows: Vec<_> = maze.lines().map(str::as_bytes).collect();
        let (mut seen, mut queue) = (HashSet::new(), VecDeque::from([(0usize, 0usize, 0, 0)]));
        while let Some((row, col, broken, moves)) = queue.pop_front() {
            let Some(&cell) = rows.get(row).and_then(|cells| cells.get(col)) else { continue };
            let broken = broken + usize::from(cell == b'1' && moves > 0);
            if broken > 1 || !seen.insert((row, col, broken % flags)) {
                continue;
            } else if (row + 1, col + 1) == (rows.len(), rows[0].len()) {
                return Some(moves);
            }
            let (up, left) = (row.wrapping_sub(1), col.wrapping_sub(1));
            let around = [(row + 1, col), (row, col + 1), (up, col), (row, left)];
            queue.extend(around.map(|(row, col)| (row, col, broken, moves + 1)));
        }
        None
    }

    struct OneFlag;

    impl Subject for OneFlag {
        fn try_on(&mut self, input: &str, _: Patience) -> Result<Trial> {
            ensure!(input.len() <= 2000, "a slow reference would have spent its time here");
            let (verdict, (details, output, answer)) = (Verdict::WrongAnswer, Default::default());
            let fault = Misbehaviour { verdict, details, output, answer };
            Ok(if moves(input, 1) == moves(input, 2) {
                Trial::Passed
            } else {
                Trial::Failed(fault)
            })
        }
    }

    #[test]
    fn an_everyday_bug_is_found_before_any_large_input() {
        let lab = Lab::new(|_| String::new()).generator("maze", maze);
        for seed in 0..100 {
            let subject = &mut OneFlag;
            let mut stress = Stress::new(&lab.recipes, subject, seed, 1).unwrap();
            while stress.step().unwrap().is_none() {}
            assert!(stress.tried < 200, "seed {seed}");
        }
    }
}
