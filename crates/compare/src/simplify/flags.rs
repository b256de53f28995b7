//! Drop flags: slots that hold 0 or 1, to say whether a variable still has its value.

use std::collections::{HashMap, HashSet};

use crate::ir::Atom::{Label, Local, Word};
use crate::ir::{Body, Cursor, Instruction};

/// The flags whose value is the same on every way to some point.
type Known<'t> = HashMap<&'t str, bool>;

/// Turns a test of a flag whose value is known into a jump, and empties blocks out of reach.
pub fn propagate_constants(body: &mut Body) -> bool {
    let flags = flags(body);
    let mut has_changed = false;
    for (block, known) in known_at_starts(body, &flags).into_iter().enumerate() {
        let Some(mut known) = known else {
            has_changed |= !std::mem::take(&mut body.blocks[block].instructions).is_empty();
            continue;
        };
        for index in 0..body.blocks[block].instructions.len() {
            let instruction = &body.blocks[block].instructions[index];
            note(instruction, &flags, &mut known);
            // Calls share their cleanup code, so a flag may be known on the way there, and not in it.
            if let Some(next) = instruction.unwind.and_then(|label| past_test(body, label, &known))
            {
                body.blocks[block].instructions[index].unwind = Some(next);
                has_changed = true;
            }
        }
        let instructions = &mut body.blocks[block].instructions;
        if let Some((label, branch)) = decided(instructions, &known).zip(instructions.last_mut()) {
            *branch = Instruction::jump_to(label, branch.text);
            has_changed = true;
        }
    }
    has_changed
}

/// Where a block goes, if it ends with the test of a known flag.
fn decided<'t>(block: &[Instruction<'t>], known: &Known) -> Option<&'t str> {
    let [.., load, trunc, branch] = block else { return None };
    let [Word("br"), _, Local(test), _, Label(set), _, Label(unset)] = branch.atoms[..] else {
        return None;
    };
    let is_set = *known.get(loaded(load)?)?;
    let is_test = trunc.opcode() == "trunc"
        && trunc.locals().next() == load.result
        && trunc.result == Some(test);
    is_test.then_some(if is_set { set } else { unset })
}

/// Where cleanup code goes on, if it starts with nothing but such a test.
fn past_test<'t>(body: &Body<'t>, label: &str, known: &Known) -> Option<&'t str> {
    let start = body.past_jumps(body.enter(label, Cursor::default()));
    let test @ [_, _, _] = &body.blocks.get(start.block)?.instructions[..] else { return None };
    decided(test, known)
}

fn flags<'t>(body: &Body<'t>) -> HashSet<&'t str> {
    let mut flags: HashSet<_> = body.slots.keys().copied().collect();
    let others = body.instructions().filter(|one| stored(one).is_none() && loaded(one).is_none());
    for local in others.flat_map(Instruction::locals) {
        flags.remove(local);
    }
    flags
}

fn stored<'t>(instruction: &Instruction<'t>) -> Option<(&'t str, bool)> {
    let [Word("store"), Word("i8"), Word(bit @ ("0" | "1")), _, Local(flag), ..] =
        instruction.atoms[..]
    else {
        return None;
    };
    Some((flag, bit == "1"))
}

fn loaded<'t>(instruction: &Instruction<'t>) -> Option<&'t str> {
    let [Word("load"), Word("i8"), _, Local(flag), ..] = instruction.atoms[..] else {
        return None;
    };
    Some(flag)
}

fn note<'t>(instruction: &Instruction<'t>, flags: &HashSet<&str>, known: &mut Known<'t>) {
    known.extend(stored(instruction).filter(|(flag, _)| flags.contains(flag)));
}

/// For each block; `None` for one that is never entered.
fn known_at_starts<'t>(body: &Body<'t>, flags: &HashSet<&str>) -> Vec<Option<Known<'t>>> {
    let mut starts = vec![None; body.blocks.len()];
    let mut pending = vec![(0, Known::new())];
    while let Some((block, mut known)) = pending.pop() {
        let Some(start) = starts.get_mut(block) else { continue };
        if let Some(before) = start {
            let before: &Known = before;
            known.retain(|flag, bit| before.get(flag) == Some(bit));
            if known.len() == before.len() {
                continue;
            }
        }
        *start = Some(known.clone());
        for instruction in &body.blocks[block].instructions {
            note(instruction, flags, &mut known);
            let labels = instruction.atoms.iter().filter_map(|atom| atom.label());
            for label in labels.chain(instruction.unwind) {
                pending.push((body.enter(label, Cursor::default()).block, known.clone()));
            }
        }
    }
    starts
}
