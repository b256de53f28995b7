//! All that rustc is told about one crate, as plain data that any thread can hold.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

#[derive(Clone, Debug, Hash)]
pub struct Unit {
    pub name: String,
    pub crate_type: CrateType,
    /// Its year.
    pub edition: u16,
    pub root: Root,
    /// Each is `name` or `name="value"`.
    pub cfgs: Vec<String>,
    pub variables: Vec<(String, String)>,
    /// By the names that the crate knows them by.
    pub externs: BTreeMap<String, Library>,
    /// Stands for inputs that rustc does not know of, such as the files that a macro reads.
    pub hidden_inputs: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CrateType {
    Binary,
    Library,
    ProcMacro,
}

#[derive(Clone, Debug, Hash)]
pub enum Root {
    File(PathBuf),
    /// A whole crate.
    Text(String),
    /// rustc calls its file `<anon>`, and looks for its modules in `folder`, if that is given.
    Stdin {
        text: String,
        folder: Option<PathBuf>,
    },
}

/// A compiled crate, for others to use.
#[derive(Clone, Debug, Hash)]
pub struct Library {
    /// Its code and its metadata, which may be two files.
    pub(crate) files: Vec<PathBuf>,
    /// Where it lies, and all that it uses in turn.
    pub(crate) folders: BTreeSet<PathBuf>,
    /// Changes when its files are rebuilt in place.
    pub(crate) stamp: u64,
    /// Whether it was built with debug assertions, and with overflow checks.
    pub(crate) checks: [bool; 2],
}

/// What rustc is run for.
#[derive(Clone, Debug, Hash)]
pub enum Goal {
    /// Type-check it, with rustc's usual lints.
    Check,
    /// Type-check it, with only these lints or groups, as warnings.
    Lint(Vec<String>),
    /// Unoptimised LLVM IR with the cfgs of `rustc -O`, and symbols that spell out their types.
    LlvmIr,
    /// Build a changed copy of a procedural macro, as Cargo has built the original.
    CopyOf(Library),
    /// Only run its procedural macros. They may read any file, so this is never cached.
    RunMacros,
    /// Build it as a judge does.
    Executable { stack_bytes: u64 },
    /// Build it with overflow checks and line numbers, and otherwise with the cfgs of `rustc -O`.
    OverflowChecks { stack_bytes: u64 },
}

impl Goal {
    /// Procedural macros run on this machine, and not on a judge.
    pub(super) fn is_for_macros(&self) -> bool {
        matches!(self, Self::CopyOf(_) | Self::RunMacros)
    }
}

impl Unit {
    pub fn new(name: &str, crate_type: CrateType, edition: u16, root: Root) -> Self {
        let (cfgs, variables, externs, hidden_inputs) = Default::default();
        Self {
            name: name.into(),
            crate_type,
            edition,
            root,
            cfgs,
            variables,
            externs,
            hidden_inputs,
        }
    }
}
