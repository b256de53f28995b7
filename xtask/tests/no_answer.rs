//! Cases whose answer nobody knows.

mod common;

use common::background::Background;
use common::{Scratch, run, succeeds};

const SQUARES: &str = r#"fn main() {
    let n: i32 = std::io::stdin().lines().next().unwrap().unwrap().parse().unwrap();
    println!("{}", n * n);
}"#;

#[test]
fn such_a_case_is_named_and_checked_for_overflow() {
    let scratch = Scratch::new();
    scratch.package("p", "", SQUARES);
    scratch.case("p/sample", "3\n", "9\n");
    scratch.write("testdata/p/large.in", "1000\n");
    scratch.write("testdata/p/largest.in", "100000\n");

    let judged = scratch.xtask(&["judge", "p"]);
    assert_eq!(judged.code, Some(1));
    assert!(judged.stdout.contains("case largest overflows at crates/p/src/main.rs:3"));
    let summary = "passed 1 of 3 cases; no answer for large, largest";
    assert!(succeeds(scratch.xtask(&["bundle", "p"])).stdout.contains(summary));
    let watch = Background::start(&scratch, &["watch", "p"]);
    watch.wait_for(summary, 1);
    watch.wait_for("p: not ready: an overflow on the case largest", 1);
}

#[cfg(unix)]
#[test]
fn a_scorers_message_is_shown_with_its_case() {
    let scratch = Scratch::new();
    scratch.package("p", "metadata.judge.checker = 'echo Score = $(cat {{output}})'", SQUARES);
    scratch.write("tools/in/0000.txt", "12\n");
    let judged = succeeds(scratch.xtask(&["judge", "p", "--cases", "tools"]));
    assert!(judged.stdout.lines().next().unwrap().ends_with("MB  Score = 144"), "{judged:?}");
}

#[test]
fn an_interactive_problem_takes_inputs_before_it_has_an_interactor() {
    let scratch = Scratch::new();
    succeeds(scratch.xtask(&["new", "guess", "--interactive"]));
    let added = succeeds(run(&mut scratch.command(&["add-case", "guess", "secret-1"]), b"7"));
    assert_eq!(scratch.read("testdata/guess/secret-1.in"), "7\n");

    for ran in [added, scratch.xtask(&["judge", "guess"])] {
        assert!(ran.stdout.contains("set `interactor`") && !ran.stdout.contains("--answer"));
    }
}
