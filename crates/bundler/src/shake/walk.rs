//! Follows what live code mentions, nearest to `main` first, and asks the rules about the rest.

use std::collections::{HashSet, VecDeque};

use super::facts::{Fact, Facts, MemberUse, Reason};
use super::receivers;
use super::rules::KeepRules;
use crate::names::{
    Callee, Definition, ImportForm, Mention, Namespace, Path, ProgramIndex, Resolution, ScopeId,
    Site, TraitsInScope, Unit, UnitId, UnitKind,
};
use crate::syntax::{Kind, Node};

pub struct Marker<'p, 'a> {
    program: &'p ProgramIndex<'a>,
    pub rules: KeepRules<'p, 'a>,
    pub facts: Facts<'a>,
    /// By unit; `None` for a dead one.
    pub reasons: Vec<Option<Reason>>,
    unvisited: VecDeque<UnitId>,
    traits: TraitsInScope<'p, 'a>,
    looked_up: HashSet<(ScopeId, &'a str)>,
}

impl<'p, 'a> Marker<'p, 'a> {
    pub fn from_main(program: &'p ProgramIndex<'a>) -> Self {
        let mut walk = Self {
            program,
            rules: KeepRules::new(program),
            facts: Facts::default(),
            reasons: vec![None; program.units().count()],
            unvisited: VecDeque::new(),
            traits: TraitsInScope::new(program),
            looked_up: HashSet::new(),
        };
        if let Some(root) = program.root(program.binary().id) {
            walk.mark(root, Reason::Entry);
            if let Some(first) = program[root].node.tokens().first() {
                let main = Path::word(first.with(Kind::IDENT, "main"));
                let found = program.resolve(&main, Namespace::Value, program[root].site);
                found.units().chain(found.via.clone()).for_each(|id| walk.mark(id, Reason::Entry));
            }
        }
        walk.facts.woken.extend(program.units().map(|(id, _)| id));
        walk.spread();
        walk
    }

    /// Only the imports of procedural macros stay dead, which could not compile.
    pub fn keep_the_rest(&mut self) {
        let program = self.program;
        let is_proc_macro = |id: UnitId| program.crate_of(id).target.is_proc_macro;
        for (id, unit) in program.units() {
            let mut targets = program.imported(id).iter().flat_map(Resolution::units);
            let goes_with_imports = matches!(unit.kind, UnitKind::Use);
            if !is_proc_macro(id) && !targets.any(is_proc_macro) && !goes_with_imports {
                self.mark(id, Reason::Unshaken);
            }
        }
        self.spread();
    }

    fn mark(&mut self, id: UnitId, reason: Reason) {
        if self.reasons[id.0].is_none() {
            self.reasons[id.0] = Some(reason);
            self.facts.learn(Fact::Live(id), id);
            self.unvisited.push_back(id);
        }
    }

    fn mark_all(&mut self, found: &Resolution, user: UnitId) {
        found.units().for_each(|id| self.mark(id, Reason::NamedBy(user)));
        found.via.iter().for_each(|&id| self.mark(id, Reason::OnTheWayFrom(user)));
    }

    fn spread(&mut self) {
        loop {
            while let Some(id) = self.unvisited.pop_front() {
                self.visit(id);
            }
            let Some(id) = self.facts.woken.pop_front() else { return };
            if self.reasons[id.0].is_none()
                && let Some(reason) =
                    self.facts.try_rule(id, |facts| self.rules.reason_to_keep(id, facts))
            {
                self.mark(id, reason);
            }
        }
    }

    fn visit(&mut self, id: UnitId) {
        let program = self.program;
        let unit = &program[id];
        for mention in &unit.mentions {
            self.follow(id, mention);
        }
        unit.parent.into_iter().for_each(|parent| self.mark(parent, Reason::Holds(id)));
        for &child in &unit.children {
            if self.rules.goes_with_parent(child) {
                self.mark(child, Reason::PartOf(id));
            }
        }
        // An impl's member compiles only beside the trait's.
        for declared in self.rules.declarations_of(unit) {
            self.mark(declared, Reason::Declares(id));
        }
        if let Some(origin) = self.rules.templates.origin(id) {
            self.facts.learn(Fact::TemplateKept(origin), id);
        }
        match &unit.kind {
            // Lookups have marked what they needed of an import that can be dropped.
            UnitKind::Import(import)
                if import.form == ImportForm::ExternCrate || self.rules.goes_with_parent(id) =>
            {
                program.imported(id).iter().for_each(|found| self.mark_all(found, id));
            }
            UnitKind::Call(Callee::Opaque) => self.visit_opaque(id),
            UnitKind::Call(Callee::Std("stringify")) => self.keep_templates_in(id, id),
            _ => {}
        }
    }

    fn visit_opaque(&mut self, call: UnitId) {
        let program = self.program;
        let (words, mut macros) = program.words_behind(call);
        macros.retain(|&id| !program.crate_of(id).target.is_proc_macro);
        let spelled = program.spelled_by(&words, call);
        for &id in spelled.units().collect::<Vec<_>>().iter().chain(&spelled.via).chain(&macros) {
            self.mark(id, Reason::SpelledBy(call));
        }
        macros.into_iter().chain([call]).for_each(|id| self.keep_templates_in(id, call));
    }

    /// For a call whose copies of them we cannot see.
    fn keep_templates_in(&mut self, holder: UnitId, call: UnitId) {
        for origin in self.rules.templates.within(&self.program[holder]) {
            self.facts.learn(Fact::TemplateKept(origin), call);
        }
    }

    fn follow(&mut self, user: UnitId, mention: &Mention<'a>) {
        let program = self.program;
        match mention {
            Mention::Method(name, site, call) => {
                let receiver = call.and_then(|call| receivers::type_of(program, user, call));
                let how = match receiver {
                    Some(own) if self.rules.has_own_method(own, name) => MemberUse::On(own),
                    _ => MemberUse::Method,
                };
                self.use_member(user, name, how, *site);
            }
            Mention::Member(name, site) => self.use_member(user, name, MemberUse::AnyType, *site),
            Mention::Pattern(path, site) => {
                let found = program.resolve(path, Namespace::Value, *site);
                let may_match = |definition: &Definition| match *definition {
                    Definition::Unit(id) => program[id].node.kind() != Kind::FN,
                    Definition::Foreign(name) => name.starts_with(char::is_uppercase),
                };
                // Even a function matters here, if it hides a constant.
                if found.definitions.iter().any(may_match)
                    || self.rules.may_name_a_constant(path.segments[0].name())
                {
                    self.mark_all(&found, user);
                }
            }
            Mention::Object(path, site) => {
                self.use_as_objects(&program.resolve(path, Namespace::Type, *site), user)
            }
            Mention::Path(path, namespace, site) => {
                let found = program.resolve(path, *namespace, *site);
                self.mark_all(&found, user);
                if !self.is_header_of_empty_impl(user, path) {
                    found.units().for_each(|id| self.facts.learn(Fact::TraitNamed(id), user));
                }
                self.use_members(user, path, &found, *site);
            }
        }
    }

    /// A trait's vtable has its supertraits' methods too.
    fn use_as_objects(&mut self, found: &Resolution, user: UnitId) {
        let program = self.program;
        for id in found.units().filter(|&id| matches!(program[id].kind, UnitKind::Trait)) {
            if self.facts.holds(Fact::TraitObject(id)) {
                continue;
            }
            self.facts.learn(Fact::TraitObject(id), user);
            for mention in &program[id].mentions {
                if let Mention::Path(path, Namespace::Type, site) = mention {
                    self.use_as_objects(&program.resolve(path, Namespace::Type, *site), user);
                }
            }
        }
    }

    /// `impl<T: Iterator> Extension for T {}` brings the trait's methods into nobody's scope.
    fn is_header_of_empty_impl(&self, user: UnitId, path: &Path) -> bool {
        let unit = &self.program[user];
        let is_empty_impl = matches!(unit.kind, UnitKind::Impl) && unit.children.is_empty();
        let first = |node: Node| node.tokens()[0].start;
        is_empty_impl
            && unit.impl_header().0.map(first) == path.segments.first().map(|token| token.start)
    }

    fn use_members(&mut self, user: UnitId, path: &Path<'a>, found: &Resolution<'a>, site: Site) {
        let program = self.program;
        // In `u8::zero()`, a module of that name hides the type only if it has a `zero`.
        let count = match &path.segments[..] {
            // The index does not know that a generic parameter hides a module.
            [first, rest @ ..]
                if found.members < rest.len() && self.is_parameter(user, first.name()) =>
            {
                rest.len()
            }
            _ if found.definitions.is_empty() => 1,
            _ => found.members,
        };
        let members = &path.segments[path.segments.len().saturating_sub(count)..];
        let Some((first, rest)) = members.split_first() else { return };
        let mut uses = vec![MemberUse::Somehow];
        for &definition in &found.definitions {
            match definition {
                Definition::Unit(id) if matches!(program[id].kind, UnitKind::Alias) => {
                    uses.push(MemberUse::AnyType)
                }
                Definition::Unit(id) => uses.push(MemberUse::On(id)),
                Definition::Foreign("Self") => uses.extend(self.uses_on_self(user)),
                Definition::Foreign(_) => {}
            }
        }
        uses.into_iter().for_each(|how| self.use_member(user, first.name(), how, site));
        rest.iter().for_each(|name| self.use_member(user, name.name(), MemberUse::AnyType, site));
    }

    fn is_parameter(&self, user: UnitId, name: &str) -> bool {
        let outward = self.program.outward(user).map(|id| &self.program[id]);
        let items = outward.take_while(|unit| !matches!(unit.kind, UnitKind::Module(_)));
        items.flat_map(Unit::parameters).any(|parameter| parameter == name)
    }

    /// `Self` is the type that the nearest impl is for, or that is being defined.
    fn uses_on_self(&self, user: UnitId) -> Vec<MemberUse> {
        let nearest = self.program.outward(user).find_map(|id| match self.program[id].kind {
            UnitKind::Type(_) => Some(vec![id]),
            _ => Some(self.rules.header(id)?.own_types.clone()),
        });
        match nearest {
            Some(types) if types.is_empty() => vec![MemberUse::AnyType],
            types => types.into_iter().flatten().map(MemberUse::On).collect(),
        }
    }

    fn use_member(&mut self, user: UnitId, name: &'a str, how: MemberUse, site: Site) {
        self.facts.learn(Fact::Used(name, how), user);
        self.facts.learn(Fact::Used(name, MemberUse::Somehow), user);
        if !self.looked_up.insert((site.scope, name)) {
            return;
        }
        let providers = self.traits.providers(name, site);
        for id in providers.traits {
            // If the trait has no such member, a macro in it may write one.
            match self.rules.members_named(id, name).to_vec() {
                none if none.is_empty() => self.mark(id, Reason::NameUsedBy(user)),
                members => {
                    members.into_iter().for_each(|id| self.mark(id, Reason::NameUsedBy(user)))
                }
            }
        }
        providers.via.into_iter().for_each(|id| self.mark(id, Reason::OnTheWayFrom(user)));
    }
}
