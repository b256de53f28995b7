//! `stress`, `watch`, `bench` and `judge` on a problem that describes its input.

mod common;

use common::background::Background;
use common::{Scratch, main_with, succeeds, tree, without_measurements};
use rstest::rstest;

const LIST: &str = "n: 1..=3000\na: [1..=1e9; n]";

const SUM: &str = r#"println!("{}", a.iter().sum::<i64>());"#;
const FIRST_THREE: &str = r#"println!("{}", a.iter().take(3).sum::<i64>());"#;
const NARROW_SUM: &str = r#"println!("{}", a.iter().fold(0, |sum, &it| sum + it as i32));"#;

fn problem(input: &str, keys: &str, body: &str) -> Scratch {
    let scratch = Scratch::new();
    let keys = format!("[package.metadata.judge]\ninput = '''\n{input}\n'''\n{keys}");
    scratch.package("p", &keys, &main_with(body));
    scratch.case("p/sample", "2\n1 2\n", "3\n");
    scratch
}

const STRESS: [&str; 6] = ["stress", "p", "--seed", "1", "--seconds", "0.3"];

#[test]
fn a_shape_that_times_out_is_named_and_kept() {
    let hangs = "while a.len() > 99 && a.is_sorted_by(|a, b| a < b) { std::hint::spin_loop() }";
    let scratch = problem(LIST, "time-limit-ms = 300", &format!("{hangs} {SUM}"));
    let ran = scratch.xtask(&STRESS);
    assert_eq!(ran.code, Some(1), "{ran:?}");
    // Wine counts no CPU time, so there the clock ends the run.
    let report = ran.stdout.replace("still waiting after 900 ms", "the limit is 300 ms");
    insta::assert_snapshot!(report, @"
    p: TLE on ascending values (n = 3000)
        the limit is 300 ms
    saved: target/stress/p/large.in
    repeat: xtask judge p --cases target/stress/p --case large
    ");
    let again = scratch.xtask(&["judge", "p", "--cases", "target/stress/p", "--case", "large"]);
    assert!(again.stdout.contains("1 TLE"), "{again:?}");
    assert_eq!(tree(&scratch.path("testdata/p")).len(), 2);
}

#[test]
fn an_overflow_is_a_failure_that_hides_no_other() {
    let body =
        format!("std::hint::black_box(a.iter().map(|&it| it as i32).sum::<i32>()); {FIRST_THREE}");
    let scratch = problem(LIST, "reference = 'brute.rs'", &body);
    scratch.write("crates/p/brute.rs", main_with(SUM));
    let ran = scratch.xtask(&STRESS);
    let said = without_measurements(&ran.stdout);
    let expected = [
        "slowest: _ ms, on ",
        "peak: _ MB, on ",
        "main.rs:4:",
        "add with overflow",
        "`wrapping_*`",
        "p: WA on",
    ];
    assert!(ran.code == Some(1) && expected.iter().all(|it| said.contains(it)), "{said}");
}

#[test]
fn an_overflow_that_needs_a_small_input_is_found() {
    let scratch = problem(LIST, "", &format!("std::hint::black_box(a.len() - 2); {SUM}"));
    let ran = scratch.xtask(&STRESS);
    assert!(ran.code == Some(1) && !ran.stdout.contains("no fault"), "{ran:?}");
    assert_eq!(scratch.read("target/stress/p/overflow.in"), "1\n1\n");
}

#[rstest]
fn the_judges_build_is_searched(#[values("site = 'codeforces'", "")] site: &str) {
    let body =
        format!("assert!(a.len() < 99 || !cfg!(ONLINE_JUDGE) || cfg!(debug_assertions)); {SUM}");
    let scratch = problem(LIST, site, &body);
    scratch.write(
        "Cargo.toml",
        scratch.read("Cargo.toml") + "[profile.release]\ndebug-assertions = true",
    );
    let ran = scratch.xtask(&STRESS);
    assert!(
        ran.code == Some(1) && ran.stdout.contains("it panics at crates/p/src/main.rs:4"),
        "{ran:?}"
    );
}

#[test]
fn a_wrong_answer_is_shrunk_though_the_reference_is_exponential() {
    let twice =
        r#"println!("{}", std::collections::BTreeSet::from_iter(&a).into_iter().sum::<i64>());"#;
    let scratch = problem(LIST, "reference = 'brute.rs'", SUM);
    let subsets = "(0..1_u32.wrapping_shl(a.len() as u32))
        .map(|set| (0..a.len()).filter(|&i| set >> i & 1 == 1).map(|i| a[i]).sum::<i64>()).max()";
    scratch.write(
        "crates/p/brute.rs",
        main_with(&format!(r#"println!("{{}}", {subsets}.unwrap());"#)),
    );
    succeeds(scratch.xtask(&["stress", "p", "--seed", "1", "--seconds", "1.5"]));

    scratch.write("crates/p/src/main.rs", main_with(twice));
    assert_eq!(scratch.xtask(&["stress", "p", "--seed", "1"]).code, Some(1));
    let saved = tree(&scratch.path("testdata/p")).into_iter().skip(2);
    let saved: Vec<_> = saved.map(|path| std::fs::read_to_string(path).unwrap()).collect();
    assert_eq!(saved, ["2\n1 1\n", "2\n"]);
}

#[rstest]
#[case::mistake("n: 1..=9\n[1..=9; m]", "", "line 2, column 9: nothing before this is named `m`")]
#[case::misfit("n: 1..=9", "", "does not fit the case sample")]
#[case::too_large("n: 1..=1e12\n[1..=9; n]", "", "would pass 64 MB")]
#[case::no_string(LIST, "reference = 5", "`reference` must be a command or a source file")]
#[case::missing_reference(LIST, "reference = 'brute.rs'", "`brute.rs` is no file")]
#[case::broken_reference(LIST, "reference = 'broken.rs'", "cannot find value `typo`")]
#[case::crashing_reference(LIST, "reference = 'crash.rs'", "my own words")]
fn a_fault_of_the_set_up_stops_only_stress(
    #[case] input: &str,
    #[case] keys: &str,
    #[case] error: &str,
) {
    let scratch = problem(input, keys, SUM);
    scratch.write("crates/p/broken.rs", "fn main() { typo }");
    scratch.write("crates/p/crash.rs", r#"fn main() { panic!("my own words") }"#);
    let ran = scratch.xtask(&STRESS);
    assert!(ran.code == Some(2) && ran.stderr.contains(error), "{ran:?}");
    succeeds(scratch.xtask(&["judge", "p"]));
}

#[test]
fn watch_goes_on_after_the_bundle_and_saves_no_case() {
    let scratch = problem(LIST, "reference = 'brute.rs'", NARROW_SUM);
    scratch.write("crates/p/brute.rs", main_with(SUM));
    let watch = Background::start(&scratch, &["watch", "p"]);
    watch.wait_for("add with overflow", 1);
    assert!(scratch.path("target/bundle/p.rs").exists());
    watch.wait_for("saved: target/stress/p/stress-", 1);
    assert_eq!(tree(&scratch.path("testdata/p")).len(), 2);

    scratch.write("crates/p/src/main.rs", main_with(SUM));
    watch.wait_for(
        "p: ready: passed 1 case, 12 large inputs, the answers to 12 shapes at full size",
        1,
    );
}

#[test]
fn bench_takes_the_shapes() {
    let stdout = succeeds(problem("n: 2\n[1; n]", "", SUM).xtask(&["bench", "p"])).stdout;
    assert!(stdout.contains("random values") && stdout.contains("x floor as a"), "{stdout}");
}

#[rstest]
#[case::by_the_description(
    r#"input = "tests 1..=9\nn: 1..=9\nrepeat n { 1..=99 }""#,
    "3\n1\n10\n2\n20\n21\n1\n30\n",
    "10\n20\n0\n30\n",
    "test 2 of 3:\n        4 | 2\n        5 | 20\n        6 | 21\n    expected"
)]
#[case::by_even_lines(
    "",
    "2\n1\n10\n1\n20\n",
    "10\n0\n",
    "test 2 of 2, if all have equally many lines:\n        4 | 1\n        5 | 20\n    expected"
)]
#[case::by_neither("", "2\n1\n10\n2\n20\n21\n", "10\n0\n21\n", ".input\n        1 | 2\n")]
fn the_test_that_failed_is_shown(
    #[case] keys: &str,
    #[case] input: &str,
    #[case] answer: &str,
    #[case] shown: &str,
) {
    let scratch = Scratch::new();
    let echoes_tens = r#"fn main() {
        std::io::stdin().lines().flatten().filter(|it| it.len() == 2).for_each(|it| println!("{it}"));
    }"#;
    scratch.package("p", &format!("[package.metadata.judge]\n{keys}"), echoes_tens);
    scratch.case("p/many", input, answer);
    let ran = scratch.xtask(&["judge", "p"]);
    assert!(ran.stdout.contains(shown), "{}", ran.stdout);
}
