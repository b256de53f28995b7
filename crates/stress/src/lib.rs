//! Looks for an input on which a solution fails.
//!
//! A [`Plan`] goes into [`search`]. [`Event`]s come out while it runs, and one [`Summary`] at its end.
//! It prints nothing, and saves nothing but its cache of large inputs.
//!
//! This crate serves the project's own tools, and its interface may change with any release.

// The search, and its steps.
mod compare;
mod large;
mod overflow;
mod search;
mod small;

// What they share.
mod command_source;
mod extremes;
mod finding;
mod invariants;
pub mod lab_messages;
mod large_inputs;
mod parallel;
mod plan;
mod reference;
mod schedule;
mod shrink;
mod trial;

pub use command_source::CommandSource;
pub use compare::Compared;
pub use extremes::{Extreme, Extremes};
pub use finding::{Fault, Finding, Step};
pub use large_inputs::LargeInputs;
pub use overflow::CheckedSolver;
pub use plan::{Event, Plan, Summary};
pub use reference::{BadReference, Reference};
pub use search::{retry, search};
pub use shrink::shrink;
pub use small::{SmallSearch, SmallStats};
pub use trial::{Subject, Timeout, Trial};
