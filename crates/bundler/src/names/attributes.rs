//! Attributes that a procedural macro reads. One that the judge provides is never expanded here.

use super::collect::Context;
use super::{ProgramIndex, UnitId, UnitKind};
use crate::syntax::{Attribute, lists};

const BUILT_IN: &str = "allow automatically_derived cfg cfg_attr clippy cold default deny \
    deprecated derive diagnostic doc expect export_name forbid global_allocator inline link \
    link_name link_section macro_export macro_use must_use no_implicit_prelude no_mangle \
    non_exhaustive path repr rustfmt target_feature track_caller unsafe used warn";

impl<'a> ProgramIndex<'a> {
    /// An impl, trait or module that such a macro rewrites may become anything.
    pub fn is_rewritten_by_attribute(&self, id: UnitId) -> bool {
        let unit = &self[id];
        matches!(unit.kind, UnitKind::Impl | UnitKind::Trait | UnitKind::Module(_))
            && unit.node.attributes().any(|attribute| self.is_for_a_macro(id, attribute))
    }

    /// Takes each word in its arguments as a name of every kind.
    pub(super) fn mention_in_attribute(&mut self, attribute: Attribute<'a>, context: Context) {
        if !self.is_for_a_macro(context.unit, attribute) {
            return;
        }
        for token in attribute.meta {
            for word in self.words_in(token) {
                self.mention_as_anything(context.unit, word, context.site);
            }
        }
        if self.is_rewritten_by_attribute(context.unit) {
            let scope = self[context.unit].site.scope;
            self.scopes[scope.0].has_opaque_call = true;
        }
    }

    fn is_for_a_macro(&self, id: UnitId, attribute: Attribute) -> bool {
        !self.crate_of(id).provided.is_empty()
            && !attribute.is_inner()
            && !lists(BUILT_IN, attribute.name())
    }
}
