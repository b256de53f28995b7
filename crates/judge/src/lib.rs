//! Runs a program on a problem's cases, under its limits, to a verdict.
//!
//! A [`Workspace`] holds [`Problem`]s. A problem's [`Metadata`] gives its [`Rules`], which judge a
//! [`Program`] on a [`Case`].
//!
//! This crate serves the project's own tools, and its interface may change with any release.

// Its three jobs.
mod run;
mod verdict;
mod workspace;

mod text;

pub use run::helper::{Helper, Role};
pub use run::limits::{Limits, Usage};
pub use run::messages;
pub use run::os::{ProcessGroup, RunGuard, allow_background_reads, detach, has_writer, tether};
pub use run::placeholders::shell_command;
pub use run::program::Program;
pub use run::streams::file_of;
pub use text::{abridged, decode, plain, visible};
pub use verdict::data::Data;
pub use verdict::rules::{Execution, Observation, Rules};
pub use verdict::validator::Transcript;
pub use verdict::{Judgement, Verdict};
pub use workspace::Workspace;
pub use workspace::case::{Case, Cases};
pub use workspace::metadata::Metadata;
pub use workspace::problem::{Problem, Target};
pub use workspace::site::{Site, SiteCrate, page::Page};
