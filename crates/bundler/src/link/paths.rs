//! Paths that start with a dependency's name.
//!
//! An import is rewritten. Any other path stays as its author wrote it, and its module imports
//! the name.

use super::{Linker, Reference};
use crate::names::{Callee, Start, UnitId, UnitKind};
use crate::syntax::Kind;

impl Linker<'_, '_> {
    pub fn rewrite_dependency_paths(&mut self) {
        let program = self.program;
        for reference in self.references {
            let Reference { unit, path, site, is_import, found, .. } = reference;
            let first = path.segments[0];
            let target = match found.start {
                Start::Extern { krate: Some(krate), .. } => format!("crate{}", self.suffix(krate)),
                Start::Extern { krate: None, item: Some(item) } if self.hides_in_module(item) => {
                    format!("crate{}::{}", self.suffix(program[item].krate), first.text)
                }
                Start::CrateRoot if !program.crate_of(*unit).target.is_binary => {
                    format!("crate{}::{}", self.suffix(program[*unit].krate), first.text)
                }
                _ => continue,
            };
            let module = program.module_of(site.scope);
            let keeps_name = target.ends_with(&format!("::{}", first.text));
            let is_in_sight = program.root(program.binary().id) == Some(module)
                && target == format!("crate::{}", first.text);
            if let Some(colons) = path.global {
                self.edits.of(colons.krate).delete(colons.start..colons.start + 2);
            } else if is_in_sight {
                continue;
            }
            if *is_import || path.global.is_some() {
                self.rewrite_first_segment(reference, target);
            } else {
                let alias = if keeps_name { String::new() } else { format!(" as {}", first.text) };
                self.imports.add(
                    module,
                    format!("use {target}{alias};"),
                    self.is_surely_compiled(reference),
                );
            }
        }
    }

    /// Keeps the name that an import of the first segment alone declares.
    pub fn rewrite_first_segment(&mut self, reference: &Reference, target: String) {
        let (first, unit) = (reference.path.segments[0], &self.program[reference.unit]);
        let is_whole = reference.is_import && reference.path.segments.len() == 1;
        let needs_alias = is_whole
            && unit.name == Some(first.name())
            && unit.node.child(Kind::RENAME).is_none()
            && !target.ends_with(&format!("::{}", first.text));
        let edits = self.edits.of(first.krate);
        edits.replace(first.range(), target);
        if let (true, Some(last)) = (needs_alias, unit.node.tokens().last()) {
            edits.insert(last.range().end, format!(" as {}", first.text));
        }
    }

    pub fn is_surely_compiled(&self, reference: &Reference) -> bool {
        let is_guess = matches!(self.program[reference.unit].kind, UnitKind::Call(Callee::Opaque));
        !reference.site.is_conditional && !is_guess
    }

    /// Whether a library's `extern crate` of a part of std gives a name that the binary lacks.
    fn hides_in_module(&self, item: UnitId) -> bool {
        let unit = &self.program[item];
        let original = unit.as_import().map(|import| import.path.segments[0].name());
        let is_everywhere = original == unit.name && matches!(original, Some("std" | "core"));
        !is_everywhere && !self.program.crate_of(item).target.is_binary
    }
}
