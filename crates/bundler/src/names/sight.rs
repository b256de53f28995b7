//! Which traits' methods can be called at a site.

use std::collections::HashSet;

use super::{Definition, Namespace, Program, Resolution, ScopeId, Site, UnitId, UnitKind};

impl<'a> Program<'a> {
    /// All that may be a trait in sight at a site, with the imports that bring each in.
    /// A glob from std appears under the name of its module.
    pub fn traits_in_sight(&self, site: Site) -> Vec<(Definition<'a>, Vec<UnitId>)> {
        let mut traits = Vec::new();
        let mut followed = HashSet::new();
        let lexical = std::iter::successors(Some(site.scope), |scope| self.scopes[scope.0].outer);
        let mut scopes: Vec<(ScopeId, Vec<UnitId>)> =
            lexical.map(|scope| (scope, Vec::new())).collect();
        while let Some((scope, way)) = scopes.pop() {
            let data = &self.scopes[scope.0];
            let visible = |id: &&UnitId| self.is_visible(**id, site);
            for &id in data.names.values().flatten().filter(visible) {
                let mut found = Resolution::default();
                self.take(id, Namespace::Type, &mut found);
                for &definition in &found.definitions {
                    let may_be_trait = match definition {
                        Definition::Unit(id) => matches!(self[id].kind, UnitKind::Trait),
                        Definition::Foreign(name) => name.starts_with(char::is_uppercase),
                    };
                    traits.extend(
                        may_be_trait.then(|| (definition, [&way[..], &found.via].concat())),
                    );
                }
            }
            if data.has_opaque_call {
                traits.push((Definition::Foreign("prelude"), way.clone()));
            }
            for &glob in data.globs.iter().filter(visible).filter(|&&glob| followed.insert(glob)) {
                let Some(source) = self.imported(glob).first() else { continue };
                let way =
                    [&way[..], &[glob], &source.via, &source.units().collect::<Vec<_>>()].concat();
                for &definition in &source.definitions {
                    match self.scope_behind(definition) {
                        Some(inner) => scopes.push((inner, way.clone())),
                        None => traits.push((definition, way.clone())),
                    }
                }
            }
        }
        traits
    }
}
