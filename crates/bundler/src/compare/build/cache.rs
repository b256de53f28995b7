//! The builds of one crate under one set of flags, each with a list of what rustc read for it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs, io};

use tempfile::TempDir;

use crate::cache::sources_in;

/// What rustc writes for `--emit=dep-info`.
const LISTING_FILE: &str = "listing";
const UNUSED_FILE: &str = "unused";
/// More than one, since another run may still be reading an older build.
const BUILDS_KEPT: usize = 4;

pub fn digest(value: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

/// A folder of builds, each named by a digest of its inputs.
pub struct Shelf<'s> {
    folder: PathBuf,
    /// Stands for the inputs that rustc does not list.
    unlisted: String,
    /// Where the paths in a listing start.
    rustc_folder: &'s Path,
}

impl<'s> Shelf<'s> {
    pub fn new(folder: PathBuf, unlisted: String, rustc_folder: &'s Path) -> Self {
        Self { folder, unlisted, rustc_folder }
    }

    /// A build whose inputs are unchanged, and the dependencies that it left unused.
    pub fn find(&self) -> Option<(PathBuf, Vec<String>)> {
        let read = |build: &Path, name| fs::read_to_string(build.join(name)).ok();
        let is_fresh = |build: &PathBuf| {
            read(build, LISTING_FILE).is_some_and(|listing| self.place_for(&listing) == *build)
        };
        let build = self.newest_first().into_iter().find(is_fresh)?;
        let unused = read(&build, UNUSED_FILE)?.lines().map(str::to_owned).collect();
        Some((build, unused))
    }

    pub fn scratch(&self) -> io::Result<TempDir> {
        fs::create_dir_all(&self.folder)?;
        tempfile::tempdir_in(&self.folder)
    }

    /// Moves the folder that holds `listing_file` onto the shelf.
    pub fn store(
        &self,
        listing_file: &Path,
        started: SystemTime,
        unused: &[String],
    ) -> io::Result<PathBuf> {
        let (listing, scratch) =
            (fs::read_to_string(listing_file)?, listing_file.with_file_name(""));
        fs::rename(listing_file, scratch.join(LISTING_FILE))?;
        fs::write(scratch.join(UNUSED_FILE), unused.join("\n"))?;
        let mut place = self.place_for(&listing);
        // rustc may have read such a file before it was saved, so `find` must not find this build.
        if sources_in(&listing).any(|file| modified(&self.rustc_folder.join(file)) > Some(started))
        {
            place.set_file_name(digest((&place, started)));
        }
        for old in self.newest_first().iter().skip(BUILDS_KEPT - 1) {
            let _ = fs::remove_dir_all(old);
        }
        match fs::rename(scratch, &place) {
            // Unless another run has just made the same build.
            Err(error) if !place.join(UNUSED_FILE).exists() => Err(error),
            _ => Ok(place),
        }
    }

    fn place_for(&self, listing: &str) -> PathBuf {
        let mut hasher = DefaultHasher::new();
        for file in sources_in(listing) {
            (&file, fs::read(self.rustc_folder.join(&file)).ok()).hash(&mut hasher);
        }
        for variable in listing.lines().filter_map(|line| line.strip_prefix("# env-dep:")) {
            variable.split('=').next().and_then(env::var_os).hash(&mut hasher);
        }
        self.folder.join(digest((&self.unlisted, hasher.finish())))
    }

    fn newest_first(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let is_scratch = |entry: &fs::DirEntry| entry.file_name().as_encoded_bytes()[0] == b'.';
        let mut builds: Vec<_> = entries.filter(|e| !is_scratch(e)).map(|e| e.path()).collect();
        builds.sort_by_cached_key(|build| std::cmp::Reverse(modified(build)));
        builds
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|metadata| metadata.modified()).ok()
}
