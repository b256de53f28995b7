//! Removes what a drop leaves behind when it is taken out: its flag, its branch, its cleanup code.
//! No step changes what a function does.

mod flags;

use std::collections::{HashMap, HashSet};

use super::ir::{Atom, Body, Cursor, Instruction};

/// Instructions that do nothing but give a value.
const PURE: [&str; 11] = [
    "extractvalue",
    "getelementptr",
    "icmp",
    "insertvalue",
    "load",
    "ptrtoint",
    "select",
    "sub",
    "trunc",
    "xor",
    "zext",
];

pub fn simplify(body: &mut Body) {
    body.blocks.iter_mut().flat_map(|block| &mut block.instructions).for_each(forget_the_panic);
    while remove_unused(body) | remove_needless_branches(body) | flags::settle(body) {}
    while forward_a_slot(body) {}
}

/// Cleanup code carries the panic along, only to throw it on. Without that, it shows its drops.
fn forget_the_panic(instruction: &mut Instruction) {
    let atoms = &mut instruction.atoms;
    match atoms[..] {
        [Atom::Word("cleanupret"), .., Atom::Label(next)] => {
            *instruction = Instruction::jump_to(next, instruction.text);
        }
        [Atom::Word("resume" | "cleanupret"), ..] => *atoms = vec![Atom::Word("resume")],
        // On Windows, a call in cleanup code ends with `[ "funclet"(token %pad) ]`.
        [.., Atom::Word("\"funclet\""), _, _, _, _, _] => atoms.truncate(atoms.len() - 7),
        _ => {}
    }
}

/// Removes values that nothing uses, and stores that nothing reads.
fn remove_unused(body: &mut Body) -> bool {
    // Each address within a slot, with its slot.
    let mut slots: HashMap<_, _> = body.slots.keys().map(|&slot| (slot, slot)).collect();
    let (mut used, mut read) = (HashSet::new(), HashSet::new());
    for instruction in body.instructions() {
        if let ("getelementptr", Some(address)) = (instruction.opcode(), instruction.result)
            && let Some(&slot) = instruction.locals().next().and_then(|base| slots.get(base))
        {
            slots.insert(address, slot);
        }
    }
    for instruction in body.instructions() {
        let is_address = instruction.result.is_some_and(|result| slots.contains_key(result));
        let skipped = usize::from(is_address);
        let mut locals = instruction.locals().skip(skipped).collect::<Vec<_>>();
        locals.truncate(locals.len() - usize::from(stored_to(instruction).is_some()));
        read.extend(locals.into_iter().filter_map(|local| slots.get(local).copied()));
        used.extend(instruction.locals());
    }
    let is_unused = |instruction: &Instruction| {
        let is_plain = !matches!(instruction.atoms.get(1), Some(Atom::Word("volatile" | "atomic")));
        let is_pad = instruction.opcode() == "cleanuppad"
            || instruction.atoms.last() == Some(&Atom::Word("cleanup"));
        let slot = stored_to(instruction).and_then(|address| slots.get(address));
        is_plain
            && (slot.is_some_and(|slot| !read.contains(slot))
                || (is_pad || PURE.contains(&instruction.opcode()))
                    && instruction.result.is_some_and(|result| !used.contains(result)))
    };
    let before = body.instructions().count();
    for block in &mut body.blocks {
        block.instructions.retain(|instruction| !is_unused(instruction));
    }
    body.instructions().count() < before
}

/// The address in `store TYPE VALUE, ptr %address, align N`.
fn stored_to<'t>(instruction: &Instruction<'t>) -> Option<&'t str> {
    let [Atom::Word("store"), .., address, _, _] = instruction.atoms[..] else { return None };
    address.local()
}

/// Removes branches whose arms meet at once, and cleanup that does nothing.
fn remove_needless_branches(body: &mut Body) -> bool {
    let landing = |body: &Body, label| body.past_jumps(body.enter(label, Cursor::default()));
    let mut has_changed = false;
    for block in 0..body.blocks.len() {
        for index in 0..body.blocks[block].instructions.len() {
            let instruction = &body.blocks[block].instructions[index];
            let cleanup = instruction.unwind.and_then(|label| body.at(landing(body, label)));
            let labels: Vec<_> = instruction.atoms.iter().filter_map(|t| t.label()).collect();
            let meets = |label| {
                let [arm, first] = [label, labels[0]].map(|label| landing(body, label));
                let opcode = |cursor| body.at(cursor).map(Instruction::opcode);
                arm.block == first.block && opcode(arm) != Some("phi")
                    || [arm, first].map(opcode) == [Some("resume"); 2]
            };
            if cleanup.is_some_and(|first| first.opcode() == "resume") {
                body.blocks[block].instructions[index].unwind = None;
            } else if matches!(instruction.opcode(), "br" | "switch")
                && labels.len() > 1
                && labels.iter().copied().all(meets)
            {
                let jump = Instruction::jump_to(labels[0], instruction.text);
                body.blocks[block].instructions[index] = jump;
            } else {
                continue;
            }
            has_changed = true;
        }
    }
    has_changed
}

/// A value that may have to be dropped is kept in memory. If it is only stored at its birth and
/// loaded, this uses the value itself.
fn forward_a_slot<'t>(body: &mut Body<'t>) -> bool {
    let mut mentions: HashMap<_, Vec<_>> = HashMap::new();
    for instruction in body.instructions() {
        let slots = instruction.locals().filter(|local| body.slots.contains_key(local));
        slots.for_each(|slot| mentions.entry(slot).or_default().push(instruction));
    }
    let forwardable = |cursor: Cursor| {
        let value = body.at(cursor)?.result?;
        let store = body.at(body.past_jumps(Cursor { index: cursor.index + 1, ..cursor }))?;
        let slot = stored_to(store).filter(|_| store.atoms[2] == Atom::Local(value))?;
        let load = [Atom::Word("load"), store.atoms[1], Atom::Word("ptr"), Atom::Local(slot)];
        let others = mentions.get(slot)?.iter().filter(|&&other| !std::ptr::eq(other, store));
        let loaded = others.map(|other| other.result.filter(|_| other.atoms.starts_with(&load)));
        Some((value, slot, loaded.collect::<Option<Vec<_>>>()?))
    };
    let Some((value, slot, loaded)) = body.cursors().find_map(forwardable) else { return false };
    for block in &mut body.blocks {
        block.instructions.retain(|instruction| instruction.locals().all(|local| local != slot));
        for atom in block.instructions.iter_mut().flat_map(|instruction| &mut instruction.atoms) {
            if atom.local().is_some_and(|local| loaded.contains(&local)) {
                *atom = Atom::Local(value);
            }
        }
    }
    true
}
