//! What `bundle` says and does about the comparison.

mod common;

use common::{Ran, Scratch, for_cargo, run, succeeds};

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
fn a_bundle_that_differs_is_written_only_by_force() {
    let library =
        "pub struct Grid;\npub fn run() {\nprintln!(\"{}\", std::any::type_name::<Grid>())\n}";
    let scratch = with_library(library);
    let refused = scratch.xtask(&["bundle", "app"]);
    assert!(
        refused.code == Some(1) && refused.stderr.contains("`kit::run` differs"),
        "{refused:?}"
    );
    assert!(!scratch.path("target/bundle/app.rs").exists());

    let said = bundle(&scratch, &["--force"]).stderr;
    let warning = said.lines().find(|line| line.starts_with("warning: ")).unwrap();
    assert!(warning.contains("lib.rs:3: `kit::run` differs"), "{said}");
    assert!(!said.contains("same program"), "{said}");
}

#[test]
fn neither_program_sees_the_users_variables() {
    let scratch = with_library(
        r#"macro_rules! is_set { ($name:literal) => { option_env!($name).is_some() } }
        pub fn run() { println!("{} {}", is_set!("LOCAL"), option_env!("CONFIGURED").is_some()) }"#,
    );
    scratch.write(".cargo/config.toml", "env.CONFIGURED = '1'");
    scratch.case("app/1", "", "false false");
    let ran = succeeds(run(scratch.command(&["bundle", "app"]).env("LOCAL", "1"), b""));
    assert!(ran.stdout.contains("same program"), "{ran:?}");
}

#[test]
#[cfg_attr(windows, ignore = "under Wine, rustc runs on Linux and cannot read a path with a drive")]
fn paths_become_relative() {
    let (scratch, outside) = (Scratch::new(), Scratch::new());
    outside.write("Cargo.toml", "[workspace]\nmembers = ['kit']");
    outside.write("kit/Cargo.toml", "[package]\nname = 'kit'\nedition = '2024'");
    outside.write("kit/src/lib.rs", "pub const FILE: &str = file!();");
    let main = r#"fn main() {
        let text = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/text"));
        println!("{} {} {text}", kit::FILE, concat!(env!("CARGO_MANIFEST_DIR"), "/in"));
    }"#;
    let needs = format!("[dependencies]\nkit.path = {:?}", for_cargo(&outside.path("kit")));
    scratch.package("app", &needs, main);
    scratch.write("crates/app/text", "read");
    scratch.case("app/1", "", "kit/src/lib.rs crates/app/in read");
    assert!(bundle(&scratch, &[]).stderr.contains("same program"));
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

    let tight = bundle(&scratch, &["--rustc", &rustc, "--max-bytes", "90", "--force"]);
    assert!(!tight.stdout.contains("spare") && tight.stderr.contains("warning: "), "{tight:?}");
}
