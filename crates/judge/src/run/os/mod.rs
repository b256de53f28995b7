//! All that depends on the operating system: starting, measuring and ending a program.
//!
//! Each system provides the same items. A [`Job`] is a program with all its descendants, and a
//! [`RunGuard`] holds back Ctrl-C until they have been ended.

#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod system;

use std::time::Duration;

pub(crate) use system::{Job, Pipe, locate, quote, set_word, shell, shell_could_not_start};
pub use system::{ProcessGroup, RunGuard, allow_background_reads, detach, has_writer, tether};

use crate::Usage;

/// How long a virus scan may hold up an executable's first start.
pub(crate) const FIRST_START: Duration =
    Duration::from_secs(if cfg!(any(windows, target_os = "macos")) { 10 } else { 0 });

/// What a job is doing at one moment.
#[derive(Default)]
pub(crate) struct Sample {
    pub usage: Usage,
    /// Whether a thread runs, or waits for a processor or a disk. Windows does not tell.
    pub is_runnable: bool,
}
