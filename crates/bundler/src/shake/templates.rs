//! Items that a macro writes, but whose text stands in one piece somewhere: a method in the macro's
//! body, or anything in a module that a call only passes through, as `cfg_if!` does. That text is a
//! template. It can be cut if none of its copies is live, although the call stays.

use std::collections::{BTreeMap, HashMap};

use crate::krate::CrateId;
use crate::macros::docs;
use crate::names::{ProgramIndex, Unit, UnitId, UnitKind};
use crate::syntax::{Kind, Node};

/// The crate and offset at which a template stands.
pub type Origin = (CrateId, usize);

#[derive(Default)]
pub struct Templates {
    origins: HashMap<UnitId, Origin>,
    first_copies: BTreeMap<Origin, UnitId>,
}

impl Templates {
    pub fn find(program: &ProgramIndex) -> Self {
        let mut templates = Self::default();
        for (_, parent) in program.units().filter(|(_, unit)| unit.is_expanded) {
            let Some(list) = parent.node.braces().filter(|list| list.kind() != Kind::STMT_LIST)
            else {
                continue;
            };
            let is_passed_whole = program.is_written(&docs::without(list.tokens()));
            for &id in &parent.children {
                let node = program[id].node;
                let is_in_list = node.parent().is_some_and(|outer| outer.kind() == list.kind());
                let follows_code =
                    node.token_before().is_some_and(|before| program.is_written(&[*before]));
                if is_in_list
                    && follows_code
                    && (is_passed_whole || is_method_in_body(program, &program[id], list))
                {
                    let origin = node.tokens()[0].origin();
                    templates.origins.insert(id, origin);
                    templates.first_copies.entry(origin).or_insert(id);
                }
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

    /// Those among a definition's rules, or a call's arguments.
    pub fn within(&self, unit: &Unit) -> Vec<Origin> {
        let origins = unit.arguments().iter().map(|token| token.origin());
        origins.filter(|origin| self.first_copies.contains_key(origin)).collect()
    }
}

fn is_method_in_body(program: &ProgramIndex, unit: &Unit, list: Node) -> bool {
    let ([first, .., last], Some(before)) = (unit.node.tokens(), unit.node.token_before()) else {
        return false;
    };
    let is_in_body = [&list.tokens()[0], before, first, last].iter().all(|token| !token.captured);
    // In the definition it has to follow a whole item, not `$(` or an argument such as `$vis`.
    matches!(unit.kind, UnitKind::Value)
        && unit.owner.is_some()
        && is_in_body
        && first.start < last.start
        && program.is_written(&[*before, *first])
}
