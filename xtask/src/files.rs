//! Writes files so that nobody sees half of one.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

/// Writes `path`, and any missing folders above it, in place of what was there.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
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
pub fn create(path: &Path, bytes: &[u8]) -> Result<()> {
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
