//! Passes on what a program and an interactor say to each other, and keeps a record of it.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::process::{ChildStdin, ChildStdout};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::run::capture::{Capture, lock};

const KEPT_BYTES: usize = 16 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Program,
    Interactor,
}

/// What the two sides said, in order. Of a very long one, only the end.
#[derive(Default)]
pub struct Transcript {
    pieces: VecDeque<(Side, Vec<u8>)>,
    kept_bytes: usize,
    pub(super) program_bytes: usize,
    pub(super) has_interactor_spoken: bool,
    last_active: Option<Instant>,
}

impl Transcript {
    /// Each line after the name of who said it.
    pub fn text(&self) -> Vec<u8> {
        let (mut text, mut last_side) = (Vec::new(), None);
        for (side, piece) in &self.pieces {
            for line in piece.split_inclusive(|&byte| byte == b'\n') {
                let is_in_a_line = text.last().is_some_and(|&byte| byte != b'\n');
                if is_in_a_line && last_side != Some(side) {
                    text.push(b'\n');
                }
                if !is_in_a_line || last_side != Some(side) {
                    let is_program = *side == Side::Program;
                    text.extend(if is_program { b"program:    " } else { b"interactor: " });
                }
                text.extend_from_slice(line);
                last_side = Some(side);
            }
        }
        text
    }

    pub(super) fn was_active_within(&self, time: Duration) -> bool {
        self.last_active.is_some_and(|active| active.elapsed() < time)
    }

    fn record(&mut self, side: Side, piece: &[u8]) {
        self.last_active = Some(Instant::now());
        self.program_bytes += if side == Side::Program { piece.len() } else { 0 };
        self.has_interactor_spoken |= side == Side::Interactor;
        self.kept_bytes += piece.len();
        self.pieces.push_back((side, piece.to_vec()));
        while self.kept_bytes > KEPT_BYTES
            && let Some((_, oldest)) = self.pieces.pop_front()
        {
            self.kept_bytes -= oldest.len();
        }
    }
}

/// One direction of the dialogue.
///
/// The listener sees the end of its input only when that is allowed, and the speaker never sees a
/// broken pipe. So one side's failure cannot cause the other's, and we know whose came first.
pub(super) struct Relay {
    pub capture: Capture<Transcript>,
    /// The thread has its own, until the speaker is done.
    listener: Option<Arc<ChildStdin>>,
}

impl Relay {
    pub fn start(
        side: Side,
        speaker: ChildStdout,
        listener: Option<ChildStdin>,
        dialogue: &Arc<Mutex<Transcript>>,
    ) -> io::Result<Self> {
        let listener = Arc::new(listener.ok_or(io::ErrorKind::BrokenPipe)?);
        let ours = Some(Arc::clone(&listener));
        let capture = Capture::start(speaker, Arc::clone(dialogue), move |dialogue, piece| {
            lock(dialogue).record(side, piece);
            let _ = (&*listener).write_all(piece);
            true
        })?;
        Ok(Self { capture, listener: ours })
    }

    /// Lets the listener see the end of its input, once it has been given all that was said.
    pub fn allow_end(&mut self) {
        self.listener = None;
    }
}
