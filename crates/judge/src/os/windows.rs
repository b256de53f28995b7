//! Runs a program against the wall clock. Memory is neither measured nor limited.

use std::io::{self, Read};
use std::os::windows::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use crate::program::{Limits, Run, Stop, Streams, Usage};

const TICK: Duration = Duration::from_millis(1);

type Push = fn(&mut Streams, &[u8]);

/// `line` for the shell, with `args` after it in quotes.
pub fn shell(line: &str, args: &[PathBuf]) -> Command {
    let args: String = args.iter().map(|arg| format!(" \"{}\"", arg.display())).collect();
    let mut command = Command::new("cmd");
    command.raw_arg(format!("/S /C \"{line}{args}\""));
    command
}

pub fn shell_could_not_start(status: ExitStatus, _stderr: &[u8]) -> bool {
    status.code() == Some(9009)
}

/// Leaves the search for a program to the shell, which knows its extensions.
pub fn locate(_word: &str) -> Option<PathBuf> {
    None
}

/// Has a helper process asked to end when this one does, where the system can.
pub fn tether(command: &mut Command) -> &mut Command {
    command
}

/// The child shares our console, so Ctrl-C reaches it too.
pub fn run(mut command: Command, limits: Limits) -> io::Result<Run> {
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let start = Instant::now();
    let (sender, chunks) = mpsc::sync_channel(16);
    forward(child.stdout.take(), Streams::push_stdout, sender.clone());
    forward(child.stderr.take(), Streams::push_stderr, sender);

    let mut streams = Streams::default();
    let mut stop = None;
    while stop.is_none() && child.try_wait()?.is_none() {
        match chunks.recv_timeout(TICK) {
            Ok((push, chunk)) => push(&mut streams, &chunk),
            Err(RecvTimeoutError::Disconnected) => thread::sleep(TICK),
            Err(RecvTimeoutError::Timeout) => {}
        }
        if streams.is_flooded() {
            stop = Some(Stop::TooMuchOutput);
        } else if start.elapsed() > limits.time {
            stop = Some(Stop::OverLimit);
        }
    }
    let usage = Usage { time: start.elapsed(), memory_bytes: None };
    if stop.is_some() {
        // `kill` alone would spare what a shell has started.
        let _ =
            Command::new("taskkill").args(["/T", "/F", "/PID", &child.id().to_string()]).output();
        child.kill()?;
    }
    let status = child.wait()?;

    let deadline = Instant::now() + Duration::from_secs(1);
    let time_left = || deadline.checked_duration_since(Instant::now());
    while let Some(Ok((push, chunk))) = time_left().map(|left| chunks.recv_timeout(left)) {
        push(&mut streams, &chunk);
    }
    Ok(Run { status, stop, usage, streams })
}

/// The wall time of a successful run.
pub fn time(command: Command, limits: Limits) -> io::Result<Option<Duration>> {
    let run = run(command, limits)?;
    Ok(run.status.success().then_some(run.usage.time))
}

fn forward(pipe: Option<impl Read + Send + 'static>, push: Push, to: SyncSender<(Push, Vec<u8>)>) {
    let Some(mut pipe) = pipe else { return };
    thread::spawn(move || {
        let mut buffer = vec![0; 64 << 10];
        while let Ok(length @ 1..) = pipe.read(&mut buffer) {
            if to.send((push, buffer[..length].to_vec())).is_err() {
                break;
            }
        }
    });
}
