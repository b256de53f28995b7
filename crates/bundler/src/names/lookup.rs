//! Looks for one name in one scope, and through its globs.

use std::collections::HashMap;

use super::resolution::{Definition, Namespace, Resolution};
use super::unit::Visibility;
use super::{Program, ScopeId, Site, UnitId, UnitKind};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Found {
    No,
    /// There is a glob from std, or a macro that we could not expand.
    Perhaps,
    /// Something has that name, but it may not hide what lies further out.
    Yes,
    Surely,
}

pub(super) struct Search<'a> {
    pub name: &'a str,
    pub namespace: Namespace,
    pub site: Site,
    /// An import does not see itself.
    pub importer: Option<UnitId>,
    pub visited: HashMap<ScopeId, Found>,
}

impl<'a> Program<'a> {
    /// What a scope knows by a name, in any namespace, as seen from inside it.
    pub(super) fn named_in(
        &self,
        scope: ScopeId,
        name: &'a str,
    ) -> impl Iterator<Item = Resolution<'a>> {
        let site = Site { scope, position: 0, macro_reach: 0, is_conditional: false };
        Namespace::ALL.into_iter().filter_map(move |namespace| {
            let mut search =
                Search { name, namespace, site, importer: None, visited: HashMap::new() };
            let mut found = Resolution::default();
            (self.find_in(scope, &mut search, &mut found) >= Found::Yes).then_some(found)
        })
    }

    pub(super) fn find_in(
        &self,
        scope: ScopeId,
        search: &mut Search<'a>,
        found: &mut Resolution<'a>,
    ) -> Found {
        let data = &self.scopes[scope.0];
        let mut best = if data.has_opaque_call { Found::Perhaps } else { Found::No };
        for &id in data.names.get(search.name).into_iter().flatten() {
            if search.importer != Some(id) && self.is_visible(id, search.site) {
                best = best.max(self.take(id, search.namespace, found));
            }
        }
        if best == Found::Surely || data.globs.is_empty() {
            return best;
        }
        if let Some(&before) = search.visited.get(&scope) {
            return before.max(best);
        }
        search.visited.insert(scope, best);
        for &glob in &data.globs {
            let Some(source) = self.imported(glob).first() else { continue };
            if search.importer == Some(glob) || !self.is_visible(glob, search.site) {
                continue;
            }
            for &definition in &source.definitions {
                let through = match self.scope_behind(definition) {
                    Some(inner) => self.find_in(inner, search, found).min(Found::Yes),
                    None => Found::Perhaps,
                };
                if through > Found::No {
                    found.via.push(glob);
                    found.via.extend(&source.via);
                    found.via.extend(source.units());
                }
                best = best.max(through);
            }
        }
        search.visited.insert(scope, best);
        best
    }

    /// Adds what a unit of the right name stands for in a namespace.
    pub(super) fn take(
        &self,
        id: UnitId,
        namespace: Namespace,
        found: &mut Resolution<'a>,
    ) -> Found {
        let unit = &self[id];
        let is_sure = match (&unit.kind, namespace) {
            (UnitKind::Import(_), _) => {
                let target = self.imported(id).get(namespace as usize);
                let Some(target) = target.filter(|target| !target.definitions.is_empty()) else {
                    return Found::No;
                };
                found.via.push(id);
                found.via.extend(&target.via);
                if target.is_guess {
                    return Found::Perhaps;
                }
                found.definitions.extend(&target.definitions);
                // We cannot tell which namespaces a name from std fills.
                target.units().next().is_some() && target.members == 0
            }
            (UnitKind::Type(_), Namespace::Value) => {
                found.definitions.push(Definition::Unit(id));
                false
            }
            (
                UnitKind::Module(_) | UnitKind::Type(_) | UnitKind::Alias | UnitKind::Trait,
                Namespace::Type,
            )
            | (UnitKind::Value, Namespace::Value)
            | (UnitKind::Macro { .. }, Namespace::Macro) => {
                found.definitions.push(Definition::Unit(id));
                true
            }
            _ => return Found::No,
        };
        if is_sure && !unit.site.is_conditional { Found::Surely } else { Found::Yes }
    }

    pub(super) fn scope_behind(&self, definition: Definition) -> Option<ScopeId> {
        match definition {
            Definition::Unit(id) => match self[id].kind {
                UnitKind::Module(scope) | UnitKind::Type(Some(scope)) => Some(scope),
                _ => None,
            },
            Definition::Foreign(_) => None,
        }
    }

    pub(super) fn is_visible(&self, id: UnitId, from: Site) -> bool {
        let viewer = self.module_of(from.scope);
        match self[id].visibility {
            Visibility::Public => true,
            Visibility::Restricted => self[id].krate == self[viewer].krate,
            Visibility::Private => {
                let home = self.module_of(self[id].site.scope);
                self.outward(viewer).any(|outer| outer == home)
            }
        }
    }
}
