//! `describe`, as far as the manifest goes. The crate that reads statements has tests of its own.

mod common;

use common::{Ran, Scratch, run, succeeds};
use rstest::rstest;

const STATEMENT: &str = "Input\nThe only line has an integer $n$.\nOutput\n\
    Print the root of $n$, with an error of at most $10^{-6}$.\nConstraints\n$1 \\le n \\le 10^9$\n";

fn problem(keys: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.package("p", &format!("[package.metadata.judge]\n{keys}"), "fn main() {}");
    scratch.case("p/sample-1", "4\n", "2\n");
    scratch
}

fn describe(scratch: &Scratch, flags: &[&str], statement: &[u8]) -> Ran {
    run(&mut scratch.command(&[&["describe", "p", "--from", "-"], flags].concat()), statement)
}

#[test]
fn it_adds_its_keys_and_keeps_all_else() {
    let scratch = problem("title = 'Root' # mine\n");
    let before = scratch.read("crates/p/Cargo.toml");
    let stdout = succeeds(describe(&scratch, &[], STATEMENT.as_bytes())).stdout;
    let added = "tolerance = 1e-6\ninput = \"\"\"\nn: 1..=1e9\n\"\"\"\n";
    assert_eq!(scratch.read("crates/p/Cargo.toml").replace(added, ""), before);
    assert!(stdout.ends_with(added), "{stdout}");
}

#[test]
fn an_input_key_is_replaced_only_by_force() {
    let scratch = problem("input = '1..=5'\ntolerance = 0.5\n");
    assert_eq!(describe(&scratch, &[], STATEMENT.as_bytes()).code, Some(2));
    succeeds(describe(&scratch, &["--force"], STATEMENT.as_bytes()));
    let keys = scratch.keys("p");
    assert_eq!(
        (keys["input"].as_str(), keys["tolerance"].as_f64()),
        (Some("n: 1..=1e9\n"), Some(0.5))
    );
}

#[test]
fn a_statements_text_stays_text() {
    let (scratch, odd) = (problem(""), "No \"\"\" or ''' or \\n is [here].");
    let saved: Vec<_> =
        format!("\u{FEFF}{STATEMENT}{odd}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    succeeds(describe(&scratch, &[], &saved));
    assert_eq!(scratch.keys("p")["input"], format!("n: 1..=1e9\n# unread: {odd}\n"));
}

#[rstest]
#[case::a_password("hunter2".into(), "no statement")]
#[case::another_problem(STATEMENT.replace("10^9", "3"), "the sample sample-1, line 1")]
#[case::interactive(format!("This is an interactive problem.\n{STATEMENT}"), "`interactor`")]
#[case::huge(STATEMENT.repeat(8000), "over 1 MB")]
fn a_refusal_changes_nothing(#[case] text: String, #[case] cause: &str) {
    let scratch = problem("");
    let before = scratch.read("crates/p/Cargo.toml");
    scratch.write("pasted", text);
    let ran = scratch.xtask(&["describe", "p", "--from", "pasted"]);
    assert!(ran.code == Some(1) && ran.stderr.contains(cause), "{ran:?}");
    assert!(!format!("{ran:?}").contains("hunter2"));
    assert_eq!(scratch.read("crates/p/Cargo.toml"), before);
}
