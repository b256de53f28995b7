//! Crate-level attributes.

use super::Linker;
use crate::syntax::whole_lines;

impl Linker<'_, '_> {
    pub fn move_crate_attributes(&mut self) {
        let program = self.program;
        let mut recursion_limits = Vec::new();
        for (id, root) in program.units().filter(|(_, unit)| unit.parent.is_none()) {
            let krate = program.crate_of(id);
            let text = krate.source.text();
            for attribute in root.node.attributes() {
                let range = attribute.node.range();
                if attribute.name() == "recursion_limit" {
                    let limit =
                        attribute.meta.last().and_then(|value| value.string()?.parse::<u64>().ok());
                    recursion_limits.extend(limit);
                } else if krate.target.is_binary
                    || ["allow", "cfg", "doc", "no_implicit_prelude"].contains(&attribute.name())
                {
                    continue;
                } else if attribute.mentions("feature") {
                    self.layout.crate_attributes.insert(text[range.clone()].to_owned());
                }
                self.edits.of(krate.id).delete(whole_lines(text, range));
            }
        }
        let limit = recursion_limits.into_iter().max().filter(|&limit| limit > 128);
        self.layout
            .crate_attributes
            .extend(limit.map(|limit| format!("#![recursion_limit = \"{limit}\"]")));
    }
}
