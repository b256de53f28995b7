//! `cargo xtask judge`, in scratch workspaces.
#![cfg(unix)]

mod common;

use std::process::Stdio;

use common::{Scratch, without_measurements};
use rstest::rstest;

const PRINTS_SEVEN: &str = "fn main() { println!(\"7\"); }";

/// A workspace with the problem boj-1, whose one case has the answer 7.
fn workspace(metadata: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.package("boj-1", &format!("[package.metadata.judge]\n{metadata}"), PRINTS_SEVEN);
    scratch.write("testdata/boj-1/seven.in", "3 4\n");
    scratch.write("testdata/boj-1/seven.out", "7\n");
    scratch
}

#[test]
fn reports_a_line_per_case_and_a_summary() {
    let scratch = workspace("");
    let scripts = [
        ("right", "echo 7"),
        ("wrong", r"printf '7\t8'"),
        ("crash", "echo oops >&2; exit 3"),
        ("flood", "yes"),
    ];
    for (name, script) in scripts {
        scratch.write(&format!("scripts/{name}.in"), script);
        scratch.write(&format!("scripts/{name}.ans"), "\u{feff}7 \r\n");
    }
    scratch.write("scripts/unanswered.in", "echo 7");

    let ran = scratch.xtask(&["judge", "1", "--cases", "scripts", "--command", "sh"]);

    assert_eq!((ran.code, &*ran.stderr), (Some(1), ""));
    insta::assert_snapshot!(without_measurements(&ran.stdout));
}

#[test]
fn a_broken_problem_stops_no_other() {
    let scratch = workspace("");
    scratch.package("bad-metadata", "[package.metadata.judge]\ntime-limit-ms = \"1s\"", "");
    scratch.package("bad-source", "[package.metadata.judge]", "fn main() {");
    scratch.write("testdata/bad-source/a.in", "");

    assert_eq!(scratch.xtask(&["judge", "1"]).code, Some(0));
    assert_eq!(scratch.xtask(&["judge", "bad-source"]).code, Some(1));
    let all = scratch.xtask(&["judge", "--all"]);
    assert_eq!(all.code, Some(2));
    assert!(all.stdout.contains("boj-1: 1 of 1 passed"), "{all:?}");
    assert!(all.stderr.contains("`time-limit-ms` must be"), "{all:?}");
}

#[test]
fn a_package_without_metadata_can_be_named_but_is_not_among_all() {
    let scratch = workspace("");
    scratch.package("plain", "", PRINTS_SEVEN);
    assert_eq!(scratch.xtask(&["judge", "plain", "--cases", "testdata/boj-1"]).code, Some(0));
    assert_eq!(scratch.xtask(&["judge", "--all", "--command", "echo 7"]).code, Some(0));
}

#[rstest]
#[case::wrong_name(&["2"], 2, "no problem is named `2`; choose from boj-1")]
#[case::no_name(&[], 2, "required")]
#[case::no_such_folder(&["1", "--cases", "nowhere"], 2, "nowhere is not a folder")]
#[case::no_such_program(&["1", "--command", "./nothing"], 2, "cannot run `./nothing`")]
#[case::no_cases(&["1", "--cases", "crates"], 1, "no cases in crates")]
fn says_what_is_wrong(#[case] args: &[&str], #[case] code: i32, #[case] message: &str) {
    let ran = workspace("").xtask(&[&["judge"], args].concat());
    assert_eq!(ran.code, Some(code));
    assert!((ran.stdout + &ran.stderr).contains(message));
}

#[rstest]
#[case::close("tolerance = 0.01", "echo 7.001", 0)]
#[case::far("tolerance = 0.01", "echo 7.1", 1)]
#[case::checker_accepts("checker = 'sh check.sh'", "echo 2+5", 0)]
#[case::checker_rejects("checker = 'sh check.sh'", "echo 2+6", 1)]
#[case::checker_named_from_the_root("checker = 'sh crates/boj-1/check.sh'", "echo 2+5", 0)]
#[case::checker_missing("checker = './nothing'", "echo 7", 2)]
#[case::checker_crashes("checker = 'kill -SEGV $$ #'", "echo 7", 2)]
fn metadata_decides_what_is_right(#[case] key: &str, #[case] command: &str, #[case] code: i32) {
    let scratch = workspace(key);
    let checker = r#"[ "$(cat "$1")" = "3 4" ] && [ $(($(cat "$2"))) = "$(cat "$3")" ]"#;
    scratch.write("crates/boj-1/check.sh", checker);
    let ran = scratch.xtask(&["judge", "1", "--command", command]);
    assert_eq!(ran.code, Some(code), "{ran:?}");
}

#[test]
fn a_closed_pipe_leaves_the_exit_status_true() {
    let scratch = workspace("");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = scratch.command(&["judge", "1", "--command", "echo 7"]);
    let output = command.stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(0), &b""[..]));
}

#[cfg(target_os = "linux")]
#[test]
fn an_interrupted_judge_takes_the_programs_children_with_it() {
    use std::os::unix::process::ExitStatusExt;

    let scratch = workspace("time-limit-ms = 60000");
    let program = "setsid sleep 600 & echo $! > child; kill -TERM $PPID; wait";

    let status = scratch.command(&["judge", "1", "--command", program]).status().unwrap();

    assert_eq!(status.signal(), Some(15));
    let child = std::fs::read_to_string(scratch.path("child")).unwrap();
    assert!(!std::path::Path::new("/proc").join(child.trim()).exists());
}
