//! What speaks of a crate's root: the keyword `crate`, and crate-level attributes.

use std::collections::HashSet;

use super::Linker;
use crate::krate::CrateId;
use crate::names::UnitKind;
use crate::syntax::{Kind, macro_arguments, whole_lines};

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

    pub fn rewrite_crate_keywords(&mut self) {
        let program = self.program;
        for (id, root) in program.units().filter(|(_, unit)| unit.parent.is_none()) {
            if program.crate_of(id).target.is_binary {
                continue;
            }
            let tokens = root.node.tokens();
            let visibilities =
                root.node.descendants().filter(|node| node.kind() == Kind::VISIBILITY);
            let one_below_root: HashSet<usize> = visibilities
                .filter(|node| {
                    node.ancestors().filter(|outer| outer.kind() == Kind::ITEM_LIST).count() == 1
                })
                .filter_map(|node| Some(node.tokens().get(2)?.start))
                .collect();
            let quoted = macro_arguments(tokens, |name| name == "stringify");
            for (at, token) in tokens.iter().enumerate().filter(|(_, t)| t.kind == Kind::CRATE_KW) {
                let kind = |back: usize| at.checked_sub(back).map(|index| tokens[index].kind);
                let meant = match kind(1) {
                    Some(Kind::EXTERN_KW) => continue,
                    _ if quoted.iter().any(|text| text.contains(&token.start)) => continue,
                    Some(Kind::DOLLAR) => root.krate,
                    _ => self.crate_meant_at(root.krate, token.start),
                };
                let suffix = self.suffix(meant);
                // `pub(crate)` must not grow: the binary's globs and method calls would see more.
                let is_visibility = (kind(2), kind(1)) == (Some(Kind::PUB_KW), Some(Kind::L_PAREN))
                    && tokens[at + 1].kind == Kind::R_PAREN;
                let path = match is_visibility && !suffix.is_empty() {
                    true if one_below_root.contains(&token.start) => "super".to_owned(),
                    true => format!("in crate{suffix}"),
                    false => format!("crate{suffix}"),
                };
                self.edits.of(root.krate).replace(token.range(), path);
            }
        }
    }

    /// In a macro's body, a bare `crate` is the caller's.
    fn crate_meant_at(&self, home: CrateId, offset: usize) -> CrateId {
        let program = self.program;
        let definition = self.exported_macros().find(|&id| {
            let unit = &program[id];
            unit.krate == home && !unit.is_expanded && unit.node.range().contains(&offset)
        });
        let mut callers = definition
            .into_iter()
            .flat_map(|id| program.calls_of(id))
            .map(|call| program[call].krate);
        callers.next().filter(|&first| callers.all(|other| other == first)).unwrap_or(home)
    }

    pub fn exported_macros(&self) -> impl Iterator<Item = crate::names::UnitId> {
        let units = self.program.units();
        let exported =
            units.filter(|(_, unit)| matches!(unit.kind, UnitKind::Macro { exported: true }));
        exported.map(|(id, _)| id).filter(|&id| !self.program.crate_of(id).target.is_binary)
    }
}
