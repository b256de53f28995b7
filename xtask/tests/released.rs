//! A workspace as the first release stored it, and scripts as they were written for it.

mod common;

use common::{Scratch, checkout, run};
use rstest::rstest;

const MANIFEST: &str = r#"[package]
name = "boj-1000"
version = "0.1.0"
edition = "2021"

[package.metadata.judge]
title = "Sum"
url = "https://www.acmicpc.net/problem/1000"
time-limit-ms = 2000
memory-limit-mb = 256
tolerance = 1e-6
edition = "2018"
max-bytes = 64000

[dependencies]
"#;

const MAIN: &str = r#"use grid_core::*;

fn parse(input: &mut Input) -> Result<Vec<i64>> {
    input.numbers(2, "a term", ..)
}

fn main() -> std::process::ExitCode {
    run(parse, |terms| terms.iter().sum::<i64>())
}
"#;

fn stored_workspace() -> Scratch {
    let scratch = Scratch::new();
    let library = common::for_cargo(&checkout().join("crates/grid-core"));
    scratch
        .write("crates/boj-1000/Cargo.toml", format!("{MANIFEST}grid-core.path = {library:?}\n"));
    scratch.write("crates/boj-1000/src/main.rs", MAIN);
    scratch.write("crates/boj-1000/src/bin/rival.rs", "fn main() { println!(\"3\") }");
    for name in ["sample-1", "answer-in-range", "stress-0a1b2c3d", "a", "i", "in", "out", "v1.5"] {
        scratch.case(&format!("boj-1000/{name}"), "1 2\n", "3\n");
    }
    scratch.write("testdata/boj-1000/saved.in", "\u{feff}1 2\r\n");
    scratch.write("testdata/boj-1000/saved.ans", "3.0000001\r\n");
    scratch
}

#[test]
fn its_commands_end_as_they_did() {
    let scratch = stored_workspace();
    for (line, code, sign) in [
        ("judge 1000", 0, "boj-1000: 9 of 9 passed"),
        ("judge --all --cases testdata/boj-1000", 0, "9 of 9"),
        ("judge boj-1000 --cases crates", 1, "no cases"),
        ("judge 1001", 2, "no problem"),
        ("add-case 1000 sum --answer 3", 0, "testdata/boj-1000/sum.in"),
        ("add-case 1000 sum --answer 3", 2, "exists"),
        ("bundle 1000", 0, "target/bundle/boj-1000.rs"),
        ("bundle 1000 --bin rival --edition 2021 --no-verify", 0, "target/bundle/boj-1000.rs"),
        (
            "bundle --manifest-path crates/boj-1000/Cargo.toml --no-verify --minify -o -",
            0,
            "fn main",
        ),
        ("bundle --all --no-verify --max-bytes 100", 1, "bytes"),
        ("stress 1000", 2, "no lab"),
        ("new 1001 --title T --url U", 0, "crates/boj-1001"),
        ("new 1001", 2, "exists"),
    ] {
        let args: Vec<_> = line.split(' ').collect();
        let ran = run(&mut scratch.command(&args), b"1 2\n");
        let said = format!("{}{}", ran.stdout, ran.stderr);
        assert!(ran.code == Some(code) && said.contains(sign), "{line}: {ran:?}");
        assert!(!ran.stderr.contains("warning"), "{line}: {ran:?}");
    }
}

/// `--help` is answered only after all that stands before it has been accepted.
#[rstest]
#[case("new p --title T --url U --listen --port 0")]
#[case("add-case p name --answer -1")]
#[case("judge p q --cases D --command C")]
#[case("stress p --command C --seed 1 --seconds 0.5 --scale 2 --save D")]
#[case("explain p --svg F")]
#[case("bench --all --scale 2 --against C")]
#[case("bundle p --output F --edition 2021 --no-verify --no-shake --minify --max-bytes 9")]
#[case("bundle p -o F --rustc R --bin B --manifest-path M")]
fn its_flags_are_all_there(#[case] line: &str) {
    let args: Vec<_> = line.split(' ').chain(["--help"]).collect();
    assert_eq!(Scratch::new().xtask(&args).code, Some(0));
}
