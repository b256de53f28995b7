//! Each kind of mistake is found, and the solution without it raises no alarm.

mod common;

use common::Scratch;
use rstest::rstest;

const LIST: &str = "n: 1..=3000\na: [1..=1e9; n]";
const TESTS: &str = "tests 1..=50\n1..=1e9";
const REFERENCE: &str = "reference = 'right.rs'";

/// `a` has all numbers but the first.
fn main_with(body: &str) -> String {
    format!(
        "fn main() {{
            let text = std::io::read_to_string(std::io::stdin()).unwrap();
            let a: Vec<i64> = text.split_whitespace().skip(1).map(|it| it.parse().unwrap()).collect();
            let lines: Vec<String> = {{ {body} }};
            lines.iter().for_each(|line| println!(\"{{line}}\"));
        }}"
    )
}

#[rstest]
#[case::only_when_large(
    (LIST, REFERENCE, ["2\n1 2\n", "3\n"]),
    ["vec![a.iter().sum::<i64>().min(i64::MAX).to_string()]", "i64::MAX", "2_990_000_000_000"],
    "kB, shrunk from the largest values (n = 3000)",
)]
#[case::near_a_sample(
    (LIST, REFERENCE, ["3\n700 1400 2100\n", "true\n"]),
    ["vec![(1..=3).all(|i| a.get(i - 1) == Some(&(700 * i as i64))).to_string()]", "1..=3", "1..3"],
    "from inputs changed a little",
)]
#[case::past_the_modulus(
    (LIST, "modulus = 1000000007", ["2\n1 2\n", "3\n"]),
    ["vec![(a.iter().sum::<i64>() % 1_000_000_007).to_string()]", "_007", "_007_000"],
    "it prints 1000000007, which is not reduced by the modulus 1000000007",
)]
#[case::past_the_modulus_only_when_large(
    (LIST, "modulus = 1000000007", ["2\n1 2\n", "3\n"]),
    ["vec![(a.len() * 400_000 % 1_000_000_007).to_string()]", "_007", "_007_000"],
    "which is not reduced by the modulus 1000000007",
)]
#[case::not_a_number(
    (LIST, "", ["2\n1 3\n", "1\n"]),
    ["vec![(a[0] as f64 / (a.len() as f64 - 1.0).max(1.0)).to_string()]", "max(1.0)", "max(0.0)"],
    "it prints inf",
)]
#[case::two_answers(
    (LIST, "", ["2\n4 4\n", "4\n"]),
    ["std::collections::BTreeSet::<_>::from_iter(a).iter().map(i64::to_string).collect()", "BTree", "Hash"],
    "two runs on this input print different answers",
)]
#[case::not_reset(
    (TESTS, "", ["2\n1\n5\n", "1\n5\n"]),
    ["(0..a.len()).map(|i| a[i..=i].iter().max().unwrap().to_string()).collect()", "i..=i", "..=i"],
    "the last test gets another answer alone",
)]
#[case::rules_that_the_case_breaks_are_dropped(
    (TESTS, "modulus = 7", ["2\n9\n5\n", "#1 9\n#2 5\n"]),
    ["(0..a.len()).map(|i| format!(\"#{} {}\", i + 1, a[i])).collect()", "a[i]", "a[i + i / 3]"],
    "RE on",
)]
fn is_found(
    #[case] problem: (&str, &str, [&str; 2]),
    #[case] solution: [&str; 3],
    #[case] finding: &str,
) {
    let ((input, keys, [given, answer]), [body, right, wrong]) = (problem, solution);
    let scratch = Scratch::new();
    let keys = format!("[package.metadata.judge]\ninput = '''\n{input}\n'''\n{keys}");
    scratch.package("p", &keys, &main_with(body));
    scratch.write("crates/p/right.rs", main_with(body));
    scratch.case("p/sample", given, answer);
    let ran = scratch.xtask(&["stress", "p", "--seed", "1", "--seconds", "0.5"]);
    assert_eq!(ran.code, Some(0), "{ran:?}");

    scratch.write("crates/p/src/main.rs", main_with(&body.replace(right, wrong)));
    let ran = scratch.xtask(&["stress", "p", "--seed", "1"]);
    assert!(ran.code == Some(1) && ran.stdout.contains(finding), "{ran:?}");

    let repeat = ran.stdout.lines().find(|line| line.starts_with("repeat: ")).unwrap();
    let args: Vec<_> =
        repeat.split(' ').skip_while(|it| !["judge", "stress"].contains(it)).collect();
    assert_eq!(scratch.xtask(&args).code, Some(1), "{repeat}");
}
