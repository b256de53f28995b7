//! Finds the problem that a user means: by name, path, URL or title, or by the current folder.
//!
//! In goes what was typed, and out come the problems. `1600`, `crates/boj-1600/src` and `monkey` all
//! give boj-1600. Names and paths are tried first.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};

use crate::{Page, Problem, Workspace, visible};

const MAX_SUGGESTIONS: usize = 5;

impl Workspace {
    /// The member with this name, or with this number after its last hyphen.
    pub fn problem(&self, name: &str) -> Result<&Problem> {
        self.package(name).ok_or_else(|| self.no_such_problem(name))
    }

    /// The problems that `wanted` stands for, and with none the current folder's. A package that
    /// is a whole contest stands for all its tasks.
    pub fn select(&self, wanted: Option<&str>, binary: Option<&str>) -> Result<Vec<Problem>> {
        let (package, named) = match wanted {
            Some(wanted)
                if let Some(example) = self.example(wanted).filter(|_| binary.is_none()) =>
            {
                return Ok(vec![example]);
            }
            Some(wanted) => match self.by_name_or_path(wanted) {
                Ok(found) => found,
                Err(error) => {
                    let problem = self.by_other_means(wanted)?.ok_or(error)?;
                    return Ok(vec![
                        binary.map_or(Ok(problem.clone()), |it| problem.with_binary(it))?,
                    ]);
                }
            },
            None => self.around(Path::new(".")).context(
                "a problem's name is required, since the current folder lies in no problem",
            )?,
        };
        Ok(match (named, binary) {
            (None, None) => package.by_default(),
            (Some(one), None) | (None, Some(one)) => vec![package.with_binary(one)?],
            (Some(named), Some(flag)) if package.binary(Some(flag))?.name == named => {
                vec![package.with_binary(named)?]
            }
            (Some(named), Some(flag)) => bail!("both `{named}` and `{flag}` name the binary"),
        })
    }

    /// The package that a source, a case or a folder belongs to, and the binary if that is plain.
    pub fn around(&self, path: &Path) -> Option<(&Problem, Option<&str>)> {
        let path = real(path);
        // The deepest place wins, since a package may lie inside another.
        let holding = self.packages.iter().flat_map(places).filter_map(|(place, owner)| {
            let place = real(&place);
            path.starts_with(&place).then(|| (place.components().count(), owner))
        });
        holding.max_by_key(|(depth, _)| *depth).map(|(_, owner)| owner)
    }

    /// Every problem. Where some packages are marked as problems, the others are tools and libraries.
    pub fn every_problem(&self) -> Vec<Problem> {
        let has_marks = self.problems().next().is_some();
        let is_problem = |it: &&Problem| !has_marks || it.has_metadata() || it.testdata.is_dir();
        let problems = self.packages.iter().filter(is_problem).flat_map(Problem::all_within);
        problems.filter(|problem| problem.binary(None).is_ok()).collect()
    }

    /// The example that `package/example` or a path stands for, unless that is a package or a binary.
    fn example(&self, wanted: &str) -> Option<Problem> {
        if let Some((package, name)) = wanted.split_once(['/', '\\'])
            && let Some(package) = self.package(package).filter(|it| it.binary(Some(name)).is_err())
            && let Ok(example) = package.with_example(name)
        {
            return Some(example);
        }
        let path =
            Some(Path::new(wanted)).filter(|it| it.exists() && self.package(wanted).is_none())?;
        let (path, (package, _)) = (real(path), self.around(path)?);
        let example = package.examples().iter().find(|example| {
            let places =
                [own_place(package, &example.source), &package.testdata.join(&example.name)];
            places.iter().any(|place| path.starts_with(real(place)))
        })?;
        package.with_example(&example.name).ok()
    }

    /// By a binary's name within its package's folder, by its URL, or by words of its title.
    fn by_other_means(&self, wanted: &str) -> Result<Option<Problem>> {
        let here =
            self.around(Path::new(".")).and_then(|(package, _)| package.with_binary(wanted).ok());
        if here.is_some() {
            return Ok(here);
        }
        let (page, words) = (Page::is_url(wanted).then(|| Page::at(wanted)), words_of(wanted));
        let mut fitting = self.every_problem();
        fitting.retain(|problem| match (&page, problem.text_key("url")) {
            (Some(page), Some(url)) => page.is_same_problem(&Page::at(url)),
            (Some(page), None) => page.usual_name() == Some(problem.label()),
            (None, _) if words.is_empty() => false,
            (None, _) => {
                let title = words_of(problem.text_key("title").unwrap_or_default());
                title.windows(words.len()).any(|part| part == words)
            }
        });
        if fitting.len() < 2 {
            return Ok(fitting.pop());
        }
        let line = |problem: &Problem| {
            let title = visible(problem.text_key("title").unwrap_or_default().as_bytes());
            format!("\n    {}  {title}", problem.label())
        };
        let lines: String = fitting.iter().map(line).collect();
        bail!("`{}` fits {} problems; name one:{lines}", wanted.escape_debug(), fitting.len())
    }

    fn by_name_or_path(&self, wanted: &str) -> Result<(&Problem, Option<&str>)> {
        if let Some(package) = self.package(wanted) {
            return Ok((package, None));
        }
        let split = wanted.split_once(['/', '\\']);
        let split = split.and_then(|(package, binary)| Some((self.package(package)?, binary)));
        let path = Path::new(wanted);
        match split.map(|(package, binary)| (package, package.binary(Some(binary)))) {
            Some((package, Ok(binary))) => Ok((package, Some(&binary.name))),
            _ if path.exists() => {
                self.around(path).with_context(|| format!("{wanted} lies in no problem"))
            }
            Some((_, Err(error))) => Err(error),
            None => Err(self.no_such_problem(wanted)),
        }
    }

    fn package(&self, name: &str) -> Option<&Problem> {
        let named = |name: &str| self.packages.iter().find(|package| package.name == name);
        let suffix = format!("-{name}");
        let mut numbered = self.packages.iter().filter(|package| package.name.ends_with(&suffix));
        let is_number = name.starts_with(|letter: char| letter.is_ascii_digit());
        let only_numbered = numbered.next().filter(|_| is_number && numbered.next().is_none());
        named(name).or(named(&format!("boj-{name}"))).or(only_numbered)
    }

    fn no_such_problem(&self, name: &str) -> anyhow::Error {
        let mut packages: Vec<_> = self.problems().collect();
        if packages.is_empty() {
            packages = self.packages.iter().filter(|it| !it.binaries.is_empty()).collect();
        }
        let problems = packages.into_iter().flat_map(Problem::all_within);
        let mut labels: Vec<_> = problems.map(|problem| problem.label()).collect();
        let advice = match labels.len() {
            0 => "the workspace has none yet",
            1..=MAX_SUGGESTIONS => "choose from ",
            _ => "the nearest are ",
        };
        let typed = name.to_lowercase();
        labels.sort_by_cached_key(|label| {
            let number = label.rsplit('-').next().unwrap_or(label);
            [label, number].map(|it| strsim::damerau_levenshtein(&typed, it)).into_iter().min()
        });
        labels.truncate(MAX_SUGGESTIONS);
        anyhow!("no problem is named `{}`; {advice}{}", name.escape_debug(), labels.join(", "))
    }
}

/// The files and folders that are a package's, each with the binary that it is for.
fn places(package: &Problem) -> Vec<(PathBuf, (&Problem, Option<&str>))> {
    let whole = [package.folder().to_owned(), package.testdata.clone()];
    let mut places: Vec<_> = whole.into_iter().map(|place| (place, (package, None))).collect();
    if package.binaries.len() < 2 {
        return places;
    }
    for binary in &package.binaries {
        let owner = (package, Some(&*binary.name));
        places.push((own_place(package, &binary.source).to_owned(), owner));
        let task = package.with_binary(&binary.name).ok();
        places.extend(
            task.filter(|it| it.testdata != package.testdata).map(|it| (it.testdata, owner)),
        );
    }
    places
}

/// `src/bin/a/main.rs` has a folder to itself, and `src/main.rs` has not.
fn own_place<'s>(package: &Problem, source: &'s Path) -> &'s Path {
    let is_own = |folder: &&Path| {
        source.ends_with("main.rs") && !folder.ends_with("src") && *folder != package.folder()
    };
    source.parent().filter(is_own).unwrap_or(source)
}

fn words_of(text: &str) -> Vec<String> {
    let words = text.split(|letter: char| !letter.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

/// `path` without links, also if its end has just been deleted.
fn real(path: &Path) -> PathBuf {
    let resolve = |base: &Path| Some(base.canonicalize().ok()?.join(path.strip_prefix(base).ok()?));
    path.ancestors().find_map(resolve).unwrap_or_else(|| path.to_owned())
}
