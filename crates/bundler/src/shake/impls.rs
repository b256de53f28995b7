//! When an impl can matter: nothing names one, so it follows from its trait and its types.

use std::collections::HashMap;
use std::iter::successors;

use super::facts::FactQuery;
use crate::names::{Namespace, Path, ProgramIndex, UnitId, UnitKind};
use crate::syntax::{Kind, Node, lists};

/// More than any real chain of aliases; it ends a cycle.
const MAX_ALIASES: usize = 16;

const NUMBERS: &str = "u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64";
/// Std has impls of these for numbers, and for little else.
const FOR_NUMBERS: &str = "Add BitAnd BitOr BitXor Div Mul Product Rem Shl Shr Sub Sum";
/// And of these for all but numbers.
const NOT_FOR_NUMBERS: &str = "AsMut AsRef Index IndexMut";

pub struct Header {
    pub is_of_trait: bool,
    /// Each list holds the alternatives for one name, and is empty for a name outside the index.
    pub traits: Vec<UnitId>,
    pub own_types: Vec<UnitId>,
    /// The types without which nothing can use the impl.
    needed_types: Vec<Vec<UnitId>>,
    is_for_reference: bool,
    pub is_of_deref: bool,
}

impl Header {
    /// Those of all impls.
    pub fn all(program: &ProgramIndex) -> HashMap<UnitId, Self> {
        let impls = program.units().filter(|(_, unit)| matches!(unit.kind, UnitKind::Impl));
        let mut headers: HashMap<_, _> = impls.map(|(id, _)| (id, Self::of(program, id))).collect();
        let mut for_references: HashMap<UnitId, Vec<UnitId>> = HashMap::new();
        for (&id, header) in headers.iter().filter(|(_, header)| header.is_for_reference) {
            header.traits.iter().for_each(|&name| for_references.entry(name).or_default().push(id));
        }
        // `&_: Trait` is enough to infer the type, if the trait has one impl for a reference.
        for impls in for_references.into_values().filter(|impls| impls.len() == 1) {
            headers.entry(impls[0]).and_modify(|header| header.needed_types.clear());
        }
        headers
    }

    fn of(program: &ProgramIndex, id: UnitId) -> Self {
        let (trait_path, own_type) = program[id].impl_header();
        let heads =
            |node: Option<Node>| node.map_or_else(Vec::new, |node| head(program, id, node, 0));
        let (traits, own_types) = (heads(trait_path), heads(own_type));
        // A trait's arguments can be inferred from its only impl, without anyone naming them.
        // That cannot be where std has impls of its own beside ours.
        let name = trait_path.and_then(|node| Path::of(node.child(Kind::PATH)?).segments.pop());
        let name = name.map_or("", |name| name.text);
        let is_for_std = traits.is_empty() && own_types.is_empty();
        let has_rivals = traits.is_empty() && matches!(name, "From" | "TryFrom")
            || is_for_std && own_type.is_none_or(|node| std_may_implement(name, node));
        // Even then a type inside an argument can be: `Vec<_>` is enough to pick `From<Vec<A>>`.
        let arguments = trait_path.filter(|_| has_rivals).into_iter().flat_map(arguments_of);
        let own =
            own_type.filter(|_| has_rivals || is_for_std).into_iter().flat_map(Node::descendants);
        let paths = arguments.chain(own).filter(|node| node.kind() == Kind::PATH_TYPE);
        Self {
            is_of_trait: trait_path.is_some(),
            needed_types: paths.map(|node| heads(Some(node))).chain([own_types.clone()]).collect(),
            is_for_reference: own_type.is_some_and(|node| node.kind() == Kind::REF_TYPE),
            is_of_deref: name == "Deref",
            traits,
            own_types,
        }
    }

    /// If its trait and its types are live: the last of those, or else `otherwise`.
    pub fn applies(&self, facts: &FactQuery, otherwise: UnitId) -> Option<UnitId> {
        let names = [&self.traits].into_iter().chain(&self.needed_types);
        let mut ours = names.filter(|alternatives| !alternatives.is_empty());
        ours.try_fold(otherwise, |_, alternatives| facts.first_live(alternatives.iter().copied()))
    }
}

/// The types between the angles of a trait's path, and what they refer to if they are references.
fn arguments_of<'a>(trait_path: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    let list = trait_path.descendants().find(|node| node.kind() == Kind::GENERIC_ARG_LIST);
    let types = list.into_iter().flat_map(Node::children).flat_map(Node::children);
    types.flat_map(|node| {
        successors(Some(node), |it| it.children().last().filter(|_| it.kind() == Kind::REF_TYPE))
    })
}

fn std_may_implement(name: &str, own_type: Node) -> bool {
    let last = own_type.tokens().last().map_or("", |token| token.text);
    match lists(NUMBERS, last) {
        true => !lists(NOT_FOR_NUMBERS, name),
        false => !lists(FOR_NUMBERS, name.trim_end_matches("Assign")),
    }
}

/// The outermost named type of `node`, which stands in the impl or alias `within`.
pub fn head(program: &ProgramIndex, within: UnitId, node: Node, aliases: usize) -> Vec<UnitId> {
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
