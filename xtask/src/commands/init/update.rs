//! `xtask init --update`: a three-way merge of the user's grid-core with this xtask's, and a
//! newer lab crate.
//!
//! A merge only has to tell which lines are alike, so hashes stand in for the text that both
//! started from.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use gridjump_judge::{Problem, Workspace, decode};
use toml_edit::{DocumentMut, Item};

use super::library::{self, ORIGIN_FILE};
use crate::console::{Console, short};
use crate::home::Home;
use crate::{compile, files};

const LAB: &str = "gridjump-lab";
/// What the release a45ea51 copied, which left no record.
const FIRST_ORIGIN: &str = include_str!("first-origin.txt");

/// Each file's contents, or `None` where there is to be no file.
type Changes = BTreeMap<String, Option<Vec<u8>>>;

pub fn run(home: &Home) -> Result<()> {
    let workspace = Workspace::discover(Some(&home.root.join("Cargo.toml")))?;
    let has_lab = update_lab(&workspace)?;
    let package = workspace.packages.iter().find(|package| package.name == "grid-core");
    if package.is_none() && has_lab {
        return Ok(());
    }
    let package = package.context("this workspace has no copy of grid-core; `init` makes one")?;
    let (folder, out) = (package.folder(), &mut Console::Stdout);
    let obstacle = match merged(folder)? {
        Ok(changes) if changes.is_empty() => {
            return Ok(writeln!(out, "{} is up to date", short(folder))?);
        }
        Ok(changes) => apply_if_it_compiles(changes, package)?,
        Err(conflicts) => Some(format!("your edits meet ours in {}", conflicts.join(", "))),
    };
    let Some(obstacle) = obstacle else {
        return Ok(writeln!(out, "updated {}, with your edits kept", short(folder))?);
    };
    let aside = workspace.target_dir.join("grid-core-update");
    let _ = fs::remove_dir_all(&aside);
    library::files_with_origin()
        .iter()
        .try_for_each(|(path, text)| files::replace(&aside.join(path), text))?;
    writeln!(out, "nothing was changed, as {obstacle}")?;
    Ok(writeln!(
        out,
        "the new copy is in {}; merge it by hand, and take its {ORIGIN_FILE} too",
        short(&aside)
    )?)
}

/// Moves a lab crate that is locked to a git commit on to the newest. Returns whether there is one.
fn update_lab(workspace: &Workspace) -> Result<bool> {
    let locked_source = || {
        let lock = fs::read_to_string(workspace.root.join("Cargo.lock")).ok()?;
        let lock: DocumentMut = lock.parse().ok()?;
        let mut packages = lock.get("package")?.as_array_of_tables()?.iter();
        let lab = packages.find(|it| it.get("name").and_then(Item::as_str) == Some(LAB))?;
        Some(lab.get("source")?.as_str()?.to_owned())
    };
    let Some(before) = locked_source() else { return Ok(false) };
    gridjump_driver::update_package(&workspace.root, LAB)
        .with_context(|| format!("cannot update {LAB}"))?;
    let state = if locked_source() == Some(before) { "is up to date" } else { "was updated" };
    writeln!(Console::Stdout, "{LAB} {state} in Cargo.lock")?;
    Ok(true)
}

/// The changes, or else the files that conflict.
fn merged(folder: &Path) -> Result<Result<Changes, Vec<String>>> {
    let origin =
        read(&folder.join(ORIGIN_FILE))?.map(|it| String::from_utf8_lossy(&it).into_owned());
    let (base, new) =
        (library::parse_origin(origin.as_deref().unwrap_or(FIRST_ORIGIN)), library::files());
    let (mut changes, mut conflicts) = (Changes::new(), Vec::new());
    for &path in base.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
        ensure!(!path.contains("..") && !Path::new(path).has_root(), "{ORIGIN_FILE} is damaged");
        let saved = read(&folder.join(path))?;
        // A file that the user has removed stays so.
        if saved.is_none() && base.contains_key(path) {
            continue;
        }
        let base = base.get(path).map_or(&[][..], Vec::as_slice);
        let users = String::from_utf8(decode(&saved.unwrap_or_default())).ok();
        match users.as_ref().and_then(|users| merge(base, users, new.get(path).unwrap_or(&""))) {
            None => conflicts.push(path.to_owned()),
            Some(text) if users.is_some_and(|users| users.lines().eq(text.lines())) => {}
            Some(text) => {
                _ = changes.insert(path.into(), Some(text.into_bytes()).filter(|it| !it.is_empty()))
            }
        }
    }
    Ok(if conflicts.is_empty() { Ok(changes) } else { Err(conflicts) })
}

/// `None` for a conflict. The result has the user's line ends.
fn merge(base: &[&str], users: &str, new: &str) -> Option<String> {
    let mut lines = BTreeMap::new();
    for line in users.lines().chain(new.lines()) {
        // Two lines with one hash could be taken for each other.
        if lines.insert(library::hash(line), line).is_some_and(|other| other != line) {
            return None;
        }
    }
    let hashed =
        |text: &str| text.lines().map(|line| library::hash(line) + "\n").collect::<String>();
    let base: String = base.iter().map(|hash| format!("{hash}\n")).collect();
    let merged = diffy::merge(&base, &hashed(users), &hashed(new)).ok()?;
    let line_end = if users.contains("\r\n") { "\r\n" } else { "\n" };
    merged.lines().map(|hash| Some(format!("{}{line_end}", lines.get(hash)?))).collect()
}

/// Otherwise it puts everything back, and says why.
fn apply_if_it_compiles(mut changes: Changes, package: &Problem) -> Result<Option<String>> {
    let folder = package.folder();
    changes.insert(ORIGIN_FILE.into(), Some(library::origin().into()));
    let before = changes.keys().map(|path| Ok((path.clone(), read(&folder.join(path))?)));
    let before = before.collect::<Result<Changes>>()?;
    let errors = apply(&changes, folder).and_then(|()| compile::library_errors(package));
    if !matches!(errors, Ok(None)) {
        apply(&before, folder)?;
    }
    Ok(errors?.map(|errors| format!("the merged library does not compile:\n{}", errors.join("\n"))))
}

fn apply(changes: &Changes, folder: &Path) -> Result<()> {
    for (path, contents) in changes {
        let path = folder.join(path);
        match contents {
            Some(contents) => files::replace(&path, contents)?,
            None if path.exists() => fs::remove_file(path)?,
            None => {}
        }
    }
    Ok(())
}

fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(Some).with_context(|| format!("cannot read {}", short(path))),
    }
}
