//! The commands and their flags are a promise: any change to them shows here.

mod common;

use common::Scratch;
use rstest::rstest;

#[rstest]
fn help(
    #[values(
        "", "init", "new", "watch", "add-case", "judge", "stress", "explain", "bench", "bundle",
        "submit", "list", "describe"
    )]
    command: &str,
) {
    let args: Vec<_> = command.split_whitespace().chain(["--help"]).collect();
    let ran = Scratch::new().xtask(&args);
    assert_eq!((ran.code, &*ran.stderr), (Some(0), ""));
    assert!(ran.stdout.lines().count() <= 32, "it must fit a screen");
    insta::assert_snapshot!(if command.is_empty() { "xtask" } else { command }, ran.stdout);
}
