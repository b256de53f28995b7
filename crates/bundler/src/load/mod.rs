//! Stage 2: makes each crate one text that needs no other file and nothing from Cargo.

mod anonymous;
mod cfg;
mod constants;
mod files;
mod module_path;
mod settings;

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

pub use constants::leftover;
use files::Gatherer;
use settings::Settings;

use crate::error::{Error, Result};
use crate::graph::{Graph, Target};
use crate::krate::{Crate, CrateId};
use crate::source::Source;
use crate::syntax::{Kind, Tree, lex};

pub fn load(graph: &Graph) -> Result<Vec<Crate>> {
    let mut crates = Vec::new();
    load_crate(&graph.binary, graph, &mut crates)?;
    constants::settle(&mut crates, graph)?;
    Ok(crates)
}

fn load_crate(target: &Rc<Target>, graph: &Graph, crates: &mut Vec<Crate>) -> Result<CrateId> {
    if let Some(loaded) = crates.iter().find(|krate| Rc::ptr_eq(&krate.target, target)) {
        return Ok(loaded.id);
    }
    let source = if target.is_proc_macro {
        stand_ins(target)?
    } else {
        Gatherer::gather(Settings::of(target, graph)?)?
    };
    let tokens = lex(source.text(), CrateId(0), target.edition).map_err(|e| e.within(&source))?;
    let words: HashSet<&str> = tokens.iter().map(|token| token.name()).collect();
    let mut dependencies = BTreeMap::new();
    // Like rustc, we leave out a dependency that nothing names; another one's macro may name it.
    let is_named = |name: &str, crates: &[Crate]| {
        let path = format!("{name}::");
        words.contains(name) || crates.iter().any(|krate| krate.source.text().contains(&path))
    };
    let (named, others): (Vec<_>, Vec<_>) =
        target.dependencies.iter().partition(|(name, _)| words.contains(name.as_str()));
    for (name, dependency) in named.into_iter().chain(others) {
        if is_named(name, crates) {
            dependencies.insert(name.clone(), load_crate(dependency, graph, crates)?);
        }
    }
    let id = CrateId(crates.len());
    let (target, edition) = (target.clone(), target.edition);
    crates.push(Crate { id, target, edition, source, dependencies, needed: true });
    Ok(id)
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
