//! Writes files so that nobody sees half of one.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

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
    for (index, (folder, files)) in folders.iter().enumerate() {
        let parent = folder.parent().unwrap_or(aside);
        let created = match create_folder(aside, folder, files) {
            // No rename reaches another mount.
            Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {
                create_folder(parent, folder, files)
            }
            created => created,
        };
        if let Err(error) = created {
            folders[..index].iter().for_each(|(earlier, _)| drop(fs::remove_dir_all(earlier)));
            return Err(error).with_context(|| format!("cannot create {}", short(folder)));
        }
    }
    Ok(())
}

fn create_folder(aside: &Path, folder: &Path, files: &FileSet) -> io::Result<()> {
    let stage = tempfile::tempdir_in(aside)?;
    let staged = stage.path().join("new");
    fs::create_dir(&staged)?;
    for (relative, bytes) in files {
        let path = staged.join(relative);
        fs::create_dir_all(path.parent().unwrap_or(aside))?;
        fs::write(path, bytes)?;
    }
    fs::create_dir_all(folder.parent().unwrap_or(aside))?;
    fs::rename(staged, folder)
}
