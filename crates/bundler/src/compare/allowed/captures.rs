//! What a closure captures: whole variables before edition 2021, and single fields since.
//!
//! That changes the closure's size, and with it all code that is generic over it, which no rule
//! about instructions could excuse. So a copy of the bundle is compared, in which each closure
//! captures as in its own crate's edition. A closure takes its edition from its first token, and a
//! macro from a crate of that edition supplies the token.
//!
//! The copy behaves as the bundle does, unless a value whose drop does more than free memory
//! belongs to a closure in only one of them. Such a closure stays as it is, and is compared exactly.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fmt::Write;
use std::ops::Range;

use super::frees::{Frees, dropped_type, is_drop};
use super::{closures, is_stds};
use crate::Edition;
use crate::compare::Original;
use crate::compare::build::{CrateRecipe, CrateType, TEXT_FILE};
use crate::compare::ir::{Body, Instruction, LinkedCrate, Module, Symbol};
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
    pub fn recast(
        &self,
        bundle: &CrateRecipe,
        edition: Edition,
        exact: &BTreeSet<usize>,
    ) -> CrateRecipe {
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

    fn macros(&self, edition: Edition) -> CrateRecipe {
        let mut text = "\n".repeat(self.first_line() - 1);
        // More than are needed, so that the cache has them for the next bundle too.
        for number in 0..self.closures.len().next_power_of_two().max(256) {
            let rule = |first| format!("({first} $($rest:tt)*) => {{ {first} $($rest)* }};");
            let rules = ["move", "||", "|"].map(rule).concat();
            let _ = writeln!(text, "#[macro_export] macro_rules! closure_{number} {{ {rules} }}");
        }
        CrateRecipe::of_text(MACROS, CrateType::Library, edition, text)
    }

    /// The numbers of the closures that own other values in one of these copies than in the other.
    /// In the first all capture whole variables, and in the second fields.
    pub fn that_own_otherwise(&self, whole: &[Module], fields: &[Module]) -> BTreeSet<usize> {
        let [by_whole, by_fields] = [whole, fields].map(holdings);
        let owners = by_whole.keys().chain(by_fields.keys());
        let owners: Vec<_> = owners.filter(|&it| by_whole.get(it) != by_fields.get(it)).collect();
        if owners.is_empty() {
            return BTreeSet::new();
        }
        let numbers = self.numbers(whole);
        let owners: Option<Vec<_>> = owners.into_iter().map(|path| numbers.get(path)).collect();
        match owners {
            Some(owners) if numbers.values().any(Option::is_some) => {
                owners.into_iter().flatten().copied().collect()
            }
            // A closure that is never called has no line.
            _ => (0..self.closures.len()).collect(),
        }
    }

    /// By each closure's path. One that was not recast has none.
    fn numbers(&self, copy: &[Module]) -> HashMap<String, Option<usize>> {
        let (tables, first_line) = (copy[0].line_tables(), self.first_line());
        let number = |closure: Symbol| {
            let line = tables.line_of(closure.header()?)?;
            line.number.checked_sub(first_line).filter(|_| line.file.ends_with(TEXT_FILE))
        };
        about_closures(copy).map(|function| (function.path(), number(function))).collect()
    }
}

/// The drops that can show, of what each closure owns, by the closure's path. Most own nothing such.
pub fn holdings(copy: &[Module]) -> BTreeMap<String, Vec<String>> {
    let (mut frees, mut holdings) = (Frees::new(copy), BTreeMap::<_, Vec<_>>::new());
    let mut functions: Vec<_> = about_closures(copy).map(|one| (one.path(), one)).collect();
    functions.sort_by(|left, right| left.0.cmp(&right.0));
    for (path, function) in functions {
        // Its drop glue drops its captures; so does the closure itself if it can be called only once.
        let glued = dropped_type(&path);
        let closure = glued.unwrap_or(&path);
        let Some(body) = is_own_closure(closure).then(|| function.body()).flatten() else {
            continue;
        };
        let calls: Vec<_> = match glued {
            Some(_) => body.instructions().collect(),
            None => uses_of_captures(&body).collect(),
        };
        for drop in calls.into_iter().filter_map(|call| body.callee(call)) {
            if is_drop(drop) && !frees.is_free(drop) {
                holdings.entry(closure.to_owned()).or_default().push(drop.path());
            }
        }
    }
    holdings
}

/// The closures of a bundle, and what is generic over one.
fn about_closures<'t>(copy: &'t [Module<'t>]) -> impl Iterator<Item = Symbol<'t>> {
    // That is how a symbol's name marks a closure.
    LinkedCrate::all(copy)
        .take(1)
        .flat_map(LinkedCrate::symbols)
        .filter(|symbol| symbol.name.contains("NC"))
}

fn is_own_closure(path: &str) -> bool {
    let is_closure = path
        .rsplit_once("::")
        .is_some_and(|(_, last)| last.starts_with("{closure#") && last.ends_with('}'));
    is_closure && !is_stds(path)
}

fn uses_of_captures<'b, 't>(body: &'b Body<'t>) -> impl Iterator<Item = &'b Instruction<'t>> {
    // rustc calls the first parameter `_1`.
    let mut addresses = HashSet::from(["_1"]);
    body.instructions().filter(move |instruction| {
        let is_use = instruction.locals().any(|local| addresses.contains(local));
        if is_use && instruction.opcode() == "getelementptr" {
            addresses.extend(instruction.result);
        }
        is_use
    })
}
