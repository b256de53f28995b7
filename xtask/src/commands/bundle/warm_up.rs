//! Fills the caches that a new problem's first bundle needs, while its statement is being read.

use std::fs;

use anyhow::Result;
use gridjump_bundler::{Entry, verified_bundle};
use gridjump_judge::Problem;

use super::default_options;
use super::solution::Solution;
use crate::compile::{self, Profile};

/// The crates that a site provides are looked up as a set, and these sets are the commonest.
const USUAL_SETS: [&[&str]; 3] =
    [&["proconio"], &["itertools", "proconio"], &["ac_library", "proconio"]];

/// Only the crates that a program names are built for its bundle, so this bundles one that names all.
pub fn warm_up(problem: &Problem) -> Result<()> {
    compile::solver(problem, Profile::Release)?;
    let names = gridjump_driver::extern_names(&problem.manifest_path)?;
    let all: Vec<_> = names.iter().map(String::as_str).collect();
    bundle_naming(&all, problem)?;
    for set in USUAL_SETS.into_iter().filter(|set| set.iter().all(|name| all.contains(name))) {
        bundle_naming(set, problem)?;
    }
    compile::solver(problem, Profile::Checked).map(drop)
}

fn bundle_naming(crates: &[&str], problem: &Problem) -> Result<()> {
    let mut program = fs::read_to_string(&problem.binary(None)?.source)?;
    program.extend(crates.iter().map(|name| format!("\nuse {name} as _;")));
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("main.rs");
    fs::write(&path, program)?;
    let options = default_options(&Solution::of_entry(problem, Entry::File(path)))?;
    verified_bundle(&options, |_| Ok(()))?.with_overflow_checks();
    Ok(())
}
