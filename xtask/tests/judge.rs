//! `xtask judge`, in scratch workspaces.

mod common;

use std::process::Stdio;

use common::{Scratch, run, succeeds, without_measurements};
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

#[cfg(unix)]
#[test]
fn reports_a_line_per_case_and_a_summary() {
    let scratch = workspace("");
    let scripts = [
        ("right", "echo 7"),
        ("wrong", r"printf '7\t8'"),
        ("crash", "echo oops >&2; exit 3"),
        ("yes", "yes"),
        ("long", "seq 100000; seq 5000 >&2"),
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
#[case::no_such_case(&["1", "--case", "six"], 2, "choose from seven")]
#[case::no_such_binary(&["1/b"], 2, "boj-1 has no binary named `b`")]
#[case::path_to_nothing(&["testdata"], 2, "testdata lies in no problem")]
#[case::no_cases(&["1", "--cases", "crates"], 1, "no cases in crates")]
fn says_what_is_wrong(#[case] args: &[&str], #[case] code: i32, #[case] message: &str) {
    let ran = workspace("").xtask(&[&["judge"], args].concat());
    assert_eq!(ran.code, Some(code));
    assert!((ran.stdout + &ran.stderr).contains(message));
}

#[cfg(unix)]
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

/// Squares a number, in 32 bits.
const SQUARES: &str = "fn main() {
    let n: i32 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
    eprintln!(\"n is {n}\");
    println!(\"{}\", n.pow(2));
}";

#[test]
fn an_overflow_is_traced_after_the_verdict() {
    let scratch = Scratch::new();
    scratch.package("p", "", SQUARES);
    scratch.case("p/small", "3\n", "9\n");
    scratch.case("p/large", "100000\n", "10000000000\n");

    let ran = scratch.xtask(&["judge", "p"]);

    assert_eq!(ran.code, Some(1));
    let (verdicts, overflow) = ran.stdout.trim_end().rsplit_once('\n').unwrap();
    insta::assert_snapshot!(without_measurements(verdicts));
    assert!(overflow.contains("case large overflows at"), "{overflow}");
    assert!(overflow.contains("main.rs:4:"), "{overflow}");
    let small = succeeds(scratch.xtask(&["judge", "p", "--case", "small", "--verbose"]));
    assert!(small.stdout.contains("n is 3") && !small.stdout.contains("large"), "{small:?}");
    assert!(scratch.xtask(&["judge", "p", "--debug"]).stdout.contains("panicked at"));
}

#[test]
fn the_stack_may_fill_the_memory_limit() {
    let scratch = Scratch::new();
    let main = "use std::hint::black_box;
        fn down(n: u32) -> u32 {
            let pad = &mut [1u8; 1000];
            black_box(&mut *pad);
            if n == 0 { 0 } else { down(n - 1) + u32::from(black_box(pad)[0]) }
        }
        fn main() { println!(\"{}\", down(black_box(40_000))) }";
    scratch.package("p", "[package.metadata.judge]\nmemory-limit-mb = 64", main);
    scratch.case("p/deep", "", "40000");
    succeeds(scratch.xtask(&["judge", "p"]));
}

/// `round` has the tasks `a` and `b`. `solo` has `main.rs`, a rival and a helper.
fn packages_of_binaries() -> Scratch {
    let scratch = Scratch::new();
    let manifest = "[package]\nname = 'round'\n[package.metadata.judge.bin.a]\ntolerance = 0.5\n";
    scratch.write("crates/round/Cargo.toml", manifest);
    scratch.package("solo", "[package.metadata.judge]", "");
    for binary in
        ["round/src/bin/a", "round/src/bin/b/main", "solo/src/bin/fast", "solo/src/bin/gen"]
    {
        scratch.write(&format!("crates/{binary}.rs"), "");
    }
    ["round/a/1", "round/b/1", "solo/1"].iter().for_each(|name| scratch.case(name, "", "7.1"));
    scratch
}

#[rstest]
#[case::by_name("", "round/a", "round/a: 1 of 1")]
#[case::by_flag("", "round --bin b", "round/b: 0 of 1")]
#[case::whole_contest("", "round", "round/a: 1 of 1|round/b: 0 of 1")]
#[case::all("", "--all", "round/a: 1 of 1|round/b: 0 of 1|solo: 0 of 1")]
#[case::rival("", "solo --bin fast", "solo: 0 of 1")]
#[case::source("", "crates/round/src/bin/a.rs", "round/a: 1 of 1")]
#[case::input("", "testdata/round/b/1.in", "round/b: 0 of 1")]
#[case::current_folder("crates/round/src/bin/b", "", "round/b: 0 of 1")]
#[case::name_beats_path("testdata/round", "solo", "solo: 0 of 1")]
fn a_problem_is_a_package_and_a_binary(
    #[case] folder: &str,
    #[case] args: &str,
    #[case] expected: &str,
) {
    let scratch = packages_of_binaries();
    scratch.write("testdata/round/solo", "");
    let mut command = scratch.command(&["judge", "--command", "echo 7"]);
    let ran = run(command.args(args.split_whitespace()).current_dir(scratch.path(folder)), b"");
    let summaries = ran.stdout.lines().filter_map(|line| Some(line.split_once(" passed")?.0));
    assert_eq!(summaries.collect::<Vec<_>>().join("|"), expected, "{ran:?}");
}

#[test]
fn one_binarys_cases_are_never_anothers() {
    let scratch = packages_of_binaries();
    scratch.case("solo/gen/1", "", "7");
    let said = scratch.xtask(&["judge", "solo", "solo/gen", "--command", "echo 7"]).stdout;
    assert!(said.contains("solo: 0 of 1") && said.contains("solo/gen: 1 of 1"), "{said}");
}

#[test]
fn a_mistyped_name_gets_the_nearest() {
    let scratch = Scratch::new();
    for name in ["aaa", "bbb", "ccc", "ddd", "eee", "fff", "maze"] {
        scratch.package(name, "", "");
    }
    assert!(scratch.xtask(&["judge", "mzae"]).stderr.contains("the nearest are maze, "));
}

/// Wine does not pass a lock on to Linux.
#[cfg(unix)]
#[test]
fn a_wait_for_cargos_lock_is_not_silent() {
    let scratch = workspace("");
    scratch.write("target/release/.cargo-lock", "");
    let lock = std::fs::File::open(scratch.path("target/release/.cargo-lock")).unwrap();
    lock.lock().unwrap();
    common::background::Background::start(&scratch, &["judge", "1"]).wait_for("file lock", 1);
}
