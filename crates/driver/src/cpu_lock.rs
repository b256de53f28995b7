//! Lets a timed run wait until none of the tools' own work competes with it.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

/// A lock that all commands in one target directory share. Heavy work, such as compiling, holds it
/// shared, and a run that confirms a time-out holds it exclusively.
///
/// Like Cargo, we do without on a file system that has no locks.
#[derive(Clone, Debug)]
pub struct CpuLock {
    target_dir: PathBuf,
}

/// Dropping it releases the lock.
#[must_use]
pub struct CpuGuard {
    _file: Option<File>,
}

impl CpuLock {
    pub fn of(target_dir: &Path) -> Self {
        Self { target_dir: target_dir.to_owned() }
    }

    pub fn shared(&self) -> CpuGuard {
        CpuGuard { _file: self.open().filter(|file| file.lock_shared().is_ok()) }
    }

    /// Whoever holds this must build nothing, or it would wait for itself.
    pub fn exclusive(&self) -> CpuGuard {
        CpuGuard { _file: self.open().filter(|file| file.lock().is_ok()) }
    }

    pub fn is_held(&self) -> bool {
        self.open().is_some_and(|file| matches!(file.try_lock(), Err(TryLockError::WouldBlock)))
    }

    fn open(&self) -> Option<File> {
        let folder = self.target_dir.join("programs");
        fs::create_dir_all(&folder).ok()?;
        File::create(folder.join(".cpu-lock")).ok()
    }
}
