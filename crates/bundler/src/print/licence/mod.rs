//! The notices that go with other people's code.

mod choice;

use std::fs;
use std::path::{Path, PathBuf};

use crate::graph::{CargoCrate, Package};

/// It stands once in a bundle, after all the crates.
pub const MIT: &str = include_str!("MIT.txt");

/// Licences whose conditions must come with the code: how the name starts, words by which its
/// file is known, and the standard text for a crate that has no such file.
const CONDITIONS: [(&str, &str, &str); 4] = [
    ("BSD-3", "redistribution and use", include_str!("BSD-3-Clause.txt")),
    ("BSD-", "redistribution and use", include_str!("BSD-2-Clause.txt")),
    ("Zlib", "altered source versions", include_str!("Zlib.txt")),
    ("ISC", "permission to use, copy, modify", include_str!("ISC.txt")),
];

/// These ask that a changed copy says so.
const MARKS_CHANGES: [&str; 3] = ["Apache", "MPL", "Zlib"];

/// A crate's name, version and licence, its copyright lines, and all else that the licence asks for.
pub fn notice(target: &CargoCrate) -> Vec<String> {
    let package = &target.package;
    let licence = match (&package.license, &package.license_file) {
        (Some(expression), _) => expression.clone(),
        (None, Some(file)) => format!("licensed as its file {file} says"),
        (None, None) => "no licence stated".to_owned(),
    };
    let files = legal_files(target);
    let texts = required_texts(package, &files);
    let mut lines = vec![format!("{} {}, {licence}", package.name, package.version)];
    for line in copyrights(target, &files) {
        if !lines.contains(&line) && !texts.iter().any(|text| text.contains(&line)) {
            lines.push(line);
        }
    }
    let others = choice::all(expression(package)).into_iter().filter(|&id| id != "MIT");
    lines.extend(others.map(|id| format!("https://spdx.org/licenses/{id}.html")));

    if MARKS_CHANGES.iter().any(|start| is_used_under(package, start)) {
        lines.push("This copy is altered: it is cut down and rewritten to fit one file.".into());
    }
    if is_used_under(package, "MPL") {
        lines.push(format!("Its source is available under that licence from {}", origin(package)));
    }
    lines.extend(texts.iter().flat_map(|text| text.trim().lines()).map(str::to_owned));
    lines
}

pub fn offers_mit(package: &Package) -> bool {
    choice::all(expression(package)).contains(&"MIT")
}

fn expression(package: &Package) -> &str {
    package.license.as_deref().unwrap_or_default()
}

fn is_used_under(package: &Package, start: &str) -> bool {
    choice::least_demanding(expression(package)).iter().any(|id| id.starts_with(start))
}

/// The conditions of its licences, and Apache's NOTICE.
fn required_texts<'f>(package: &Package, files: &'f [LegalFile]) -> Vec<&'f str> {
    let file_with = |words: &str| {
        let texts = files.iter().map(|file| file.text.as_str());
        let flat =
            |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
        texts.filter(|text| flat(text).contains(words)).min_by_key(|text| text.len())
    };
    let mut texts = Vec::new();
    for id in choice::least_demanding(expression(package)) {
        let row = CONDITIONS.iter().find(|(start, ..)| id.starts_with(start));
        texts.extend(row.map(|&(_, words, standard)| file_with(words).unwrap_or(standard)));
    }
    if package.license.is_none() {
        texts.extend(CONDITIONS.iter().find_map(|(_, words, _)| file_with(words)));
    }
    if expression(package).contains("Apache") || package.license.is_none() {
        let notices = files.iter().filter(|file| file.name.starts_with("NOTICE"));
        texts.extend(notices.map(|file| file.text.as_str()));
    }
    texts.dedup();
    texts
}

/// Where the crate's own files can be had.
fn origin(package: &Package) -> String {
    let published = format!("https://crates.io/crates/{}/{}", package.name, package.version);
    match (&package.source, &package.repository) {
        (Some(source), _) if source.repr.starts_with("git+") => source.repr[4..].to_owned(),
        (Some(source), None) if source.is_crates_io() => published,
        (Some(source), Some(repository)) if source.is_crates_io() => {
            format!("{published} and {repository}")
        }
        (_, Some(repository)) => repository.clone(),
        (Some(source), None) => source.repr.clone(),
        (None, None) => format!("{published}, before this bundle's author patched it"),
    }
}

struct LegalFile {
    /// In upper case.
    name: String,
    text: String,
}

/// Those in the crate's folder, or else at the top of the repository that it was checked out with.
fn legal_files(target: &CargoCrate) -> Vec<LegalFile> {
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
    let is_legal =
        |path: &PathBuf| ["LICEN", "COPY", "NOTICE"].iter().any(|it| name(path).starts_with(it));
    let within = |folder: &Path| {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let legal = entries.map(|entry| entry.path()).filter(is_legal);
        let mut paths: Vec<_> = legal.flat_map(|path| gridjump_driver::files_in(&path)).collect();
        paths.sort();
        paths
    };
    let mut paths = within(target.folder());
    if paths.is_empty() {
        let checkout = target.folder().ancestors().find(|it| it.join(".cargo-ok").exists());
        paths = checkout.map(within).unwrap_or_default();
    }
    paths.extend(target.package.license_file.iter().map(|file| target.folder().join(file)));
    paths.iter().map(|path| LegalFile { name: name(path), text: read(path) }).collect()
}

fn read(path: &Path) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).replace('\u{feff}', "")
}

/// From the licence files, and from the comment that opens the crate's root file.
fn copyrights(target: &CargoCrate, files: &[LegalFile]) -> Vec<String> {
    let root = read(&target.root_file);
    let opening = root.lines().take_while(|line| line.starts_with("//"));
    let lines = files.iter().flat_map(|file| file.text.lines()).chain(opening);
    let lines = lines.map(|line| line.trim_start_matches(['/', '!', ' ', '\t']).trim_end());
    lines.filter(|line| is_copyright(line)).map(str::to_owned).collect()
}

/// A notice, as against a licence's prose or its form with blanks to fill in.
fn is_copyright(line: &str) -> bool {
    let Some(rest) = line.strip_prefix("Copyright ").or(line.strip_prefix('©')) else {
        return false;
    };
    let is_blank_form = ["yyyy", "<year>", "[year]"].iter().any(|blank| rest.contains(blank));
    let is_prose =
        ["and ", "notice", "License", "Holder"].iter().any(|word| rest.starts_with(word));
    !is_blank_form && !is_prose
}
