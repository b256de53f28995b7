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
}

const KEYS: [(&str, Key); 3] =
    [("s", Key::Submit), ("s!", Key::SubmitAnyway), ("c!", Key::CopyAnyway)];

/// Calls `on_key` for each line that is a key, until stdin ends.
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
            if let Some((_, key)) = KEYS.into_iter().find(is_typed) {
                on_key(key);
            }
        }
    });
}
