//! `cargo xtask bundle`

mod destination;
mod make;
mod solution;
mod warm_up;
mod why;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use destination::Destination;
pub use destination::usual_path;
use gridjump_bundler::{Bundle, Edition, Options, Verified};
use gridjump_judge::{Problem, Site, Workspace};
pub use make::{Made, Verification};
use solution::Solution;
pub use warm_up::warm_up;

use crate::console::{note, short};
use crate::outcome::Outcome;
use crate::selection::{self, Selection};
use crate::{clipboard, files, round};

/// In the target directory: what `watch` has last said of a bundle, after its size.
const SAID_FILE: &str = "bundle-said";

/// Make one source file for a judge, after proving that it compiles and passes the testdata
#[derive(clap::Args, Default)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,

    /// Bundle for this judge, such as atcoder [default: `site` in the judge metadata]
    #[arg(long, value_name = "NAME")]
    site: Option<String>,

    /// Also put the bundle on the clipboard
    #[arg(long)]
    copy: bool,

    /// Write here, or to stdout for `-` [default: bundle/<problem>.rs in the target directory]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Compile the bundle, but run no case
    #[arg(long)]
    no_cases: bool,

    /// Neither compile nor run the bundle
    #[arg(long)]
    no_verify: bool,

    /// Take any bundle that compiles and fits, even one that differs from the source
    #[arg(long, conflicts_with = "no_verify")]
    force: bool,

    #[command(flatten)]
    solution: solution::Args,

    /// The judge's edition [default: the package's, or the nearest that the site has]
    #[arg(long, value_name = "E")]
    edition: Option<Edition>,

    /// Drop all comments and spaces
    #[arg(long)]
    minify: bool,

    /// Over this size, minify the libraries, then everything, then fail
    #[arg(long, value_name = "N")]
    max_bytes: Option<usize>,

    /// Bundle nothing, but show the chain of uses from main that keeps this item or crate
    #[arg(long, value_name = "NAME", conflicts_with_all = ["output", "copy"])]
    why: Option<String>,

    /// Keep the code that the program cannot reach
    #[arg(long)]
    no_shake: bool,

    /// Verify with this compiler [default: the site's if rustup has it, or else the workspace's]
    #[arg(long, value_name = "PATH")]
    rustc: Option<PathBuf>,

    /// Bundle from the workspace that has this Cargo.toml; if it is a package's, that needs no name
    #[arg(long, value_name = "PATH")]
    manifest_path: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<Outcome> {
    let workspace = Workspace::discover(args.manifest_path.as_deref())?;
    let manifest = args.manifest_path.as_deref();
    let problems = args.solution.problems(&args.selection, manifest, &workspace)?;
    ensure!(args.output.is_none() || problems.len() == 1, "-o takes one problem's bundle");
    ensure!(!args.copy || problems.len() == 1, "--copy takes one problem's bundle");
    selection::for_each(&problems, |problem| {
        args.bundle(&problem.with_site(args.site.as_deref()), &workspace)
    })
}

/// The problem's bundle with no flags. The inner error says why there is none.
pub fn by_default(problem: &Problem, verification: Verification) -> Result<Result<Made, String>> {
    let solution = Solution::of_binary(problem)?;
    make::make(&solution, &default_options(&solution)?, verification)
}

/// Writes it to its [`usual_path`], and gives its line. With `is_brief`, that has only the size if
/// all else has been said before.
pub fn write(made: &Made, problem: &Problem, is_brief: bool) -> Result<String> {
    let (path, source) = (usual_path(problem.target_dir(), &problem.label()), &made.bundle.source);
    files::replace(&path, source.as_bytes())?;
    let summary = summary(&made.bundle, &made.proof, problem.site()?);
    let (size, rest) = summary.split_once(',').unwrap_or((&summary, ""));
    let said = problem.target_dir().join(SAID_FILE);
    let is_known = is_brief && fs::read_to_string(&said).is_ok_and(|said| said == rest);
    if is_brief && !is_known {
        files::replace(&said, rest.as_bytes())?;
    }
    Ok(format!("{}: {}", short(&path), if is_known { size } else { &summary }))
}

/// After this, a bundle's line is whole again.
pub fn forget_said(target_dir: &Path) {
    let _ = fs::remove_file(target_dir.join(SAID_FILE));
}

/// The bundle, of any size, built as a judge builds it. `None` after saying why there is none.
pub fn judges_build(problem: &Problem) -> Result<Option<Verified>> {
    let solution = Solution::of_binary(problem)?;
    let mut options = default_options(&solution)?;
    (options.max_bytes, options.site.max_characters) = (None, None);
    let made = make::make(&solution, &options, Verification::Forced)?;
    Ok(made
        .inspect_err(|why| note!("error: {}: {why}", solution.label))
        .ok()
        .and_then(|it| it.verified))
}

impl Args {
    fn bundle(&self, problem: &Problem, workspace: &Workspace) -> Result<Outcome> {
        let solution = self.solution.within(problem)?;
        let options = self.options(&solution)?;
        if let Some(name) = &self.why {
            return why::print(&options, name, &solution.label);
        }
        let destination = Destination::choose(self.output.as_deref(), workspace, &solution.label)?;
        let verification = match self {
            Self { no_verify: true, .. } => Verification::None,
            Self { force: true, .. } => Verification::Forced,
            Self { no_cases: true, .. } => Verification::WithoutCases,
            _ => Verification::Full,
        };
        let made = match make::make(&solution, &options, verification)? {
            Ok(made) => made,
            Err(why) => {
                note!("error: {}: {why}\n{}", solution.label, destination.untouched());
                return Ok(Outcome::Failed);
            }
        };
        destination.write(
            &made.bundle,
            &summary(&made.bundle, &made.proof, problem.site()?),
            workspace,
        )?;
        if !self.copy {
            return Ok(Outcome::Passed);
        }
        if verification == Verification::Full
            && solution.label == problem.label()
            && let Some(verified) = &made.verified
            && let Some(why) = round::earlier_failure(problem, verified)?
        {
            note!("error: nothing was copied: {why}; `--force` copies it all the same");
            return Ok(Outcome::Failed);
        }
        if let Some(done) =
            clipboard::copy_bundle(&made.bundle.source, &solution.label, &workspace.target_dir)
        {
            note!("{done}");
        }
        Ok(Outcome::Passed)
    }

    fn options(&self, solution: &Solution) -> Result<Options> {
        let mut options = default_options(solution)?;
        options.edition = self.edition.or(options.edition);
        if self.max_bytes.is_some() {
            (options.max_bytes, options.site.max_characters) = (self.max_bytes, None);
        }
        options.shake = !self.no_shake;
        options.minify = self.minify;
        options.rustc.clone_from(&self.rustc);
        Ok(options)
    }
}

/// What the metadata says, and where that is silent, the site.
fn default_options(solution: &Solution) -> Result<Options> {
    let (metadata, mut options) = (solution.problem.metadata()?, solution.options());
    options.site = solution.problem.site()?.unwrap_or_default();
    options.max_bytes = metadata.max_bytes.or(options.site.max_bytes);
    options.site.max_characters.take_if(|_| metadata.max_bytes.is_some());
    options.stack_bytes = metadata.rules.stack_bytes();
    options.edition = metadata.edition.map(|year| year.to_string().parse()).transpose()?;
    options.heading = metadata.title.into_iter().chain(metadata.url).collect();
    Ok(options)
}

fn summary(bundle: &Bundle, proof: &str, site: Option<Site>) -> String {
    let (bytes, edition) = (bundle.source.len(), bundle.edition);
    // What to pick on the submission page.
    let language = site.map(|Site { name, editions, .. }| {
        let is_listed = editions.is_empty() || editions.contains(&(edition as u16));
        let doubt = if is_listed { "" } else { ", which it is not known to have" };
        format!("; submit to {name} as Rust {edition}{doubt}")
    });
    format!("{bytes} bytes, edition {edition}; {proof}{}", language.unwrap_or_default())
}
