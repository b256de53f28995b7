//! Printing that survives a closed pipe, with colour and progress on a terminal only.

use std::env;
use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

/// Prints a line on stderr. Unlike `eprintln!`, it cannot panic.
macro_rules! note {
    ($($format:tt)*) => {{
        let _ = std::io::Write::write_fmt(&mut std::io::stderr(), format_args!("{}\n", format_args!($($format)*)));
    }};
}
pub(crate) use note;

/// A standard stream. When its reader has gone the text is dropped, and the command still ends
/// with its true exit status.
#[derive(Clone, Copy)]
pub enum Console {
    Stdout,
    Stderr,
}

impl Console {
    fn is_terminal(self) -> bool {
        let is_terminal = match self {
            Self::Stdout => io::stdout().is_terminal(),
            Self::Stderr => io::stderr().is_terminal(),
        };
        is_terminal && env::var_os("TERM").is_none_or(|term| term != "dumb")
    }
}

impl Write for Console {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = match self {
            Self::Stdout => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
            Self::Stderr => io::stderr().write_all(bytes),
        };
        match written {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error),
            _ => Ok(bytes.len()),
        }
    }

    fn write_fmt(&mut self, text: std::fmt::Arguments<'_>) -> io::Result<()> {
        self.write_all(text.to_string().as_bytes())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Where a report goes: a standard stream, or a buffer to show later.
pub trait Report: Write {
    fn takes_colour(&self) -> bool {
        false
    }

    /// `text` in green or red, where colour is wanted.
    fn paint(&self, text: impl Display, is_good: bool) -> String {
        let colour = if is_good { 32 } else { 31 };
        if self.takes_colour() {
            format!("\x1b[1;{colour}m{text}\x1b[0m")
        } else {
            text.to_string()
        }
    }
}

impl Report for Vec<u8> {}

impl Report for Console {
    fn takes_colour(&self) -> bool {
        self.is_terminal() && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
    }
}

/// A progress bar that lasts until it is dropped. It shows only if both streams are a terminal.
pub struct Progress {
    is_shown: bool,
}

impl Progress {
    pub fn show(done: usize, total: usize) -> Self {
        const WIDTH: usize = 30;
        let is_shown = Console::Stdout.is_terminal() && Console::Stderr.is_terminal();
        if is_shown {
            let filled = "=".repeat(WIDTH * done.min(total) / total.max(1));
            let _ = write!(Console::Stderr, "[{filled:WIDTH$}] {done}/{total}\r");
        }
        Self { is_shown }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.is_shown {
            let _ = write!(Console::Stderr, "\x1b[K");
        }
    }
}

/// A [`Progress`] that is drawn again only when it has moved.
#[derive(Default)]
pub struct ProgressLine(Option<((usize, usize), Progress)>);

impl ProgressLine {
    pub fn show(&mut self, done: usize, total: usize) {
        if self.0.as_ref().is_none_or(|(shown, _)| *shown != (done, total)) {
            self.clear();
            self.0 = Some(((done, total), Progress::show(done, total)));
        }
    }

    pub fn clear(&mut self) {
        self.0 = None;
    }
}

/// While this lives, a slow step says now and then that it is still at work.
pub struct Waiting {
    _until_dropped: mpsc::Sender<()>,
}

impl Waiting {
    /// `task` is such as `building boj-1600`.
    pub fn on(task: &str) -> Self {
        let (task, start) = (task.to_owned(), Instant::now());
        let (sender, dropped) = mpsc::channel();
        thread::spawn(move || {
            let mut pause = Duration::from_secs(3);
            while dropped.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                note!("still {task} ({} s)", start.elapsed().as_secs());
                pause = Duration::from_secs(15);
            }
        });
        Self { _until_dropped: sender }
    }
}

/// `path` as short as the current folder allows.
pub fn short(path: &Path) -> impl Display {
    let below_here = env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok());
    below_here.filter(|rest| !rest.as_os_str().is_empty()).unwrap_or(path).display()
}
