//! What a path leads to, and how it got there.

use super::UnitId;
use crate::krate::CrateId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Namespace {
    Type,
    Value,
    Macro,
}

impl Namespace {
    pub const ALL: [Self; 3] = [Self::Type, Self::Value, Self::Macro];
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Definition<'a> {
    Unit(UnitId),
    /// Something of this name outside the index: in std, a generic parameter or a variable.
    Foreign(&'a str),
}

/// How a path's first segment was found.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Start {
    #[default]
    Unknown,
    InScope,
    /// At the crate's root, as edition 2015 reads imports and `::name`.
    CrateRoot,
    /// Among the dependencies, or through this `extern crate` at the root. `None` is a part of std.
    Extern {
        krate: Option<CrateId>,
        item: Option<UnitId>,
    },
    /// A `macro_rules!` further up in the text.
    Textual,
    /// Through `#[macro_use] extern crate`.
    MacroUse,
}

#[derive(Clone, Default, PartialEq)]
pub struct Resolution<'a> {
    pub definitions: Vec<Definition<'a>>,
    /// The imports and modules on the way.
    pub via: Vec<UnitId>,
    pub start: Start,
    /// How many segments are left over, as members of the definitions: 1 for `Grid::new`.
    pub members: usize,
    /// Nothing was found, but a glob from std or an opaque macro call might supply the name.
    pub(super) is_guess: bool,
}

impl Resolution<'_> {
    pub fn units(&self) -> impl Iterator<Item = UnitId> {
        self.definitions.iter().filter_map(|definition| match definition {
            Definition::Unit(id) => Some(*id),
            Definition::Foreign(_) => None,
        })
    }
}
