//! Stage 2: makes each crate one text that needs no other file and nothing from Cargo.
//!
//! In goes the [`Graph`], and out comes a [`Crate`] for each crate that the program names. With the
//! feature `wide` on, `pub mod math; #[cfg(feature = "wide")] type Int = u64;` becomes
//! `pub mod math { … } type Int = u64;`.

mod anonymous;
mod branches;
mod builtins;
mod cfg;
mod files;
mod module_path;
mod named;
pub mod proc_macros;
mod settings;

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

pub use builtins::{cargo_cfg_in, eval_builtins, unreadable_file};
use files::ModuleInliner;
use gridjump_driver::files_in;
pub use named::Named;
pub use settings::Settings;

use crate::error::Result;
use crate::graph::{CargoCrate, Graph, ProvidedCrates};
use crate::krate::{Crate, CrateId};
use crate::source::{Edits, SourceText};
use crate::syntax::{Tree, lex};

/// Bindings to operating systems.
const SYSTEM_CRATES: [&str; 2] = ["libc", "linux-raw-sys"];

/// Loads the crates that the program names. Each is read once, however often they are listed.
pub struct Loader<'g> {
    graph: &'g Graph,
    provided: ProvidedCrates<'g>,
    texts: HashMap<*const CargoCrate, Text>,
}

struct Text {
    source: SourceText,
    /// All that it has ever named, since the original needs the macros that it has lost.
    named: Named,
    /// Crates that macros have named in it by `$crate`, and that its manifest lacks.
    borrowed: BTreeMap<String, Rc<CargoCrate>>,
}

impl<'g> Loader<'g> {
    pub fn new(graph: &'g Graph) -> Self {
        Self { graph, provided: ProvidedCrates::of(&graph.site), texts: HashMap::new() }
    }

    pub fn crates(&mut self) -> Result<Vec<Crate>> {
        loop {
            let (mut crates, refusals) = (Vec::new(), self.provided.refusals());
            self.add(&self.graph.binary, &mut crates)?;
            if self.provided.refusals() == refusals {
                return Ok(crates);
            }
        }
    }

    /// Gives a loaded crate a text in which macros have been expanded.
    pub fn replace(&mut self, target: &Rc<CargoCrate>, source: &SourceText) -> Result<()> {
        let source = ModuleInliner::again(self.settings(target)?, source)?;
        let text = self.text_of(target);
        text.named.extend(named_in(&source, target)?);
        text.source = source;
        Ok(())
    }

    /// What starts a path from `user` to the root of `used`.
    pub fn name_for(&mut self, used: &Rc<CargoCrate>, user: &Rc<CargoCrate>) -> String {
        if Rc::ptr_eq(used, user) {
            return "crate".to_owned();
        }
        let listed = user.dependencies.iter().find(|(_, it)| Rc::ptr_eq(it, used));
        listed.map(|(name, _)| name.clone()).unwrap_or_else(|| {
            let Text { source, borrowed, .. } = self.text_of(user);
            let mut name = format!("{}_crate", used.crate_name());
            while borrowed
                .get(&name)
                .map_or(source.text().contains(&name), |it| !Rc::ptr_eq(it, used))
            {
                name.push('_');
            }
            borrowed.insert(name.clone(), used.clone());
            name
        })
    }

    pub fn settings<'t>(&self, target: &'t CargoCrate) -> Result<Settings<'t>>
    where
        'g: 't,
    {
        Settings::of(target, self.graph)
    }

    fn text_of(&mut self, target: &Rc<CargoCrate>) -> &mut Text {
        self.texts.get_mut(&Rc::as_ptr(target)).expect("only a loaded crate is edited")
    }

    /// Why crates are in the bundle although the judge has some of their names.
    pub fn notes(&self, crates: &[Crate]) -> Vec<String> {
        let needed = crates.iter().rev().filter(|krate| krate.needed);
        needed.filter_map(|krate| self.provided.note_on(&krate.target)).collect()
    }

    fn add(&mut self, target: &Rc<CargoCrate>, crates: &mut Vec<Crate>) -> Result<CrateId> {
        if let Some(loaded) = crates.iter().find(|krate| Rc::ptr_eq(&krate.target, target)) {
            return Ok(loaded.id);
        }
        let key = Rc::as_ptr(target);
        if !self.texts.contains_key(&key) {
            let name = target.package.name.as_str();
            if SYSTEM_CRATES.contains(&name) && !self.graph.knows_platform() {
                (self.graph.on_delay)(&format!(
                    "{name} has code for every platform, which takes minutes and megabytes; name the \
                     judge with a `site` key or `--site`, and only its platform's is kept"
                ));
            }
            let source = self.read(target)?;
            let named = named_in(&source, target)?;
            self.texts.insert(key, Text { source, named, borrowed: BTreeMap::new() });
        }
        let (mut dependencies, mut provided) = (BTreeMap::new(), BTreeMap::new());
        let borrowed = self.texts[&key].borrowed.clone();
        let mut unnamed: Vec<_> = target.dependencies.iter().chain(&borrowed).collect();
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
            if !self.provided.serves(target, used) {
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

    fn read(&self, target: &Rc<CargoCrate>) -> Result<SourceText> {
        self.graph.note_read(&target.root_file);
        self.graph.note_read(target.package.manifest_path.as_std_path());
        if target.is_proc_macro {
            return proc_macros::stand_ins(target);
        }
        let source = ModuleInliner::gather(self.settings(target)?)?;
        let Some(os) = target.only_on else { return Ok(source) };
        // On the other system its module is empty. It must still exist, as `link` imports it.
        let (tree, mut edits) =
            (Tree::of_file(&source, CrateId(0), target.edition)?, Edits::default());
        files::put_items_under(&tree, &format!("cfg(target_os = {os:?})"), &mut edits);
        source.edited(edits)
    }
}

fn named_in(source: &SourceText, target: &CargoCrate) -> Result<Named> {
    let tokens = lex(source.text(), CrateId(0), target.edition);
    Ok(Named::in_tokens(&tokens.map_err(|error| error.within(source))?))
}

/// A procedural macro that is never run here can only write what stands somewhere in its files.
fn named_in_files_of(target: &CargoCrate) -> Named {
    let mut named = Named::default();
    for file in files_in(&target.root_file.with_file_name("")) {
        let text = SourceText::from(files::read_text(&file).unwrap_or_default());
        named.extend(named_in(&text, target).unwrap_or_default());
    }
    named
}
