//! Methods written out in a macro's body. One can be cut from the definition if no call needs it.

use std::collections::{BTreeMap, HashMap};

use crate::krate::CrateId;
use crate::names::{Program, Unit, UnitId, UnitKind};
use crate::syntax::{Kind, Node};

/// The crate and offset at which a method stands in a macro's body.
pub type Origin = (CrateId, usize);

#[derive(Default)]
pub struct Templates {
    origins: HashMap<UnitId, Origin>,
    first_copies: BTreeMap<Origin, UnitId>,
}

impl Templates {
    pub fn find(program: &Program) -> Self {
        let mut templates = Self::default();
        for (id, unit) in program.units() {
            if let Some(origin) = origin(program, unit) {
                templates.origins.insert(id, origin);
                templates.first_copies.entry(origin).or_insert(id);
            }
        }
        templates
    }

    /// The template that a unit is a copy of.
    pub fn origin(&self, unit: UnitId) -> Option<Origin> {
        self.origins.get(&unit).copied()
    }

    /// Each template, with one of its copies.
    pub fn all(&self) -> impl Iterator<Item = (Origin, UnitId)> {
        self.first_copies.iter().map(|(&origin, &copy)| (origin, copy))
    }

    pub fn within(&self, definition: &Unit) -> Vec<Origin> {
        let Some(first) = definition.arguments().first() else { return Vec::new() };
        let end = definition.node.range().end.max(first.start);
        let inside = self.first_copies.range((first.krate, first.start)..(first.krate, end));
        inside.map(|(&origin, _)| origin).collect()
    }
}

fn origin(program: &Program, unit: &Unit) -> Option<Origin> {
    let owner = program[unit.owner?].node;
    let is_candidate = unit.is_expanded && matches!(unit.kind, UnitKind::Value);
    let (first, last) = (unit.node.tokens().first()?, unit.node.tokens().last()?);
    let open = owner.child(Kind::ASSOC_ITEM_LIST).map(Node::tokens)?.first()?;
    if !is_candidate
        || !owner.is_in_tree_of(unit.node)
        || [open, first, last].iter().any(|t| t.captured)
    {
        return None;
    }
    // In the definition it has to follow a whole item, not `$(` or an argument such as `$vis`.
    let before = unit.node.token_before()?;
    let text = program.crates[first.krate.0].source.text();
    let between = text.get(before.range().end..first.start).filter(|_| !before.captured)?;
    let is_blank =
        crate::syntax::lex(between, first.krate, first.edition).is_ok_and(|t| t.is_empty());
    (is_blank && first.start < last.start).then_some((first.krate, first.start))
}
