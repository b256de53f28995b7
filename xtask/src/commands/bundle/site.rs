//! What naming a site changes.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::Result;
use gridjump_bundler::{Edition, Judge, ProvidedCrate};
use gridjump_judge::{Problem, Site};

use crate::console::note;
use crate::files;

/// The site that `flag` names, or else the problem's metadata.
pub fn of(problem: &Problem, flag: Option<&str>) -> Result<Option<Site>> {
    let name = flag.map(str::to_owned).or(problem.site_name()?);
    name.map(|name| Site::named(&name, &problem.workspace_keys()["sites"])).transpose()
}

pub fn as_judge(site: &Site) -> Result<Judge> {
    let mut judge = Judge::default();
    judge.name.clone_from(&site.name);
    judge.cfgs.clone_from(&site.cfgs);
    judge.platform.clone_from(&site.platform);
    judge.max_characters = site.max_characters;
    for year in &site.editions {
        judge.editions.push(year.to_string().parse()?);
    }
    for (name, provided) in &site.crates {
        let (version, features) = (provided.version.clone(), provided.features.clone());
        judge.crates.insert(name.clone(), ProvidedCrate { version, features });
    }
    Ok(judge)
}

/// What to pick on the submission page.
pub fn language(site: &Site, edition: Edition) -> String {
    let is_listed = site.editions.is_empty() || site.editions.contains(&(edition as u16));
    let doubt = if is_listed { "" } else { ", which it is not known to have" };
    format!("submit to {} as Rust {edition}{doubt}", site.name)
}

/// Whether a version, or a toolchain's name, is of the same release as `wanted`.
pub fn is_release(found: &str, wanted: &str) -> bool {
    found.split(['.', '-', ' ']).take(2).eq(wanted.split('.').take(2))
}

/// The rustc of that release, if rustup has it. This never makes rustup download one.
pub fn installed_rustc(version: &str) -> Option<PathBuf> {
    let rustup = |args: &[&str]| {
        let output = Command::new("rustup").args(args).stdin(Stdio::null()).output().ok()?;
        String::from_utf8(output.stdout).ok().filter(|_| output.status.success())
    };
    let list = rustup(&["toolchain", "list"])?;
    let mut names = list.lines().filter_map(|line| line.split(' ').next());
    let name = names.rfind(|name| is_release(name, version))?;
    Some(rustup(&["which", "--toolchain", name, "rustc"])?.trim().into())
}

/// Says how to get the site's compiler, once for each target directory.
pub fn advise_on_rustc(site: &Site, version: &str, target_dir: &Path) {
    let mark = target_dir.join("bundle-cache").join(format!("advised-{version}"));
    if !mark.exists() {
        let (name, command) = (&site.name, format!("rustup toolchain install {version}"));
        note!("note: {name} has rustc {version}; to verify with it: {command} --profile minimal");
        // Without the mark the advice only comes again.
        let _ = files::replace(&mark, b"");
    }
}
