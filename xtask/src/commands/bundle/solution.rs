//! Which program of a package is bundled: a binary, an example, a test or a lone file.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use gridjump_bundler::{Entry, Options};
use gridjump_judge::{Case, Problem, Workspace};

use crate::console::note;
use crate::judging;
use crate::selection::Selection;

#[derive(clap::Args, Default)]
#[group(id = "Solution")]
pub struct Args {
    /// Bundle this example, in place of a binary
    #[arg(long, value_name = "NAME", conflicts_with_all = ["bin", "all", "test", "file"])]
    example: Option<String>,

    /// Bundle this integration test, which has a `main`
    #[arg(long, value_name = "NAME", conflicts_with_all = ["bin", "all", "file"])]
    test: Option<String>,

    /// Bundle this file, with the package's library and dependencies at hand
    #[arg(long, value_name = "PATH", conflicts_with_all = ["bin", "all"])]
    file: Option<PathBuf>,

    /// Switch these features on, as for Cargo
    #[arg(short = 'F', long, value_name = "LIST")]
    features: Vec<String>,

    /// Switch the package's default features off
    #[arg(long)]
    no_default_features: bool,
}

pub struct Solution {
    /// Its testdata is this program's.
    pub problem: Problem,
    pub label: String,
    /// The file with `main`, for a binary.
    pub main: Option<PathBuf>,
    options: Options,
    /// Its package's folder of testdata has those of other programs below it.
    shares_testdata: bool,
}

impl Args {
    pub fn problems(
        &self,
        selection: &Selection,
        manifest: Option<&Path>,
        workspace: &Workspace,
    ) -> Result<Vec<Problem>> {
        let by_place = match (manifest, self.entry()) {
            _ if !selection.is_empty() => None,
            (manifest, Some(entry)) => Some(home_of(&entry, manifest, workspace)?),
            (Some(manifest), None) => {
                Some(workspace.around(manifest).context("name a problem, or give --all")?.0)
            }
            (None, None) => None,
        };
        let mut problems = match by_place {
            Some(package) => workspace.select(Some(&package.name), selection.bin.as_deref())?,
            None => selection.resolve(workspace)?,
        };
        if self.entry().is_none() {
            return Ok(problems);
        }
        // A contest's name stands for all its binaries, and none of those is meant.
        problems.dedup_by(|one, other| one.name == other.name);
        problems.iter().map(|problem| workspace.problem(&problem.name).cloned()).collect()
    }

    pub fn within(&self, problem: &Problem) -> Result<Solution> {
        let mut solution = match self.entry() {
            Some(Entry::Example(name)) if let Ok(example) = problem.with_example(&name) => {
                Solution::of_binary(&example)?
            }
            Some(entry) => Solution::of_entry(problem, entry),
            None => Solution::of_binary(problem)?,
        };
        solution.options.features.clone_from(&self.features);
        solution.options.default_features = !self.no_default_features;
        Ok(solution)
    }

    fn entry(&self) -> Option<Entry> {
        let target =
            self.example.clone().map(Entry::Example).or(self.test.clone().map(Entry::Test));
        target.or(self.file.clone().map(Entry::File))
    }
}

/// The package that is meant when none is named.
fn home_of<'w>(
    entry: &Entry,
    manifest: Option<&Path>,
    workspace: &'w Workspace,
) -> Result<&'w Problem> {
    let around = |path: &Path| Some(workspace.around(path)?.0);
    let the_one_with = |folder: &str, name: &str| {
        let mut homes = workspace.packages.iter().filter(|package| {
            let folder = package.folder().join(folder);
            folder.join(name).is_dir() || folder.join(format!("{name}.rs")).is_file()
        });
        homes.next().filter(|_| homes.next().is_none())
    };
    let here = || around(Path::new("."));
    let home = manifest.and_then(around).or_else(|| match entry {
        Entry::Binary(_) => here(),
        Entry::Example(name) => the_one_with("examples", name).or_else(here),
        Entry::Test(name) => the_one_with("tests", name).or_else(here),
        Entry::File(path) => around(path).or_else(here),
    });
    let only = workspace.packages.first().filter(|_| workspace.packages.len() == 1);
    home.or(only).context("name the package that the solution belongs to")
}

impl Solution {
    pub fn of_binary(problem: &Problem) -> Result<Self> {
        let binary = problem.binary(None).map_err(|error| match problem.binaries[..] {
            [] => anyhow!("{error}; name a solution with --example, --test or --file"),
            _ => error,
        })?;
        let mut options = Options::new(&problem.manifest_path);
        let name = binary.name.clone();
        options.entry =
            if problem.is_example() { Entry::Example(name) } else { Entry::Binary(Some(name)) };
        let (label, main) = (problem.label(), Some(binary.source.clone()));
        Ok(Self { problem: problem.clone(), label, main, options, shares_testdata: false })
    }

    pub fn of_entry(package: &Problem, entry: Entry) -> Self {
        let name = match &entry {
            Entry::Binary(name) => name.clone().unwrap_or_default(),
            Entry::Example(name) | Entry::Test(name) => name.clone(),
            Entry::File(path) => path.file_stem().unwrap_or_default().to_string_lossy().into(),
        };
        let mut options = Options::new(&package.manifest_path);
        options.entry = entry;
        let (mut problem, own_folder) = (package.clone(), package.testdata.join(&name));
        let shares_testdata = !own_folder.is_dir() && package.binary(None).is_err();
        if own_folder.is_dir() {
            problem.testdata = own_folder;
        }
        let label = format!("{}/{name}", package.name);
        Self { problem, label, main: None, options, shares_testdata }
    }

    /// All that says which program it is.
    pub fn options(&self) -> Options {
        Options { on_delay: |cause| note!("note: {cause}"), ..self.options.clone() }
    }

    pub fn cases(&self) -> Result<Vec<Case>> {
        let mut cases = judging::cases_of(&self.problem)?;
        cases.retain(|case| !self.shares_testdata || !case.name.contains('/'));
        Ok(cases)
    }
}
