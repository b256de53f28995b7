//! `stress`, `explain`, `add-case` and `bench`, on a small problem with a real lab.
#![cfg(unix)]

mod common;

use std::fs;
use std::path::Path;

use common::{Ran, Scratch, run};
use rstest::rstest;

/// The solver of `sum`: a count, then that many numbers to add up.
const SOLVER: &str = r#"fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    println!("{}", input.split_whitespace().skip(1).flat_map(str::parse::<u32>).sum::<u32>());
}"#;

const LAB: &str = include_str!("fixtures/sum_lab.rs");

/// Right, but for the numbers from 7 up.
const WRONG: &str = "awk 'NR == 2 { for (i = 1; i <= NF; i++) s += $i % 7 } END { print s }'";

/// Each test has its own workspace, but the lab's libraries are built only once.
struct Sum(Scratch);

impl Sum {
    fn new(test: &str) -> Self {
        // The target directory is shared, so the executables are named for the test.
        let scratch = Scratch::named(&format!("sum-{test}"));
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
        let manifest = format!(
            "autobins = false\nversion = '0.0.0-{test}'\n\
             [[bin]]\nname = 'sum-{test}'\npath = 'src/main.rs'\n\
             [[example]]\nname = 'lab-{test}'\npath = 'lab.rs'\n\
             [package.metadata.judge]\ntime-limit-ms = 500\n\
             [dev-dependencies]\ngridjump-lab.path = {:?}\ngrid-core.path = {:?}\n",
            root.join("crates/lab"),
            root.join("crates/grid-core"),
        );
        scratch.package("sum", &manifest, SOLVER);
        scratch.write("crates/sum/lab.rs", LAB);
        scratch.write("Cargo.lock", fs::read(root.join("Cargo.lock")).unwrap());
        Self(scratch)
    }

    fn xtask(&self, args: &[&str], input: impl AsRef<[u8]>) -> Ran {
        let mut command = self.0.command(args);
        command
            .env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("labs"))
            .env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0")
            .env("CARGO_NET_OFFLINE", "true");
        run(&mut command, input.as_ref())
    }

    /// The contents of the files in a folder, by name.
    fn files(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.0.path(folder)).into_iter().flatten();
        let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
        paths.sort();
        paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect()
    }
}

#[test]
fn stress_shrinks_shows_and_saves_a_fault_and_says_how_to_repeat_it() {
    let sum = Sum::new("fault");
    let args = ["stress", "sum", "--seed", "1", "--seconds", "600", "--command", WRONG];

    let ran = sum.xtask(&args, "");

    assert_eq!(ran.code, Some(1), "{ran:?}");
    assert_eq!(sum.files("testdata/sum"), ["1\n7\n", "7\n"]);
    let (_, report) = ran.stdout.split_once("\n\n").unwrap();
    insta::assert_snapshot!(report);

    let again = sum.xtask(&args, "");
    assert!(again.stdout.ends_with(&report.replace("saved:", "already saved:")), "{again:?}");
    assert_eq!(sum.files("testdata/sum").len(), 2);
}

#[test]
fn stress_shrinks_a_crash_and_a_hang_to_where_they_begin() {
    let sum = Sum::new("limits");
    for (fault, verdict) in [("exit 3", "RE"), ("while :; do :; done", "TLE")] {
        let command = format!(
            "read n; read x; [ $n -lt 3 ] || {{ {fault}; }}; echo $(($(echo $x | tr ' ' +)))"
        );
        let args = [
            "stress",
            "sum",
            "--seed=1",
            "--seconds=600",
            "--save",
            verdict,
            "--command",
            &command,
        ];
        let ran = sum.xtask(&args, "");
        assert!(ran.stdout.contains(&format!("verdict: {verdict}")), "{ran:?}");
        assert_eq!(sum.files(verdict), ["3\n0 0 0\n", "0\n"]);
    }
}

#[test]
fn stress_passes_a_right_solver_and_blames_a_broken_set_up_on_nobody() {
    let sum = Sum::new("set-up");
    let ran = sum.xtask(&["stress", "sum", "--seconds", "0.2"], "");
    assert_eq!(ran.code, Some(0), "{ran:?}");
    assert!(ran.stdout.contains("no fault in"), "{ran:?}");

    assert_eq!(sum.xtask(&["stress", "sum", "--command", "./nothing"], "").code, Some(2));
    sum.0.write("crates/sum/lab.rs", LAB.replace("Lab::new(reference)", "Lab::new(|_| todo!())"));
    let ran = sum.xtask(&["stress", "sum"], "");
    assert_eq!(ran.code, Some(2));
    assert!(ran.stderr.contains("the reference crashed"), "{ran:?}");
    assert!(sum.files("testdata/sum").is_empty());
}

#[test]
fn a_lab_as_new_leaves_it_says_what_to_write() {
    let sum = Sum::new("unwritten");
    sum.0.write("crates/sum/lab.rs", include_str!("../src/commands/new/template/lab.rs.txt"));
    let runs = [&["stress", "sum"][..], &["add-case", "sum", "a"]].map(|args| sum.xtask(args, "1"));
    assert!(runs.iter().all(|ran| ran.code == Some(2)), "{runs:?}");
    insta::assert_snapshot!(runs.map(|ran| ran.stderr).concat());
}

#[test]
fn without_a_lab_stress_says_what_to_add() {
    let scratch = Scratch::new();
    scratch.package("plain", "", SOLVER);
    let without = scratch.xtask(&["stress", "plain"]);
    scratch.package("gridjump-lab", "", "");
    let with = scratch.xtask(&["stress", "plain"]);
    assert_eq!([without.code, with.code], [Some(2); 2]);
    insta::assert_snapshot!(format!("{}\n{}", without.stderr, with.stderr));
}

#[test]
fn explain_prints_and_draws_and_names_bad_input() {
    let sum = Sum::new("explain");
    let ran = sum.xtask(&["explain", "sum", "--svg", "new/sum.svg"], "\u{feff}2\r\n3 4");
    assert_eq!((ran.code, &*ran.stdout), (Some(0), "Answer: 7\n\n3 4\n"), "{ran:?}");
    assert!(sum.files("new")[0].starts_with("<svg "));
    assert_eq!(sum.xtask(&["explain", "sum", "--svg", "crates/sum/lab.rs"], "1 1").code, Some(2));
    assert_eq!(sum.0.read("crates/sum/lab.rs"), LAB);

    let ran = sum.xtask(&["explain", "sum"], "2\n3 x");
    assert_eq!((ran.code, &*ran.stdout), (Some(1), ""));
    assert!(ran.stderr.contains("line 2, column 3"), "{ran:?}");
}

#[test]
fn add_case_asks_the_reference_and_overwrites_nothing() {
    let sum = Sum::new("add-case");
    sum.0.write("crates/sum/src/main.rs", "fn main() { half written");

    assert_eq!(sum.xtask(&["add-case", "sum", "a"], "\u{feff}2\r\n3\u{a0}4").code, Some(0));
    assert_eq!(sum.xtask(&["add-case", "sum", "a"], "1\n1\n").code, Some(2));
    assert_eq!(sum.xtask(&["add-case", "sum", "cut-short"], "2\n3\n").code, Some(1));
    assert_eq!(sum.xtask(&["add-case", "sum", "b", "--answer", "-1"], "x\n").code, Some(0));

    assert_eq!(sum.files("testdata/sum"), ["2\n3 4\n", "7\n", "x\n", "-1\n"]);
}

#[rstest]
#[case::path("../up", "1")]
#[case::hidden(".a", "1")]
#[case::no_name("", "1")]
#[case::answer_is_there_already("taken", "1")]
#[case::not_text("a", "1\0")]
fn add_case_refuses(#[case] name: &str, #[case] input: &str) {
    let sum = Sum(Scratch::new());
    sum.0.package("sum", "", SOLVER);
    sum.0.write("testdata/sum/taken.ans", "mine");
    let ran = sum.xtask(&["add-case", "sum", name, "--answer", "1"], input);
    assert!(ran.code > Some(0) && ran.stderr.starts_with("error: "), "{ran:?}");
    assert_eq!(sum.files("testdata/sum"), ["mine"]);
}

#[test]
fn add_case_takes_an_empty_input_or_answer_and_for_an_interactor_none() {
    let sum = Sum(Scratch::new());
    sum.0.package("sum", "[package.metadata.judge]\ninteractor = 'talk'", SOLVER);
    assert_eq!(sum.xtask(&["add-case", "sum", "a", "--answer", ""], "").code, Some(0));
    assert_eq!(sum.xtask(&["add-case", "sum", "b"], "5").code, Some(0));
    assert_eq!(sum.files("testdata/sum"), ["", "", "5\n"]);
}

#[test]
fn bench_times_only_right_answers() {
    let ran = Sum::new("bench").xtask(&["bench", "sum", "--against", "echo wrong"], "");
    assert_eq!(ran.code, Some(1), "{ran:?}");
    assert!(ran.stdout.contains("x floor as a geometric mean"), "{ran:?}");
    assert!(ran.stdout.contains("other: failed on 1 of 1 inputs"), "{ran:?}");
}
