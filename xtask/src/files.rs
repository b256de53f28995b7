//! Writes files so that nobody sees half of one.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
pub use gridjump_driver::{create_file as create, replace_file as replace};

use crate::console::short;

/// FNV-1a, for what is stored: unlike std's hashes, it is the same in every release.
pub fn stable_hash(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0x811c_9dc5, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// Paths within a folder, and their contents.
pub type FileSet = BTreeMap<String, Vec<u8>>;

/// Creates each folder with its files, or else none of them.
///
/// Half a crate would stop every Cargo command, so all is written in `aside` and then moved in.
pub fn create_folders(aside: &Path, folders: &[(&Path, &FileSet)]) -> Result<()> {
    let stage = tempfile::tempdir_in(aside);
    let stage = stage.with_context(|| format!("cannot write in {}", aside.display()))?;
    let staged = |index: usize| stage.path().join(index.to_string());
    for (index, (folder, tree)) in folders.iter().enumerate() {
        let create = || {
            fs::create_dir(staged(index))?;
            for (relative, bytes) in *tree {
                let path = staged(index).join(relative);
                fs::create_dir_all(path.parent().unwrap_or(aside))?;
                fs::write(path, bytes)?;
            }
            fs::create_dir_all(folder.parent().unwrap_or(aside))?;
            fs::rename(staged(index), folder)
        };
        if let Err(error) = create() {
            (0..index).for_each(|earlier| drop(fs::rename(folders[earlier].0, staged(earlier))));
            return Err(error).with_context(|| format!("cannot create {}", short(folder)));
        }
    }
    Ok(())
}
