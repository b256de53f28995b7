use std::path::Path;

use rstest::rstest;
use serde_json::{Value, json};

#[path = "../../../tests/common/mod.rs"]
mod common;

use crate::run::os;
use crate::workspace::metadata::{Level, Metadata};
use crate::{Cases, Judgement, Program, Rules};

/// The verdict and its details, or `broken` and the error. `ACTOR` in a key stands for its path.
fn outcome(keys: Value, steps: &str, answer: Option<&str>) -> String {
    let actor = os::quote(&common::actor_path().to_string_lossy());
    let fill = |(key, value): (&String, &Value)| {
        (key.clone(), value.as_str().map_or(value.clone(), |it| it.replace("ACTOR", &actor).into()))
    };
    let table = Value::Object(keys.as_object().unwrap().iter().map(fill).collect());
    let mut keys = Metadata::default();
    keys.apply(&table, Level::Package, [Path::new("."); 2], None).unwrap();
    match common::judge(&keys.rules, &common::actor(steps), b"7\n", answer) {
        Ok(judgement) => format!("{}: {}", judgement.verdict, judgement.details.join("\n")),
        Err(error) => format!("broken: {error:#}"),
    }
}

#[track_caller]
fn assert_is(outcome: &str, expected: &str) {
    let (kind, part) = expected.split_once(' ').unwrap_or((expected, ""));
    assert!(outcome.starts_with(kind) && outcome.contains(part), "{outcome}");
}

#[rstest]
#[case::accepts("ACTOR reject-unless-same:2", "say:7", "AC")]
#[case::rejects("ACTOR warn:too+small reject-unless-same:2", "say:6", "WA too small")]
#[case::gives_a_score("ACTOR warn:Score+=+12", "say:7", "AC Score = 12")]
#[case::places_the_files("ACTOR {{answer}} \"{{output}}\" reject-unless-same:0", "say:7", "AC")]
#[case::gets_no_other_files("ACTOR {{input}} open:1", "say:7", "broken index out of bounds")]
#[case::presentation_error("ACTOR exit:2", "say:7", "WA")]
#[case::rejects_by_assert("ACTOR assert-same:2", "say:6", "WA assertion")]
#[case::crashes_on_anything("ACTOR panic:typo", "say:6", "broken typo")]
#[case::owns_up("ACTOR warn:bad+answer exit:3", "say:7", "broken bad answer")]
#[case::is_missing("./nothing", "say:7", "broken")]
#[case::lacks_its_script("ACTOR gone.py warn:cannot+open+gone.py exit:2", "say:7", "broken")]
#[case::does_not_parse("ACTOR warn:SyntaxError exit:1", "say:7", "broken SyntaxError")]
#[case::is_not_asked_about_a_crash("ACTOR exit:3", "exit:1", "RE")]
fn a_testlib_checker(#[case] checker: &str, #[case] steps: &str, #[case] expected: &str) {
    assert_is(&outcome(json!({ "checker": checker }), steps, Some("7\n")), expected);
}

#[rstest]
#[case::needs_none("ACTOR reject-unless-same:0", "AC")]
#[case::rejects("ACTOR exit:1", "WA no answer")]
#[case::misses_it("ACTOR open:2", "?? no answer")]
#[case::gives_up("ACTOR exit:3", "?? no answer")]
#[case::aborts("ACTOR abort", "?? no answer")]
#[case::is_missing("./nothing", "broken")]
fn a_checker_with_no_answer(#[case] checker: &str, #[case] expected: &str) {
    assert_is(&outcome(json!({ "checker": checker }), "say:7", None), expected);
}

#[rstest]
#[case::accepts("ACTOR expect:7 exit:42", "AC")]
#[case::rejects("ACTOR feedback:too+large exit:43", "WA too large")]
#[case::exits_as_for_testlib("ACTOR exit:0", "broken")]
fn a_kattis_validator(
    #[values("checker", "interactor")] role: &str,
    #[case] command: &str,
    #[case] expected: &str,
) {
    assert_is(
        &outcome(json!({ role: command, "convention": "kattis" }), "say:7", Some("")),
        expected,
    );
}

#[rstest]
#[case::agree("ACTOR say:1 expect:2", "expect:1 say:2", "AC")]
#[case::many_exchanges("ACTOR reply", "ask:5000", "AC")]
#[case::rejects("ACTOR say:1 expect:9 exit:1", "expect:1 say:9", "WA interactor: 1\nprogram:    9")]
#[case::rejects_by_assert("ACTOR expect:2", "say:3", "WA assertion")]
#[case::rejection_crashes_the_program(
    "ACTOR expect:2 say:-1 sleep:100 exit:1",
    "say:2 expect:0",
    "WA"
)]
#[case::rejects_a_program_that_goes_on("ACTOR exit:1", "spin", "WA")]
#[case::crash_leaves_the_interactor_alone("ACTOR expect:2", "panic:mine", "RE mine")]
#[case::program_stops_short("ACTOR expect:2", "exit:0", "WA")]
#[case::program_crashes_after_success("ACTOR expect:2", "say:2 sleep:100 exit:5", "RE")]
#[case::program_floods("ACTOR reply", "flood", "OLE")]
#[case::owns_up("ACTOR expect:2 warn:my+fault exit:3", "say:2 expect:0", "broken my fault")]
#[case::crashes_on_anything("ACTOR panic:typo", "say:2", "broken typo")]
#[case::is_missing("./nothing", "say:2 expect:0", "broken")]
fn an_interactor(#[case] interactor: &str, #[case] steps: &str, #[case] expected: &str) {
    let keys = json!({ "interactor": interactor, "time-limit-ms": 20_000 });
    assert_is(&outcome(keys, steps, None), expected);
}

#[rstest]
#[case::checker("checker", "ACTOR abort", "??")]
#[case::interactor("interactor", "ACTOR open:1 expect:7 exit:42", "AC")]
fn a_kattis_validator_with_no_answer(
    #[case] role: &str,
    #[case] command: &str,
    #[case] expected: &str,
) {
    assert_is(&outcome(json!({ role: command, "convention": "kattis" }), "say:7", None), expected);
}

#[rstest]
#[case::speaks_first("ACTOR sleep:1500 say:1", "expect:1")]
#[case::listens_first("ACTOR sleep:1500 expect:2 say:1", "say:2 expect:1")]
fn an_interactors_start_is_not_the_programs_time(#[case] interactor: &str, #[case] steps: &str) {
    assert_is(
        &outcome(json!({ "interactor": interactor, "time-limit-ms": 200 }), steps, None),
        "AC",
    );
}

#[test]
fn sides_that_wait_for_each_other_are_told_to_flush() {
    let keys = json!({ "interactor": "ACTOR expect:2", "time-limit-ms": 200 });
    assert_is(&outcome(keys, "expect:1", None), "TLE flush");
}

#[rstest]
#[case("ACTOR log:7", "AC")]
#[case("ACTOR log:8", "WA checker")]
fn a_checker_reads_the_interactors_log(#[case] interactor: &str, #[case] expected: &str) {
    let keys = json!({ "interactor": interactor, "checker": "ACTOR reject-unless-same:2" });
    assert_is(&outcome(keys, "exit:0", Some("7\n")), expected);
}

#[rstest]
#[case::uses_them("say:debugging copy", "AC")]
#[case::uses_the_streams("echo", "WA wrote no task.out")]
fn a_problem_with_files(#[case] steps: &str, #[case] expected: &str) {
    let keys = json!({ "input-file": "task.in", "output-file": "task.out" });
    assert_is(&outcome(keys, steps, Some("7\n")), expected);
}
