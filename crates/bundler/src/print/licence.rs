//! The notices that go with other people's code.

use std::fs;
use std::path::PathBuf;

use crate::graph::{Package, Target};

pub const MIT: &str = "\
The crates above that offer the MIT licence are used under it:

Permission is hereby granted, free of charge, to any person obtaining a copy of this software and
associated documentation files (the \"Software\"), to deal in the Software without restriction,
including without limitation the rights to use, copy, modify, merge, publish, distribute,
sublicense, and/or sell copies of the Software, and to permit persons to whom the Software is
furnished to do so, subject to the following conditions:

The above copyright notice and this permission notice shall be included in all copies or
substantial portions of the Software.

THE SOFTWARE IS PROVIDED \"AS IS\", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR IMPLIED, INCLUDING BUT
NOT LIMITED TO THE WARRANTIES OF MERCHANTABILITY, FITNESS FOR A PARTICULAR PURPOSE AND
NONINFRINGEMENT. IN NO EVENT SHALL THE AUTHORS OR COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM,
DAMAGES OR OTHER LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR OTHERWISE, ARISING FROM, OUT
OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN THE SOFTWARE.";

/// A crate's name, version and licence, its copyright lines, and where to read the licence.
pub fn notice(target: &Target) -> Vec<String> {
    let package = &target.package;
    let licence = match (&package.license, &package.license_file) {
        (Some(expression), _) => expression.clone(),
        (None, Some(file)) => format!("licensed as its file {file} says"),
        (None, None) => "no licence stated".to_owned(),
    };
    let mut lines = vec![format!("{} {}, {licence}", package.name, package.version)];
    for line in copyrights(target) {
        if !lines.contains(&line) {
            lines.push(line);
        }
    }
    let others = identifiers(package).filter(|&id| id != "MIT");
    lines.extend(others.map(|id| format!("https://spdx.org/licenses/{id}.html")));
    lines.extend(package.repository.clone().filter(|_| package.license.is_none()));
    lines
}

pub fn offers_mit(package: &Package) -> bool {
    identifiers(package).any(|id| id == "MIT")
}

fn identifiers(package: &Package) -> impl Iterator<Item = &str> {
    let words = package.license.as_deref().unwrap_or_default().split([' ', '/', '(', ')', '+']);
    words.filter(|word| !matches!(*word, "" | "OR" | "AND" | "WITH"))
}

/// From the licence files, and from the comment that opens the crate's root file.
fn copyrights(target: &Target) -> Vec<String> {
    let folder = target.folder();
    let is_legal = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
        ["LICEN", "COPY", "NOTICE"].iter().any(|start| name.starts_with(start))
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut files: Vec<PathBuf> = entries.map(|entry| entry.path()).filter(is_legal).collect();
    files.sort();
    files.extend(target.package.license_file.iter().map(|file| folder.join(file)));
    let read =
        |path: &PathBuf| String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned();
    let mut text: String = files.iter().map(|file| read(file) + "\n").collect();
    let root = read(&target.root_file);
    text.extend(root.split_inclusive('\n').take_while(|line| line.starts_with("//")));
    let lines = text
        .lines()
        .map(|line| line.trim_start_matches(['\u{feff}', '/', '!', ' ', '\t']).trim_end());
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
