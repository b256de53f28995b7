//! The chain of uses from `main` that keeps an item.

use std::fmt::Write;
use std::iter::successors;

use super::{Marks, Reason};
use crate::error::{Error, Result};
use crate::names::{ProgramIndex, UnitId, UnitKind};
use crate::source::shown;

/// A name such as `new` may have hundreds of owners.
const MAX_CHAINS: usize = 5;

impl Marks {
    /// `name` is the end of a path: `new`, `Grid::new`, `kit::grid` or a crate's name.
    pub fn why(&self, program: &ProgramIndex, name: &str) -> Result<String> {
        let (kept, dropped): (Vec<UnitId>, Vec<UnitId>) =
            named(program, name).into_iter().partition(|&id| self.is_live(id));
        if kept.is_empty() && dropped.is_empty() {
            let cause =
                format!("neither the program nor a crate that it names has an item `{name}`");
            return Err(Error::Setup(cause));
        }
        let mut paragraphs: Vec<String> = match &kept[..] {
            [] => dropped
                .iter()
                .take(MAX_CHAINS)
                .map(|&id| format!("{} is dropped: main does not reach it\n", program.describe(id)))
                .collect(),
            _ => kept.iter().take(MAX_CHAINS).map(|&id| self.chain(program, id)).collect(),
        };
        let more = kept.len() + dropped.len() - paragraphs.len();
        if more > 0 {
            let kept = kept.len().saturating_sub(MAX_CHAINS);
            paragraphs.push(format!(
                "{more} more of this name, {kept} of them kept; a longer path picks one\n"
            ));
        }
        Ok(paragraphs.join("\n"))
    }

    fn chain(&self, program: &ProgramIndex, id: UnitId) -> String {
        let link = |id: UnitId| Some((id, self.reason(id)?));
        let mut links: Vec<_> = successors(link(id), |(_, reason)| link(reason.cause()?)).collect();
        links.retain(|&(id, _)| !matches!(program[id].kind, UnitKind::Expansion | UnitKind::Use));
        let steps = links.iter().rev().map(|&(id, reason)| {
            (format!("{} {}", reason.verb(), program.describe(id)), program.place_of(id))
        });
        let steps: Vec<_> = steps.collect();
        let width = steps.iter().map(|(step, _)| step.chars().count()).max().unwrap_or_default();
        let mut text = format!("{} is kept:\n", program.describe(id));
        for (step, place) in steps {
            let (file, line) = (shown(place.path()).display(), place.line());
            let _ = writeln!(text, "  {step:width$}  {file}:{line}");
        }
        text
    }
}

fn named(program: &ProgramIndex, name: &str) -> Vec<UnitId> {
    let wanted = name.trim_end_matches(['!', '(', ')']).replace('-', "_").replace("r#", "");
    let wanted: Vec<&str> = wanted.trim_start_matches("::").split("::").collect();
    let is_match = |id: UnitId| {
        let mut path = program.path_of(id);
        // A crate's items are often named through a re-export, so its modules may be left out.
        let is_in_crate = path[0] == wanted[0];
        let rest = if is_in_crate && wanted.len() > 1 { &wanted[1..] } else { &wanted[..] };
        path.drain(..path.len().saturating_sub(rest.len()));
        path == rest
    };
    let items = program.units().filter(|(_, unit)| {
        unit.as_import().is_none() && (unit.name == wanted.last().copied() || unit.parent.is_none())
    });
    items.map(|(id, _)| id).filter(|&id| is_match(id)).collect()
}

impl Reason {
    /// What the unit before does to this one.
    pub fn verb(self) -> &'static str {
        match self {
            Self::Entry => "the program starts at",
            Self::FoundFromOutside => "the linker finds",
            Self::Unshaken => "without shaking, nothing drops",
            Self::NamedBy(_) => "which names",
            Self::OnTheWayFrom(_) => "which looks a name up through",
            Self::NameUsedBy(_) => "which uses the name of",
            Self::SpelledBy(_) => "which we cannot expand, and may name",
            Self::Holds(_) => "which lies in",
            Self::PartOf(_) => "which includes",
            Self::Declares(_) => "which is declared by",
            Self::InVtableFor(_) => "which needs a vtable with",
            Self::Implements(_) => "which brings in",
            Self::SharesTextWith(_) => "which shares a macro's text with",
            Self::MayAffect(_) => "which may depend on",
        }
    }
}
