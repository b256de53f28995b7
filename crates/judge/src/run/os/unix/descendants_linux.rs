//! Follows a program's descendants through `/proc`, even those that leave its session.

use std::collections::HashMap;
use std::io::{self, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;
use std::{fs, mem};

use rustix::param::{clock_ticks_per_second, page_size};
use rustix::process::{
    Pid, PidfdFlags, Resource, Signal, WaitId, WaitIdOptions, getpid, kill_process, pidfd_open,
    set_child_subreaper, set_parent_process_death_signal, waitid,
};

use super::job::set_limit;
use crate::Usage;
use crate::run::os::Sample;

/// Tells a program's descendants from every other process, our caller's own children included.
///
/// It is worn as the limit on resident size, which Linux ignores and every child inherits.
#[derive(Clone, Copy)]
pub struct Tag(u64);

impl Tag {
    pub fn new() -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        Self(1 << 62 | u64::from(std::process::id()) << 32 | u64::from(COUNT.fetch_add(1, Relaxed)))
    }

    pub fn apply(self) {
        set_limit(Resource::Rss, self.0);
    }

    fn is_set_on(self, process: Pid) -> bool {
        let limits = fs::read_to_string(format!("/proc/{process}/limits"));
        limits.is_ok_and(|limits| limits.contains(&self.0.to_string()))
    }
}

/// A program and all that it has started.
pub struct Descendants {
    session: Pid,
    tag: Tag,
    /// Whether each process seen so far is one of them.
    known: HashMap<Pid, bool>,
}

impl Descendants {
    pub fn of(leader: Pid, tag: Tag) -> Self {
        Self { session: leader, tag, known: HashMap::new() }
    }

    pub fn sample(&mut self) -> Sample {
        let all = self.list();
        let ticks = all.iter().map(|process| process.ticks).sum();
        let memory_bytes = match &all[..] {
            [only] => only.resident_pages * page_size() as u64,
            // Libraries that several of them share would count several times.
            _ => all.iter().map(|process| private_memory(process.id)).sum(),
        };
        let has_runnable_thread = |process: &Stat| {
            let folder = format!("/proc/{}/task", process.id);
            let threads = || ids_in(&folder).filter_map(|id| Stat::read(&folder, id));
            process.is_runnable || process.threads > 1 && threads().any(|it| it.is_runnable)
        };
        let time = Duration::from_secs(ticks) / clock_ticks_per_second() as u32;
        let usage = Usage { time, memory_bytes: Some(memory_bytes) };
        Sample { usage, is_runnable: all.iter().any(has_runnable_thread) }
    }

    /// Whether one of them is blocked in reading the leader's standard input.
    pub fn await_input(&mut self) -> bool {
        let stdin = |process: Pid| fs::read_link(format!("/proc/{process}/fd/0")).ok();
        let reads_stdin = format!("{} 0x0 ", libc::SYS_read);
        self.list().iter().any(|process| {
            let call = fs::read_to_string(format!("/proc/{}/syscall", process.id));
            call.is_ok_and(|call| call.starts_with(&reads_stdin))
                && stdin(process.id) == stdin(self.session)
        })
    }

    /// Kills those that outlive the leader, and returns the ones that are now ours to reap, if any.
    pub fn end_strays(&mut self) -> Option<Vec<Pid>> {
        // Nearly always we have no child at all, which is much quicker to learn.
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        waitid(WaitId::All, options).ok()?;
        // Or our children are other threads' programs, and hardly any process is newer than this one.
        if ids_since(self.session).is_some_and(|mut ids| ids.all(|id| self.member(id).is_none())) {
            return None;
        }
        let strays = self.list();
        for stray in &strays {
            let _ = kill_process(stray.id, Signal::KILL);
        }
        let orphans = strays.iter().filter(|stray| stray.parent == Some(getpid()));
        Some(orphans.map(|stray| stray.id).collect::<Vec<_>>()).filter(|ids| !ids.is_empty())
    }

    fn list(&mut self) -> Vec<Stat> {
        ids_in("/proc").filter_map(|id| self.member(id)).collect()
    }

    fn member(&mut self, id: Pid) -> Option<Stat> {
        if self.known.get(&id) == Some(&false) {
            return None;
        }
        let process = Stat::read("/proc", id)?;
        let belongs = || process.session == Some(self.session) || self.tag.is_set_on(id);
        self.known.entry(id).or_insert_with(belongs).then_some(process)
    }
}

/// The ids that were given out after this one, if those are few.
fn ids_since(first: Pid) -> Option<impl Iterator<Item = Pid>> {
    const FEW: i32 = 64;
    let load = fs::read_to_string("/proc/loadavg").ok()?;
    let last: i32 = load.split_whitespace().last()?.parse().ok()?;
    let first = first.as_raw_nonzero().get();
    (0..FEW).contains(&(last - first)).then(|| (first + 1..=last).filter_map(Pid::from_raw))
}

/// What `/proc` says of a process or a thread.
struct Stat {
    id: Pid,
    parent: Option<Pid>,
    session: Option<Pid>,
    is_runnable: bool,
    threads: u64,
    /// CPU time, with that of the children that it has waited for.
    ticks: u64,
    resident_pages: u64,
}

impl Stat {
    fn read(folder: &str, id: Pid) -> Option<Self> {
        let stat = fs::read(format!("{folder}/{id}/stat")).ok()?;
        // The name, in parentheses, may hold anything. Fields are numbered as in proc(5).
        let after_name = str::from_utf8(stat.rsplit(|&byte| byte == b')').next()?).ok()?;
        let fields: Vec<_> = after_name.split_ascii_whitespace().take(22).collect();
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        Some(Self {
            id,
            parent: Pid::from_raw(field(4)? as i32),
            session: Pid::from_raw(field(6)? as i32),
            is_runnable: matches!(fields[0], "R" | "D"),
            threads: field(20)?,
            ticks: (14..=17).map(field).sum::<Option<_>>()?,
            resident_pages: field(24)?,
        })
    }
}

fn ids_in(folder: &str) -> impl Iterator<Item = Pid> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?))
}

/// Whether a process that we may look into has the file open for writing.
pub fn has_writer(file: &Path) -> bool {
    let Ok(file) = file.canonicalize() else { return false };
    let descriptors = |process| fs::read_dir(format!("/proc/{process}/fd")).into_iter().flatten();
    ids_in("/proc").flat_map(descriptors).flatten().any(|descriptor| {
        // The link's own permissions tell how the file was opened.
        fs::read_link(descriptor.path()).is_ok_and(|target| target == file)
            && descriptor.metadata().is_ok_and(|link| link.permissions().mode() & 0o200 != 0)
    })
}

/// Resident memory that no file backs.
fn private_memory(process: Pid) -> u64 {
    let statm = fs::read_to_string(format!("/proc/{process}/statm")).unwrap_or_default();
    let pages = |index| statm.split(' ').nth(index).and_then(|n| n.parse().ok()).unwrap_or(0u64);
    pages(1).saturating_sub(pages(2)) * page_size() as u64
}

/// While this is on, orphans become our children, so that we can reap them.
pub fn adopt_orphans(is_on: bool) {
    let _ = set_child_subreaper(is_on.then(getpid));
}

/// Sheds what memory we can. Once `command` has started, the result tells the peak up to which its
/// memory may really be ours. The child reports that, as our other threads allocate until the fork.
pub fn inherited_memory(command: &mut Command) -> io::Result<impl FnOnce() -> u64 + use<>> {
    /// About what the smallest program takes.
    const UNNOTICED: u64 = 2 << 20;
    /// Up to this, a figure that is a little too high tells more than none.
    const TOLERATED: u64 = 8 << 20;
    #[cfg(target_env = "gnu")]
    if private_memory(getpid()) > UNNOTICED {
        // SAFETY: only returns freed memory to the system.
        unsafe { libc::malloc_trim(0) };
    }
    let (mut reader, mut writer) = UnixStream::pair()?;
    // SAFETY: zeroes are a valid `rusage`, and the child makes only two plain system calls.
    unsafe {
        command.pre_exec(move || {
            let mut used: libc::rusage = mem::zeroed();
            libc::getrusage(libc::RUSAGE_SELF, &mut used);
            writer.write_all(&(used.ru_maxrss as u64 * 1024).to_ne_bytes())
        })
    };
    Ok(move || {
        let mut report = [0; 8];
        let bytes = reader.read_exact(&mut report).map_or(0, |()| u64::from_ne_bytes(report));
        if bytes > TOLERATED { bytes + 2 * UNNOTICED } else { 0 }
    })
}

pub fn on_parent_death(signal: Signal) {
    let _ = set_parent_process_death_signal(Some(signal));
}

/// A descriptor that becomes readable when the process exits.
pub fn exit_notice(process: Pid) -> Option<OwnedFd> {
    pidfd_open(process, PidfdFlags::empty()).ok()
}
