//! Follows a program's descendants through `/proc`, even those that leave its process group.

use std::os::fd::{FromRawFd, OwnedFd};
use std::time::Duration;
use std::{fs, mem, process};

use libc::pid_t;

use super::system::Sample;

pub const IS_WATCHED: bool = true;

/// While this is on, orphans become our children, where `stray` finds them.
pub fn adopt_orphans(is_on: bool) {
    // SAFETY: takes no pointers.
    unsafe { libc::prctl(libc::PR_SET_CHILD_SUBREAPER, libc::c_ulong::from(is_on)) };
}

/// Sheds what memory we can. Returns the peak up to which a child's may really be ours.
pub fn inheritable_memory() -> u64 {
    /// About what the smallest program takes.
    const UNNOTICED: u64 = 2 << 20;
    /// Up to this, a figure that is a little too high tells more than none.
    const TOLERATED: u64 = 8 << 20;
    if private_memory("self") <= UNNOTICED {
        return 0;
    }
    // SAFETY: only returns freed memory to the system.
    #[cfg(target_env = "gnu")]
    let _ = unsafe { libc::malloc_trim(0) };
    Some(private_memory("self"))
        .filter(|&kept| kept > TOLERATED)
        .map_or(0, |kept| kept + 2 * UNNOTICED)
}

pub fn on_parent_death(signal: libc::c_int) {
    // SAFETY: takes no pointers.
    unsafe { libc::prctl(libc::PR_SET_PDEATHSIG, signal as libc::c_ulong) };
}

/// A descriptor that becomes readable when the process exits.
pub fn exit_notice(process: pid_t) -> Option<OwnedFd> {
    // SAFETY: takes no pointers, and a descriptor that it returns is ours alone.
    unsafe {
        let descriptor = libc::syscall(libc::SYS_pidfd_open, process, 0);
        (descriptor >= 0).then(|| OwnedFd::from_raw_fd(descriptor as i32))
    }
}

/// A descendant of the program that has become our child. Its whole group is sent SIGKILL.
pub fn stray() -> Option<pid_t> {
    // SAFETY: zeroes are a valid `siginfo_t`, which outlives the call.
    let has_children = unsafe {
        let options = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
        libc::waitid(libc::P_ALL, 0, &mut mem::zeroed(), options) == 0
    };
    let stray = has_children.then(family)?.into_iter().next()?;
    // SAFETY: takes no pointers. The group lies in a session that the program made.
    unsafe { libc::kill(-stray.group, libc::SIGKILL) };
    Some(stray.id)
}

pub fn sample() -> Sample {
    // SAFETY: takes no pointers.
    let ticks_per_second = unsafe { libc::sysconf(libc::_SC_CLK_TCK) } as u32;
    let family = family();
    let ticks = family.iter().map(|process| process.ticks).sum();
    let memory_bytes = match &family[..] {
        [only] => only.resident_pages * page_bytes(),
        // Libraries that several of them share would count several times.
        _ => family.iter().map(|process| private_memory(&process.id.to_string())).sum(),
    };
    let has_busy_thread = |process: &Process| {
        let threads = || processes_in(&format!("/proc/{}/task", process.id));
        process.is_busy || process.threads > 1 && threads().iter().any(|thread| thread.is_busy)
    };
    let is_busy = family.iter().any(has_busy_thread);
    Sample { time: Duration::from_secs(ticks) / ticks_per_second, memory_bytes, is_busy }
}

/// Our children in other sessions than our own, and after them their descendants.
fn family() -> Vec<Process> {
    // SAFETY: takes no pointers.
    let (our_id, our_session) = (process::id() as pid_t, unsafe { libc::getsid(0) });
    let mut others = processes_in("/proc");
    let is_root =
        |process: &mut Process| process.parent == our_id && process.session != our_session;
    let mut family: Vec<_> = others.extract_if(.., is_root).collect();
    let mut next = 0;
    while let Some(parent) = family.get(next).map(|process| process.id) {
        family.extend(others.extract_if(.., |process| process.parent == parent));
        next += 1;
    }
    family
}

struct Process {
    id: pid_t,
    parent: pid_t,
    group: pid_t,
    session: pid_t,
    is_busy: bool,
    threads: u64,
    /// CPU time, with that of the children that it has waited for.
    ticks: u64,
    resident_pages: u64,
}

fn processes_in(folder: &str) -> Vec<Process> {
    // SAFETY: takes no pointers.
    let our_session = unsafe { libc::getsid(0) };
    let read = |entry: fs::DirEntry| {
        let id = entry.file_name().to_str()?.parse().ok()?;
        // This call costs far less than reading a file, and rules out kernel threads and our kin.
        // SAFETY: takes no pointers.
        if [0, our_session].contains(&unsafe { libc::getsid(id) }) {
            return None;
        }
        let stat = fs::read(entry.path().join("stat")).ok()?;
        // The name, in parentheses, may hold anything. Fields are numbered as in proc(5).
        let after_name = str::from_utf8(stat.rsplit(|&byte| byte == b')').next()?).ok()?;
        let fields: Vec<_> = after_name.split_ascii_whitespace().take(22).collect();
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        Some(Process {
            id,
            parent: field(4)? as pid_t,
            group: field(5)? as pid_t,
            session: field(6)? as pid_t,
            is_busy: matches!(fields[0], "R" | "D"),
            threads: field(20)?,
            ticks: (14..=17).map(field).sum::<Option<_>>()?,
            resident_pages: field(24)?,
        })
    };
    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(read).collect()
}

/// Resident memory that no file backs.
fn private_memory(process: &str) -> u64 {
    let statm = fs::read_to_string(format!("/proc/{process}/statm")).unwrap_or_default();
    let pages = |index| statm.split(' ').nth(index).and_then(|n| n.parse().ok()).unwrap_or(0u64);
    pages(1).saturating_sub(pages(2)) * page_bytes()
}

fn page_bytes() -> u64 {
    // SAFETY: takes no pointers.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as u64 }
}
