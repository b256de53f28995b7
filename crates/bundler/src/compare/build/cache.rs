//! The builds of one crate under one set of flags, each with a list of what rustc read for it.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs, io};

use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use crate::cache::sources_in;

const RECORD_FILE: &str = "record.json";
/// More than one, since another run may still be reading an older build.
const BUILDS_KEPT: usize = 4;

pub fn digest(value: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

#[derive(Serialize, Deserialize)]
struct Record {
    files: Vec<PathBuf>,
    variables: Vec<String>,
    unused: BTreeSet<String>,
}

/// A folder of builds, each named by a digest of its inputs.
pub struct Shelf {
    folder: PathBuf,
    /// Stands for the inputs that rustc does not list.
    unlisted: String,
}

impl Shelf {
    pub fn new(folder: PathBuf, unlisted: String) -> Self {
        Self { folder, unlisted }
    }

    /// A build whose inputs are unchanged, and the dependencies that it left unused.
    pub fn find(&self) -> Option<(PathBuf, BTreeSet<String>)> {
        self.newest_first().into_iter().find_map(|build| {
            let record = serde_json::from_slice(&fs::read(build.join(RECORD_FILE)).ok()?).ok()?;
            (self.place_for(&record) == build).then_some((build, record.unused))
        })
    }

    pub fn scratch(&self) -> io::Result<TempDir> {
        fs::create_dir_all(&self.folder)?;
        tempfile::tempdir_in(&self.folder)
    }

    /// Moves the folder that holds rustc's `dep-info` listing onto the shelf.
    pub fn store(
        &self,
        listing: &Path,
        rustc_folder: &Path,
        started: SystemTime,
        unused: &BTreeSet<String>,
    ) -> io::Result<PathBuf> {
        let text = fs::read_to_string(listing)?;
        let variables = text.lines().filter_map(|line| line.strip_prefix("# env-dep:"));
        let record = Record {
            files: sources_in(&text).map(|file| rustc_folder.join(file)).collect(),
            variables: variables.flat_map(|set| set.split('=').next()).map(str::to_owned).collect(),
            unused: unused.clone(),
        };
        let mut place = self.place_for(&record);
        // rustc may have read such a file before it was saved, so `find` must not find this build.
        if record.files.iter().any(|file| modified(file).is_some_and(|time| time > started)) {
            place.set_file_name(digest((&place, started)));
        }
        let scratch = listing.with_file_name("");
        fs::write(scratch.join(RECORD_FILE), serde_json::to_vec(&record)?)?;
        for old in self.newest_first().iter().skip(BUILDS_KEPT - 1) {
            let _ = fs::remove_dir_all(old);
        }
        match fs::rename(scratch, &place) {
            // Unless another run has just made the same build.
            Err(error) if !place.join(RECORD_FILE).exists() => Err(error),
            _ => Ok(place),
        }
    }

    fn place_for(&self, record: &Record) -> PathBuf {
        let contents: Vec<_> = record.files.iter().map(|file| fs::read(file).ok()).collect();
        let values: Vec<_> = record.variables.iter().map(env::var_os).collect();
        self.folder.join(digest((&self.unlisted, &record.files, contents, values)))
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
