//! `extern crate` of a crate that is now a module: it becomes an import, or goes.

use std::collections::{BTreeMap, HashSet};

use super::{Linker, Reference};
use crate::krate::CrateId;
use crate::names::{Definition, Start, UnitId};
use crate::syntax::{Kind, Token, whole_lines};

impl Linker<'_, '_> {
    pub fn rewrite_extern_crates(&mut self) {
        // A macro may write several from one text.
        let mut by_text: BTreeMap<_, Vec<UnitId>> = BTreeMap::new();
        for (id, unit) in
            self.program.units().filter(|(_, it)| it.node.kind() == Kind::EXTERN_CRATE)
        {
            if let Some(origin) = unit.node.own_token(Kind::EXTERN_KW).map(Token::origin) {
                by_text.entry(origin).or_default().push(id);
            }
        }
        let used = self.imports_used_by_name();
        for ((home, start), items) in by_text {
            let is_used = used.contains(&items[0]);
            self.rewrite_extern_crate(&items, home, start, is_used);
        }
    }

    fn imports_used_by_name(&self) -> HashSet<UnitId> {
        let is_by_name = |reference: &&Reference| {
            !matches!(reference.found.start, Start::Extern { .. } | Start::MacroUse)
        };
        let references = self.references.iter().filter(is_by_name);
        references.flat_map(|reference| reference.found.via.iter().copied()).collect()
    }

    /// `items` all come from one text, whose `extern` is at `start` in the crate `home`.
    fn rewrite_extern_crate(
        &mut self,
        items: &[UnitId],
        home: CrateId,
        start: usize,
        is_used: bool,
    ) {
        let (program, unit) = (self.program, &self.program[items[0]]);
        if items.iter().all(|&id| program.imported(id)[0].units().next().is_none()) {
            // It names std, and stays.
            if !program.crate_of(items[0]).target.is_binary {
                self.remove_macro_use(items, home);
            }
            return;
        }
        let imports: Vec<_> = items.iter().map(|&id| self.import_for(id)).collect();
        if !unit.is_expanded && (imports[0].is_none() || !is_used) {
            let text = program.crates[home.0].source.text();
            return self.edits.of(home).delete(whole_lines(text, unit.node.range()));
        }
        self.remove_macro_use(items, home);
        let range = start..unit.node.range().end;
        match &imports[0] {
            Some(import) if imports.iter().all(|other| *other == imports[0]) => {
                self.edits.of(home).replace(range, &**import);
            }
            // No one import serves each call, so they move out of the macro.
            _ => {
                self.edits.of(home).replace(range, "const _: () = ();");
                items.iter().for_each(|&id| self.import_in_module(id));
            }
        }
    }

    fn remove_macro_use(&mut self, items: &[UnitId], home: CrateId) {
        let (program, text) = (self.program, self.program.crates[home.0].source.text());
        let attributes = items.iter().flat_map(|&id| program[id].node.attributes());
        for attribute in attributes.filter(|attribute| attribute.mentions("macro_use")) {
            if program.is_written(attribute.node.tokens()) && attribute.meta[0].krate == home {
                self.edits.of(home).delete(whole_lines(text, attribute.node.range()));
            }
        }
    }

    fn import_in_module(&mut self, item: UnitId) {
        let Some(import) = self.import_for(item) else { return };
        let unit = &self.program[item];
        let visibility = if unit.node.child(Kind::VISIBILITY).is_some() { "pub " } else { "" };
        let line = format!("{}{visibility}{import}", self.cfg_of(&[item]));
        self.imports.add(self.program.module_of(unit.site.scope), line, false);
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
