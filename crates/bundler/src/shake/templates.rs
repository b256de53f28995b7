//! Methods written out in a macro's body. One can be cut from the definition if no call needs it.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::krate::CrateId;
use crate::names::{Program, Unit, UnitId, UnitKind};
use crate::syntax::{Kind, Node};

/// The crate and offset at which a method stands in a macro's body.
type Origin = (CrateId, usize);

#[derive(Default)]
pub struct Templates {
    origins: HashMap<UnitId, Origin>,
    copies: BTreeMap<Origin, Vec<UnitId>>,
    kept: HashSet<Origin>,
}

impl Templates {
    pub fn find(program: &Program) -> Self {
        let mut templates = Self::default();
        for (id, unit) in program.units() {
            if let Some(origin) = origin(program, unit) {
                templates.origins.insert(id, origin);
                templates.copies.entry(origin).or_default().push(id);
            }
        }
        templates
    }

    pub fn can_drop(&self, unit: UnitId) -> bool {
        self.origins.contains_key(&unit)
    }

    /// For a macro that has a call which we could not expand.
    pub fn keep_all_in(&mut self, definition: &Unit) {
        let (Some(first), range) = (definition.node.tokens().first(), definition.node.range())
        else {
            return;
        };
        let within = |&&(krate, start): &&Origin| krate == first.krate && range.contains(&start);
        self.kept.extend(self.copies.keys().filter(within));
    }

    /// Whether the text that a unit is a copy of stays.
    pub fn is_kept(&self, unit: UnitId, live: &[bool]) -> bool {
        self.origins.get(&unit).is_some_and(|origin| {
            self.kept.contains(origin) || self.copies[origin].iter().any(|copy| live[copy.0])
        })
    }

    /// One copy of each.
    pub fn representatives(&self) -> impl Iterator<Item = UnitId> {
        self.copies.values().map(|copies| copies[0])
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
