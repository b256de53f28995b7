//! `#[macro_export]` puts a macro at the top of the file, where names would clash. So each gets
//! a name of its own there, and its library's module imports it under the old one.

use std::collections::{BTreeMap, HashSet};

use super::{Linker, Reference};
use crate::krate::CrateId;
use crate::names::{Namespace, Path, Program, Start, UnitId, UnitKind};
use crate::syntax::{Kind, Token, Truth, decide, span};

const EXPANDED_EXPORTS: &str = "#![allow(macro_expanded_macro_exports_accessed_by_absolute_paths)]";

/// The definitions of one exported name; there are several under alternative cfgs.
struct Export {
    unique: String,
    definitions: Vec<UnitId>,
}

impl<'a> Linker<'_, 'a> {
    pub fn rename_exported_macros(&mut self) {
        let program = self.program;
        let exports = self.exports();
        for (&(krate, name), export) in &exports {
            for &definition in &export.definitions {
                self.rename_definition(definition, &export.unique);
            }
            let line = self.import_line("pub use", export, name);
            program
                .root(krate)
                .into_iter()
                .for_each(|root| self.imports.add(root, line.clone(), true));
        }
        for reference in self.references {
            let Reference { path, site, found, is_import, .. } = reference;
            let name = path.segments[0];
            let is_export =
                |&id: &UnitId| matches!(program[id].kind, UnitKind::Macro { exported: true });
            let Some(definition) = found.units().find(is_export) else { continue };
            let home = program[definition].krate;
            let Some(export) = program[definition].name.and_then(|own| exports.get(&(home, own)))
            else {
                continue;
            };
            let has_namesake = !program.macros_named(home, name.name()).iter().all(is_export);
            match found.start {
                Start::Textual | Start::MacroUse if *is_import => {
                    self.rewrite_first_segment(reference, format!("crate::{}", export.unique));
                }
                Start::Textual if has_namesake => {
                    self.edits.of(name.krate).replace(name.range(), &*export.unique)
                }
                Start::Textual | Start::MacroUse => {
                    let in_module = Path {
                        global: None,
                        segments: vec![name.with(Kind::SELF_KW, "self"), name],
                    };
                    if program.resolve(&in_module, Namespace::Macro, *site).units().next().is_none()
                    {
                        let line = self.import_line("use", export, name.text);
                        self.imports.add(
                            program.module_of(site.scope),
                            line,
                            self.is_surely_compiled(reference),
                        );
                    }
                }
                _ => {}
            }
        }
    }

    fn exports(&self) -> BTreeMap<(CrateId, &'a str), Export> {
        let program = self.program;
        let mut taken: HashSet<String> = self.layout.modules.values().cloned().collect();
        let mut exports = BTreeMap::new();
        for id in self.exported_macros() {
            let (krate, name) = (program[id].krate, program[id].name.unwrap_or_default());
            let export = exports.entry((krate, name)).or_insert_with(|| {
                let mut unique = format!("{}_{name}", self.layout.modules[&krate]);
                let is_written =
                    |word: &str| program.units().any(|(_, unit)| unit.name == Some(word));
                while is_written(&unique) || !taken.insert(unique.clone()) {
                    unique.push('_');
                }
                Export { unique, definitions: Vec::new() }
            });
            export.definitions.push(id);
        }
        exports
    }

    fn rename_definition(&mut self, id: UnitId, unique: &str) {
        let unit = &self.program[id];
        if let Some(name) = unit.node.name() {
            self.edits.of(name.krate).replace(name.range(), unique);
        }
        if unit.is_expanded {
            self.layout.crate_attributes.insert(EXPANDED_EXPORTS.to_owned());
        }
        // This would look for helper macros at the top of the file, so we spell their paths out.
        let Some(attribute) =
            unit.node.attribute("macro_export").filter(|a| !a.arguments().is_empty())
        else {
            return;
        };
        self.edits.of(attribute.meta[0].krate).delete(span(&attribute.meta[1..]));
        let prefix = format!("$crate{}::", self.suffix(unit.krate));
        let body = unit.arguments();
        for (at, call) in body.windows(3).enumerate() {
            let is_bare = match &body[..at] {
                [.., first, second] if first.joint && second.kind == Kind::COLON => false,
                before => before.last().is_none_or(|token| token.kind != Kind::DOLLAR),
            };
            if is_bare
                && call[0].kind == Kind::IDENT
                && call[1].kind == Kind::BANG
                && call[2].opens()
            {
                self.edits.of(call[0].krate).insert(call[0].start, &*prefix);
            }
        }
    }

    /// An import that exists under the same cfgs as the macro.
    fn import_line(&self, keyword: &str, export: &Export, name: &str) -> String {
        let program = self.program;
        let when = Truth::any(export.definitions.iter().map(|&id| {
            let attributes = program.outward(id).flat_map(|outer| program[outer].node.attributes());
            Truth::all(
                attributes
                    .filter(|a| a.name() == "cfg")
                    .map(|a| decide(a.arguments(), &|_, _| None)),
            )
        }));
        let is_keyword = Kind::from_keyword(name, ra_ap_parser::Edition::LATEST).is_some();
        let line = format!(
            "{keyword} crate::{} as {}{name};",
            export.unique,
            if is_keyword { "r#" } else { "" }
        );
        match when {
            Truth::Open(rest) => format!("#[cfg({rest})] {line}"),
            Truth::Known(_) => line,
        }
    }
}

/// A `macro_rules!` at the top of the binary is in sight of every module below it.
pub fn binary_hides_a_macro(program: &Program, references: &[Reference]) -> bool {
    let binary = program.binary().id;
    let is_hidden = |name: &Token| {
        let definitions = program.macros_named(binary, name.name());
        definitions.iter().any(|&id| program[id].site.macro_reach == usize::MAX)
    };
    references.iter().any(|Reference { unit, path, namespace, .. }| {
        let is_bare = *namespace == Namespace::Macro && path.segments.len() == 1;
        is_bare && program[*unit].krate != binary && is_hidden(&path.segments[0])
    })
}
