//! Turns a Cargo package, with every crate that it uses, into one source file.
//!
//! ```no_run
//! use gridjump_bundler::{Options, bundle};
//!
//! let mut options = Options::new("crates/boj-1600/Cargo.toml");
//! options.max_bytes = Some(64_000);
//! print!("{}", bundle(&options)?.source);
//! # Ok::<(), gridjump_bundler::Error>(())
//! ```

// The stages; `run_stages` gives their order.
mod expand;
mod graph;
mod link;
mod load;
mod migrate;
mod print;
mod refuse;
mod shake;

// Checks of the result.
mod compare;
mod verify;

// What they share.
#[cfg(test)]
mod dumps;
mod edition;
mod error;
mod krate;
mod macros;
mod names;
mod provided;
mod source;
mod splice;
mod syntax;

use std::path::PathBuf;

pub use compare::Comparison;
pub use compare::compare;
pub use edition::Edition;
pub use error::Error;
pub use graph::Entry;
use gridjump_driver::Driver;
use gridjump_judge::Site;
use print::{Limit, Minified, Printer};
use provided::Provided;
pub use verify::{Executable, Verified, verified_bundle};

/// The parser and our walks recurse, as deep as `syntax::nesting` lets them. Only the part that
/// is used takes memory.
const STACK_BYTES: usize = 512 << 20;

/// What to bundle, and how.
#[derive(Clone, Debug)]
pub struct Options {
    /// The package's `Cargo.toml`.
    pub manifest_path: PathBuf,
    pub entry: Entry,
    /// By default the binary's own.
    pub edition: Option<Edition>,
    /// Drop what the program cannot reach. On by default.
    pub shake: bool,
    /// Drop all comments and spaces, except the heading and licence notices.
    pub minify: bool,
    /// Over this size, minify the libraries, then everything, then fail.
    pub max_bytes: Option<usize>,
    /// The lines of the comment that opens the file.
    pub heading: Vec<String>,
    /// As Cargo's `--features` takes them.
    pub features: Vec<String>,
    /// On by default; off is Cargo's `--no-default-features`.
    pub default_features: bool,
    /// The compiler that [`verified_bundle`] uses; by default the workspace's.
    pub rustc: Option<PathBuf>,
    /// The default knows nothing, and so assumes nothing.
    pub site: Site,
    /// For systems on which the linker sets it.
    pub stack_bytes: u64,
    /// Hears why it is about to take long.
    pub on_delay: fn(&str),
}

impl Options {
    /// The default options for the package with this `Cargo.toml`.
    pub fn new(manifest_path: impl Into<PathBuf>) -> Self {
        Self {
            manifest_path: manifest_path.into(),
            entry: Entry::Binary(None),
            edition: None,
            shake: true,
            minify: false,
            max_bytes: None,
            heading: Vec::new(),
            features: Vec::new(),
            default_features: true,
            rustc: None,
            site: Site::default(),
            stack_bytes: 256 << 20,
            on_delay: |_| {},
        }
    }
}

/// One file that needs nothing but `rustc --edition <edition>`.
#[derive(Clone, Debug)]
pub struct Bundle {
    pub source: String,
    pub edition: Edition,
    /// Places whose meaning may differ in this edition, each as `file:line:column: what`.
    pub warnings: Vec<String>,
    /// Where the judge builds in another way than the workspace.
    pub notes: Vec<String>,
    /// The files that it was made from.
    pub sources: Vec<PathBuf>,
    /// With the crates that only this machine's platform uses, if the source had no room for them.
    with_local_crates: Option<String>,
    /// The source before its paths were made relative, if it has any.
    with_absolute_paths: Option<String>,
    original: compare::Original,
    provided: Provided,
    driver: Driver,
}

impl Bundle {
    /// The original has absolute paths, and that is to count as no difference.
    fn compared_source(&self) -> String {
        self.with_absolute_paths.as_deref().unwrap_or(self.runnable_source()).to_owned()
    }

    /// What compiles on this machine.
    fn runnable_source(&self) -> &str {
        self.with_local_crates.as_ref().unwrap_or(&self.source)
    }
}

/// Makes the bundle. The same files give the same bytes.
///
/// It runs Cargo and rustc, and keeps a cache in `bundle-cache` under Cargo's target directory.
/// It does not compile the result; [`verified_bundle`] does.
pub fn bundle(options: &Options) -> Result<Bundle, Error> {
    on_a_large_stack(|| run_stages(options))
}

/// The chain of uses from `main` that keeps an item, as text. `name` is the end of its path.
pub fn why(options: &Options, name: &str) -> Result<String, Error> {
    inspect(options, |program| shake::mark(program, !options.shake).why(program, name))
}

/// Shows `look` the program as shaking sees it.
fn inspect<T: Send>(
    options: &Options,
    look: impl FnOnce(&names::ProgramIndex) -> Result<T, Error> + Send,
) -> Result<T, Error> {
    on_a_large_stack(|| {
        let graph = graph::Graph::resolve(options)?;
        let mut crates = expand::expand(&mut load::Loader::new(&graph), &graph, !options.shake)?;
        load::eval_builtins(&mut crates, &graph)?;
        let arenas = names::Arenas::default();
        look(&names::ProgramIndex::index(&crates, &arenas)?)
    })
}

fn on_a_large_stack<T: Send>(work: impl FnOnce() -> Result<T, Error> + Send) -> Result<T, Error> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        let worker = thread.spawn_scoped(scope, work);
        let worker =
            worker.map_err(|error| Error::Setup(format!("cannot start a thread: {error}")))?;
        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn run_stages(options: &Options) -> Result<Bundle, Error> {
    let graph = graph::Graph::resolve(options)?;
    let edition =
        options.edition.unwrap_or(graph.binary.edition.or_nearest(&options.site.editions));

    let mut loader = load::Loader::new(&graph);
    let mut crates = expand::expand(&mut loader, &graph, !options.shake)?;
    let provided = Provided::of(&crates, &graph);
    load::eval_builtins(&mut crates, &graph)?;
    let original = compare::Original::of(&graph, &crates)?;
    let arenas = names::Arenas::default();
    let program = names::ProgramIndex::index(&crates, &arenas)?;
    let marks = shake::mark(&program, !options.shake);
    refuse::check(&program, &marks, &graph)?;
    marks.cuts(&program).apply(&mut crates)?;
    let provided = provided.after_shaking(&mut crates)?;

    let mut notes = loader.notes(&crates);
    let with_notes = |error: Error| error.with_lines(notes.iter().map(|it| format!("note: {it}")));
    let limits = options.max_bytes.map(Limit::bytes).into_iter();
    let limits: Vec<_> = limits.chain(options.site.max_characters.map(Limit::characters)).collect();
    refuse_early(&crates, edition, options, &limits).map_err(with_notes)?;

    let mut checker = migrate::Checker::new(&graph, &provided);
    let mut warnings = migrate::upgrade(&mut crates, edition, &mut checker)
        .map_err(|error| error.with_lines(provided.other_versions()))?;
    let layout = link::link(&mut crates, edition)?;
    let printer = Printer::new(&crates, &layout, &options.heading)?;
    let least = if options.minify { Minified::Everything } else { Minified::Nothing };
    let (fitted, runnable) = match printer.fit(least, &limits) {
        Err(Error::TooLarge(_)) if let Some(for_site) = printer.without_local_crates() => {
            notes.push(format!(
                "to fit {}, the file leaves out crates that only this machine's platform uses; it was \
                 verified with them",
                options.site.name
            ));
            (for_site.fit(least, &limits), Some(printer.fit(least, &[])?))
        }
        fitted => (fitted, None),
    };
    let fitted =
        fitted.map_err(|error| error.with_lines(notes.iter().map(|it| format!("note: {it}"))))?;
    let baked = graph.baked.take();
    let relative = |text: &str| baked.with_relative_paths(text);
    let (source, with_local_crates) = (relative(&fitted), runnable.as_deref().map(relative));
    let printed = runnable.unwrap_or(fitted);
    let readable = printer.file(Minified::Nothing)?;
    warnings.extend(migrate::check_downgrade(&readable, &crates, edition, &checker)?);

    let settings = graph.driver.config.beyond_a_judge(&graph.binary.package.name);
    notes.extend(settings.iter().map(|setting| {
        format!("the workspace builds with `{setting}`, which a judge's `rustc -O` lacks")
    }));
    let (original, sources) = (original.laid_out(&crates, &layout), graph.files_read());
    Ok(Bundle {
        with_absolute_paths: (printed != relative(&printed)).then_some(printed),
        with_local_crates,
        source,
        edition,
        warnings,
        notes,
        sources,
        original,
        provided,
        driver: graph.driver,
    })
}

/// Refuses a program that is over a limit even before it is migrated, which can take minutes.
fn refuse_early(
    crates: &[krate::Crate],
    edition: Edition,
    options: &Options,
    limits: &[Limit],
) -> Result<(), Error> {
    let texts = || crates.iter().filter(|krate| krate.needed).map(|krate| krate.source.text());
    if limits.iter().all(|limit| limit.admits(texts())) {
        return Ok(());
    }
    let mut crates = crates.to_vec();
    let fitted = link::link(&mut crates, edition).and_then(|layout| {
        let printer = Printer::new(&crates, &layout, &options.heading)?;
        printer.without_local_crates().unwrap_or(printer).fit(Minified::Everything, limits)
    });
    // Any other error may come from the migration that is still to be done.
    if let Err(error @ Error::TooLarge(_)) = fitted { Err(error) } else { Ok(()) }
}
