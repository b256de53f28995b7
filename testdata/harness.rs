//! Runs a problem's real binary. Each problem's `tests/binary.rs` includes this file, and with it
//! the tests that hold for all of them.

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Output, Stdio};

use rstest::rstest;

const PACKAGE: &str = env!("CARGO_PKG_NAME");

fn run_into(stdout: Stdio, input: &[u8]) -> Output {
    let mut command = Command::new(env!(concat!("CARGO_BIN_EXE_", env!("CARGO_PKG_NAME"))));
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

struct Case {
    name: String,
    input: Vec<u8>,
    answer: String,
}

/// The folder is listed when the test runs, so a case that is dropped in needs no rebuild.
fn cases() -> Vec<Case> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../testdata").join(PACKAGE);
    let mut cases = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_name().unwrap().to_string_lossy().into_owned();
        if name.ends_with(".in") && !name.starts_with('.') {
            let answer = fs::read(path.with_extension("out"))
                .or_else(|_| fs::read(path.with_extension("ans")))
                .unwrap_or_else(|_| panic!("{name} has no .out or .ans beside it"));
            // Answers are ASCII, so this undoes a byte-order mark and UTF-16 alike.
            let answer = answer.into_iter().filter(|byte| (1..128).contains(byte)).map(char::from);
            let answer = format!("{}\n", answer.collect::<String>().trim_end());
            cases.push(Case { name, input: fs::read(&path).unwrap(), answer });
        }
    }
    assert!(!cases.is_empty(), "{PACKAGE} has no cases");
    cases
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{FEFF}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(bytes).collect()
}

#[rstest]
#[case::as_it_is(|text: &str| text.into())]
#[case::crlf(|text: &str| text.replace('\n', "\r\n").into())]
#[case::cr(|text: &str| text.replace('\n', "\r").into())]
#[case::no_final_newline(|text: &str| text.trim_end().into())]
#[case::byte_order_mark(|text: &str| format!("\u{FEFF}{text}").into())]
#[case::utf16_little_endian(|text: &str| utf16(text, u16::to_le_bytes))]
#[case::utf16_big_endian(|text: &str| utf16(text, u16::to_be_bytes))]
#[case::tabs(|text: &str| text.replace(' ', "\t").into())]
#[case::no_break_spaces(|text: &str| text.replace(' ', "\u{A0}").into())]
#[case::latin1_spaces(|text: &str| text.bytes().map(|b| if b == b' ' { 0xA0 } else { b }).collect())]
#[case::stray_spaces(|text: &str| format!("\n {}", text.replace(' ', "  ").replace('\n', " \n\n ")).into())]
#[case::one_line(|text: &str| text.replace(['\n', '\r'], " ").into())]
#[case::ctrl_z(|text: &str| format!("{}\x1A", text.trim_end()).into())]
#[case::ctrl_z_on_its_own_line(|text: &str| format!("{text}\x1A\r\n").into())]
fn every_case_passes_when_saved(#[case] save: fn(&str) -> Vec<u8>) {
    for Case { name, input, answer } in cases() {
        let plain = str::from_utf8(&input).ok().filter(|text| text.is_ascii());
        let output = run(plain.map_or(input.clone(), save));
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{name}: {stderr}");
        assert_eq!(String::from_utf8_lossy(&output.stdout), answer, "{name}");
        // A judge's own case may deserve a warning, but how it is saved never does.
        assert!(stderr.is_empty() || !run(&input).stderr.is_empty(), "{name}: {stderr}");
    }
}

#[test]
fn a_closed_stdout_is_no_panic() {
    let (_, writer) = io::pipe().unwrap();
    let output = run_into(writer.into(), &cases()[0].input);
    // A child that another test is starting may hold the pipe open, so the write can succeed.
    assert!(matches!(output.status.code(), Some(0 | 1)), "{output:?}");
}
