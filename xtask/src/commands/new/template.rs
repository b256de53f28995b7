//! The files of a new crate: ours, with the user's own laid over them.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use gridjump_judge::{Site, decode};

use super::info::ProblemInfo;
use super::placeholders::{self, Values};
use super::{manifest, name};
use crate::console::short;
use crate::files::FileSet;
use crate::home::Home;
use crate::user_command::workspace_key;

/// A folder with more than this was not meant as a template.
const MAX_FILES: usize = 1000;

/// The user's own files, before they are filled in.
pub struct Template(FileSet);

impl Template {
    pub fn choose(flag: Option<&Path>, site: Option<&str>, home: &Home) -> Result<Self> {
        let key = || {
            anyhow::Ok(
                workspace_key(home.judge_keys(), site, "template")?.map(|it| home.root.join(it)),
            )
        };
        let mut files = FileSet::new();
        if let Some(folder) = flag.map_or_else(key, |path| Ok(Some(path.into())))? {
            let unusable = || format!("cannot use {} as a template", short(&folder));
            read_into(&mut files, &folder, "").with_context(unusable)?;
            ensure!(!files.is_empty(), "{}: it needs at least a src/main.rs", unusable());
            ensure!(!files.contains_key("main.rs"), "{}: put main.rs in src/", unusable());
        }
        Ok(Self(files))
    }

    pub fn files(
        &self,
        package: &str,
        folder: &Path,
        facts: &ProblemInfo,
        site: Option<&Site>,
        home: &Home,
    ) -> Result<FileSet> {
        let url = facts.url.clone().or_else(|| name::url_of(package));
        let title = facts.title.as_deref().unwrap_or(package);
        let values = Values { name: package, title, url: url.as_deref().unwrap_or_default() };
        let mut files = FileSet::new();
        for (path, saved) in &self.0 {
            let text =
                str::from_utf8(&decode(saved)).map(|it| placeholders::fill(it, path, &values));
            files.insert(path.replace("{{name}}", package), text.map_or(saved.clone(), Vec::from));
        }

        let own_manifest = files.remove("Cargo.toml").map(String::from_utf8).transpose()?;
        // A manifest of the user's has no dependencies that we know of.
        let offers = |name| own_manifest.is_none() && home.dependency(name, folder).is_some();
        let mut add = |path: &str, text: &str| _ = files.entry(path.into()).or_insert(text.into());
        let has_many_tests = site.is_some_and(|site| site.name == "codeforces");
        // The workspace's grid-core may be older than our templates, or lack a prelude altogether.
        let prelude =
            home.grid_core().filter(|_| offers("grid-core")).and_then(|it| prelude_in(&it));
        let main = main_rs(prelude.is_some(), facts.is_interactive, has_many_tests);
        match prelude.is_some_and(|prelude| prelude.contains("FromInput")) {
            true => add("src/main.rs", main),
            false => add("src/main.rs", &main.replace(".read()?", ".number(\"a number\", ..)?")),
        }
        if offers("gridjump-lab") {
            add("lab.rs", include_str!("template/lab.rs.txt"));
            add("tests/testdata.rs", include_str!("template/testdata.rs.txt"));
        } else {
            add("tests/testdata.rs", include_str!("template/testdata-alone.rs.txt"));
        }
        let base = own_manifest.unwrap_or_else(|| manifest::ours(package, folder, site, home));
        add("Cargo.toml", &manifest::with_facts(&base, &values, facts, home)?);
        Ok(files)
    }
}

fn main_rs(uses_grid_core: bool, is_interactive: bool, has_many_tests: bool) -> &'static str {
    match (uses_grid_core, is_interactive, has_many_tests) {
        (true, false, false) => include_str!("template/main.rs.txt"),
        (true, false, true) => include_str!("template/many-tests.rs.txt"),
        (true, true, _) => include_str!("template/interactive.rs.txt"),
        (false, false, false) => include_str!("template/main-alone.rs.txt"),
        (false, false, true) => include_str!("template/many-tests-alone.rs.txt"),
        (false, true, _) => include_str!("template/interactive-alone.rs.txt"),
    }
}

/// The text of the library's root and of its prelude, if it has one.
fn prelude_in(library: &Path) -> Option<String> {
    let read = |name: &str| fs::read_to_string(library.join("src").join(name)).unwrap_or_default();
    Some(read("lib.rs"))
        .filter(|root| root.contains("prelude"))
        .map(|root| root + &read("prelude.rs"))
}

fn read_into(files: &mut FileSet, folder: &Path, prefix: &str) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
        if ["target", ".git", ".DS_Store", "Cargo.lock"].contains(&&*name) {
            continue;
        }
        if entry.file_type()?.is_dir() || path.is_dir() && prefix.matches('/').count() < 8 {
            read_into(files, &path, &format!("{prefix}{name}/"))?;
        } else if path.is_file() {
            files.insert(format!("{prefix}{name}"), fs::read(&path)?);
        }
        ensure!(files.len() <= MAX_FILES, "it holds over {MAX_FILES} files");
    }
    Ok(())
}
