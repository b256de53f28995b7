//! Drops that only free memory. Edition 2024 drops some temporaries sooner, and safe code cannot
//! tell when a `Vec` or a `String` is freed. So both sides are compared without those drops.

use std::collections::{HashMap, HashSet};

use crate::compare::ir::{Body, Cursor, Instruction, Module, Scope, Symbol, Token};

const GLUE: [&str; 2] = ["core::ptr::drop_in_place", "core::ptr::drop_glue"];
const DESTRUCTOR: &str = " as core::ops::drop::Drop>::drop";

/// The destructors in these modules drop the elements and free the memory, and do no more.
const CONTAINERS: [&str; 7] = [
    "alloc::boxed::",
    "alloc::collections::",
    "alloc::raw_vec::",
    "alloc::string::",
    "alloc::vec::",
    "core::array::",
    "hashbrown::raw::",
];

/// What else the name of such a destructor may hold, when std has compiled it.
const HARMLESS: [&str; 4] =
    ["alloc::alloc::", "core::ops::drop::", "core::option::", "core::ptr::"];

const ERRORS: [&str; 3] = [
    "std::io::error::Error",
    "alloc::boxed::Box<dyn core::error::Error>",
    "alloc::boxed::Box<dyn core::error::Error + core::marker::Sync + core::marker::Send>",
];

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

pub fn is_drop(function: Symbol) -> bool {
    function.name.contains("drop") && {
        let path = function.path();
        GLUE.iter().any(|glue| path.starts_with(glue)) || path.ends_with(DESTRUCTOR)
    }
}

/// Knows which drops of one program only free memory.
pub struct Frees<'t> {
    known: HashMap<(usize, &'t str), bool>,
    /// No type behind a `dyn Error`, as in an `io::Error`, does more on its drop.
    are_errors_plain: bool,
}

impl<'t> Frees<'t> {
    /// The bundle decides for the original too, whose libraries hold types that never exist.
    pub fn new(bundle: &[Module]) -> Self {
        let is_of_error = |table: &Symbol| {
            table.name.starts_with("vtable")
                && table.data_text().is_some_and(|text| text.contains("5error5Error"))
        };
        let tables = Scope::all(bundle).flat_map(Scope::symbols).filter(is_of_error);
        let mut functions = tables.flat_map(|table| {
            let names = table.data().into_iter().flatten().filter_map(Token::global);
            names.map(move |name| table.scope.symbol(name))
        });
        let are_errors_plain = functions.all(|one| !is_drop(one) || only_frees(one, true));
        Self { known: HashMap::new(), are_errors_plain }
    }

    pub fn is_free(&mut self, function: Symbol<'t>) -> bool {
        let decide = || is_drop(function) && only_frees(function, self.are_errors_plain);
        *self.known.entry(function.id()).or_insert_with(decide)
    }

    /// Takes those drops out, and then all that was there for their sake.
    pub fn leave_out(&mut self, body: &mut Body<'t>) {
        // A raw pointer can outlive the temporary that it points into.
        let takes_pointer = |name: &str| name.contains("6as_ptr") || name.contains("10as_mut_ptr");
        if body.instructions().filter_map(Instruction::callee).any(takes_pointer) {
            return;
        }
        let scope = body.scope;
        for block in &mut body.blocks {
            let mut is_free = |name| self.is_free(scope.symbol(name));
            block.instructions.retain(|call| !call.callee().is_some_and(&mut is_free));
            block.instructions.iter_mut().for_each(forget_the_panic);
        }
        while remove_unused(body) | remove_needless_branches(body) {}
    }
}

fn only_frees(drop: Symbol, are_errors_plain: bool) -> bool {
    let (mut pending, mut seen) = (vec![drop], HashSet::new());
    while let Some(function) = pending.pop() {
        if !seen.insert(function.id()) {
            continue;
        }
        let path = function.path();
        let dropped = path.split_once("::<").and_then(|(_, rest)| rest.strip_suffix('>'));
        if are_errors_plain && is_drop(function) && dropped.is_some_and(|it| ERRORS.contains(&it)) {
            continue;
        }
        if path.ends_with(DESTRUCTOR) && !is_within(path.trim_start_matches('<'), &CONTAINERS) {
            return false;
        }
        let Some(body) = function.body() else {
            let words = path.split(|c: char| !c.is_alphanumeric() && c != '_' && c != ':');
            let mut types = words.filter(|word| word.trim_matches(':').contains("::"));
            let is_plain = |name| is_within(name, &CONTAINERS) || is_within(name, &HARMLESS);
            if path.contains("dyn ") || is_drop(function) && !types.all(is_plain) {
                return false;
            }
            continue;
        };
        for call in body.instructions().filter(|instruction| instruction.opcode() == "call") {
            // A call through a vtable may do anything.
            let Some(callee) = body.callee(call) else { return false };
            pending.push(callee);
        }
    }
    true
}

fn is_within(path: &str, modules: &[&str]) -> bool {
    modules.iter().any(|module| path.starts_with(module))
}

/// Cleanup code carries the panic along, only to throw it on. Without that, it shows its drops.
fn forget_the_panic(instruction: &mut Instruction) {
    let tokens = &mut instruction.tokens;
    match tokens[..] {
        [Token::Word("cleanupret"), .., Token::Label(next)] => {
            *instruction = Instruction::jump_to(next, instruction.text);
        }
        [Token::Word("resume" | "cleanupret"), ..] => *tokens = vec![Token::Word("resume")],
        // On Windows, a call in cleanup code ends with `[ "funclet"(token %pad) ]`.
        [.., Token::Word("\"funclet\""), _, _, _, _, _] => tokens.truncate(tokens.len() - 7),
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
        let is_plain =
            !matches!(instruction.tokens.get(1), Some(Token::Word("volatile" | "atomic")));
        let is_pad = instruction.opcode() == "cleanuppad"
            || instruction.tokens.last() == Some(&Token::Word("cleanup"));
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
    let [Token::Word("store"), .., address, _, _] = instruction.tokens[..] else { return None };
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
            let labels: Vec<_> = instruction.tokens.iter().filter_map(|t| t.label()).collect();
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
