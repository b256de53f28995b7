//! Asks rustc whether a bundle is the same program as the crates that it was made from.
//!
//! Both are compiled to unoptimised LLVM IR, which `gridjump_compare` compares.
//!
//! The original is built from the user's files, so no stage of the bundler is taken on trust, but
//! for what `graph` has read from Cargo.
//!
//! In goes a [`Bundle`], and out comes a [`Comparison`]. If a guard is dropped later in the bundle
//! than in `kit::f`, that names the function and its line in the user's file.

mod build_plan;
mod captures;
mod closures;
mod explain;
mod original;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::thread;

use build_plan::{BuildError, BuildPlan, Builder};
use captures::MigratedClosures;
use gridjump_compare::{BUNDLE_CRATE, Both, Closures, Editions, Outcome};
use gridjump_driver::{Compiled, CrateType, Driver, Goal, Root, Unit};
pub use original::Original;

use crate::{Bundle, Edition};

/// What rustc says of a bundle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Comparison {
    Same,
    /// `file:line: which function, and the likely cause`
    Differs(String),
    /// Why the two could not be compared.
    Unknown(String),
}

/// Compares a bundle with its original under each set of cfgs, with the workspace's compiler.
pub fn compare(bundle: &Bundle, cfg_sets: &[Vec<String>]) -> Comparison {
    compare_with(&bundle.driver, bundle, cfg_sets)
        .unwrap_or_else(|it| Comparison::Unknown(it.cause))
}

/// The same with another compiler, unless that is too old for the original or for its macros.
pub fn compare_preferring(
    driver: &Driver,
    bundle: &Bundle,
    cfg_sets: &[Vec<String>],
) -> Comparison {
    compare_with(driver, bundle, cfg_sets).unwrap_or_else(|unbuilt| {
        let is_another = driver.toolchain.release() != bundle.driver.toolchain.release();
        if is_another { compare(bundle, cfg_sets) } else { Comparison::Unknown(unbuilt.cause) }
    })
}

/// rustc's report on the user's own files, if the original does not compile.
pub fn errors_of_original(bundle: &Bundle, cfgs: &[String]) -> Option<String> {
    let Bundle { driver, original, provided, .. } = bundle;
    let prebuilt = &original.prebuilt(driver, &provided.build(driver).ok()?).ok()?;
    Builder { driver, prebuilt, cfgs }.llvm_ir(&original.binary).err()?.report
}

/// The user's own files, built for `goal`, so that a panic names their lines.
pub fn build_original(bundle: &Bundle, cfgs: &[String], goal: &Goal) -> Option<Arc<Compiled>> {
    let Bundle { driver, original, provided, .. } = bundle;
    let prebuilt = &original.prebuilt(driver, &provided.build(driver).ok()?).ok()?;
    Builder { driver, prebuilt, cfgs }.executable(&original.binary, goal).ok()
}

fn compare_with(
    driver: &Driver,
    bundle: &Bundle,
    cfg_sets: &[Vec<String>],
) -> Result<Comparison, BuildError> {
    let provided = bundle.provided.build(driver).map_err(BuildError::because)?;
    let prebuilt = &bundle.original.prebuilt(driver, &provided)?;
    let root = Root::Stdin { text: bundle.compared_source(), folder: None };
    let unit = Unit::new(BUNDLE_CRATE, CrateType::Binary, bundle.edition as u16, root);
    let plain = Unit { externs: bundle.provided.externs(&provided), ..unit }.into();

    let mut result = Comparison::Unknown("no cfgs were given to compare under".to_owned());
    for cfgs in cfg_sets {
        result =
            Comparer { bundle, builder: Builder { driver, prebuilt, cfgs } }.compare(&plain)?;
        if result != Comparison::Same {
            break;
        }
    }
    Ok(result)
}

struct Comparer<'c> {
    bundle: &'c Bundle,
    builder: Builder<'c>,
}

impl Comparer<'_> {
    fn compare(&self, plain: &BuildPlan) -> Result<Comparison, BuildError> {
        let (source, Bundle { edition, original, .. }) =
            (self.bundle.compared_source(), self.bundle);
        let migrated = MigratedClosures::find(&source, *edition, original);
        if migrated.is_empty() {
            return Ok(self.judge(&self.compile(plain)?));
        }
        match self.compare_with_own_captures(&migrated, plain) {
            Ok(Comparison::Same) => Ok(Comparison::Same),
            // Recasting is no help if a macro quotes a closure, or takes it apart.
            with_captures_of => match self.judge(&self.compile(plain)?) {
                Comparison::Same => Ok(Comparison::Same),
                unlike => Ok(with_captures_of.unwrap_or(unlike)),
            },
        }
    }

    /// See `captures`.
    fn compare_with_own_captures(
        &self,
        migrated: &MigratedClosures,
        plain: &BuildPlan,
    ) -> Result<Comparison, BuildError> {
        let with_captures_of =
            |edition, exact| self.compile(&migrated.with_captures_of(plain, edition, exact));
        let none = BTreeSet::new();
        let was_older = self.bundle.edition >= Edition::E2021;
        let whole = with_captures_of(Edition::E2018, &none)?;
        let of_whole = Closures::of(&whole.bundle);
        if of_whole.are_sizes_read() {
            return Err(BuildError::because("the program reads the size of a closure"));
        }
        if was_older && of_whole.captured_types.is_empty() {
            return Ok(self.judge(&whole));
        }
        let fields = with_captures_of(Edition::E2021, &none)?;
        let exact = migrated.with_other_ownership(&of_whole, &Closures::of(&fields.bundle));
        let (own_edition, all_recast) =
            if was_older { (Edition::E2018, whole) } else { (Edition::E2021, fields) };
        Ok(self.judge(&if exact.is_empty() {
            all_recast
        } else {
            with_captures_of(own_edition, &exact)?
        }))
    }

    /// The IR of each crate of the two programs.
    fn compile(&self, bundle: &BuildPlan) -> Result<Both<Vec<String>>, BuildError> {
        thread::scope(|scope| {
            let original = scope.spawn(|| self.builder.llvm_ir(&self.bundle.original.binary));
            let bundle = self.builder.llvm_ir(bundle);
            let original = original.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            Ok(Both { bundle: bundle?, original: original? })
        })
    }

    fn judge(&self, texts: &Both<Vec<String>>) -> Comparison {
        let Bundle { edition, original, .. } = self.bundle;
        let is_mixed = original.editions().any(|own| own != *edition);
        let editions = if is_mixed { Editions::Mixed } else { Editions::Same };
        match gridjump_compare::compare(texts.as_ref().map(Vec::as_slice), editions) {
            Outcome::Same => Comparison::Same,
            Outcome::Unknown(reason) => Comparison::Unknown(reason),
            Outcome::Differs(it) => Comparison::Differs(explain::explain(&it, original, *edition)),
        }
    }
}
