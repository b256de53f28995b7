//! An index of the whole program: its items, what each one mentions, and what a path leads to.
//!
//! It knows no types. Where a name could mean several things, it gives them all.

mod calls;
mod collect;
mod lookup;
mod mentions;
mod opaque;
mod resolution;
mod resolve;
mod sight;
mod unit;

use std::collections::HashMap;
use std::iter::successors;
use std::ops::Index;

pub use mentions::{Mention, Path};
pub use resolution::{Definition, Namespace, Resolution, Start};
use unit::Scope;
pub use unit::{Callee, Import, ImportForm, ScopeId, Site, Unit, UnitId, UnitKind};

use crate::error::Result;
use crate::krate::{Crate, CrateId};
use crate::source::Place;
use crate::syntax::{Token, Tree};

/// Owns the trees that a [`Program`] points into.
pub type Forest<'a> = typed_arena::Arena<Tree<'a>>;

pub struct Program<'a> {
    pub crates: &'a [Crate],
    units: Vec<Unit<'a>>,
    scopes: Vec<Scope<'a>>,
    roots: HashMap<CrateId, UnitId>,
    /// What each import leads to, by namespace.
    imports: HashMap<UnitId, [Resolution<'a>; 3]>,
    macros: HashMap<(CrateId, &'a str), Vec<UnitId>>,
    /// The `extern crate` items at each crate's root.
    extern_crates: HashMap<CrateId, Vec<UnitId>>,
    /// Each macro's calls.
    calls: HashMap<UnitId, Vec<UnitId>>,
}

impl<'a> Program<'a> {
    pub fn index(crates: &'a [Crate], forest: &'a Forest<'a>) -> Result<Self> {
        let mut program = Self {
            crates,
            units: Vec::new(),
            scopes: Vec::new(),
            roots: HashMap::new(),
            imports: HashMap::new(),
            macros: HashMap::new(),
            extern_crates: HashMap::new(),
            calls: HashMap::new(),
        };
        let mut expander = calls::Expander::new(forest);
        for krate in crates.iter().filter(|krate| krate.needed) {
            let first = program.units.len();
            program.add_crate(krate, forest.alloc(krate.parse()?).root());
            expander.expand_all(&mut program, first);
        }
        Ok(program)
    }

    pub fn units(&self) -> impl Iterator<Item = (UnitId, &Unit<'a>)> {
        self.units.iter().enumerate().map(|(index, unit)| (UnitId(index), unit))
    }

    /// A unit and all that it lies in, from the inside out.
    pub fn outward(&self, unit: UnitId) -> impl Iterator<Item = UnitId> {
        successors(Some(unit), |&id| self[id].parent)
    }

    pub fn root(&self, krate: CrateId) -> Option<UnitId> {
        self.roots.get(&krate).copied()
    }

    pub fn binary(&self) -> &'a Crate {
        &self.crates[self.crates.len() - 1]
    }

    pub fn crate_of(&self, unit: UnitId) -> &'a Crate {
        &self.crates[self[unit].krate.0]
    }

    /// The module that a scope is, or lies in.
    pub fn module_of(&self, scope: ScopeId) -> UnitId {
        self.scopes[scope.0].module
    }

    pub fn calls_of(&self, definition: UnitId) -> impl Iterator<Item = UnitId> {
        self.calls.get(&definition).into_iter().flatten().copied()
    }

    /// A crate's `macro_rules!` of this name, wherever they stand.
    pub fn macros_named(&self, krate: CrateId, name: &'a str) -> &[UnitId] {
        self.macros.get(&(krate, name)).map_or(&[], Vec::as_slice)
    }

    /// Whether a cfg that is left to the judge may switch a unit off.
    pub fn is_conditional(&self, unit: UnitId) -> bool {
        self.outward(unit).any(|id| self[id].site.is_conditional)
    }

    pub fn is_in_macro_definition(&self, token: &Token) -> bool {
        let definitions = self.macros.values().flatten().map(|&id| &self[id]);
        let mut written = definitions.filter(|unit| unit.krate == token.krate && !unit.is_expanded);
        written.any(|unit| unit.node.range().contains(&token.start))
    }

    pub fn place(&self, token: &Token) -> Place {
        self.crates[token.krate.0].source.place(token.start)
    }
}

impl<'a> Index<UnitId> for Program<'a> {
    type Output = Unit<'a>;

    fn index(&self, id: UnitId) -> &Unit<'a> {
        &self.units[id.0]
    }
}
