//! `cargo xtask bundle`

mod destination;
mod verify;

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use destination::Destination;
use gridjump_bundler::{Bundle, Edition, Error, Options};
use gridjump_judge::{Problem, Workspace};
pub use verify::{Executable, Rustc};
use verify::{Fault, Verifier};

use crate::console::{Console, note, short};
use crate::outcome::Outcome;
use crate::selection::{self, Selection};

/// What `new` leaves in place of a solution.
const UNSOLVED: &str = "todo!(\"not solved yet\")";

/// Make one source file for a judge, after proving that it compiles and passes the testdata
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,

    /// Write here, or to stdout for `-` [default: bundle/<package>.rs in the target directory]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// The judge's edition [default: `edition` in the judge metadata, else the package's]
    #[arg(long, value_name = "E")]
    edition: Option<Edition>,

    /// Neither compile nor run the bundle
    #[arg(long)]
    no_verify: bool,

    /// Keep the code that the program cannot reach
    #[arg(long)]
    no_shake: bool,

    /// Drop all comments and spaces
    #[arg(long)]
    minify: bool,

    /// Over this size, minify the libraries, then everything, then fail
    #[arg(long, value_name = "N")]
    max_bytes: Option<usize>,

    /// Verify with this compiler, such as the judge's version
    #[arg(long, value_name = "PATH")]
    rustc: Option<PathBuf>,

    /// Bundle from the workspace that has this Cargo.toml; if it is a package's, that needs no name
    #[arg(long, value_name = "PATH")]
    manifest_path: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<Outcome> {
    let workspace = Workspace::discover(args.manifest_path.as_deref())?;
    let problems = args.problems(&workspace)?;
    ensure!(args.output.is_none() || problems.len() == 1, "-o takes one problem's bundle");
    let rustc = Rustc::choose(args.rustc.as_deref(), &workspace)?;
    selection::for_each(&problems, |problem| {
        let destination = Destination::choose(args.output.as_deref(), &workspace, problem)?;
        let verifier = (!args.no_verify).then(|| Verifier::new(&rustc, problem)).transpose()?;
        match make(problem, &args.options(problem)?, verifier.as_ref())? {
            Ok(bundle) => {
                let proof = verifier.map_or("not verified".to_owned(), |verifier| verifier.proof());
                destination.write(&bundle, &proof)?;
                Ok(Outcome::Passed)
            }
            Err(fault) => {
                note!("error: {}: {fault}\n{}", problem.label(), destination.untouched());
                Ok(Outcome::Failed)
            }
        }
    })
}

/// The default bundle, built as a judge builds it. `None` after saying why there is none.
pub fn executable(problem: &Problem, rustc: &Rustc) -> Result<Option<Executable>> {
    let built = match make(problem, &default_options(problem)?, None)? {
        Ok(bundle) => rustc.compile(&bundle.source, bundle.edition, &[])?,
        Err(fault) => Err(fault),
    };
    Ok(built.inspect_err(|fault| note!("error: {}: {fault}", problem.label())).ok())
}

impl Args {
    fn problems(&self, workspace: &Workspace) -> Result<Vec<Problem>> {
        let Some(manifest) = self.manifest_path.as_ref().filter(|_| self.selection.is_empty())
        else {
            return self.selection.resolve(workspace);
        };
        let (package, _) = workspace.around(manifest).context("name a problem, or give --all")?;
        workspace.select(Some(&package.name), self.selection.bin.as_deref())
    }

    fn options(&self, problem: &Problem) -> Result<Options> {
        let mut options = default_options(problem)?;
        options.edition = self.edition.or(options.edition);
        options.max_bytes = self.max_bytes.or(options.max_bytes);
        options.shake = !self.no_shake;
        options.minify = self.minify;
        Ok(options)
    }
}

fn default_options(problem: &Problem) -> Result<Options> {
    let metadata = problem.metadata()?;
    let mut options = Options::new(&problem.manifest_path);
    options.bin = Some(problem.binary(None)?.name.clone());
    options.edition = metadata.edition.map(|year| year.to_string().parse()).transpose()?;
    options.max_bytes = metadata.max_bytes;
    options.heading = metadata.title.into_iter().chain(metadata.url).collect();
    Ok(options)
}

/// The outer error is in the set-up, the inner one in the program or its bundle.
fn make(
    problem: &Problem,
    options: &Options,
    verifier: Option<&Verifier>,
) -> Result<Result<Bundle, Fault>> {
    let main = &problem.binary(options.bin.as_deref())?.source;
    if fs::read_to_string(main).is_ok_and(|text| text.contains(UNSOLVED)) {
        return Ok(Err(Fault::Refused(format!("{} still has `{UNSOLVED}`", short(main)))));
    }
    let fault = match attempt(options, verifier)? {
        Err(fault) if options.shake && !matches!(fault, Fault::TooLarge(_)) => fault,
        settled => return report_warnings(settled),
    };
    if matches!(fault, Fault::DoesNotCompile(_))
        && let Some(own) = verify::cargo_errors(problem, options)
    {
        return Ok(Err(own));
    }

    let mut whole = options.clone();
    (whole.shake, whole.max_bytes) = (false, None);
    let Ok(unshaken) = attempt(&whole, verifier)? else { return Ok(Err(fault)) };
    note!("warning: {}: {fault}", problem.label());
    note!("warning: it works with --no-shake, so this is a bug in the bundler; please report it");
    note!("warning: going on with the unshaken bundle");
    whole.max_bytes = options.max_bytes;
    let fits = whole.max_bytes.is_none_or(|limit| unshaken.source.len() <= limit);
    report_warnings(if fits { Ok(unshaken) } else { attempt(&whole, verifier)? })
}

fn attempt(options: &Options, verifier: Option<&Verifier>) -> Result<Result<Bundle, Fault>> {
    let bundle = match gridjump_bundler::bundle(options) {
        Ok(bundle) => bundle,
        Err(Error::Refused(why)) => return Ok(Err(Fault::Refused(why))),
        Err(Error::TooLarge(why)) => return Ok(Err(Fault::TooLarge(why))),
        Err(error) => return Err(error.into()),
    };
    let verdict = verifier.map_or(Ok(Ok(())), |verifier| verifier.verify(&bundle))?;
    Ok(verdict.map(|()| bundle))
}

fn report_warnings(made: Result<Bundle, Fault>) -> Result<Result<Bundle, Fault>> {
    for warning in made.iter().flat_map(|bundle| &bundle.warnings) {
        writeln!(Console::Stderr, "warning: {warning}")?;
    }
    Ok(made)
}
