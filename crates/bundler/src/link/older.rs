//! What a crate took for granted that the bundle's older edition does not give it.

use super::{Linker, Reference};
use crate::Edition;
use crate::names::{Mention, Namespace, Path, Start};
use crate::syntax::Kind;

/// The traits that each edition added to the prelude: module, name and method.
const PRELUDE: [(Edition, &str, &str, &str); 5] = [
    (Edition::E2021, "convert", "TryFrom", "try_from"),
    (Edition::E2021, "convert", "TryInto", "try_into"),
    (Edition::E2021, "iter", "FromIterator", "from_iter"),
    (Edition::E2024, "future", "Future", "poll"),
    (Edition::E2024, "future", "IntoFuture", "into_future"),
];

impl Linker<'_, '_> {
    pub fn adapt_to_older_edition(&mut self, edition: Edition) {
        self.import_newer_prelude(edition);
        if edition == Edition::E2015 {
            self.start_imports_at_the_root();
        }
    }

    fn import_newer_prelude(&mut self, edition: Edition) {
        let program = self.program;
        for (id, unit) in program.units() {
            let own = program.crate_of(id).edition;
            let Some(here) = unit.node.tokens().first().filter(|_| own > edition) else { continue };
            for (_, module, name, method) in
                PRELUDE.iter().filter(|row| edition < row.0 && row.0 <= own)
            {
                for mention in &unit.mentions {
                    let site = match mention {
                        Mention::Method(word, site, _) | Mention::Member(word, site)
                            if word == method =>
                        {
                            site
                        }
                        Mention::Path(Path { segments, .. }, _, site) => match &segments[..] {
                            [first, ..] if first.text == *name => site,
                            [_, .., last] if last.text == *method => site,
                            _ => continue,
                        },
                        _ => continue,
                    };
                    let path = Path::word(here.with(Kind::IDENT, name));
                    if program.resolve(&path, Namespace::Type, *site).start == Start::Unknown {
                        let line = format!("use std::{module}::{name};");
                        self.imports.add(program.module_of(site.scope), line, false);
                    }
                }
            }
        }
    }

    fn start_imports_at_the_root(&mut self) {
        for Reference { path, is_import, found, .. } in self.references {
            let first = path.segments[0];
            let is_rooted = *is_import || path.global.is_some();
            if is_rooted && first.text == "core" && found.start == Start::Unknown {
                self.edits.of(first.krate).replace(first.range(), "std");
            } else if *is_import && first.kind == Kind::IDENT && found.start == Start::InScope {
                self.edits.of(first.krate).insert(first.start, "self::");
            }
        }
    }
}
