//! The most that any of a program's passing runs has taken.

use std::time::Duration;

use gridjump_judge::Observation;

/// How grid-core says that a solver has stopped reading too soon.
const UNREAD_INPUT: &[u8] = b"ignoring what is left over";
/// That warning is the last thing that a solver writes.
const SEARCHED_BYTES: usize = 1000;

#[derive(Clone, Default)]
pub struct Extremes {
    pub runs: usize,
    pub time: Extreme<Duration>,
    pub memory_bytes: Extreme<Option<u64>>,
    pub stderr_bytes: Extreme<usize>,
    pub leaves_input_unread: Extreme<bool>,
}

#[derive(Clone, Default)]
pub struct Extreme<T> {
    pub value: T,
    /// The input's name.
    pub on: String,
}

impl Extremes {
    pub fn of(name: &str, seen: &Observation) -> Self {
        fn on<T>(name: &str, value: T) -> Extreme<T> {
            Extreme { value, on: name.to_owned() }
        }
        let end = &seen.stderr[seen.stderr.len().saturating_sub(SEARCHED_BYTES)..];
        let is_unread = end.windows(UNREAD_INPUT.len()).any(|text| text == UNREAD_INPUT);
        Self {
            runs: 1,
            time: on(name, seen.judgement.usage.time),
            memory_bytes: on(name, seen.judgement.usage.memory_bytes),
            stderr_bytes: on(name, seen.stderr.len()),
            leaves_input_unread: on(name, is_unread),
        }
    }

    /// Of two inputs that tie, the earlier is named, as it has the plainer shape.
    pub fn add(&mut self, later: Self) {
        if later.runs == 0 {
            return;
        }
        self.runs += later.runs;
        self.time.raise(later.time, Duration::as_millis);
        self.memory_bytes.raise(later.memory_bytes, |bytes| bytes.map(|bytes| bytes >> 20));
        self.stderr_bytes.raise(later.stderr_bytes, |&bytes| bytes);
        self.leaves_input_unread.raise(later.leaves_input_unread, |&is_unread| is_unread);
    }
}

impl<T> Extreme<T> {
    fn raise<K: Ord>(&mut self, later: Self, rounded: impl Fn(&T) -> K) {
        if self.on.is_empty() || rounded(&later.value) > rounded(&self.value) {
            *self = later;
        }
    }
}
