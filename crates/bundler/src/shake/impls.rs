//! When an impl can matter: nothing names one, so it follows from its trait and its types.

use super::facts::Inquiry;
use crate::names::{Namespace, Path, Program, UnitId, UnitKind};
use crate::syntax::{Kind, Node};

/// More than any real chain of aliases; it ends a cycle.
const MAX_ALIASES: usize = 16;

const NOT_FOR_NUMBERS: [&str; 4] = ["AsMut", "AsRef", "Index", "IndexMut"];

pub struct Header {
    pub is_of_trait: bool,
    /// Each list holds the alternatives for one name, and is empty for a name outside the index.
    pub traits: Vec<UnitId>,
    pub own_types: Vec<UnitId>,
    other_types: Vec<Vec<UnitId>>,
}

impl Header {
    pub fn of(program: &Program, id: UnitId) -> Self {
        let (trait_path, own_type) = program[id].impl_header();
        let heads =
            |node: Option<Node>| node.map_or_else(Vec::new, |node| head(program, id, node, 0));
        let (traits, own_types) = (heads(trait_path), heads(own_type));
        // A trait's arguments can be inferred from its only impl, without anyone naming them.
        // That cannot be for std's conversions, nor for its traits on its own types.
        let name = trait_path.and_then(|node| Path::of(node.child(Kind::PATH)?).segments.pop());
        let is_conversion = name.is_some_and(|name| matches!(name.text, "From" | "TryFrom"));
        // Std has none of these for a number, though, so ours may be the only one.
        let may_be_alone = name.is_some_and(|name| NOT_FOR_NUMBERS.contains(&name.text))
            && own_type.is_some_and(|node| matches!(node.tokens(), [word] if word.text != "str" && word.text.starts_with(char::is_lowercase)));
        let mut other_types = Vec::new();
        if traits.is_empty() && !may_be_alone && (is_conversion || own_types.is_empty()) {
            let nodes = trait_path.into_iter().chain(own_type).flat_map(Node::descendants);
            let types = nodes.filter(|node| node.kind() == Kind::PATH_TYPE);
            other_types.extend(types.map(|node| heads(Some(node))));
        }
        Self { is_of_trait: trait_path.is_some(), traits, own_types, other_types }
    }

    /// If its trait and its types are live: the last of those, or else `otherwise`.
    pub fn applies(&self, facts: &Inquiry, otherwise: UnitId) -> Option<UnitId> {
        let names = [&self.traits, &self.own_types].into_iter().chain(&self.other_types);
        let mut ours = names.filter(|alternatives| !alternatives.is_empty());
        ours.try_fold(otherwise, |_, alternatives| facts.first_live(alternatives.iter().copied()))
    }
}

/// The outermost named type of `node`, which stands in the impl or alias `within`.
fn head(program: &Program, within: UnitId, node: Node, aliases: usize) -> Vec<UnitId> {
    let unit = &program[within];
    let path = match node.kind() {
        Kind::REF_TYPE | Kind::PAREN_TYPE | Kind::DYN_TRAIT_TYPE | Kind::TYPE_BOUND => {
            let inner = node.children().last();
            return inner.map_or_else(Vec::new, |inner| head(program, within, inner, aliases));
        }
        Kind::PATH_TYPE if node.tokens()[0].kind != Kind::L_ANGLE => node.child(Kind::PATH),
        _ => None,
    };
    let Some(path) = path.map(Path::of) else { return Vec::new() };
    let first = path.segments.first().map(|token| token.name());
    let found = program.resolve(&path, Namespace::Type, unit.site);
    let is_parameter = unit.parameters().any(|name| Some(name) == first);
    if is_parameter || found.members > 0 || found.units().count() < found.definitions.len() {
        return Vec::new();
    }
    let alternatives = found.units().map(|id| match program[id].kind {
        UnitKind::Alias if aliases < MAX_ALIASES => {
            let aliased = program[id].node.children().last();
            aliased.map_or_else(Vec::new, |aliased| head(program, id, aliased, aliases + 1))
        }
        UnitKind::Type(_) | UnitKind::Trait => vec![id],
        _ => Vec::new(),
    });
    let known: Option<Vec<_>> = alternatives.map(|ids| (!ids.is_empty()).then_some(ids)).collect();
    known.unwrap_or_default().concat()
}
