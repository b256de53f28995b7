//! Runs a program on a problem's cases, under its limits, to a verdict.
//!
//! A [`Workspace`] holds [`Problem`]s. A problem's [`Metadata`] gives its [`Rules`], which judge a
//! [`Program`] on a [`Case`].
//!
//! Items that this documentation hides are for the project's own tools, and are no promise.

// Its three jobs.
mod run;
mod verdict;
mod workspace;

mod text;

pub use gridjump_driver::cargo;
pub use run::limits::{Limits, Usage};
pub use run::os::tether;
pub use run::program::Program;
pub use text::{decode, visible};
pub use verdict::rules::{Execution, Rules};
pub use verdict::{Judgement, Verdict};
pub use workspace::Workspace;
pub use workspace::case::Case;
pub use workspace::metadata::Metadata;
pub use workspace::problem::{Problem, Target};
#[doc(hidden)]
pub use {
    run::helper::{Helper, Role},
    run::messages,
    run::os::{ProcessGroup, RunGuard, allow_background_reads, detach, has_writer},
    run::placeholders::shell_command,
    run::streams::file_of,
    text::{abridged, plain},
    verdict::data::Data,
    verdict::rules::Observation,
    verdict::validator::Transcript,
    workspace::case::Cases,
    workspace::site::{Site, SiteCrate, page::Page},
};
