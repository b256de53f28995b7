//! Tells whether files have changed, and writes them so that nobody sees half of one.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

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

/// The sources in a dep-info file, whose first line reads `output: source source`.
pub fn sources_in(dep_info: &str, start: &Path) -> Vec<PathBuf> {
    let rule = dep_info.lines().next().and_then(|rule| rule.split_once(": "));
    let list = rule.map(|(_, list)| list.replace("\\ ", "\0")).unwrap_or_default();
    list.split_terminator(' ').map(|path| start.join(path.replace('\0', " "))).collect()
}

/// Changes when the contents of one of these files do.
pub fn contents(files: &[PathBuf]) -> String {
    digest(files.iter().map(|file| (file, fs::read(file).ok())).collect::<Vec<_>>())
}

/// Writes `path`, and any missing folders above it, in place of what was there.
pub fn replace_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        // Write through a link, and never put a file in the place of a device such as /dev/null.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return fs::write(path, bytes);
        }
        stage(&path, bytes)?.persist(&path).map(drop).map_err(io::Error::from)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Writes `path`, and any missing folders above it, unless something is there already.
pub fn create_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || stage(path, bytes)?.persist_noclobber(path).map(drop).map_err(io::Error::from);
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Writes the bytes beside `path`, under a hidden name.
fn stage(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    // Created this way it gets a new file's usual permissions, and not a temporary one's.
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    file.write_all(bytes)?;
    Ok(file)
}

/// Waits until no other process or thread has locked the folder. Dropping the result unlocks it.
pub fn lock(folder: &Path) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    let file = File::create(folder.join("lock"))?;
    // Like Cargo, we do without on a file system that has no locks.
    let _ = file.lock();
    Ok(file)
}
