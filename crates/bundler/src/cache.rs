//! Folders in `bundle-cache`, each named after all that its contents depend on.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

/// One such folder. No other run uses it until this is dropped.
pub struct Slot {
    folder: PathBuf,
    _lock: File,
}

impl Slot {
    pub fn open(cache: &Path, key: impl Hash) -> Result<Self> {
        let folder = cache.join(digest(key));
        let lock = fs::create_dir_all(&folder).and_then(|()| File::create(folder.join("lock")));
        let lock = lock.map_err(|error| unusable(&folder, &error))?;
        // Some file systems have no locks, and one run at a time needs none.
        let _ = lock.lock();
        Ok(Self { folder, _lock: lock })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    pub fn read(&self, name: &str) -> Option<String> {
        fs::read_to_string(self.path(name)).ok()
    }

    /// `make` runs only if the file is not there yet.
    pub fn read_or(&self, name: &str, make: impl FnOnce() -> Result<String>) -> Result<String> {
        if let Some(text) = self.read(name) {
            return Ok(text);
        }
        let text = make()?;
        self.write(name, &text).map(|()| text)
    }

    /// A run that is killed leaves the whole file or none.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        let aside = self.path("unfinished");
        let written =
            fs::write(&aside, contents).and_then(|()| fs::rename(&aside, self.path(name)));
        written.map_err(|error| unusable(&self.folder, &error))
    }

    pub fn subfolder(&self, name: &str) -> Result<PathBuf> {
        fs::create_dir_all(self.path(name)).map_err(|error| unusable(&self.folder, &error))?;
        Ok(self.path(name))
    }
}

fn unusable(folder: &Path, error: &io::Error) -> Error {
    Error::Setup(format!("cannot use {}: {error}", folder.display()))
}

pub fn digest(value: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

/// A number that changes when one of these files does, or a file in one of these folders.
pub fn stamp(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> u64 {
    let mut hasher = DefaultHasher::new();
    for file in paths.into_iter().flat_map(|path| files_in(path.as_ref())) {
        let about = file.metadata().ok().map(|about| (about.len(), about.modified().ok()));
        (file, about).hash(&mut hasher);
    }
    hasher.finish()
}

/// A file itself, or all below a folder but for hidden files and what Cargo has built.
pub fn files_in(path: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(path) else { return vec![path.to_owned()] };
    let mut files = Vec::new();
    for entry in entries.flatten() {
        let (name, path) = (entry.file_name(), entry.path());
        let is_built = name == "target" || path.join("CACHEDIR.TAG").exists();
        if name.as_encoded_bytes().starts_with(b".") || is_built {
            continue;
        }
        // A link to a folder is not followed: it may lead back here.
        let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
        files.extend(if is_folder { files_in(&path) } else { vec![path] });
    }
    files.sort();
    files
}

/// The source files in what rustc writes for `--emit=dep-info`: each has a line `file:`.
pub fn sources_in(dep_info: &str) -> impl Iterator<Item = PathBuf> {
    let files = dep_info.lines().filter_map(|line| line.strip_suffix(':'));
    files.filter(|file| !file.starts_with('#')).map(|file| file.replace("\\ ", " ").into())
}
