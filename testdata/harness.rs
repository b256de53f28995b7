//! Runs a problem's real binary. Each problem's `tests/binary.rs` includes this file, and with it
//! the tests that hold for all of them.

#![allow(clippy::incompatible_msrv, reason = "no judge compiles this")]

use std::io::{self, Write};
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;

use rstest::rstest;

const SOLVER: &str = env!(concat!("CARGO_BIN_EXE_", env!("CARGO_PKG_NAME")));

fn run_into(stdout: Stdio, input: &[u8]) -> Output {
    let mut command = Command::new(SOLVER);
    let mut child =
        command.stdin(Stdio::piped()).stdout(stdout).stderr(Stdio::piped()).spawn().unwrap();
    // A solver may refuse its input before it has read all of it.
    let _ = child.stdin.take().unwrap().write_all(input);
    child.wait_with_output().unwrap()
}

pub fn run(input: impl AsRef<[u8]>) -> Output {
    run_into(Stdio::piped(), input.as_ref())
}

/// Each input with the exit status and all that the binary prints for it, for a snapshot.
pub fn transcript(inputs: &[&str]) -> String {
    let mut text = String::new();
    for input in inputs {
        let output = run(input);
        text += &format!("{input:?} exits with {}\n", output.status.code().unwrap());
        for (stream, bytes) in [("stdout", output.stdout), ("stderr", output.stderr)] {
            for line in String::from_utf8(bytes).unwrap().lines() {
                text += &format!("    {stream}: {line}\n");
            }
        }
    }
    text
}

/// The cases are found when the tests run, so one that is dropped in needs no rebuild.
static INPUTS: LazyLock<Vec<String>> =
    LazyLock::new(|| gridjump_lab::testdata().map(|(input, _)| input).collect());

#[test]
fn passes_its_testdata() {
    assert!(!INPUTS.is_empty(), "there are no cases");
    gridjump_lab::assert_passes_testdata(SOLVER);
}

/// The judge would undo some of these forms, so here they reach the solver as they are.
#[rstest]
#[case::crlf(|text: &str| text.replace('\n', "\r\n").into())]
#[case::cr(|text: &str| text.replace('\n', "\r").into())]
#[case::no_final_newline(|text: &str| text.trim_end().into())]
#[case::byte_order_mark(|text: &str| format!("\u{FEFF}{text}").into())]
#[case::tabs(|text: &str| text.replace(' ', "\t").into())]
#[case::stray_spaces(|text: &str| format!("\n {}", text.replace(' ', "  ").replace('\n', " \n\n ")).into())]
#[case::one_line(|text: &str| text.replace(['\n', '\r'], " ").into())]
#[case::ctrl_z(|text: &str| format!("{}\x1A", text.trim_end()).into())]
#[case::ctrl_z_on_its_own_line(|text: &str| format!("{text}\x1A\r\n").into())]
fn the_way_of_saving_makes_no_difference(#[case] save: fn(&str) -> Vec<u8>) {
    for input in INPUTS.iter().filter(|input| input.is_ascii()) {
        let (plain, saved) = (run(input), run(save(input)));
        let stderr = String::from_utf8_lossy(&saved.stderr);
        assert!(saved.status.success(), "{input}: {stderr}");
        assert_eq!(saved.stdout, plain.stdout, "{input}");
        // A judge's own case may deserve a warning, but how it is saved never does.
        assert!(stderr.is_empty() || !plain.stderr.is_empty(), "{input}: {stderr}");
    }
}

#[test]
fn a_closed_stdout_is_no_panic() {
    let (_, writer) = io::pipe().unwrap();
    let output = run_into(writer.into(), INPUTS[0].as_bytes());
    // A child that another test is starting may hold the pipe open, so the write can succeed.
    assert!(matches!(output.status.code(), Some(0 | 1)), "{output:?}");
}
