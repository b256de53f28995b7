//! Workspaces as the releases stored them, and scripts as they were written for them.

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

/// Each command line, with its exit status and some of what it says.
fn assert_all_end_so(scratch: &Scratch, commands: &[(&str, i32, &str)]) {
    for &(line, code, sign) in commands {
        let args: Vec<_> = line.split(' ').collect();
        let ran = run(&mut scratch.command(&args), b"1 2\n");
        let said = format!("{}{}", ran.stdout, ran.stderr);
        assert!(ran.code == Some(code) && said.contains(sign), "{line}: {ran:?}");
        assert!(!ran.stderr.contains("warning"), "{line}: {ran:?}");
    }
}

#[test]
fn a_workspace_of_format_1_opens_whole() {
    assert_all_end_so(
        &stored_workspace(),
        &[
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
        ],
    );
}

/// The fixtures are what that release's `init` and `new` wrote. `.ci/upgrade` has its library too.
#[test]
fn a_workspace_of_format_2_opens_whole() {
    let scratch = Scratch::new();
    let library = format!("{:?}", common::for_cargo(&checkout().join("crates/grid-core")));
    let sites = "[workspace.metadata.judge.sites.club]\nrustc = '1.95'\neditions = [2024]\ncfgs = []\n\
        platform = 'linux'\nstack-mb = 64\nmax-characters = 99000\ncrates.rand = '0.8'\n";
    let workspace = include_str!("fixtures/format-2/workspace.toml");
    scratch.write("Cargo.toml", workspace.replace("\"crates/grid-core\"", &library) + sites);
    let keys = "compare = 'words'\nconvention = 'testlib'\nbin.cf-1a.tolerance = 1e-9\n";
    let manifest = include_str!("fixtures/format-2/problem.toml");
    scratch.write("crates/cf-1a/Cargo.toml", manifest.replace("site =", &format!("{keys}site =")));
    let main = include_str!("fixtures/format-2/main.rs.txt");
    scratch.write("crates/cf-1a/src/main.rs", main);
    assert_all_end_so(
        &scratch,
        &[("judge cf-1a", 1, "no cases"), ("bundle cf-1a", 1, "not solved yet")],
    );

    scratch.write("crates/cf-1a/src/main.rs", main.replace("todo!(\"not solved yet\")", "Ok(())"));
    scratch.case("cf-1a/sample-1", "7\n", "7.0\n");
    assert_all_end_so(
        &scratch,
        &[
            ("judge crates/cf-1a/src --case sample-1 --debug", 0, "cf-1a: 1 of 1 passed"),
            ("judge 1a --case other", 2, "no one case"),
            ("bundle cf-1a --site club --no-verify", 0, "submit to club as Rust 2024"),
            ("bundle cf-1a --why run_batch", 0, "is kept"),
            ("add-case cf-1a mine", 2, "--answer"),
            ("stress cf-1a --reference cat", 2, "--generator"),
            ("new https://codeforces.com/contest/1/problem/A", 2, "exists"),
            ("new https://codeforces.com/contest/1/problem/B --interactive", 0, "crates/cf-1b"),
            ("init", 0, "watch --listen"),
        ],
    );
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
#[case("init D --from https://example.org/g.git")]
#[case("new p --template D --interactive")]
#[case("watch p --listen --port 0 --copy --no-cases --bin B")]
#[case("judge p --case N --verbose --debug --bin B")]
#[case("stress p --generator G --reference R --bin B")]
#[case("bundle p --site S --copy --no-cases --example E --features F --no-default-features")]
#[case("bundle p --test T --why N")]
#[case("bundle --file F")]
fn the_documented_flags_are_all_there(#[case] line: &str) {
    let args: Vec<_> = line.split(' ').chain(["--help"]).collect();
    assert_eq!(Scratch::new().xtask(&args).code, Some(0));
}
