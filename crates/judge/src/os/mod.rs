//! All that depends on the operating system: starting, measuring and ending a program.

#[cfg(unix)]
#[cfg_attr(target_os = "linux", path = "family_linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "family_other.rs")]
mod family;
#[cfg(unix)]
mod interrupt;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

pub use system::tether;
pub(crate) use system::{locate, run, shell, shell_could_not_start, time};
