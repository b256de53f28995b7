//! Runs a program in a session of its own, and watches it from one thread.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{env, mem};

use super::family;
use super::interrupt::Turn;
use crate::program::{Limits, Run, Stop, Streams, Usage};

const TICK: Duration = Duration::from_millis(10);

/// How many times its idle allowance a program may take when it is only kept from a processor.
const STARVATION_FACTOR: u32 = 30;

/// `line` for the shell, with `args` after it as words that the shell does not read.
pub fn shell(line: &str, args: &[PathBuf]) -> Command {
    let script = if args.is_empty() { line.into() } else { format!("{} \"$@\"", line.trim_end()) };
    let mut command = Command::new("/bin/sh");
    command.args(["-c", &script, "sh"]).args(args);
    command
}

pub fn shell_could_not_start(status: ExitStatus, stderr: &[u8]) -> bool {
    matches!(status.code(), Some(2 | 126 | 127)) && stderr.starts_with(b"sh: ")
}

/// The executable that a shell would start for this word.
pub fn locate(word: &str) -> Option<PathBuf> {
    let is_executable = |path: &PathBuf| {
        path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
    };
    if word.contains('/') {
        return Some(word.into()).filter(is_executable);
    }
    env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(word)).find(is_executable)
}

/// Has a helper process asked to end when this one does, where the system can.
pub fn tether(command: &mut Command) -> &mut Command {
    let ask = || {
        family::on_parent_death(libc::SIGTERM);
        Ok(())
    };
    // SAFETY: `ask` makes only an async-signal-safe call.
    unsafe { command.pre_exec(ask) }
}

pub fn run(command: Command, limits: Limits) -> io::Result<Run> {
    let turn = Turn::take();
    // Not for longer, or a daemon that a build starts would be taken for a stray.
    family::adopt_orphans(true);
    let run = supervise(command, limits, &turn);
    family::adopt_orphans(false);
    run
}

fn supervise(mut command: Command, limits: Limits, turn: &Turn) -> io::Result<Run> {
    let inherited_memory = family::inheritable_memory();
    // SAFETY: `confine` makes only async-signal-safe calls.
    unsafe { command.pre_exec(move || confine(limits)) };
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = without_cargos_libraries(&mut command).spawn()?;
    let leader = child.id() as libc::pid_t;
    let mut pipes = Pipes {
        open: [child.stdout.take().map(OwnedFd::from), child.stderr.take().map(OwnedFd::from)]
            .map(|pipe| pipe.map(File::from)),
        buffer: vec![0; 64 << 10],
        streams: Streams::default(),
    };

    let exit_notice = family::exit_notice(leader);
    let mut meter = Meter::start(limits);
    let mut stop = None;
    while stop.is_none() && !has_exited(leader) && !turn.is_interrupted() {
        pipes.read(exit_notice.as_ref(), TICK);
        stop = if pipes.streams.is_flooded() { Some(Stop::TooMuchOutput) } else { meter.check() };
    }

    let (status, mut usage) = reap(leader)?;
    for stray in std::iter::from_fn(family::stray) {
        usage.time += reap(stray)?.1.time;
    }
    let deadline = Instant::now() + Duration::from_secs(1);
    while pipes.read(None, Duration::ZERO) && Instant::now() < deadline {}

    // The system's peak starts at what the child inherited from us: believe it only above that.
    let own_peak = usage.memory_bytes.filter(|&peak| peak > inherited_memory);
    usage.memory_bytes = own_peak.max(meter.seen.memory_bytes);
    usage.time = usage.time.max(meter.seen.time);
    Ok(Run { status, stop, usage, streams: pipes.streams })
}

/// The CPU time of a successful run. It does without `confine`, whose fork would be charged too.
pub fn time(mut command: Command, limits: Limits) -> io::Result<Option<Duration>> {
    let turn = Turn::take();
    command.process_group(0).stdout(Stdio::null()).stderr(Stdio::null());
    let leader = without_cargos_libraries(&mut command).spawn()?.id() as libc::pid_t;
    let deadline = Instant::now() + limits.idle_time() * STARVATION_FACTOR;
    let (exit_notice, mut no_pipes) = (family::exit_notice(leader), Pipes::default());
    while !has_exited(leader) && !turn.is_interrupted() && Instant::now() < deadline {
        no_pipes.read(exit_notice.as_ref(), TICK);
    }
    let (status, usage) = reap(leader)?;
    Ok(status.success().then_some(usage.time))
}

/// `cargo run` adds folders to the loader's path, and searching them slows every program's start.
fn without_cargos_libraries(command: &mut Command) -> &mut Command {
    const VARIABLE: &str = "LD_LIBRARY_PATH";
    static USERS_PART: LazyLock<Option<OsString>> = LazyLock::new(|| {
        let is_cargos = |folder: &PathBuf| {
            [".cargo-lock", "../.cargo-lock", "rustlib", "../../../rustlib/components"]
                .iter()
                .any(|mark| folder.join(mark).exists())
        };
        let folders = env::var_os(VARIABLE)?;
        env::join_paths(env::split_paths(&folders).filter(|folder| !is_cargos(folder))).ok()
    });
    match &*USERS_PART {
        Some(folders) => command.env(VARIABLE, folders),
        None => command,
    }
}

/// Runs in the child, between fork and exec.
fn confine(limits: Limits) -> io::Result<()> {
    let set = |resource, value: u64| {
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: `limit` outlives both calls.
        unsafe {
            libc::getrlimit(resource, &mut limit);
            limit.rlim_cur = limit.rlim_max.min(value as libc::rlim_t);
            libc::setrlimit(resource, &limit);
        }
    };
    // A backstop for when nobody watches, as after Ctrl-Z.
    set(libc::RLIMIT_CPU, limits.time.as_secs() + 2);
    set(libc::RLIMIT_CORE, 0);
    // Judges allow deep recursion. With half, endless recursion is still a crash and not an MLE.
    set(libc::RLIMIT_STACK, (limits.memory_bytes / 2).clamp(8 << 20, 1 << 30));
    if !family::IS_WATCHED {
        set(libc::RLIMIT_DATA, limits.memory_bytes + (2 << 30));
    }
    family::on_parent_death(libc::SIGKILL);
    // SAFETY: takes no arguments.
    if unsafe { libc::setsid() } < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

fn has_exited(child: libc::pid_t) -> bool {
    // SAFETY: zeroes are a valid `siginfo_t`, which outlives the call.
    unsafe {
        let mut info: libc::siginfo_t = mem::zeroed();
        let options = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
        libc::waitid(libc::P_PID, child as libc::id_t, &mut info, options) < 0 || info.si_pid() != 0
    }
}

/// Ends a child of ours and any group that it leads, and collects what it used.
fn reap(child: libc::pid_t) -> io::Result<(ExitStatus, Usage)> {
    let mut status = 0;
    // SAFETY: zeroes are a valid `rusage`, and both pointers outlive the call.
    let used = unsafe {
        // Until it is reaped, its id names no other process or group.
        libc::kill(-child, libc::SIGKILL);
        libc::kill(child, libc::SIGKILL);
        let mut used: libc::rusage = mem::zeroed();
        while libc::wait4(child, &mut status, 0, &mut used) < 0 {
            let error = io::Error::last_os_error();
            if error.kind() != io::ErrorKind::Interrupted {
                return Err(error);
            }
        }
        used
    };
    let duration =
        |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let unit = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
    let usage = Usage {
        time: duration(used.ru_utime) + duration(used.ru_stime),
        memory_bytes: Some(used.ru_maxrss as u64 * unit),
    };
    Ok((ExitStatus::from_raw(status), usage))
}

/// The program's stdout and stderr.
#[derive(Default)]
struct Pipes {
    open: [Option<File>; 2],
    buffer: Vec<u8>,
    streams: Streams,
}

impl Pipes {
    /// Waits for output, the notice or the timeout, and says whether a pipe had anything.
    fn read(&mut self, notice: Option<&OwnedFd>, timeout: Duration) -> bool {
        let [stdout, stderr] = self.open.each_ref().map(|pipe| pipe.as_ref().map(File::as_raw_fd));
        let watched = [stdout, stderr, notice.map(OwnedFd::as_raw_fd)];
        // With nothing left to wake us, the exit is probably a moment away.
        let timeout = timeout.as_millis().min(if watched == [None; 3] { 1 } else { 1000 });
        let mut polled = watched.map(|fd| libc::pollfd {
            fd: fd.unwrap_or(-1),
            events: libc::POLLIN,
            revents: 0,
        });
        // SAFETY: the pointer and the length describe `polled`.
        unsafe { libc::poll(polled.as_mut_ptr(), polled.len() as _, timeout as _) };

        let sinks = [Streams::push_stdout, Streams::push_stderr];
        for ((pipe, poll), push) in self.open.iter_mut().zip(polled).zip(sinks) {
            let Some(file) = pipe.as_mut().filter(|_| poll.revents != 0) else { continue };
            match file.read(&mut self.buffer) {
                Ok(0) | Err(_) => *pipe = None,
                Ok(length) => push(&mut self.streams, &self.buffer[..length]),
            }
        }
        polled[..2].iter().any(|poll| poll.revents != 0)
    }
}

/// What a program and all its descendants are doing at one moment.
#[derive(Default)]
pub struct Sample {
    pub time: Duration,
    pub memory_bytes: u64,
    /// Whether any thread runs, or waits for a processor or a disk.
    pub is_busy: bool,
}

/// Samples a running program once a tick.
struct Meter {
    limits: Limits,
    seen: Usage,
    last_sample: Instant,
    /// Wall time, in which busy time counts for little: that spares a program on a loaded machine.
    waited: Duration,
}

impl Meter {
    fn start(limits: Limits) -> Self {
        Self { limits, seen: Usage::default(), last_sample: Instant::now(), waited: Duration::ZERO }
    }

    fn check(&mut self) -> Option<Stop> {
        let elapsed = self.last_sample.elapsed();
        if elapsed < TICK {
            return None;
        }
        self.last_sample = Instant::now();
        let sample = family::sample();
        self.seen.time = self.seen.time.max(sample.time);
        self.seen.memory_bytes = self.seen.memory_bytes.max(Some(sample.memory_bytes));
        // A long gap means that we were held up ourselves.
        self.waited += elapsed.min(5 * TICK) / if sample.is_busy { STARVATION_FACTOR } else { 1 };
        if sample.time > self.limits.time || sample.memory_bytes > self.limits.memory_bytes {
            Some(Stop::OverLimit)
        } else {
            (self.waited > self.limits.idle_time()).then_some(Stop::Idle)
        }
    }
}
