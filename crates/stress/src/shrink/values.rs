//! Moves an input's values towards zero.

use gridjump_input::Choice;

use super::Shrinker;

/// Lowers each single number. Says whether any fell.
pub(super) fn lower_numbers(shrinker: &mut Shrinker) -> bool {
    each_choice(shrinker, |shrinker, index| {
        shrinker.choices().draws[index].size == Choice::SINGLE && lower(shrinker, index, 0)
    })
}

/// Clears ever smaller runs of each grid, then lowers what is left. Says whether anything changed.
pub(super) fn simplify_grids(shrinker: &mut Shrinker) -> bool {
    each_choice(shrinker, |shrinker, index| {
        let length = shrinker.choices().draws[index].values.len();
        let mut is_simpler = false;
        let mut run = length;
        while run > 1 {
            for start in (0..length).step_by(run) {
                is_simpler |= shrinker.try_edit(|choices| {
                    let Choice { values, simplest, .. } = &mut choices.draws[index];
                    values.iter_mut().skip(start).take(run).for_each(|value| *value = *simplest);
                });
            }
            run = run.div_ceil(2);
        }
        (0..length).fold(is_simpler, |is_simpler, at| lower(shrinker, index, at) | is_simpler)
    })
}

/// An edit changes only what is drawn from its own choice on, so `index` stays valid throughout.
fn each_choice(shrinker: &mut Shrinker, edit: impl Fn(&mut Shrinker, usize) -> bool) -> bool {
    let (mut index, mut is_simpler) = (0, false);
    while index < shrinker.choices().draws.len() && !shrinker.is_spent() {
        is_simpler |= edit(shrinker, index);
        index += 1;
    }
    is_simpler
}

/// Tries the simplest value, then ever shorter steps towards it.
fn lower(shrinker: &mut Shrinker, index: usize, at: usize) -> bool {
    let choice = &shrinker.choices().draws[index];
    let (first, simplest) = (choice.values[at], choice.simplest);
    let (mut value, mut step) = (first, first - simplest);
    while step != 0 && value != simplest && !shrinker.is_spent() {
        if shrinker.try_edit(|choices| choices.draws[index].values[at] = value - step) {
            value -= step;
        }
        // Never skip a step of 2, which keeps the parity.
        step = if step.unsigned_abs() == 3 { step.signum() * 2 } else { step / 2 };
    }
    value != first
}
