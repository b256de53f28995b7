//! Proves a bundle: it compiles as on the judge, passes the caller's test, and is compared with its
//! source. Where shaking is at fault, the unshaken bundle takes its place.
//!
//! In go the [`Options`] and a test of the executable, and out comes a [`Verified`] bundle. If shaking
//! cut an impl that only type inference needed, rustc rejects the result, and the whole one is tried.

use std::path::PathBuf;
use std::thread;

use gridjump_compare::BUNDLE_CRATE;
use gridjump_driver::{Built, Compiled, CrateType, Driver, Goal, Root, Unit};

use crate::compare::{Comparison, build_original, compare_preferring, errors_of_original};
use crate::error::{Error, Result};
use crate::{Bundle, Options, bundle};

const ONLINE_JUDGE: &str = "ONLINE_JUDGE";
const MAX_ERROR_LINES: usize = 60;
const MAX_LINE_BYTES: usize = 240;

/// A bundle that compiles and has passed its test.
pub struct Verified {
    /// Its warnings are those that the comparison has left open.
    pub bundle: Bundle,
    /// What a difference means is left to the caller.
    pub comparison: Comparison,
    /// If the judge's cfgs are unknown, this is the one with `ONLINE_JUDGE`.
    pub executable: Executable,
    /// Such as ` with rustc 1.89`, if the site's compiler is known.
    pub with_compiler: String,
}

/// A bundle, compiled as a judge compiles it.
pub struct Executable {
    /// The file lasts at least as long as this value.
    pub path: PathBuf,
    /// Such as ` with --cfg ONLINE_JUDGE`, or nothing.
    pub with_cfgs: String,
    cfgs: Vec<String>,
    stack_bytes: u64,
    _compiled: Compiled,
}

impl Verified {
    /// Builds the original as the bundle was built, but with overflow checks. The file lasts at
    /// least as long as `self`.
    pub fn with_overflow_checks(&self) -> Option<PathBuf> {
        let goal = Goal::OverflowChecks { stack_bytes: self.executable.stack_bytes };
        Some(build_original(&self.bundle, &self.executable.cfgs, &goal)?.executable())
    }
}

/// Makes a bundle, compiles it, lets `test` run it, and has rustc compare it with its source.
///
/// `test` is called for each way in which a judge may compile the bundle. It rejects one with
/// [`Error::Refused`].
pub fn verified_bundle(
    options: &Options,
    mut test: impl FnMut(&Executable) -> Result<()>,
) -> Result<Verified> {
    let shaken = attempt(options, &mut test, false);
    let fault = match &shaken {
        Ok(Verified { comparison: Comparison::Differs(text), .. })
        | Err(Failure { error: Error::Refused(text), may_be_ours: true })
            if options.shake =>
        {
            text
        }
        _ => return shaken.map_err(|failure| failure.error),
    };
    match attempt(&Options { shake: false, ..options.clone() }, &mut test, shaken.is_ok()) {
        Ok(mut unshaken) => {
            let advice =
                "it works with --no-shake, so this is a bug in the bundler; please report it";
            let lines = [fault, advice, "going on with the unshaken bundle"];
            unshaken.bundle.warnings.splice(..0, lines.map(str::to_owned));
            Ok(unshaken)
        }
        Err(_) => shaken.map_err(|failure| failure.error),
    }
}

struct Failure {
    error: Error,
    /// False if the original is known to have the same fault.
    may_be_ours: bool,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { error, may_be_ours: true }
    }
}

/// With `must_agree`, only the same program will do.
fn attempt(
    options: &Options,
    test: &mut impl FnMut(&Executable) -> Result<()>,
    must_agree: bool,
) -> std::result::Result<Verified, Failure> {
    let mut bundle = bundle(options)?;
    let verifier = Verifier::new(options, &bundle)?;
    let compare = || compare_preferring(&verifier.driver, &bundle, &verifier.cfg_sets);
    // Optimising all of a library is slow, and is in vain if the bundle differs all the same.
    if must_agree && compare() != Comparison::Same {
        return Err(Error::Refused("it differs".to_owned()).into());
    }
    let mut has_compiled = false;
    let mut test = |executable: &Executable| {
        has_compiled = true;
        test(executable)
    };
    let (tested, comparison) = thread::scope(|scope| {
        let comparing = scope.spawn(compare);
        let crashed = |_| Comparison::Unknown("the comparison crashed; please report it".into());
        (verifier.compile_and_test(&mut test), comparing.join().unwrap_or_else(crashed))
    });
    let Verifier { provided, with_compiler, lacks_sites_compiler, .. } = verifier;
    match &comparison {
        // They name places where an edition may have changed the meaning, and none did.
        Comparison::Same => bundle.warnings.clear(),
        Comparison::Differs(difference) => bundle.warnings.insert(0, difference.clone()),
        Comparison::Unknown(_) => {}
    }
    let executable = tested.map_err(|Failure { error, may_be_ours }| Failure {
        // A warning may be the very reason.
        error: error.with_lines(bundle.warnings.iter().map(|text| format!("warning: {text}"))),
        may_be_ours: may_be_ours && !(has_compiled && comparison == Comparison::Same),
    })?;

    bundle.notes.extend(provided.caveat.map(str::to_owned));
    if let Some(release) = options.site.rustc.as_ref().filter(|_| lacks_sites_compiler)
        && bundle.driver.cache.is_first_time(("advice on rustc", release))
    {
        let (site, command) = (&options.site.name, format!("rustup toolchain install {release}"));
        bundle.notes.push(format!(
            "{site} has rustc {release}; to verify with it: {command} --profile minimal"
        ));
    }
    Ok(Verified { bundle, comparison, executable, with_compiler })
}

/// How one bundle is compiled.
struct Verifier<'v> {
    bundle: &'v Bundle,
    driver: Driver,
    provided: Built,
    /// The bundle must work under each of these.
    cfg_sets: Vec<Vec<String>>,
    stack_bytes: u64,
    with_compiler: String,
    lacks_sites_compiler: bool,
}

impl<'v> Verifier<'v> {
    /// Takes the compiler that the user names, or else the site's if it is at hand.
    fn new(options: &Options, bundle: &'v Bundle) -> Result<Self> {
        let mut own = bundle.driver.clone();
        if let Some(rustc) = &options.rustc {
            own.toolchain = own
                .toolchain
                .with_rustc(rustc)
                .map_err(|it| Error::setup(it.context("--rustc")))?;
        }
        let release = options.site.rustc.as_ref().filter(|_| options.rustc.is_none());
        let sites = release.and_then(|release| own.toolchain.find_release(release));
        let lacks_sites_compiler = release.is_some() && sites.is_none();
        let prepare = |driver: Driver| Ok((bundle.provided.build(&driver)?, driver));
        // What provided crates use in turn comes from Cargo.lock, and may be too new for the site's.
        let with_sites = sites.and_then(|toolchain| prepare(own.with(toolchain)).ok());
        let with_compiler = match release {
            Some(release) if with_sites.is_some() => format!(" with rustc {release}"),
            Some(release) => format!(" (not with the site's rustc {release})"),
            None => String::new(),
        };
        let (provided, driver) = with_sites.map_or_else(|| prepare(own), Result::Ok)?;
        let cfg_sets = match &options.site.cfgs {
            Some(cfgs) => vec![cfgs.clone()],
            // Some judges set this cfg and others do not, so a program that asks must work both ways.
            None if bundle.source.contains(ONLINE_JUDGE) => vec![vec![], vec![ONLINE_JUDGE.into()]],
            None => vec![vec![]],
        };
        let stack_bytes = options.stack_bytes;
        Ok(Self {
            bundle,
            driver,
            provided,
            cfg_sets,
            stack_bytes,
            with_compiler,
            lacks_sites_compiler,
        })
    }

    /// Returns the executable for the last set of cfgs.
    fn compile_and_test(
        &self,
        test: &mut impl FnMut(&Executable) -> Result<()>,
    ) -> std::result::Result<Executable, Failure> {
        let mut executables = Vec::new();
        for cfgs in &self.cfg_sets {
            let executable = self.compile(cfgs)?;
            test(&executable)?;
            executables.push(executable);
        }
        Ok(executables.swap_remove(self.cfg_sets.len() - 1))
    }

    fn compile(&self, cfgs: &[String]) -> std::result::Result<Executable, Failure> {
        let Bundle { edition, provided, .. } = self.bundle;
        let source = self.bundle.runnable_source().to_owned();
        let unit = Unit::new(BUNDLE_CRATE, CrateType::Binary, *edition as u16, Root::Text(source));
        let unit = Unit { cfgs: cfgs.to_vec(), externs: provided.externs(&self.provided), ..unit };
        let goal = Goal::Executable { stack_bytes: self.stack_bytes };
        let compiled = self.driver.compile(&unit, &goal).map_err(Error::setup)?;

        let flags: String = cfgs.iter().map(|cfg| format!(" --cfg {cfg}")).collect();
        let with_cfgs = if flags.is_empty() { flags } else { format!(" with{flags}") };
        if compiled.has_succeeded {
            let (path, cfgs, stack_bytes) =
                (compiled.executable(), cfgs.to_vec(), self.stack_bytes);
            return Ok(Executable { path, with_cfgs, cfgs, stack_bytes, _compiled: compiled });
        }
        if let Some(errors) = errors_of_original(self.bundle, &self.cfg_sets[0]) {
            let error = Error::Refused(format!("it does not compile:\n{}", abridged(&errors)));
            return Err(Failure {
                error: error.with_lines(provided.other_versions()),
                may_be_ours: false,
            });
        }
        let (how, errors) = (&self.with_compiler, abridged(&compiled.report()));
        Err(Error::Refused(format!("the bundle does not compile{how}{with_cfgs}:\n{errors}"))
            .into())
    }
}

/// The start of a compiler's report, with the lines of minified code cut.
fn abridged(report: &str) -> String {
    let lines = report.lines().take(MAX_ERROR_LINES);
    let cut = lines.map(|line| &line[..line.floor_char_boundary(MAX_LINE_BYTES)]);
    cut.collect::<Vec<_>>().join("\n").trim_end().to_owned()
}
