//! What `bundle` says and does about the comparison.

mod common;

use common::{Ran, Scratch};

fn with_library(library: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.package("app", "[dependencies]\nkit.path = \"../kit\"", "fn main() { kit::run() }");
    scratch.write("crates/kit/Cargo.toml", "[package]\nname = \"kit\"\nedition = \"2021\"");
    scratch.write("crates/kit/src/lib.rs", library);
    scratch
}

fn bundle(scratch: &Scratch, flags: &[&str]) -> Ran {
    let ran = scratch.xtask(&[&["bundle", "app", "-o", "-"], flags].concat());
    assert!(ran.code == Some(0) && ran.stdout.contains("fn main"), "{ran:?}");
    ran
}

#[test]
fn only_a_verified_bundle_is_called_the_same_program() {
    let scratch = with_library("pub fn run() { assert!(std::env::args().count() > 0) }");
    let minified = bundle(&scratch, &["--minify"]).stderr;
    assert!(minified.contains("; same program;") && !minified.contains("warning"), "{minified}");
    assert!(!bundle(&scratch, &["--no-verify"]).stderr.contains("same program"));
}

#[test]
fn a_bundle_that_differs_is_written_with_a_warning() {
    let library =
        "pub struct Grid;\npub fn run() {\nprintln!(\"{}\", std::any::type_name::<Grid>())\n}";
    let said = bundle(&with_library(library), &[]).stderr;
    let warning = said.lines().find(|line| line.starts_with("warning: ")).unwrap();
    assert!(warning.contains("lib.rs:3: `kit::run` differs"), "{said}");
    assert!(!said.contains("same program"), "{said}");
}

/// A compiler that runs a line of shell before each call that asks for LLVM IR.
#[cfg(unix)]
fn rustc_that(scratch: &Scratch, line: &str) -> String {
    use std::os::unix::fs::PermissionsExt;

    let script = format!("#!/bin/sh\ncase \"$*\" in *llvm-ir*) {line};; esac\nexec rustc \"$@\"\n");
    scratch.write("odd-rustc", script);
    let path = scratch.path("odd-rustc");
    std::fs::set_permissions(&path, PermissionsExt::from_mode(0o755)).unwrap();
    path.display().to_string()
}

#[cfg(unix)]
#[test]
fn a_compiler_without_llvm_confirms_nothing() {
    let scratch = with_library("pub fn run() {}");
    let rustc = rustc_that(&scratch, "echo no LLVM here >&2; exit 1");
    let said = bundle(&scratch, &["--rustc", &rustc]).stderr;
    assert!(said.contains("not confirmed: ") && said.contains("no LLVM here"), "{said}");
    assert!(!said.contains("same program") && !said.contains("warning"), "{said}");
}

/// The compiler spoils the line of `run` unless `spare` is on it too, as a fault in shaking might.
#[cfg(unix)]
#[test]
fn the_unshaken_bundle_is_taken_if_it_agrees_and_fits() {
    let scratch =
        with_library("pub fn run() { println!(\"17\") } pub fn spare_spare_spare_spare() {}");
    let rustc = rustc_that(&scratch, "sed '/spare/!s/17/18/' | rustc \"$@\"; exit");
    let roomy = bundle(&scratch, &["--rustc", &rustc]);
    assert!(roomy.stdout.contains("spare") && roomy.stderr.contains("same program"), "{roomy:?}");

    let tight = bundle(&scratch, &["--rustc", &rustc, "--max-bytes", "90"]);
    assert!(!tight.stdout.contains("spare") && tight.stderr.contains("warning: "), "{tight:?}");
}
