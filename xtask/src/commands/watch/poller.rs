//! Finds the changes that the system does not report, by looking at the files now and then.
//!
//! Nothing tells whether a file system sends events: `/mnt/c` under WSL takes a watch and stays
//! silent. So this always runs, and hears of the changes that were reported, to leave those out.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use super::focus::Focus;

const SHORTEST_PAUSE: Duration = Duration::from_millis(400);
/// A pause is at least this many times as long as the look before it.
const PAUSE_FACTOR: u32 = 20;

#[derive(PartialEq)]
enum Entry {
    Folder,
    File { bytes: u64, modified: Option<SystemTime> },
}

type Snapshot = BTreeMap<PathBuf, Entry>;

pub struct Poller {
    roots: Vec<PathBuf>,
    known: Snapshot,
    due: Instant,
}

impl Poller {
    pub fn new(focus: &Focus) -> Self {
        let mut poller = Self { roots: Vec::new(), known: Snapshot::new(), due: Instant::now() };
        poller.cover(focus);
        poller
    }

    /// Takes in what `focus` has come to depend on, as it is now.
    pub fn cover(&mut self, focus: &Focus) {
        self.roots = focus.trees().into_iter().chain(focus.sources().cloned()).collect();
        for root in &self.roots {
            if !self.known.contains_key(root) {
                scan(root, focus, &mut self.known);
            }
        }
    }

    /// Notes a change that has been reported.
    pub fn record(&mut self, path: &Path, focus: &Focus) {
        let within = self.known.range(path.to_owned()..).map(|(known, _)| known.clone());
        let within: Vec<_> = within.take_while(|known| known.starts_with(path)).collect();
        for known in &within {
            self.known.remove(known);
        }
        scan(path, focus, &mut self.known);
    }

    pub fn hurry(&mut self) {
        self.due = Instant::now();
    }

    /// What has changed, if a look is due. A new or removed folder stands for all that is in it.
    pub fn poll(&mut self, focus: &Focus) -> Vec<PathBuf> {
        let (start, mut found) = (Instant::now(), Snapshot::new());
        if start < self.due {
            return Vec::new();
        }
        self.roots.iter().for_each(|root| scan(root, focus, &mut found));
        let is_covered = |path: &&PathBuf| self.roots.iter().any(|root| path.starts_with(root));
        let gone = self.known.keys().filter(|path| !found.contains_key(*path)).filter(is_covered);
        let differing = found.iter().filter(|(path, entry)| self.known.get(*path) != Some(entry));
        let mut changed: Vec<_> = differing.map(|(path, _)| path).chain(gone).cloned().collect();
        changed.retain(|path| focus.may_matter(path));
        changed.dedup_by(|later, folder| later.starts_with(folder));
        self.known = found;
        self.due = Instant::now() + SHORTEST_PAUSE.max(start.elapsed() * PAUSE_FACTOR);
        changed
    }
}

fn scan(path: &Path, focus: &Focus, found: &mut Snapshot) {
    let Ok(metadata) = path.metadata() else { return };
    if !metadata.is_dir() {
        let (bytes, modified) = (metadata.len(), metadata.modified().ok());
        found.insert(path.to_owned(), Entry::File { bytes, modified });
    } else if focus.may_matter(path) && !is_loop(path) {
        found.insert(path.to_owned(), Entry::Folder);
        let entries = fs::read_dir(path).into_iter().flatten().flatten();
        entries.for_each(|entry| scan(&entry.path(), focus, found));
    }
}

/// Whether `folder` is a link to one of the folders that lead to it.
fn is_loop(folder: &Path) -> bool {
    let real = |path: &Path| path.canonicalize().ok();
    folder.is_symlink() && folder.ancestors().skip(1).any(|above| real(above) == real(folder))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_unreported_change_is_found_once() {
        let root = tempfile::Builder::new().prefix("polled").tempdir().unwrap();
        let write = |name: &str, text: &str| {
            crate::files::replace(&root.path().join(name), text.as_bytes()).unwrap();
        };
        for name in ["p/src/edited.rs", "p/src/reported.rs", "p/src/same.rs", "old/src/main.rs"] {
            write(name, "");
        }
        let focus = Focus::new(root.path().to_owned(), None, None);
        let mut poller = Poller::new(&focus);

        for name in ["p/src/edited.rs", "p/src/reported.rs", "new/src/main.rs", "target/a.rs"] {
            write(name, "fn main() {}");
        }
        fs::remove_dir_all(root.path().join("old")).unwrap();
        poller.record(&root.path().join("p/src/reported.rs"), &focus);
        let expected = ["new", "p/src/edited.rs", "old/src"].map(|name| root.path().join(name));
        assert_eq!(poller.poll(&focus), expected);
        poller.hurry();
        assert_eq!(poller.poll(&focus), [] as [PathBuf; 0]);
    }
}
