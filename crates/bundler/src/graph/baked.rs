//! What the bundle takes over from this machine, as the values of `env!` and `file!`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

#[derive(Default)]
pub struct Baked {
    /// Those of `[env]` in Cargo's configuration. A judge has none of the others.
    pub variables: BTreeSet<String>,
    /// The literal of each absolute path, and that of the relative one which takes its place.
    paths: BTreeMap<String, String>,
}

impl Baked {
    /// `path` becomes relative to the first of `folders` that holds it, or else its last name.
    pub fn add_path(&mut self, path: &Path, folders: &[&Path]) {
        let within = folders.iter().find_map(|folder| path.strip_prefix(folder).ok());
        let relative = within.or(path.file_name().map(Path::new)).unwrap_or(Path::new(""));
        let relative = match relative.to_string_lossy().replace('\\', "/") {
            same_folder if same_folder.is_empty() => ".".to_owned(),
            relative => relative,
        };
        self.paths.insert(format!("{:?}", path.to_string_lossy()), format!("{relative:?}"));
    }

    pub fn with_relative_paths(&self, source: &str) -> String {
        let replace = |text: String, (absolute, relative): (&String, &String)| {
            text.replace(absolute, relative)
        };
        self.paths.iter().fold(source.to_owned(), replace)
    }
}
