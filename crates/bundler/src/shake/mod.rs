//! Stage 4: finds what the program can reach, and drops the rest.
//!
//! `walk` follows paths from `main`. `rules` says what else must stay, such as an impl, which
//! nothing names. `sweep` then deletes the text of all that neither has marked.
//!
//! In goes the index of the program, and out come the marks, and from them the cuts. If `main` calls
//! only `gcd`, then `use kit::{gcd, lcm}` becomes `use kit::gcd`, and `fn lcm` goes.

mod facts;
mod impls;
mod receivers;
mod rules;
mod sweep;
mod templates;
mod walk;
mod why;

use facts::{Fact, Reason};
use walk::Marker;

use crate::error::Result;
use crate::krate::{Crate, CrateEdits};
use crate::names::{ProgramIndex, UnitId};

/// Which units are live, and why.
pub struct Marks {
    reasons: Vec<Option<Reason>>,
    /// What `main` reaches; all that is live, unless the program is not to be shaken.
    reached: Vec<bool>,
    /// For each item that goes from a macro's body or arguments, one unit that is a copy of it.
    dead_templates: Vec<UnitId>,
}

/// With `keep_all`, what `main` does not reach is live too.
pub fn mark(program: &ProgramIndex, keep_all: bool) -> Marks {
    let mut walk = Marker::from_main(program);
    let reached = walk.reasons.iter().map(Option::is_some).collect();
    if keep_all {
        walk.keep_the_rest();
    }
    let templates = walk.rules.templates.all();
    let dead = templates.filter(|&(origin, _)| !walk.facts.holds(Fact::TemplateKept(origin)));
    Marks { dead_templates: dead.map(|(_, copy)| copy).collect(), reached, reasons: walk.reasons }
}

impl Marks {
    pub fn is_live(&self, unit: UnitId) -> bool {
        self.reasons[unit.0].is_some()
    }

    pub fn reason(&self, unit: UnitId) -> Option<Reason> {
        self.reasons[unit.0]
    }

    pub fn is_reached(&self, unit: UnitId) -> bool {
        self.reached[unit.0]
    }

    pub fn cuts(&self, program: &ProgramIndex) -> Cuts {
        let is_needed = |krate: &Crate| program.root(krate.id).is_some_and(|id| self.is_live(id));
        let needed = program.crates.iter().map(is_needed).collect();
        Cuts { edits: sweep::sweep(program, self), needed }
    }
}

/// What shaking takes out of the crates.
pub struct Cuts {
    edits: CrateEdits,
    /// By crate: whether anything is left of it.
    needed: Vec<bool>,
}

impl Cuts {
    pub fn apply(self, crates: &mut [Crate]) -> Result<()> {
        self.edits.apply(crates)?;
        for krate in crates {
            krate.needed = self.needed[krate.id.0];
            krate.dependencies.retain(|_, dependency| self.needed[dependency.0]);
        }
        Ok(())
    }
}
