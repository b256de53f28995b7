//! Builds a problem's programs, and shows what Cargo has to say about them.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
pub use gridjump_driver::Profile;
use gridjump_driver::{ProgramBuild, Runnable};
use gridjump_judge::{Helper, Problem, Program, Target};

use crate::console::{Console, Report, Waiting, note};

/// Builds the solver. `None` means that it does not compile, and the user knows why.
pub fn solver(problem: &Problem, profile: Profile) -> Result<Option<PathBuf>> {
    let (label, stack_bytes) = (problem.label(), problem.metadata()?.rules.stack_bytes());
    let binary = runnable(problem, stack_bytes)?;
    if profile == Profile::Checked {
        let _waiting = Waiting::on(&format!("building {label} with overflow checks"));
        // The release build has just shown the same warnings.
        return Ok(build_of(problem, profile).run(&binary)?.executable);
    }
    let executable = run(&build_of(problem, profile), &binary, &label)?;
    if executable.is_none() {
        note!("{label} does not compile");
    }
    Ok(executable)
}

/// Builds an example in release. `None` means that Cargo has shown why it cannot.
pub fn example(problem: &Problem, example: &Target) -> Result<Option<PathBuf>> {
    let target = Runnable::Example { name: &example.name, stack_bytes: None };
    run(&build_of(problem, Profile::Release), &target, &example.name)
}

/// Builds a reference or a generator, if it is a source file.
pub fn helper(helper: &Helper) -> Result<Program> {
    let _waiting = Waiting::on("building a helper");
    helper.program()
}

/// The files that the solver was last built from.
pub fn sources(problem: &Problem) -> Vec<PathBuf> {
    let build = build_of(problem, Profile::Release);
    runnable(problem, 0).map(|solver| build.last_sources(&solver)).unwrap_or_default()
}

/// Cargo's complaints, if the package's library does not compile.
pub fn library_errors(package: &Problem) -> Result<Option<Vec<String>>> {
    build_of(package, Profile::Debug).library_errors()
}

fn runnable(problem: &Problem, stack_bytes: u64) -> Result<Runnable<'_>> {
    let name = &problem.binary(None)?.name;
    Ok(match problem.is_example() {
        true => Runnable::Example { name, stack_bytes: Some(stack_bytes) },
        false => Runnable::Binary { name, stack_bytes },
    })
}

fn run(build: &ProgramBuild, target: &Runnable, label: &str) -> Result<Option<PathBuf>> {
    let _waiting = Waiting::on(&format!("building {label}"));
    let program = build.run(target)?;
    program.remarks.iter().try_for_each(|line| writeln!(Console::Stderr, "{line}"))?;
    Ok(program.executable)
}

fn build_of(problem: &Problem, profile: Profile) -> ProgramBuild<'_> {
    ProgramBuild {
        package: &problem.name,
        manifest_path: &problem.manifest_path,
        workspace_root: problem.workspace_root(),
        target_dir: problem.target_dir(),
        profile,
        has_colour: Console::Stderr.takes_colour(),
        on_wait: |line| note!("{line}"),
    }
}
