//! Marks what is live, starting from `main`.
//!
//! A path marks what it resolves to. Without types, a method call could mean any method of that
//! name, so a member is live once its type or trait is live and live code has used its name.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::impls::Header;
use super::std_traits;
use super::templates::Templates;
use crate::error::{Error, Result};
use crate::names::{
    Callee, Definition, ImportForm, Mention, Namespace, Path, Program, Resolution, ScopeId, Site,
    Unit, UnitId, UnitKind,
};
use crate::syntax::{Kind, Token};

/// With one of these, the linker or the runtime finds an item that no code names.
const FOUND_FROM_OUTSIDE: [&str; 6] =
    ["used", "no_mangle", "export_name", "link_section", "global_allocator", "panic_handler"];

/// How live code has used a member's name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Usage {
    /// `value.name()`
    Method,
    /// On a type that we cannot tell.
    AnyType,
    /// On this type or trait.
    On(UnitId),
    /// In any way at all, which may reach a trait through a bound.
    Somehow,
}

type TraitsInSight<'a> = Rc<[(Definition<'a>, Vec<UnitId>)]>;

pub struct Marker<'p, 'a> {
    program: &'p Program<'a>,
    live: Vec<bool>,
    queue: Vec<UnitId>,
    headers: HashMap<UnitId, Header>,
    /// The members of each trait by name.
    members: HashMap<(UnitId, &'a str), Vec<UnitId>>,
    used: HashSet<(&'a str, Usage)>,
    /// Traits that a bound or a `dyn` may bring into sight anywhere.
    named_traits: HashSet<UnitId>,
    in_sight: HashMap<ScopeId, TraitsInSight<'a>>,
    looked_up: HashSet<(ScopeId, &'a str)>,
    pub templates: Templates,
}

impl<'p, 'a> Marker<'p, 'a> {
    pub fn new(program: &'p Program<'a>) -> Self {
        let mut members: HashMap<_, Vec<_>> = HashMap::new();
        let mut headers = HashMap::new();
        for (id, unit) in program.units() {
            if let (Some(owner), Some(name)) = (unit.owner, unit.name) {
                members.entry((owner, name)).or_default().push(id);
            }
            if matches!(unit.kind, UnitKind::Impl) {
                headers.insert(id, Header::of(program, id));
            }
        }
        Self {
            program,
            live: vec![false; program.units().count()],
            queue: Vec::new(),
            headers,
            members,
            used: HashSet::new(),
            named_traits: HashSet::new(),
            in_sight: HashMap::new(),
            looked_up: HashSet::new(),
            templates: Templates::find(program),
        }
    }

    pub fn is_live(&self, unit: UnitId) -> bool {
        self.live[unit.0]
    }

    pub fn keeps_template_of(&self, unit: UnitId) -> bool {
        self.templates.is_kept(unit, &self.live)
    }

    fn mark(&mut self, unit: UnitId) {
        if !std::mem::replace(&mut self.live[unit.0], true) {
            self.queue.push(unit);
        }
    }

    fn mark_all(&mut self, found: &Resolution) {
        found.units().chain(found.via.iter().copied()).for_each(|unit| self.mark(unit));
    }

    pub fn mark_roots(&mut self) {
        let program = self.program;
        for (id, unit) in program.units() {
            let is_in_binary_root = unit.krate == program.binary().id
                && program[program.module_of(unit.site.scope)].parent.is_none();
            let is_entry = is_in_binary_root
                && (unit.parent.is_none() || unit.name == Some("main") && unit.owner.is_none());
            let is_exposed = matches!(unit.kind, UnitKind::Value)
                && unit
                    .node
                    .attributes()
                    .any(|a| FOUND_FROM_OUTSIDE.iter().any(|word| a.mentions(word)));
            if is_entry
                || is_exposed
                || matches!(unit.kind, UnitKind::Call(_))
                    && unit.node.macro_name() == Some("global_asm")
            {
                self.mark(id);
            }
            // `main` may also come through an import.
            if let (true, None, Some(first)) = (is_entry, unit.parent, unit.node.tokens().first()) {
                let main = Path::word(first.with(Kind::IDENT, "main"));
                self.mark_all(&program.resolve(&main, Namespace::Value, unit.site));
            }
        }
    }

    pub fn mark_all_but_proc_macros(&mut self) {
        let program = self.program;
        let is_proc_macro = |id: UnitId| program.crate_of(id).target.is_proc_macro;
        for (id, unit) in program.units() {
            let mut targets = program.imported(id).iter().flat_map(Resolution::units);
            let goes_with_imports = matches!(unit.kind, UnitKind::Use);
            if !is_proc_macro(id) && !targets.any(is_proc_macro) && !goes_with_imports {
                self.mark(id);
            }
        }
    }

    pub fn spread(&mut self) -> Result<()> {
        while !self.queue.is_empty() {
            while let Some(unit) = self.queue.pop() {
                self.visit(unit)?;
            }
            for (id, _) in self.program.units() {
                if !self.is_live(id) && self.is_needed_unnamed(id) {
                    self.mark(id);
                }
            }
        }
        Ok(())
    }

    fn visit(&mut self, id: UnitId) -> Result<()> {
        let program = self.program;
        let unit = &program[id];
        unit.parent.into_iter().for_each(|parent| self.mark(parent));
        for &child in &unit.children {
            if is_part_of_parent(&program[child]) && !self.templates.can_drop(child) {
                self.mark(child);
            }
        }
        // An impl's member compiles only beside the trait's.
        for declared in self.declarations_of(unit) {
            self.mark(declared);
        }
        for mention in &unit.mentions {
            self.follow(id, mention)?;
        }
        match &unit.kind {
            // Lookups have marked what they needed of an import that can be dropped.
            UnitKind::Import(import)
                if unit.is_expanded || import.form == ImportForm::ExternCrate =>
            {
                for found in program.imported(id) {
                    self.refuse_proc_macros(found, &import.path.segments[0])?;
                    self.mark_all(found);
                }
            }
            UnitKind::Call(Callee::Opaque) => {
                let (words, macros) = program.words_behind(id);
                self.mark_all(&program.spelled_by(&words, id));
                for definition in
                    macros.into_iter().filter(|&id| !program.crate_of(id).target.is_proc_macro)
                {
                    self.mark(definition);
                    self.templates.keep_all_in(&program[definition]);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn follow(&mut self, user: UnitId, mention: &Mention<'a>) -> Result<()> {
        let program = self.program;
        match mention {
            Mention::Method(name, site) => self.use_member(name, Usage::Method, *site),
            Mention::Member(name, site) => self.use_member(name, Usage::AnyType, *site),
            Mention::Pattern(path, site) => {
                let found = program.resolve(path, Namespace::Value, *site);
                let may_match = |definition: &Definition| match *definition {
                    Definition::Unit(id) => program[id].node.kind() != Kind::FN,
                    Definition::Foreign(name) => name.starts_with(char::is_uppercase),
                };
                if found.definitions.iter().any(may_match) {
                    self.mark_all(&found);
                }
            }
            Mention::Path(path, namespace, site) => {
                let found = program.resolve(path, *namespace, *site);
                if let Some(last) = path.segments.last() {
                    self.refuse_proc_macros(&found, last)?;
                }
                self.mark_all(&found);
                if !self.is_header_of_empty_impl(user, path) {
                    self.named_traits.extend(found.units());
                }
                self.use_members(user, path, &found, *site);
            }
        }
        Ok(())
    }

    /// `impl<T: Iterator> Extension for T {}` gives nobody sight of the trait's methods.
    fn is_header_of_empty_impl(&self, user: UnitId, path: &Path) -> bool {
        let unit = &self.program[user];
        let is_empty_impl = matches!(unit.kind, UnitKind::Impl) && unit.children.is_empty();
        let first = |node: crate::syntax::Node| node.tokens()[0].start;
        is_empty_impl
            && unit.impl_header().0.map(first) == path.segments.first().map(|token| token.start)
    }

    fn use_members(&mut self, user: UnitId, path: &Path<'a>, found: &Resolution<'a>, site: Site) {
        let program = self.program;
        // In `u8::zero()`, a module of that name hides the type only if it has a `zero`.
        let count = if found.definitions.is_empty() { 1 } else { found.members };
        let members = &path.segments[path.segments.len().saturating_sub(count)..];
        let Some((first, rest)) = members.split_first() else { return };
        let mut usages = vec![Usage::Somehow];
        for &definition in &found.definitions {
            match definition {
                Definition::Unit(id) if matches!(program[id].kind, UnitKind::Alias) => {
                    usages.push(Usage::AnyType)
                }
                Definition::Unit(id) => usages.push(Usage::On(id)),
                Definition::Foreign("Self") => {
                    let enclosing = program.outward(user).find_map(|id| self.headers.get(&id));
                    match enclosing.map(|header| &header.own_types[..]) {
                        Some([]) => usages.push(Usage::AnyType),
                        types => usages.extend(types.into_iter().flatten().copied().map(Usage::On)),
                    }
                }
                Definition::Foreign(_) => {}
            }
        }
        usages.into_iter().for_each(|usage| self.use_member(first.name(), usage, site));
        rest.iter().for_each(|name| self.use_member(name.name(), Usage::AnyType, site));
    }

    fn use_member(&mut self, name: &'a str, usage: Usage, site: Site) {
        self.used.extend([(name, usage), (name, Usage::Somehow)]);
        if !self.looked_up.insert((site.scope, name)) {
            return;
        }
        let program = self.program;
        let in_sight =
            self.in_sight.entry(site.scope).or_insert_with(|| program.traits_in_sight(site).into());
        for (definition, via) in in_sight.clone().iter() {
            let members = match *definition {
                Definition::Unit(id) if self.has_opaque_members(id) => Some(vec![id]),
                Definition::Unit(id) => self.members.get(&(id, name)).cloned(),
                Definition::Foreign(item) => std_traits::may_provide(item, name).then(Vec::new),
            };
            if let Some(members) = members {
                members.iter().chain(via).for_each(|&unit| self.mark(unit));
            }
        }
    }

    fn has_opaque_members(&self, id: UnitId) -> bool {
        let program = self.program;
        program[id]
            .children
            .iter()
            .any(|&child| matches!(program[child].kind, UnitKind::Call(Callee::Opaque)))
    }

    /// For a member of a trait's impl, the trait's members of that name.
    fn declarations_of(&self, unit: &Unit<'a>) -> Vec<UnitId> {
        let header = unit.owner.and_then(|owner| self.headers.get(&owner));
        let traits = header.into_iter().flat_map(|header| &header.traits);
        traits.filter_map(|&id| self.members.get(&(id, unit.name?))).flatten().copied().collect()
    }

    /// Whether what is live so far needs a unit that no path has led to.
    fn is_needed_unnamed(&self, id: UnitId) -> bool {
        let program = self.program;
        let unit = &program[id];
        let parent_is_live = unit.parent.is_some_and(|parent| self.is_live(parent));
        let crate_is_live = || program.root(unit.krate).is_some_and(|root| self.is_live(root));
        if parent_is_live && self.keeps_template_of(id) {
            return true;
        }
        match (&unit.kind, unit.owner) {
            (UnitKind::Impl, _) => self.headers[&id].is_of_trait && self.applies(id),
            (UnitKind::Call(Callee::Opaque), None)
                if !is_part_of_parent(unit) || unit.is_expanded =>
            {
                let in_item_position = program
                    .outward(id)
                    .all(|outer| !matches!(program[outer].kind, UnitKind::Value));
                in_item_position && crate_is_live()
            }
            // Any other `extern` block of the crate may count on the library that this one links.
            (UnitKind::ExternBlock, _) => {
                unit.node.attributes().any(|a| a.mentions("link")) && crate_is_live()
            }
            // Linking these gives slices and floats more methods.
            (UnitKind::Import(import), _) if import.form == ImportForm::ExternCrate => {
                parent_is_live && matches!(import.path.segments[0].text, "std" | "alloc")
            }
            // These two only check something, perhaps about the judge's machine.
            (UnitKind::Call(Callee::Std("compile_error")), _) => parent_is_live,
            (UnitKind::Value, None) => {
                parent_is_live && unit.name.is_none() && unit.site.is_conditional
            }
            (_, Some(owner)) => self.is_member_needed(unit, owner),
            _ => false,
        }
    }

    fn applies(&self, id: UnitId) -> bool {
        self.is_live(id) || self.headers[&id].applies(&self.live)
    }

    fn is_member_needed(&self, member: &Unit<'a>, owner: UnitId) -> bool {
        let header = self.headers.get(&owner);
        if !header.map_or(self.is_live(owner), |_| self.applies(owner)) {
            return false;
        }
        let name = match (&member.kind, member.name) {
            (UnitKind::Call(callee), _) => return *callee == Callee::Opaque,
            (UnitKind::Value, Some(name)) => name,
            _ => return true,
        };
        let is_used = |usage| self.used.contains(&(name, usage));
        match header {
            None => self.named_traits.contains(&owner) && is_used(Usage::Somehow),
            Some(header) if header.is_of_trait => {
                let declared = self.declarations_of(member);
                declared.is_empty() || declared.iter().any(|&id| self.is_live(id))
            }
            Some(header) => {
                let parameters = member.node.child(Kind::PARAM_LIST);
                let takes_self =
                    parameters.is_some_and(|list| list.child(Kind::SELF_PARAM).is_some());
                is_used(Usage::AnyType)
                    || takes_self && is_used(Usage::Method)
                    || header.own_types.iter().any(|&id| is_used(Usage::On(id)))
                    || header.own_types.is_empty() && is_used(Usage::Somehow)
            }
        }
    }

    fn refuse_proc_macros(&self, found: &Resolution, token: &Token) -> Result<()> {
        let program = self.program;
        let macros = found.units().filter(|&id| matches!(program[id].kind, UnitKind::Macro { .. }));
        match macros.map(|id| program.crate_of(id)).find(|krate| krate.target.is_proc_macro) {
            None => Ok(()),
            Some(krate) => {
                let (name, package) = (token.text, &krate.target.package.name);
                let cause = format!(
                    "`{name}` is a procedural macro from the crate {package}, and a single file cannot hold one"
                );
                Err(Error::at(&program.place(token), cause))
            }
        }
    }
}

/// Whether a unit can only be kept or dropped together with the one around it.
fn is_part_of_parent(unit: &Unit) -> bool {
    let list = unit.node.parent().map(|list| list.kind());
    match unit.kind {
        _ if unit.is_expanded || list == Some(Kind::EXTERN_ITEM_LIST) => true,
        UnitKind::Call(_) => {
            !matches!(list, Some(Kind::SOURCE_FILE | Kind::ITEM_LIST | Kind::ASSOC_ITEM_LIST))
        }
        _ => false,
    }
}
