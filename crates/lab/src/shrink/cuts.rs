//! Takes rows, columns and list items out of an input, and lowers the number that counts them.

use std::ops::Range;

use super::Shrinker;
use crate::Choices;
use crate::choices::Choice;

/// Counts come early, and each one tried costs a run of the generator.
const MAX_COUNTS: usize = 24;
/// Up to this length a cut is tried at every place, and past it at this many.
const MAX_PLACES: usize = 10;

/// A number that says how much of something follows.
struct Count {
    /// Its place among the choices.
    index: usize,
    value: usize,
    /// The choices whose rows it counts, and those whose columns.
    rows_of: Vec<usize>,
    cols_of: Vec<usize>,
    /// How many whole choices a loop draws for each one counted.
    draws_each: usize,
}

/// Says whether any cut was kept.
pub(super) fn cut(shrinker: &mut Shrinker) -> bool {
    let mut is_cut = false;
    let mut part = 2;
    // Large cuts of every count come before small ones of any.
    loop {
        let counts = counts(shrinker);
        if counts.iter().any(|count| cut_one(shrinker, count, count.value.div_ceil(part))) {
            is_cut = true;
        } else if counts.iter().any(|count| count.value > part) {
            part *= 2;
        } else if cut_two(shrinker, &counts) {
            is_cut = true;
        } else {
            return is_cut;
        }
    }
}

fn cut_one(shrinker: &mut Shrinker, count: &Count, length: usize) -> bool {
    let last = count.value - length;
    let stride = length.max(count.value.div_ceil(MAX_PLACES));
    let starts: Vec<_> = [last].into_iter().chain((0..last).step_by(stride)).collect();
    let mut places: Vec<_> = starts.iter().map(|&start| (start, start)).collect();
    // In a square, the rows and the columns need not go at the same place.
    if !count.rows_of.is_empty() && !count.cols_of.is_empty() {
        let starts = if count.value <= MAX_PLACES { starts } else { vec![last, 0] };
        places.extend(starts.iter().flat_map(|&row| starts.iter().map(move |&col| (row, col))));
    }
    places.into_iter().any(|(row, col)| {
        shrinker.try_edit(|choices| count.remove(choices, row..row + length, col..col + length))
    })
}

/// Cuts one of each of two counts at once, such as a row and a column.
fn cut_two(shrinker: &mut Shrinker, counts: &[Count]) -> bool {
    let is_short = |count: &&Count| count.value <= MAX_PLACES && count.draws_each == 0;
    let [first, second, ..] = counts.iter().filter(is_short).collect::<Vec<_>>()[..] else {
        return false;
    };
    (0..first.value).flat_map(|a| (0..second.value).map(move |b| (a, b))).any(|(a, b)| {
        shrinker.try_edit(|choices| {
            first.remove(choices, a..a + 1, a..a + 1);
            second.remove(choices, b..b + 1, b..b + 1);
        })
    })
}

/// Learns what each number counts by lowering it, and seeing what the generator draws less of.
fn counts(shrinker: &Shrinker) -> Vec<Count> {
    let before = &shrinker.choices().0;
    let can_fall = |(_, choice): &(usize, &Choice)| {
        choice.size == Choice::SINGLE && choice.values[0] > choice.simplest.max(0)
    };
    let probe = |(index, choice): (usize, &Choice)| {
        let mut wishes = shrinker.choices().clone();
        wishes.0[index].values[0] -= 1;
        let after = shrinker.replay(&wishes).0.0;
        let draws_each = before.len().saturating_sub(after.len());
        let shortened = |extent: fn(&Choice) -> usize| -> Vec<usize> {
            let is_shorter = |&at: &usize| extent(&after[at]) < extent(&before[at]);
            (0..before.len()).filter(|at| draws_each == 0 && is_shorter(at)).collect()
        };
        let (rows_of, cols_of) = (shortened(|c| c.size.rows), shortened(|c| c.size.cols));
        let value = choice.values[0] as usize;
        (draws_each + rows_of.len() + cols_of.len() > 0).then_some(Count {
            index,
            value,
            rows_of,
            cols_of,
            draws_each,
        })
    };
    if shrinker.is_spent() {
        return Vec::new();
    }
    before.iter().enumerate().filter(can_fall).take(MAX_COUNTS).filter_map(probe).collect()
}

impl Count {
    fn remove(&self, Choices(choices): &mut Choices, rows: Range<usize>, cols: Range<usize>) {
        // An earlier cut of the same edit may have emptied a one-by-one grid.
        if let Some(value) = choices[self.index].values.first_mut() {
            *value -= rows.len() as i64;
        }
        self.rows_of.iter().for_each(|&at| choices[at].remove(rows.clone(), 0..0));
        self.cols_of.iter().for_each(|&at| choices[at].remove(0..0, cols.clone()));
        // A loop's draws are taken to be the last ones.
        let first = choices.len().saturating_sub(self.value * self.draws_each).max(self.index + 1);
        let [start, end] =
            [rows.start, rows.end].map(|item| choices.len().min(first + item * self.draws_each));
        choices.drain(start..end);
    }
}
