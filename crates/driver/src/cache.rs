//! The one cache: a folder of entries, each named after all that its contents depend on.
//!
//! Every command holds a shared lock for as long as it may use an entry. Entries are evicted only
//! by a command that finds itself alone, so none goes while it is in use.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::hash::Hash;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::files::{digest, replace_file};

const MAX_BYTES: u64 = 512 << 20;
/// Measuring the cache is too slow for every command.
const STORES_BETWEEN_EVICTIONS: u64 = 32;
/// It grows by a byte for each new entry.
const COUNTER_FILE: &str = "stores";
/// In each entry. Its date is that of the last use.
const USED_FILE: &str = "used";

#[derive(Debug)]
pub struct Cache {
    folder: PathBuf,
    _lock: File,
}

impl Cache {
    pub(crate) fn open(folder: PathBuf) -> Result<Self> {
        Self::with_limit(&folder, MAX_BYTES).with_context(|| unusable(&folder))
    }

    fn with_limit(folder: &Path, max_bytes: u64) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let (lock, counter) = (File::create(folder.join("lock"))?, folder.join(COUNTER_FILE));
        let is_due = counter.metadata().is_ok_and(|it| it.len() >= STORES_BETWEEN_EVICTIONS);
        if is_due && lock.try_lock().is_ok() {
            evict(folder, max_bytes)?;
            fs::remove_file(counter)?;
            lock.unlock()?;
        }
        // On a file system that has no locks, nothing is evicted either.
        let _ = lock.lock_shared();
        Ok(Self { folder: folder.to_owned(), _lock: lock })
    }

    /// True only the first time that it is asked with a key.
    pub fn is_first_time(&self, key: impl Hash) -> bool {
        self.find(("once", &key)).is_none() && self.entry(("once", &key)).is_ok()
    }

    /// The folder for a key, if it exists.
    pub(crate) fn find(&self, key: impl Hash) -> Option<PathBuf> {
        let entry = self.folder.join(digest(key));
        fs::write(entry.join(USED_FILE), "").is_ok().then_some(entry)
    }

    /// The folder for a key, which is empty at first.
    pub(crate) fn entry(&self, key: impl Hash) -> Result<PathBuf> {
        self.find(&key).map_or_else(|| self.store(self.scratch()?, &key), Ok)
    }

    /// A folder to fill, for [`Self::store`].
    pub(crate) fn scratch(&self) -> Result<TempDir> {
        tempfile::tempdir_in(&self.folder).with_context(|| unusable(&self.folder))
    }

    /// Makes `scratch` the key's entry, in one step. If another command was faster, its entry stays.
    pub(crate) fn store(&self, scratch: TempDir, key: impl Hash) -> Result<PathBuf> {
        let store = || {
            let entry = self.folder.join(digest(&key));
            fs::write(scratch.path().join(USED_FILE), "")?;
            fs::rename(&scratch, &entry).or_else(|error| self.find(&key).map(drop).ok_or(error))?;
            let counter = self.folder.join(COUNTER_FILE);
            File::options().create(true).append(true).open(counter)?.write_all(b".")?;
            io::Result::Ok(entry)
        };
        store().with_context(|| unusable(&self.folder))
    }

    /// `make` runs only if the key has no text yet.
    pub(crate) fn text(
        &self,
        key: impl Hash,
        make: impl FnOnce() -> Result<String>,
    ) -> Result<String> {
        let file = self.entry(key)?.join("text");
        fs::read_to_string(&file).or_else(|_| {
            let text = make()?;
            replace_file(&file, text.as_bytes()).map(|()| text)
        })
    }
}

fn unusable(folder: &Path) -> String {
    format!("cannot use {}", folder.display())
}

/// Keeps the entries that were used last, as many as fit.
fn evict(cache: &Path, max_bytes: u64) -> io::Result<()> {
    let entries = fs::read_dir(cache)?.flatten().map(|entry| entry.path());
    let mut entries: Vec<_> = entries.filter(|entry| entry.is_dir()).collect();
    let last_use =
        |entry: &Path| entry.join(USED_FILE).metadata().and_then(|it| it.modified()).ok();
    entries.sort_by_cached_key(|entry| Reverse(last_use(entry)));
    let mut room = max_bytes;
    for entry in entries {
        // One without a date was left by a command that was killed, or by an older release.
        match last_use(&entry).and_then(|_| room.checked_sub(size_of(&entry))) {
            Some(left) => room = left,
            None => remove(&entry),
        }
    }
    Ok(())
}

/// Under another name first, so that no half of an entry is ever found.
fn remove(entry: &Path) {
    let aside = entry.with_extension("evicted");
    let _ = fs::rename(entry, &aside).and_then(|()| fs::remove_dir_all(aside));
}

fn size_of(folder: &Path) -> u64 {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let size = |entry: fs::DirEntry| {
        let about = entry.metadata().ok()?;
        Some(if about.is_dir() { size_of(&entry.path()) } else { about.len() })
    };
    entries.filter_map(size).sum()
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, SystemTime};

    use super::*;

    const ENTRIES: u64 = STORES_BETWEEN_EVICTIONS;

    /// Entries of 100 bytes, with the keys 0, 1, 2 and so on, from the oldest.
    fn filled(folder: &Path) -> Cache {
        let cache = Cache::with_limit(folder, 0).unwrap();
        for key in 0..ENTRIES {
            cache.text(key, || Ok("x".repeat(100))).unwrap();
            let used = File::create(cache.entry(key).unwrap().join(USED_FILE)).unwrap();
            used.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(1000 + key)).unwrap();
        }
        cache
    }

    fn kept(cache: &Cache) -> Vec<u64> {
        (0..ENTRIES).filter(|key| cache.find(key).is_some()).collect()
    }

    #[test]
    fn the_entries_that_were_used_last_stay() {
        let folder = tempfile::tempdir().unwrap();
        filled(folder.path()).find(5_u64).unwrap();
        let cache = Cache::with_limit(folder.path(), 300).unwrap();
        assert_eq!(kept(&cache), [5, ENTRIES - 2, ENTRIES - 1]);
    }

    #[test]
    fn nothing_is_evicted_while_another_command_runs() {
        let folder = tempfile::tempdir().unwrap();
        let _other = filled(folder.path());
        assert_eq!(kept(&Cache::with_limit(folder.path(), 300).unwrap()).len() as u64, ENTRIES);
    }

    #[test]
    fn of_two_commands_that_store_one_key_the_first_wins() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::with_limit(folder.path(), 0).unwrap();
        for text in ["first", "second"] {
            let scratch = cache.scratch().unwrap();
            fs::write(scratch.path().join("file"), text).unwrap();
            let entry = cache.store(scratch, "key").unwrap();
            assert_eq!(fs::read_to_string(entry.join("file")).unwrap(), "first");
        }
    }
}
