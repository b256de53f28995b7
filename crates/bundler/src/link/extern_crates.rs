//! `extern crate` of a crate that is now a module: it becomes an import, or goes.

use std::collections::{BTreeMap, HashSet};

use super::{Linker, Reference};
use crate::names::{Definition, Start, UnitId};
use crate::syntax::{Kind, Token, whole_lines};

impl Linker<'_, '_> {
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
