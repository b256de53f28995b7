//! rustc's command line for each goal.

use std::collections::BTreeSet;
use std::path::Path;

use super::{CrateType, Goal, Library, Unit};

/// With it, rustc names the dependencies that it had no use for, and does not link.
pub const UNUSED_LINT: &str = "unused_crate_dependencies";

const LLVM_IR: [&str; 8] = [
    "-Copt-level=0",
    "-Cno-prepopulate-passes",
    "-Ccodegen-units=1",
    "-Cembed-bitcode=no",
    "-Cdebug-assertions=off",
    "-Coverflow-checks=off",
    "-Cdebuginfo=1",
    "-Csymbol-mangling-version=v0",
];

/// Less optimisation makes the build quicker. Old compilers have no `line-tables-only`.
const OVERFLOW_CHECKS: [&str; 3] = ["-Copt-level=1", "-Coverflow-checks=on", "-Cdebuginfo=1"];

pub fn of_unit(unit: &Unit) -> Vec<String> {
    let mut flags =
        vec![format!("--crate-name={}", unit.name), format!("--edition={}", unit.edition)];
    flags.extend(owned(match unit.crate_type {
        CrateType::Binary => &["--crate-type=bin"],
        CrateType::Library => &["--crate-type=rlib"],
        CrateType::ProcMacro => &["--crate-type=proc-macro", "--extern=proc_macro"],
    }));
    flags.extend(unit.cfgs.iter().map(|cfg| format!("--cfg={cfg}")));
    for (name, library) in &unit.externs {
        flags
            .extend(library.files.iter().map(|file| format!("--extern={name}={}", file.display())));
    }
    let folders: BTreeSet<_> = unit.externs.values().flat_map(|it| &it.folders).collect();
    flags.extend(folders.iter().map(|folder| format!("-Ldependency={}", folder.display())));
    flags
}

/// `rustflags` are those of Cargo's configuration, and `root` is the crate's first file.
pub fn of_goal(goal: &Goal, unit: &Unit, root: &Path, rustflags: &[String]) -> Vec<String> {
    let (emit, mut flags) = match goal {
        Goal::Check | Goal::RunMacros => ("metadata", owned(&["-O"])),
        Goal::Lint(lints) => {
            let lints = lints.iter().map(|lint| format!("--force-warn={lint}"));
            ("metadata", lints.chain(owned(&["-O"])).collect())
        }
        Goal::LlvmIr => {
            let emit =
                if unit.crate_type == CrateType::Binary { "llvm-ir" } else { "llvm-ir,link" };
            (emit, [owned(&LLVM_IR), vec![format!("--force-warn={UNUSED_LINT}")]].concat())
        }
        Goal::CopyOf(Library { checks: [assertions, overflow], .. }) => {
            let checks = [
                format!("-Cdebug-assertions={assertions}"),
                format!("-Coverflow-checks={overflow}"),
            ];
            ("link", [&owned(&["-Cprefer-dynamic"]), &checks[..], rustflags].concat())
        }
        Goal::Executable { stack_bytes } => {
            let name = format!("--remap-path-prefix={}=bundle", root.display());
            ("link", ["-O".to_owned(), name].into_iter().chain(stack(*stack_bytes)).collect())
        }
        Goal::OverflowChecks { stack_bytes } => {
            ("link", owned(&OVERFLOW_CHECKS).into_iter().chain(stack(*stack_bytes)).collect())
        }
    };
    let has_usual_lints = matches!(goal, Goal::Check | Goal::Executable { .. });
    flags.extend((!has_usual_lints).then(|| "--cap-lints=allow".to_owned()));
    flags.extend([format!("--emit=dep-info,{emit}"), "--error-format=json".to_owned()]);
    flags
}

/// The flag that sets a program's stack, on systems where the linker has a say in that.
pub fn stack(bytes: u64) -> Option<String> {
    let option = if cfg!(target_os = "macos") {
        // The resource limit ends at 64 MB, but the linker allows 512 MB, in whole pages.
        format!("-Wl,-stack_size,{:#x}", bytes.min(512 << 20).next_multiple_of(16 << 10))
    } else if cfg!(all(windows, target_env = "msvc")) {
        format!("/STACK:{bytes}")
    } else if cfg!(windows) {
        format!("-Wl,--stack,{bytes}")
    } else {
        return None;
    };
    Some(format!("-Clink-arg={option}"))
}

fn owned(flags: &[&str]) -> Vec<String> {
    flags.iter().map(|&flag| flag.to_owned()).collect()
}
