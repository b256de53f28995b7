//! What a round calls ready, and what `submit` and `watch` hand in.
#![cfg(unix)]

mod common;

use std::io::{PipeWriter, Write};
use std::os::unix::fs::PermissionsExt;

use common::background::{Background, soon};
use common::{Scratch, main_with, succeeds};
use rstest::rstest;

const LIST: &str = "input = 'n: 1..=3000, a: [1..=1e9; n]'\n";
const REFERENCE: &str = "reference = 'right.rs'\n";
const SUM: &str = r#"println!("{}", a.iter().sum::<i64>());"#;
const FIRST_THREE: &str = r#"println!("{}", a.iter().take(3).sum::<i64>());"#;
const HANGS_WHEN_LONG: &str = "while a.len() > 2999 { std::hint::spin_loop() }";

/// The submitting tool writes the file `sent`.
fn problem(keys: &str, body: &str) -> Scratch {
    let scratch = Scratch::new();
    let submit = "[workspace.metadata.judge]\nsubmit = 'cp {{file}} sent'\ntime-limit-ms = 300";
    scratch.write("Cargo.toml", scratch.read("Cargo.toml") + submit);
    scratch.package("p", &format!("[package.metadata.judge]\n{keys}"), &main_with(body));
    scratch.write("crates/p/right.rs", main_with(SUM));
    scratch.case("p/sample", "2\n1 2\n", "3\n");
    scratch
}

/// The clipboard is the file `clipboard`.
fn watch(scratch: &Scratch) -> (Background, PipeWriter) {
    scratch.write(
        "bin/xclip",
        "#!/bin/sh\n[ \"$3\" = -o ] && exec cat clipboard\ncat > copied && mv copied clipboard",
    );
    std::fs::set_permissions(scratch.path("bin/xclip"), PermissionsExt::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", scratch.path("bin").display(), std::env::var("PATH").unwrap());
    let (mut command, (stdin, keys)) =
        (scratch.command(&["watch", "p", "--copy"]), std::io::pipe().unwrap());
    (Background::with_stdin(command.env("PATH", path).env_remove("WAYLAND_DISPLAY"), stdin), keys)
}

#[rstest]
#[case::nothing_but_cases(
    "",
    SUM,
    "no description (copy the statement, and `d` makes one), no reference"
)]
#[case::narrow("input = 'n: 1..=9, [5..=9; n]'", SUM, "narrower than the samples")]
#[case::by_eye("compare = 'by-eye'", "println!(\"{}\", a.len())", "outputs not compared")]
#[case::broken_reference(&format!("{LIST}reference = 'echo 0'"), SUM, "the reference was skipped")]
#[case::stderr(LIST, &format!("dbg!(&a); dbg!(&a); {SUM}"), "kB to stderr on ")]
#[case::unread("", &format!("eprintln!(\"ignoring what is left over\"); {SUM}"), "input unread on the case sample")]
#[case::local_prints("site = 'codeforces'", &format!("#[cfg(not(ONLINE_JUDGE))] println!(\"0\"); {SUM}"), "passed 1 case")]
fn ready_names_what_it_leaves_open(#[case] keys: &str, #[case] body: &str, #[case] words: &str) {
    let scratch = problem(keys, body);
    let stdout = succeeds(scratch.xtask(&["submit", "p"])).stdout;
    let line = stdout.lines().last().unwrap();
    assert!(line.starts_with("p: ready: ") && line.contains(words), "{stdout}");
    assert!(scratch.path("sent").exists());
}

#[rstest]
#[case::time_out(LIST, &format!("{HANGS_WHEN_LONG} {SUM}"), "TLE on random values (n = 3000)")]
#[case::overflow(LIST, &SUM.replace("iter().sum::<i64>", "iter().map(|&x| x as i32).sum::<i32>"), "an overflow")]
#[case::mistake("input = 'n: 1..=m'", SUM, "the description has a mistake")]
#[case::crash_by_eye("compare = 'by-eye'", "assert!(a.is_empty())", "a case fails")]
fn only_force_submits_what_is_not_ready(#[case] keys: &str, #[case] body: &str, #[case] why: &str) {
    let scratch = problem(keys, body);
    let ran = scratch.xtask(&["submit", "p", "--no-cases"]);
    let line = ran.stdout.lines().last().unwrap();
    assert!(
        line.starts_with(&format!("p: not ready: {why}")) && line.contains("--force"),
        "{ran:?}"
    );
    assert!(ran.code == Some(1) && !scratch.path("sent").exists());

    succeeds(scratch.xtask(&["submit", "p", "--force"]));
    assert!(scratch.path("sent").exists());
}

#[test]
fn s_waits_for_the_search_and_repeats_no_round() {
    let scratch = problem(LIST, &format!("{HANGS_WHEN_LONG} {SUM}"));
    let (watch, mut keys) = watch(&scratch);
    writeln!(keys, "s").unwrap();
    watch.wait_for("(n = 3000); the clipboard holds this bundle", 1);
    watch.wait_for("`s!`", 1);
    writeln!(keys, "s").unwrap();
    watch.wait_for("`s!`", 2);
    assert!(!scratch.path("sent").exists() && watch.log("stdout").matches("== p").count() == 1);

    writeln!(keys, "s!").unwrap();
    assert!(soon(|| scratch.path("sent").exists()));
}

#[test]
fn nothing_is_copied_while_an_earlier_failure_stands() {
    let scratch = problem(&format!("{LIST}{REFERENCE}"), FIRST_THREE);
    let (watch, mut keys) = watch(&scratch);
    watch.wait_for("p: not ready: WA on a small input", 1);

    let marked = format!("std::hint::black_box(\"second try\"); {FIRST_THREE}");
    scratch.write("crates/p/src/main.rs", main_with(&marked));
    watch.wait_for("p: not ready: still WA", 1);
    assert!(!scratch.read("clipboard").contains("second try"));
    assert_eq!(scratch.xtask(&["bundle", "p", "--copy"]).code, Some(1));
    writeln!(keys, "c!").unwrap();
    assert!(soon(|| scratch.read("clipboard").contains("second try")));

    // It was the reference that was wrong.
    scratch.write("crates/p/right.rs", main_with(FIRST_THREE));
    watch.wait_for("p: ready", 1);
}

#[test]
fn a_failure_is_forgotten_once_the_description_rules_it_out() {
    let scratch = problem(LIST, &format!("assert!(a.len() < 2000); {SUM}"));
    assert_eq!(scratch.xtask(&["stress", "p"]).code, Some(1));
    assert!(scratch.xtask(&["submit", "p"]).stdout.contains("p: not ready: still RE"));

    scratch
        .write("crates/p/Cargo.toml", scratch.read("crates/p/Cargo.toml").replace("3000", "1000"));
    succeeds(scratch.xtask(&["submit", "p"]));
}

#[test]
fn a_problem_with_no_case_is_still_compiled() {
    let scratch = problem("", "let _: u8 = a;");
    std::fs::remove_dir_all(scratch.path("testdata")).unwrap();
    assert!(scratch.xtask(&["submit", "p"]).stderr.contains("mismatched types"));

    scratch.write("crates/p/src/main.rs", main_with(SUM));
    assert!(succeeds(scratch.xtask(&["submit", "p"])).stdout.contains("not checked: no cases"));
}

/// The first large run hangs, as if something else had held it up.
#[test]
fn a_time_out_that_does_not_repeat_is_no_failure() {
    let once = "while a.len() > 2999 && is_first { std::hint::spin_loop() }";
    let body = format!(
        "let is_first = a.len() > 2999 && std::fs::create_dir(\"ran\").is_ok(); {once} {SUM}"
    );
    let scratch = problem(LIST, &body);
    succeeds(scratch.xtask(&["submit", "p"]));
    assert!(scratch.path("ran").exists());
}

#[test]
fn d_describes_and_b_keeps_the_solution_as_the_reference() {
    let scratch = problem("", SUM);
    let (watch, mut keys) = watch(&scratch);
    watch.wait_for("same program", 1);
    watch.wait_for("p: ready", 1);
    let statement = "Input\nThe first line has $n$. The next line has $n$ integers $a_1,\\dots,a_n$.\n\
        Constraints\n$1 \\le n \\le 99$\n$1 \\le a_i \\le 9$\nNo plum is ripe.\n";
    scratch.write("clipboard", statement);
    writeln!(keys, "d").unwrap();
    watch.wait_for("unread, so inputs may break it: No plum is ripe.", 1);
    assert!(watch.log("stdout").contains(" bytes; copied to the clipboard"));
    writeln!(keys, "d\nb\nwhat").unwrap();
    watch.wait_for("`d!` replaces it", 1);
    watch.wait_for("submits it anyway", 2);
    assert_eq!(scratch.read("crates/p/brute.rs"), main_with(SUM));

    // The failing input may be illegal, so it stops `s` and not the copying.
    scratch.write("crates/p/src/main.rs", main_with(FIRST_THREE));
    watch.wait_for("p: not ready: WA", 1);
    scratch.write("crates/p/src/main.rs", main_with(&format!("{FIRST_THREE} /* again */")));
    watch.wait_for("p: not ready: still WA", 1);
    assert!(scratch.read("clipboard").contains("again"));
    writeln!(keys, "s\nb").unwrap();
    watch.wait_for("was not submitted", 1);
    watch.wait_for("is there already", 1);
    assert_eq!(scratch.read("crates/p/brute.rs"), main_with(SUM));
}
