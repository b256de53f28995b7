//! Holds back Ctrl-C and its kin while a program runs, so that the program is ended first.

use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::SeqCst};
use std::sync::{Mutex, Once};

use super::descendants;
use crate::run::capture::lock;

static GUARD_COUNT: Mutex<usize> = Mutex::new(0);
/// Whether that count is above zero, for the handler, which may take no lock.
static IS_HELD_BACK: AtomicBool = AtomicBool::new(false);
static PENDING: AtomicI32 = AtomicI32::new(0);

/// Held by whoever runs programs. Dropping the last one delivers any signal that came meanwhile.
pub struct RunGuard(());

impl RunGuard {
    pub fn take() -> Self {
        static HANDLERS: Once = Once::new();
        HANDLERS.call_once(install_handlers);
        *lock(&GUARD_COUNT) += 1;
        IS_HELD_BACK.store(true, SeqCst);
        Self(())
    }

    pub fn is_interrupted(&self) -> bool {
        PENDING.load(SeqCst) != 0
    }
}

impl Drop for RunGuard {
    fn drop(&mut self) {
        let mut count = lock(&GUARD_COUNT);
        *count -= 1;
        if *count > 0 {
            return;
        }
        // Not for longer, or we would be left with any daemon that a build starts.
        descendants::adopt_orphans(false);
        IS_HELD_BACK.store(false, SeqCst);
        if self.is_interrupted() {
            die_of(PENDING.load(SeqCst));
        }
    }
}

fn install_handlers() {
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT] {
        // SAFETY: the handler uses only atomics and async-signal-safe calls.
        unsafe {
            // A signal that was ignored, as under `nohup`, stays so.
            if libc::signal(signal, on_signal as *const () as libc::sighandler_t) == libc::SIG_IGN {
                libc::signal(signal, libc::SIG_IGN);
            }
        }
    }
}

extern "C" fn on_signal(signal: libc::c_int) {
    PENDING.store(signal, SeqCst);
    if !IS_HELD_BACK.load(SeqCst) {
        die_of(signal);
    }
}

fn die_of(signal: libc::c_int) {
    // SAFETY: both calls are async-signal-safe and take no pointers.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
}
