//! What a closure captures: whole variables before edition 2021, and single fields since.
//!
//! That changes the closure's size, and with it all code that is generic over it, which no rule
//! about instructions could excuse. So a copy of the bundle is compared, in which each closure
//! captures as in its own crate's edition. A closure takes its edition from its first token, and a
//! macro from a crate of that edition supplies the token.
//!
//! The copy behaves as the bundle does, unless a closure owns a value whose drop does more than
//! free memory. Such a closure stays as it is, and so is compared exactly.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt::Write;
use std::ops::Range;

use super::frees::{Frees, is_drop};
use super::{closures, is_stds};
use crate::Edition;
use crate::compare::Original;
use crate::compare::build::{CrateType, Recipe, TEXT_FILE};
use crate::compare::ir::{Body, Module, Scope, Symbol};
use crate::krate::CrateId;
use crate::syntax::{lex, tree_len};

/// The crate of the macros. Each has a line of its own, so a closure's line tells its number.
const MACROS: &str = "closures_of_another_edition";

/// The closures of a bundle that come from the other side of edition 2021.
pub struct Carried<'b> {
    source: &'b str,
    closures: Vec<Range<usize>>,
}

impl<'b> Carried<'b> {
    pub fn find(source: &'b str, edition: Edition, original: &Original) -> Self {
        let has_crossed = |own: Edition| (own < Edition::E2021) != (edition < Edition::E2021);
        let mut carried = Self { source, closures: Vec::new() };
        if !original.editions().any(has_crossed) {
            return carried;
        }
        let tokens = lex(source, CrateId(0), edition).unwrap_or_default();
        let (mut at, mut crossed) = (0, Vec::new());
        while at < tokens.len() {
            let module = match &tokens[..at] {
                [.., keyword, name] if keyword.text == "mod" => Some(name.name()),
                _ => None,
            };
            let tree = &tokens[at..at + tree_len(&tokens[at..])];
            crossed.extend(tree.iter().filter(|_| has_crossed(original.edition_of(module))));
            at += tree.len();
        }
        carried.closures = closures::find(&crossed, &tokens);
        carried
    }

    pub fn is_empty(&self) -> bool {
        self.closures.is_empty()
    }

    /// The bundle, with these closures capturing as in `edition`, but for the numbers in `exact`.
    pub fn recast(&self, bundle: &Recipe, edition: Edition, exact: &BTreeSet<usize>) -> Recipe {
        let mut insertions = Vec::new();
        for (number, closure) in self.closures.iter().enumerate() {
            if !exact.contains(&number) {
                insertions.push((closure.start, format!(" {MACROS}::closure_{number}!(")));
                insertions.push((closure.end, ")".to_owned()));
            }
        }
        insertions.sort_by_key(|&(offset, _)| offset);
        let (mut text, mut done) = (String::new(), 0);
        for (offset, insertion) in insertions {
            text.extend([&self.source[done..offset], &insertion]);
            done = offset;
        }
        text.push_str(&self.source[done..]);

        let mut recast = bundle.with_text(text);
        recast.dependencies.insert(MACROS.to_owned(), self.macros(edition).into());
        recast
    }

    /// Past the bundle's lines, since rustc gives both texts one file name.
    fn first_line(&self) -> usize {
        (self.source.lines().count() + 1).next_power_of_two().max(4096)
    }

    fn macros(&self, edition: Edition) -> Recipe {
        let mut text = "\n".repeat(self.first_line() - 1);
        // More than are needed, so that the cache has them for the next bundle too.
        for number in 0..self.closures.len().next_power_of_two().max(256) {
            let rule = |first| format!("({first} $($rest:tt)*) => {{ {first} $($rest)* }};");
            let rules = ["move", "||", "|"].map(rule).concat();
            let _ = writeln!(text, "#[macro_export] macro_rules! closure_{number} {{ {rules} }}");
        }
        Recipe::of_text(MACROS, CrateType::Library, edition, text)
    }

    /// The numbers of the closures that own a value whose drop can show. `bundle` is the IR of the
    /// bundle when all of them capture whole variables.
    pub fn owners(&self, bundle: &[Module]) -> BTreeSet<usize> {
        let all = || (0..self.closures.len()).collect();
        let Some(scope) = Scope::all(bundle).next() else { return all() };
        let (mut frees, mut closures, mut owners) =
            (Frees::new(bundle), HashMap::new(), Vec::new());
        for function in scope.symbols().filter(|symbol| symbol.name.contains("NC")) {
            let path = function.path();
            if is_drop(function) {
                let dropped = path.split_once("::<").and_then(|(_, rest)| rest.strip_suffix('>'));
                let closure = dropped.filter(|name| is_own_closure(name));
                owners.extend(closure.filter(|_| !frees.is_free(function)).map(str::to_owned));
            } else if is_own_closure(&path) {
                if function.body().is_some_and(|body| drops_a_capture(&body, &mut frees)) {
                    owners.push(path.clone());
                }
                closures.insert(path, function);
            }
        }
        if owners.is_empty() {
            return BTreeSet::new();
        }
        let (tables, first_line) = (scope.module().line_tables(), self.first_line());
        let number = |closure: &Symbol| {
            let line = tables.line_of(closure.header()?)?;
            line.number.checked_sub(first_line).filter(|_| line.file.ends_with(TEXT_FILE))
        };
        let owners: Option<Vec<_>> = owners.iter().map(|path| closures.get(path)).collect();
        match owners {
            Some(owners) if closures.values().any(|closure| number(closure).is_some()) => {
                owners.into_iter().filter_map(number).collect()
            }
            // A closure that is never called has no line.
            _ => all(),
        }
    }
}

fn is_own_closure(path: &str) -> bool {
    let is_closure = path
        .rsplit_once("::")
        .is_some_and(|(_, last)| last.starts_with("{closure#") && last.ends_with('}'));
    is_closure && !is_stds(path)
}

/// A closure that can be called only once drops what is left of its captures itself.
fn drops_a_capture<'t>(body: &Body<'t>, frees: &mut Frees<'t>) -> bool {
    // rustc calls the captures `_1`.
    let mut captures = HashSet::from(["_1"]);
    for instruction in body.instructions() {
        if instruction.locals().any(|local| captures.contains(local)) {
            if instruction.opcode() == "getelementptr" {
                captures.extend(instruction.result);
            } else if body.callee(instruction).is_some_and(|f| is_drop(f) && !frees.is_free(f)) {
                return true;
            }
        }
    }
    false
}
