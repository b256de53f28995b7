//! What can be typed into `watch`, each followed by Enter.

use std::io::{self, BufRead};
use std::thread;
use std::time::Duration;

use gridjump_judge::allow_background_reads;

#[derive(Clone, Copy)]
pub enum Key {
    Submit,
    SubmitAnyway,
    CopyAnyway,
    Describe,
    DescribeAnew,
    BruteForce,
    /// Any other line.
    Help,
}

const KEYS: [(&str, Key); 6] = [
    ("s", Key::Submit),
    ("s!", Key::SubmitAnyway),
    ("c!", Key::CopyAnyway),
    ("d", Key::Describe),
    ("d!", Key::DescribeAnew),
    ("b", Key::BruteForce),
];

pub const HELP: &str = "\
Type a key and Enter. Ctrl-C stops.
    d   describe the input (copy the statement first); d! replaces a description
    b   keep this solution as the brute force, brute.rs
    s   submit it once it is ready; s! submits it anyway
    c!  copy it anyway";

/// Calls `on_key` for each line, until stdin ends.
pub fn read(on_key: impl Fn(Key) + Send + 'static) {
    thread::spawn(move || {
        allow_background_reads();
        for line in io::stdin().lock().split(b'\n') {
            let Ok(line) = line else {
                // We are in the background, and may come back.
                thread::sleep(Duration::from_millis(500));
                continue;
            };
            let is_typed =
                |(text, _): &(&str, Key)| line.trim_ascii().eq_ignore_ascii_case(text.as_bytes());
            on_key(KEYS.into_iter().find(is_typed).map_or(Key::Help, |(_, key)| key));
        }
    });
}
