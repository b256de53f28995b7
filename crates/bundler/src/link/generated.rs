//! An exported macro that another macro defines cannot be imported from the top of the file.
//! So it loses `#[macro_export]`, and gets an import right beside it.

use super::{Linker, Reference};
use crate::names::{UnitId, UnitKind};
use crate::syntax::Kind;

impl Linker<'_, '_> {
    pub fn import_generated_macro(&mut self, id: UnitId) {
        let program = self.program;
        let unit = &program[id];
        let (Some(bang), Some(rules)) =
            (unit.node.own_token(Kind::BANG), unit.node.child(Kind::TOKEN_TREE))
        else {
            return;
        };
        let text = program.crates[bang.krate.0].source.text();
        // As the definition spells it, which may be `$name`.
        let Some(spelled) = text.get(bang.range().end..rules.range().start).map(str::trim) else {
            return;
        };
        let edits = self.edits.of(bang.krate);
        unit.node
            .attribute("macro_export")
            .into_iter()
            .for_each(|export| edits.delete(export.node.range()));
        let cfgs = unit.node.attributes().filter(|attribute| attribute.name() == "cfg");
        let cfgs: String = cfgs.filter_map(|attribute| text.get(attribute.node.range())).collect();
        edits.insert(unit.node.range().end, format!(" {cfgs}pub(crate) use {spelled};"));

        let modules =
            program.outward(id).filter(|&outer| matches!(program[outer].kind, UnitKind::Module(_)));
        let mut path: Vec<&str> =
            unit.name.into_iter().chain(modules.filter_map(|outer| program[outer].name)).collect();
        path.reverse();
        if let (Some(root), [_, _, ..]) = (program.root(unit.krate), &path[..]) {
            let line = format!("{}pub(crate) use self::{};", self.cfg_of(&[id]), path.join("::"));
            self.imports.add(root, line, true);
        }

        // No import may be more visible than that one.
        for Reference { unit, found, is_import, .. } in self.references {
            let visibility =
                program[*unit].parent.and_then(|item| program[item].node.child(Kind::VISIBILITY));
            if let (true, Some([keyword])) = (*is_import, visibility.map(|node| node.tokens()))
                && found.units().any(|target| target == id)
            {
                self.edits.of(keyword.krate).replace(keyword.range(), "pub(crate)");
            }
        }
    }
}
