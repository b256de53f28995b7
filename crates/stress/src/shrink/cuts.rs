//! Takes rows, columns and list items out of an input, and lowers the number that counts them.

use gridjump_input::{Choice, Count, Extent};

use super::Shrinker;

/// Counts come early, and each one tried costs a run of the generator.
const MAX_COUNTS: usize = 24;
/// Up to this length a cut is tried at every place, and past it at this many.
const MAX_PLACES: usize = 10;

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
    if count.has(|it| matches!(it, Extent::Rows(_)))
        && count.has(|it| matches!(it, Extent::Cols(_)))
    {
        let starts = if count.value <= MAX_PLACES { starts } else { vec![last, 0] };
        places.extend(starts.iter().flat_map(|&row| starts.iter().map(move |&col| (row, col))));
    }
    places.into_iter().any(|(row, col)| {
        shrinker.try_edit(|choices| count.remove(choices, row..row + length, col..col + length))
    })
}

/// Cuts one of each of two counts at once, such as a row and a column.
fn cut_two(shrinker: &mut Shrinker, counts: &[Count]) -> bool {
    let is_short = |count: &&Count| {
        count.value <= MAX_PLACES && !count.has(|it| matches!(it, Extent::Rounds(_)))
    };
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

fn counts(shrinker: &mut Shrinker) -> Vec<Count> {
    if shrinker.is_spent() {
        return Vec::new();
    }
    let choices = shrinker.choices().clone();
    let can_fall = |choice: &Choice| {
        choice.size == Choice::SINGLE && choice.values[0] > choice.simplest.max(0)
    };
    if !choices.extents.is_empty() {
        let counts = choices.counts().into_iter().filter(|it| can_fall(&choices.draws[it.index]));
        return counts.take(MAX_COUNTS).collect();
    }
    let numbers = choices.draws.iter().enumerate().filter(|(_, choice)| can_fall(choice));
    let count = |(index, choice): (usize, &Choice)| Count {
        index,
        value: choice.values[0] as usize,
        extents: probe(shrinker, index),
    };
    numbers.take(MAX_COUNTS).map(count).filter(|count| !count.extents.is_empty()).collect()
}

/// Learns what a number counts by lowering it, and seeing what the generator draws less of.
fn probe(shrinker: &mut Shrinker, index: usize) -> Vec<Extent> {
    let mut edited = shrinker.choices().clone();
    edited.draws[index].values[0] -= 1;
    let after = shrinker.replay(&edited).0.draws;
    let before = &shrinker.choices().draws;
    if let draws_each @ 1.. = before.len().saturating_sub(after.len()) {
        // A loop's draws are taken to be the last ones.
        let drawn = (before[index].values[0] as usize).saturating_mul(draws_each);
        let first = before.len().saturating_sub(drawn).max(index + 1);
        let starts = (first..before.len()).step_by(draws_each).chain([before.len()]);
        return vec![Extent::Rounds(starts.collect())];
    }
    let shortened = |(at, (before, after)): (usize, (&Choice, &Choice))| {
        let rows = (after.size.rows < before.size.rows).then_some(Extent::Rows(at));
        rows.into_iter().chain((after.size.cols < before.size.cols).then_some(Extent::Cols(at)))
    };
    before.iter().zip(&after).enumerate().flat_map(shortened).collect()
}
