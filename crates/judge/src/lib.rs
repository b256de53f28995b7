//! Runs a program on a problem's cases, under its limits, to a verdict.
//!
//! A [`Workspace`] holds [`Problem`]s. A problem's [`Metadata`] gives its [`Rules`], which judge a
//! [`Program`] on a [`Case`].

mod case;
mod compare;
mod lookup;
mod metadata;
mod os;
mod problem;
mod program;
mod rules;
mod text;
mod verdict;
mod workspace;

pub use case::{Case, Cases};
pub use metadata::Metadata;
pub use os::tether;
pub use problem::{Problem, Target};
pub use program::{Limits, Program, Usage};
pub use rules::{Execution, Rules};
pub use text::{decode, visible};
pub use verdict::{Judgement, Verdict};
pub use workspace::{Workspace, cargo};
