//! What is kept although no path leads to it.
//!
//! Without types, a method call could mean any method of that name, so a member is live once its
//! type or trait is live and live code has used its name. `receivers` knows a few types.

use std::collections::{HashMap, HashSet};

use super::facts::{Fact, FactQuery, MemberUse, Reason};
use super::impls::Header;
use super::templates::Templates;
use crate::names::{Callee, ImportForm, ProgramIndex, Unit, UnitId, UnitKind};
use crate::syntax::{Kind, Node};

/// With one of these, the linker or the runtime finds an item that no code names.
const FOUND_FROM_OUTSIDE: [&str; 6] =
    ["used", "no_mangle", "export_name", "link_section", "global_allocator", "panic_handler"];

pub struct KeepRules<'p, 'a> {
    program: &'p ProgramIndex<'a>,
    headers: HashMap<UnitId, Header>,
    impls_by_type: HashMap<UnitId, Vec<UnitId>>,
    /// The members of each trait and impl by name.
    members: HashMap<(UnitId, &'a str), Vec<UnitId>>,
    /// The names of constants and structs, which a pattern may match instead of binding them.
    constants: HashSet<&'a str>,
    pub templates: Templates,
}

impl<'p, 'a> KeepRules<'p, 'a> {
    pub fn new(program: &'p ProgramIndex<'a>) -> Self {
        let mut members: HashMap<_, Vec<_>> = HashMap::new();
        for (id, unit) in program.units() {
            if let (Some(owner), Some(name)) = (unit.owner, unit.name) {
                members.entry((owner, name)).or_default().push(id);
            }
        }
        let is_constant =
            |unit: &&Unit| matches!(unit.node.kind(), Kind::CONST | Kind::STATIC | Kind::STRUCT);
        let units = program.units().map(|(_, unit)| unit);
        let constants = units.filter(is_constant).filter_map(|unit| unit.name).collect();
        let (headers, mut impls_by_type) = (Header::all(program), HashMap::<_, Vec<_>>::new());
        for (&id, header) in &headers {
            header.own_types.iter().for_each(|&own| impls_by_type.entry(own).or_default().push(id));
        }
        Self {
            program,
            headers,
            impls_by_type,
            members,
            constants,
            templates: Templates::find(program),
        }
    }

    pub fn header(&self, id: UnitId) -> Option<&Header> {
        self.headers.get(&id)
    }

    pub fn members_named(&self, owner: UnitId, name: &'a str) -> &[UnitId] {
        self.members.get(&(owner, name)).map_or(&[], Vec::as_slice)
    }

    /// Whether `value.name()` on this type can mean no other type's own method.
    pub fn has_own_method(&self, own_type: UnitId, name: &'a str) -> bool {
        let impls = self.impls_by_type.get(&own_type).map_or(&[][..], Vec::as_slice);
        let has_it = |id: &UnitId| {
            !self.headers[id].is_of_trait && !self.members_named(*id, name).is_empty()
        };
        impls.iter().any(has_it) && !impls.iter().any(|id| self.headers[id].is_of_deref)
    }

    pub fn may_name_a_constant(&self, name: &str) -> bool {
        name.starts_with(char::is_uppercase) || self.constants.contains(name)
    }

    /// For a member of a trait's impl, the trait's members of that name.
    pub fn declarations_of(&self, member: &Unit<'a>) -> Vec<UnitId> {
        let header = member.owner.and_then(|owner| self.header(owner));
        let (Some(header), Some(name)) = (header, member.name) else { return Vec::new() };
        header.traits.iter().flat_map(|&id| self.members_named(id, name)).copied().collect()
    }

    /// Whether a unit can only be kept or dropped together with the one around it.
    pub fn goes_with_parent(&self, id: UnitId) -> bool {
        let program = self.program;
        let is_rewritten = || {
            !program.crate_of(id).provided.is_empty()
                && program.outward(id).any(|outer| program.is_rewritten_by_attribute(outer))
        };
        is_part_of_parent(&program[id]) && self.templates.origin(id).is_none() || is_rewritten()
    }

    /// Why the facts so far need a unit, if they do.
    pub fn reason_to_keep(&self, id: UnitId, facts: &FactQuery<'_, 'a>) -> Option<Reason> {
        let program = self.program;
        let unit = &program[id];
        let affects_parent = || facts.first_live(unit.parent).map(Reason::MayAffect);
        let affects_crate = || facts.first_live(program.root(unit.krate)).map(Reason::MayAffect);
        if let Some(origin) = self.templates.origin(id)
            && facts.first_live(unit.parent).is_some()
            && let Some(copy) = facts.ask(Fact::TemplateKept(origin))
        {
            return Some(Reason::SharesTextWith(copy));
        }
        match (&unit.kind, unit.owner) {
            (UnitKind::Value, _) if is_found_from_outside(unit) => Some(Reason::FoundFromOutside),
            (UnitKind::Call(_), _) if unit.node.macro_name() == Some("global_asm") => {
                Some(Reason::FoundFromOutside)
            }
            _ if program.is_rewritten_by_attribute(id) => affects_crate(),
            (UnitKind::Impl, _) if self.headers[&id].is_of_trait => {
                self.applies(id, facts).map(Reason::Implements)
            }
            // It may write an impl.
            (UnitKind::Call(Callee::Opaque), None) if self.is_among_items(id) => affects_crate(),
            // Any other `extern` block of the crate may count on the library that this one links.
            (UnitKind::ExternBlock, _) if unit.node.attributes().any(|a| a.mentions("link")) => {
                affects_crate()
            }
            // Linking these gives slices and floats more methods.
            (UnitKind::Import(import), _)
                if import.form == ImportForm::ExternCrate
                    && matches!(import.path.segments[0].text, "std" | "alloc") =>
            {
                affects_parent()
            }
            // We cannot see which macros a crate that the judge provides has.
            (UnitKind::Import(import), _)
                if unit.node.attributes().any(|a| a.mentions("macro_use"))
                    && program
                        .crate_of(id)
                        .provided
                        .contains_key(import.path.segments[0].name()) =>
            {
                affects_crate()
            }
            // These two only check something, perhaps about the judge's machine.
            (UnitKind::Call(Callee::Std("compile_error")), _) => affects_parent(),
            (UnitKind::Value, None) if unit.name.is_none() && unit.site.is_conditional => {
                affects_parent()
            }
            (_, Some(owner)) => self.reason_to_keep_member(unit, owner, facts),
            _ => None,
        }
    }

    fn is_among_items(&self, call: UnitId) -> bool {
        let program = self.program;
        (!is_part_of_parent(&program[call]) || program[call].is_expanded)
            && program.outward(call).all(|outer| !matches!(program[outer].kind, UnitKind::Value))
    }

    /// The live unit that lets an impl or a trait matter.
    fn applies(&self, owner: UnitId, facts: &FactQuery) -> Option<UnitId> {
        let binary = self.program.root(self.program.binary().id);
        facts.first_live([owner]).or_else(|| self.header(owner)?.applies(facts, binary?))
    }

    fn reason_to_keep_member(
        &self,
        member: &Unit<'a>,
        owner: UnitId,
        facts: &FactQuery<'_, 'a>,
    ) -> Option<Reason> {
        let with_owner = match self.applies(owner, facts)? {
            live if live == owner => Reason::PartOf(owner),
            live => Reason::Implements(live),
        };
        let name = match (&member.kind, member.name) {
            (UnitKind::Call(callee), _) => {
                return (*callee == Callee::Opaque).then_some(with_owner);
            }
            (UnitKind::Value, Some(name)) => name,
            _ => return Some(with_owner),
        };
        let used = |how| facts.ask(Fact::Used(name, how)).map(Reason::NameUsedBy);
        match self.header(owner) {
            None => {
                let as_object =
                    || facts.ask(Fact::TraitObject(owner)).filter(|_| !needs_sized_self(member));
                let by_name =
                    facts.ask(Fact::TraitNamed(owner)).and_then(|_| used(MemberUse::Somehow));
                by_name.or_else(|| as_object().map(Reason::InVtableFor))
            }
            Some(header) if header.is_of_trait => match self.declarations_of(member) {
                declared if declared.is_empty() => Some(with_owner),
                declared => facts.first_live(declared).map(Reason::Implements),
            },
            Some(header) => {
                let parameters = member.node.child(Kind::PARAM_LIST);
                let takes_self = parameters.and_then(|list| list.child(Kind::SELF_PARAM)).is_some();
                let on_own_types = header.own_types.iter().copied().map(MemberUse::On);
                on_own_types
                    .chain(takes_self.then_some(MemberUse::Method))
                    .chain(header.own_types.is_empty().then_some(MemberUse::Somehow))
                    .chain([MemberUse::AnyType])
                    .find_map(used)
            }
        }
    }
}

fn is_found_from_outside(unit: &Unit) -> bool {
    unit.node.attributes().any(|a| FOUND_FROM_OUTSIDE.iter().any(|word| a.mentions(word)))
}

fn needs_sized_self(method: &Unit) -> bool {
    let bounds = method.node.child(Kind::WHERE_CLAUSE).into_iter().flat_map(Node::children);
    let mut on_self = bounds.map(Node::tokens).filter(|t| t[0].text == "Self" && !t[1].joint);
    on_self.any(|tokens| tokens.iter().any(|token| token.text == "Sized"))
}

fn is_part_of_parent(unit: &Unit) -> bool {
    let list = unit.node.parent().map(|list| list.kind());
    match unit.kind {
        _ if unit.is_expanded => true,
        UnitKind::Call(_) => {
            !matches!(list, Some(Kind::SOURCE_FILE | Kind::ITEM_LIST | Kind::ASSOC_ITEM_LIST))
        }
        _ => false,
    }
}
