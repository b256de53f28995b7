//! Without Linux's `/proc`, resource limits and the clock bound a run, and it is measured at its end.

use std::os::fd::OwnedFd;

use super::system::Sample;

pub const IS_WATCHED: bool = false;

pub fn adopt_orphans(_: bool) {}

pub fn inheritable_memory() -> u64 {
    0
}

pub fn on_parent_death(_: libc::c_int) {}

pub fn exit_notice(_: libc::pid_t) -> Option<OwnedFd> {
    None
}

pub fn stray() -> Option<libc::pid_t> {
    None
}

pub fn sample() -> Sample {
    Sample::default()
}
