//! Names each library's module so that it hides nothing in the binary.

use std::collections::BTreeMap;

use super::Reference;
use crate::krate::{Crate, CrateId};
use crate::names::{ImportForm, ProgramIndex, Start, UnitId};
use crate::syntax::Kind;

pub fn modules(program: &ProgramIndex, references: &[Reference]) -> BTreeMap<CrateId, String> {
    let binary = program.binary();
    let mut modules: BTreeMap<CrateId, String> = BTreeMap::new();
    let mut libraries: Vec<&Crate> =
        program.crates.iter().filter(|k| k.needed && k.id != binary.id).collect();
    // The binary's own dependencies choose first.
    let known_as = |library: &Crate| {
        binary.dependencies.iter().find(|(_, id)| **id == library.id).map(|(name, _)| name)
    };
    libraries.sort_by_key(|library| known_as(library).is_none());
    let provided = program.crates.iter().flat_map(|krate| krate.provided.values());
    let provided: Vec<String> = provided.map(|target| target.crate_name()).collect();
    for library in libraries {
        let wanted = known_as(library).cloned().unwrap_or_else(|| library.target.crate_name());
        let numbered = (2..).map(|number| format!("{wanted}_crate{number}"));
        let mut names = [wanted.clone(), format!("{wanted}_crate")].into_iter().chain(numbered);
        let is_free = |name: &String| {
            !modules.values().chain(&provided).any(|taken| taken == name)
                && !means_something_else(program, references, name, library.id)
        };
        modules.extend(names.find(is_free).map(|name| (library.id, name)));
    }
    modules
}

fn means_something_else(
    program: &ProgramIndex,
    references: &[Reference],
    name: &str,
    library: CrateId,
) -> bool {
    let binary = program.binary().id;
    let is_the_library = |id: UnitId| {
        let names_a_crate =
            program[id].as_import().is_some_and(|import| import.form == ImportForm::ExternCrate);
        names_a_crate && program.imported(id)[0].units().all(|root| program[root].krate == library)
    };
    let is_declared = program.units().any(|(id, unit)| {
        let at_root =
            program.root(binary).is_some_and(|root| program[root].site.scope == unit.site.scope);
        at_root && unit.name == Some(name) && unit.owner.is_none() && !is_the_library(id)
    });
    let is_used = references.iter().any(|Reference { unit, path, namespace, found, .. }| {
        let is_ours = match found.start {
            Start::Extern { krate, .. } => krate == Some(library),
            _ => found.via.iter().any(|&id| program[id].name == Some(name) && is_the_library(id)),
        };
        let starts_with_type =
            path.segments.len() > 1 || *namespace == crate::names::Namespace::Type;
        let is_resolved = !found.definitions.is_empty();
        program[*unit].krate == binary
            && starts_with_type
            && is_resolved
            && path.segments[0].name() == name
            && !is_ours
    });
    let is_keyword = Kind::from_keyword(name, ra_ap_parser::Edition::LATEST).is_some();
    is_declared || is_used || is_keyword || matches!(name, "std" | "core" | "alloc")
}
