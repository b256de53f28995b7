//! Picks out what matters in all that a program wrote to stderr.

use std::borrow::Cow;

use crate::text::abridged;

/// A program that prints without end must not slow the report.
const SEARCHED_BYTES: usize = 4 << 20;
const SHOWN_LINES: usize = 8;

/// A Rust program's report of a panic.
pub struct Panic {
    /// `FILE:LINE:COLUMN`, in the user's own code if a backtrace leads there.
    pub place: String,
    pub message: Vec<String>,
}

impl Panic {
    /// The first in `stderr`. Later ones only follow from it.
    pub fn first_in(stderr: &[u8]) -> Option<Self> {
        Some(Self::split(&end_of(stderr))?.1)
    }

    /// What comes before the first panic, and the panic.
    fn split(text: &str) -> Option<(&str, Self)> {
        let (before, rest) = text.split_once(" panicked at ")?;
        let before = &before[..before.rfind("thread '")?];
        let mut lines = rest.lines();
        let reported = lines.next()?.trim_end_matches(':');
        let is_message = |line: &&str| {
            !["note: run with `RUST_", "stack backtrace:", "thread '"]
                .iter()
                .any(|it| line.starts_with(it))
        };
        let message = lines.clone().take_while(is_message).filter(|line| !line.is_empty());
        let message = message.take(4).map(|line| abridged(line.as_bytes())).collect();

        let frames = lines.filter_map(|line| line.trim_start().strip_prefix("at "));
        let is_users = |place: &&str| {
            let place = place.replace('\\', "/");
            !["/rustc/", "/rustlib/src/", "/registry/src/"].iter().any(|it| place.contains(it))
                && place.contains(".rs:")
        };
        let place = [reported].into_iter().chain(frames).find(is_users).unwrap_or(reported);
        Some((before, Self { place: abridged(place.trim_start_matches("./").as_bytes()), message }))
    }
}

/// A few lines that are safe to print: the last ones, or else a panic and those just before it.
pub fn gist(stderr: &[u8]) -> Vec<String> {
    let text = end_of(stderr);
    let Some((before, panic)) = Panic::split(&text) else { return last_lines(&text, SHOWN_LINES) };
    let before = last_lines(before, SHOWN_LINES - 1 - panic.message.len());
    [before, vec![format!("panicked at {}:", panic.place)], panic.message].concat()
}

pub(crate) fn end_of(stderr: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(&stderr[stderr.len().saturating_sub(SEARCHED_BYTES)..])
}

fn last_lines(text: &str, count: usize) -> Vec<String> {
    let lines = text.lines().rev().map(str::trim_end).filter(|line| !line.is_empty());
    let mut last: Vec<_> = lines.take(count).map(|line| abridged(line.as_bytes())).collect();
    last.reverse();
    last
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_shown_whatever_surrounds_it() {
        let stderr = format!(
            "{}last print\n\nthread 'main' (7) panicked at src/main.rs:3:9:\nno route\n\
             stack backtrace:\n{}",
            "print\n".repeat(1000),
            "  1: walk\n      at ./src/main.rs:8:1\n".repeat(1000)
        );
        let gist = gist(stderr.as_bytes());
        assert_eq!(gist[5..], ["last print", "panicked at src/main.rs:3:9:", "no route"]);
    }

    #[test]
    fn a_panic_in_std_is_traced_to_the_users_line() {
        let stderr = "thread 'main' panicked at /rustc/1/library/core/src/iter.rs:9:1:\nboom\n\
             stack backtrace:\n 0: sum\n  at /rustc/1/library/core/src/iter.rs:9:1\n\
             1: main\n  at ./src/main.rs:4:20\n";
        assert_eq!(Panic::first_in(stderr.as_bytes()).unwrap().place, "src/main.rs:4:20");
    }
}
