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

// A check of the result.
mod compare;

// What they share.
mod cache;
#[cfg(test)]
mod dumps;
mod edition;
mod error;
mod judge;
mod krate;
mod macros;
mod names;
mod provided;
mod rustc;
mod source;
mod splice;
mod syntax;
mod toolchain;

use std::path::PathBuf;

#[doc(hidden)]
pub use compare::{Comparison, compare, errors_of_original};
pub use edition::Edition;
pub use error::Error;
#[doc(hidden)]
pub use graph::Entry;
#[doc(hidden)]
pub use judge::{Judge, ProvidedCrate};
use print::{Limit, Minified, Printer};
#[doc(hidden)]
pub use provided::{Linkage, Provided};

/// The parser and our walks recurse, as deep as `syntax::nesting` lets them. Only the part that
/// is used takes memory.
const STACK_BYTES: usize = 512 << 20;

/// What to bundle, and how.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The package's `Cargo.toml`.
    pub manifest_path: PathBuf,
    /// Which binary; by default the one that `cargo run` starts.
    pub bin: Option<String>,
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
    /// In place of a binary.
    #[doc(hidden)]
    pub entry: Option<Entry>,
    #[doc(hidden)]
    pub judge: Judge,
}

impl Options {
    /// The default options for the package with this `Cargo.toml`.
    pub fn new(manifest_path: impl Into<PathBuf>) -> Self {
        Self {
            manifest_path: manifest_path.into(),
            bin: None,
            edition: None,
            shake: true,
            minify: false,
            max_bytes: None,
            heading: Vec::new(),
            features: Vec::new(),
            default_features: true,
            entry: None,
            judge: Judge::default(),
        }
    }
}

/// One file that needs nothing but `rustc --edition <edition>`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bundle {
    pub source: String,
    pub edition: Edition,
    /// Places whose meaning may differ in this edition, each as `file:line:column: what`.
    pub warnings: Vec<String>,
    /// Why crates that the judge has are inlined all the same.
    #[doc(hidden)]
    pub notes: Vec<String>,
    #[doc(hidden)]
    pub provided: Provided,
    /// The files that it was made from.
    #[doc(hidden)]
    pub sources: Vec<PathBuf>,
    original: compare::Original,
}

/// Makes the bundle. The same files give the same bytes.
///
/// It runs Cargo and rustc, and keeps a cache in `bundle-cache` under Cargo's target directory.
/// It does not run the result.
pub fn bundle(options: &Options) -> Result<Bundle, Error> {
    on_a_large_stack(|| run_stages(options))
}

/// The chain of uses from `main` that keeps an item, as text. `name` is the end of its path.
#[doc(hidden)]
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
        load::settle(&mut crates, &graph)?;
        let forest = names::Forest::default();
        look(&names::ProgramIndex::index(&crates, &forest)?)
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
    let edition = options.edition.unwrap_or(options.judge.edition_for(graph.binary.edition));
    let compiler = rustc::Compiler::new(&graph.toolchain, graph.cache());

    let mut loader = load::Loader::new(&graph);
    let mut crates = expand::expand(&mut loader, &graph, !options.shake)?;
    let original = compare::Original::of(&graph, &crates)?;
    load::settle(&mut crates, &graph)?;
    let forest = names::Forest::default();
    let program = names::ProgramIndex::index(&crates, &forest)?;
    let marks = shake::mark(&program, !options.shake);
    refuse::check(&program, &marks, &graph)?;
    marks.cuts(&program).apply(&mut crates)?;
    let provided = Provided::still_used(&mut crates, &graph)?;
    let site = provided::SiteFlags::new(&provided, &graph);
    let are_cfgs_known = graph.judge.cfgs.is_some();
    let mut warnings = migrate::upgrade(&mut crates, edition, &compiler, &site, are_cfgs_known)
        .map_err(|error| provided.with_reminder(error))?;
    let layout = link::link(&mut crates, edition)?;

    let printer = Printer::new(&crates, &layout, &options.heading)?;
    let readable = printer.file(Minified::Nothing)?;
    warnings.extend(migrate::check_downgrade(&readable, &crates, edition, &compiler, &site)?);
    let least = if options.minify { Minified::Everything } else { Minified::Nothing };
    let limits = options.max_bytes.map(Limit::bytes).into_iter();
    let limits: Vec<_> =
        limits.chain(options.judge.max_characters.map(Limit::characters)).collect();
    Ok(Bundle {
        source: printer.fit(least, &limits)?,
        edition,
        warnings,
        notes: loader.notes(&crates),
        provided,
        sources: graph.files_read(),
        original: original.laid_out(&crates, &layout),
    })
}
