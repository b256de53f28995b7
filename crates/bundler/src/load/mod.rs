//! Stage 2: makes each crate one text that needs no other file and nothing from Cargo.

mod anonymous;
mod cfg;
mod files;
mod module_path;
mod named;
mod settings;
mod settle;

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use files::Gatherer;
pub use named::Named;
pub use settings::{Settings, Variable};
pub use settle::{leftover, settle};

use crate::cache::files_in;
use crate::error::{Error, Result};
use crate::graph::{Graph, Supply, Target};
use crate::krate::{Crate, CrateId};
use crate::source::Source;
use crate::syntax::{Kind, Tree, lex};

/// Loads the crates that the program names. Each is read once, however often they are listed.
pub struct Loader<'g> {
    graph: &'g Graph,
    supply: Supply<'g>,
    texts: HashMap<*const Target, Text>,
}

struct Text {
    source: Source,
    named: Named,
}

impl<'g> Loader<'g> {
    pub fn new(graph: &'g Graph) -> Self {
        Self { graph, supply: Supply::of(&graph.judge), texts: HashMap::new() }
    }

    pub fn crates(&mut self) -> Result<Vec<Crate>> {
        loop {
            let (mut crates, refusals) = (Vec::new(), self.supply.refusals());
            self.add(&self.graph.binary, &mut crates)?;
            if self.supply.refusals() == refusals {
                return Ok(crates);
            }
        }
    }

    /// Why crates are in the bundle although the judge has some of their names.
    pub fn notes(&self, crates: &[Crate]) -> Vec<String> {
        let needed = crates.iter().rev().filter(|krate| krate.needed);
        needed.filter_map(|krate| self.supply.note_on(&krate.target)).collect()
    }

    fn add(&mut self, target: &Rc<Target>, crates: &mut Vec<Crate>) -> Result<CrateId> {
        if let Some(loaded) = crates.iter().find(|krate| Rc::ptr_eq(&krate.target, target)) {
            return Ok(loaded.id);
        }
        let key = Rc::as_ptr(target);
        if !self.texts.contains_key(&key) {
            let source = self.read(target)?;
            self.texts.insert(key, Text { named: named_in(&source, target)?, source });
        }
        let (mut dependencies, mut provided) = (BTreeMap::new(), BTreeMap::new());
        let mut unnamed: Vec<_> = target.dependencies.iter().collect();
        // What one dependency's macros write may name another.
        let mut by_provided_macros = Named::default();
        while let Some(at) = unnamed.iter().position(|(name, _)| {
            let own = &self.texts[&key].named;
            let mut all = self.texts.values().map(|text| &text.named);
            own.names(name)
                || by_provided_macros.names(name)
                || all.any(|other| own.names_through(other, name))
        }) {
            let (name, used) = unnamed.remove(at);
            if !self.supply.serves(target, used) {
                dependencies.insert(name.clone(), self.add(used, crates)?);
                continue;
            }
            provided.insert(name.clone(), used.clone());
            if used.is_proc_macro {
                by_provided_macros.extend(named_in_files_of(used));
            }
        }
        let (id, source) = (CrateId(crates.len()), self.texts[&key].source.clone());
        let (target, edition) = (target.clone(), target.edition);
        crates.push(Crate { id, target, edition, source, dependencies, provided, needed: true });
        Ok(id)
    }

    fn read(&self, target: &Target) -> Result<Source> {
        self.graph.note_read(&target.root_file);
        self.graph.note_read(target.package.manifest_path.as_std_path());
        if target.is_proc_macro {
            return stand_ins(target);
        }
        let condition = target.only_on.map(|os| format!("#![cfg(target_os = {os:?})]\n"));
        let mut source = Source::from(condition.unwrap_or_default());
        source.push(Gatherer::gather(Settings::of(target, self.graph)?)?);
        Ok(source)
    }
}

fn named_in(source: &Source, target: &Target) -> Result<Named> {
    let tokens = lex(source.text(), CrateId(0), target.edition);
    Ok(Named::in_tokens(&tokens.map_err(|error| error.within(source))?))
}

/// A procedural macro that is never run here can only write what stands somewhere in its files.
fn named_in_files_of(target: &Target) -> Named {
    let mut named = Named::default();
    for file in files_in(&target.root_file.with_file_name("")) {
        let text = Source::from(files::read_text(&file).unwrap_or_default());
        named.extend(named_in(&text, target).unwrap_or_default());
    }
    named
}

/// Empty macros with the names of a crate's procedural ones, so that uses of them can be found.
fn stand_ins(target: &Target) -> Result<Source> {
    let text = files::read_text(&target.root_file).map_err(Error::Refused)?;
    let source = Source::of_file(&target.root_file, &text);
    let tree = Tree::of_file(&source, CrateId(0), target.edition)?;
    let functions = tree.root().children().filter(|item| item.kind() == Kind::FN);
    let names = functions.filter_map(|function| {
        let attribute = function.attributes().find(|a| a.name().starts_with("proc_macro"))?;
        attribute.arguments().first().or(function.name())
    });
    let rule = "{ ($($any:tt)*) => {} }";
    let macros = names.map(|name| format!("#[macro_export] macro_rules! {} {rule}\n", name.text));
    Ok(Source::standing_for(source.place(0), macros.collect()))
}
