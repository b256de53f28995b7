//! Which variables a phrase is about.

use regex_lite::Captures;

use super::Reader;
use crate::formula::{Variable, has_relation};
use crate::layout::FieldId;

impl Reader<'_> {
    /// What a phrase at this place is said of: the names before it, or else those after it, or else
    /// the variables that were brought in last.
    pub(super) fn subjects(&self, at: usize, suits: &dyn Fn(FieldId) -> bool) -> Vec<FieldId> {
        let suitable = |ids: Vec<FieldId>| {
            Some(ids.into_iter().filter(|&id| suits(id)).collect::<Vec<_>>())
                .filter(|it| !it.is_empty())
        };
        let fields = &self.layout.fields;
        let latest = (0..fields.len())
            .filter(|&id| suits(id) && (self.scope.is_none() || fields[id].sentence <= self.index));
        let sentence = latest.clone().map(|id| fields[id].sentence).max();
        let named = suitable(self.named_before(at, suits))
            .or_else(|| self.names_in(&self.text[at..]).into_iter().find_map(suitable));
        named
            .unwrap_or_else(|| latest.filter(|&id| Some(fields[id].sentence) == sentence).collect())
    }

    pub(super) fn named_before(&self, at: usize, suits: &dyn Fn(FieldId) -> bool) -> Vec<FieldId> {
        let groups =
            self.names_in(&self.text[..self.text.floor_char_boundary(at)]).into_iter().rev();
        groups
            .map(|ids| ids.into_iter().filter(|&id| suits(id)).collect::<Vec<_>>())
            .find(|ids| !ids.is_empty())
            .unwrap_or_default()
    }

    /// Each group of names, such as "$a$, $b$ and $c$". A length is none.
    pub(super) fn names_in(&self, text: &str) -> Vec<Vec<FieldId>> {
        let groups = regex!(r"(length (?:of |is )?)?\$[^$]+\$(?:,? (?:and )?\$[^$]+\$)*")
            .captures_iter(text);
        let group = |found: Captures| {
            let is_length = found.get(1).is_some_and(|it| {
                !it.as_str().contains("of")
                    || !text.trim_start().to_lowercase().starts_with("the length")
            });
            let formulas =
                found[0].split('$').skip(1).step_by(2).filter(|it| !has_relation(it) && !is_length);
            let names =
                formulas.flat_map(|it| regex!(r"([A-Za-z]+)(?:_\{([^}]*)\})?").captures_iter(it));
            let variable = |it: Captures| Variable {
                name: it[1].to_owned(),
                index: it.get(2).map_or("", |_| "i").to_owned(),
            };
            let mut ids: Vec<_> =
                names.flat_map(|it| self.layout.find(&variable(it), self.scope)).collect();
            ids.sort_unstable();
            ids.dedup();
            ids
        };
        groups.map(group).filter(|ids| !ids.is_empty()).collect()
    }
}
