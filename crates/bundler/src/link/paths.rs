//! Paths that start with a dependency's name, and `extern crate`.
//!
//! An import is rewritten. Any other path stays as its author wrote it, and its module imports
//! the name.

use std::collections::{BTreeMap, HashSet};

use super::{Linker, Reference};
use crate::names::{Callee, Definition, Start, UnitId, UnitKind};
use crate::syntax::{Kind, Token, whole_lines};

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

    pub fn rewrite_extern_crates(&mut self) {
        let program = self.program;
        // A macro may write several from one text.
        let mut by_text: BTreeMap<_, Vec<UnitId>> = BTreeMap::new();
        for (id, unit) in program.units().filter(|(_, unit)| unit.node.kind() == Kind::EXTERN_CRATE)
        {
            by_text
                .entry(unit.node.own_token(Kind::EXTERN_KW).map(Token::origin))
                .or_default()
                .push(id);
        }
        let is_by_name = |reference: &&Reference| {
            !matches!(reference.found.start, Start::Extern { .. } | Start::MacroUse)
        };
        let used: HashSet<UnitId> = self
            .references
            .iter()
            .filter(is_by_name)
            .flat_map(|reference| reference.found.via.iter().copied())
            .collect();
        for (origin, items) in by_text {
            let Some((home, start)) = origin else { continue };
            let (unit, text) = (&program[items[0]], program.crates[home.0].source.text());
            let imports: Vec<Option<String>> =
                items.iter().map(|&id| self.import_for(id)).collect();
            let is_of_std =
                items.iter().all(|&id| program.imported(id)[0].units().next().is_none());
            if is_of_std && program.crate_of(items[0]).target.is_binary {
                continue;
            }
            let is_idle = !is_of_std
                && !unit.is_expanded
                && (imports[0].is_none() || !used.contains(&items[0]));
            if is_idle {
                self.edits.of(home).delete(whole_lines(text, unit.node.range()));
                continue;
            }
            let attributes = items.iter().flat_map(|&id| program[id].node.attributes());
            for attribute in attributes.filter(|attribute| attribute.mentions("macro_use")) {
                if program.is_written(attribute.node.tokens()) && attribute.meta[0].krate == home {
                    self.edits.of(home).delete(whole_lines(text, attribute.node.range()));
                }
            }
            if is_of_std {
                continue;
            }
            let range = start..unit.node.range().end;
            match &imports[0] {
                Some(import) if imports.iter().all(|other| *other == imports[0]) => {
                    self.edits.of(home).replace(range, &**import);
                }
                // No one import serves each call, so they move out of the macro.
                _ => {
                    self.edits.of(home).replace(range, "const _: () = ();");
                    for (&id, import) in items.iter().zip(imports) {
                        let visibility = if program[id].node.child(Kind::VISIBILITY).is_some() {
                            "pub "
                        } else {
                            ""
                        };
                        let line = import
                            .map(|import| format!("{}{visibility}{import}", self.cfg_of(&[id])));
                        let module = program.module_of(program[id].site.scope);
                        line.into_iter().for_each(|line| self.imports.add(module, line, false));
                    }
                }
            }
        }
    }

    /// The `use` that stands for an `extern crate`; `None` where the module itself has that name.
    fn import_for(&self, item: UnitId) -> Option<String> {
        let (program, name) = (self.program, self.program[item].name?);
        let target = &program.imported(item)[0];
        let path = match (target.units().next(), target.definitions.first()) {
            (Some(root), _) => format!("crate{}", self.suffix(program[root].krate)),
            (None, Some(Definition::Foreign(name))) => format!("::{name}"),
            _ => return None,
        };
        let is_at_top = program
            .root(program.binary().id)
            .is_some_and(|root| program[root].site.scope == program[item].site.scope);
        match path.strip_prefix("crate::") == Some(name) {
            true => (!is_at_top).then(|| format!("use {path};")),
            false => Some(format!("use {path} as {name};")),
        }
    }
}
