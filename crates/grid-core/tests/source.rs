//! The copy of the library that `xtask init` writes.
#![cfg(feature = "source")]

use std::fs;
use std::path::Path;

use grid_core::source::FILES;

fn files_under(folder: &str) -> Vec<String> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let files = entries.map(Result::unwrap).flat_map(|entry| {
        let path = format!("{folder}/{}", entry.file_name().to_string_lossy());
        if entry.path().is_dir() { files_under(&path) } else { vec![path] }
    });
    files.filter(|path| path.ends_with(".rs")).collect()
}

#[test]
fn the_copy_has_every_file_but_the_list_itself() {
    let mut listed: Vec<_> = FILES.iter().map(|&(path, _)| path).chain(["src/source.rs"]).collect();
    let mut present = files_under("src");
    listed.sort();
    present.sort();
    assert_eq!(listed, present);
}

#[test]
fn the_copy_of_the_root_lacks_only_the_declaration_of_the_list() {
    let (_, copy) = FILES.iter().find(|(path, _)| *path == "src/lib.rs").unwrap();
    let left_out = include_str!("../src/lib.rs").strip_prefix(copy).unwrap();
    assert_eq!(left_out, "\n#[cfg(feature = \"source\")]\n#[doc(hidden)]\npub mod source;\n");
}
