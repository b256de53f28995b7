//! Crates that the judge provides stay outside the bundle, under the names that the judge gives them.

use super::{Linker, Reference};
use crate::names::{ImportForm, Namespace, Start};
use crate::syntax::Kind;

impl Linker<'_, '_> {
    pub fn name_provided_crates(&mut self) {
        self.rename_in_paths();
        self.rename_in_extern_crates();
    }

    fn rename_in_paths(&mut self) {
        let program = self.program;
        for reference in self.references {
            let Reference { unit, path, namespace, site, is_import, found } = reference;
            let (user, first) = (program.crate_of(*unit), path.segments[0]);
            let Some(provided) = user.provided.get(first.name()) else { continue };
            let name = provided.crate_name();
            if found.start != Start::Unknown || name == first.name() {
                continue;
            }
            if *is_import || path.segments.len() > 1 {
                let is_hidden =
                    program.units().any(|(_, it)| it.krate == user.id && it.name == Some(&name));
                let colons = if is_hidden && path.global.is_none() { "::" } else { "" };
                self.rewrite_first_segment(reference, format!("{colons}{name}"));
            } else if *namespace == Namespace::Type {
                // A word in a macro call that we cannot expand may just as well be a variable.
                let line = format!("use ::{name} as {};", first.text);
                self.imports.add(program.module_of(site.scope), line, false);
            }
        }
    }

    fn rename_in_extern_crates(&mut self) {
        let program = self.program;
        for (id, unit) in program.units() {
            let import = unit.as_import().filter(|import| import.form == ImportForm::ExternCrate);
            let Some(written) = import.map(|import| import.path.segments[0]) else { continue };
            let user = program.crate_of(id);
            let Some(name) = user.provided.get(written.name()).map(|it| it.crate_name()) else {
                continue;
            };
            if name != written.name() {
                let has_alias = unit.node.child(Kind::RENAME).is_some();
                let alias = if has_alias { String::new() } else { format!(" as {}", written.text) };
                self.edits.of(written.krate).replace(written.range(), format!("{name}{alias}"));
            }
            // `#[macro_use]` works only at the top of the file.
            if !user.target.is_binary && unit.node.attributes().any(|it| it.mentions("macro_use")) {
                let cfg = self.cfg_of(&[id]);
                let line =
                    format!("{cfg}#[allow(unused_imports)] #[macro_use] extern crate {name} as _;");
                self.layout.macro_imports.insert(line);
            }
        }
    }
}
