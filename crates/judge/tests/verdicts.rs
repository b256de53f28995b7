//! Real programs, well and badly behaved, each to its verdict, on any system.

mod common;

use std::thread;
use std::time::Duration;

use common::{actor, judge};
use gridjump_judge::{Cases, Judgement, Limits, Metadata, Program, Rules, Verdict};
use rstest::rstest;

const AMPLE_MS: u64 = 20_000;

fn rules(time_ms: u64) -> Rules {
    let mut rules = Metadata::default().rules;
    rules.limits = Limits { time: Duration::from_millis(time_ms), memory_bytes: 64 << 20 };
    rules
}

#[rstest]
#[case::right("say:7", Verdict::Accepted)]
#[case::flood_on_stderr("flood-stderr say:7", Verdict::Accepted)]
#[case::wrong("say:8", Verdict::WrongAnswer)]
#[case::silent("exit:0", Verdict::WrongAnswer)]
#[case::right_but_fails("say:7 exit:3", Verdict::RuntimeError)]
#[case::panics("panic:no", Verdict::RuntimeError)]
#[case::recurses_for_ever("recurse", Verdict::RuntimeError)]
#[case::prints_for_ever("flood", Verdict::OutputLimit)]
#[case::hoards_memory("hoard say:7", Verdict::MemoryLimit)]
fn within_ample_time(#[case] steps: &str, #[case] expected: Verdict) {
    let judgement = judge(&rules(AMPLE_MS), &actor(steps), b"", Some("7\n")).unwrap();
    assert_eq!(judgement.verdict, expected, "{judgement:?}");
}

#[rstest]
fn runs_out_of_time(#[values("spin", "sleep:600000")] steps: &str) {
    let judgement = judge(&rules(100), &actor(steps), b"", Some("7\n")).unwrap();
    assert_eq!(judgement.verdict, Verdict::TimeLimit);
}

#[test]
fn time_off_the_processor_is_not_charged() {
    let judgement = judge(&rules(1000), &actor("sleep:1100 say:7"), b"", Some("7")).unwrap();
    assert_eq!(judgement.verdict, Verdict::Accepted);
}

#[rstest]
#[case::passed_through("echo", &"1234567\n".repeat(1 << 20))]
#[case::ignored("say:7", "7")]
fn megabytes_of_input(#[case] steps: &str, #[case] answer: &str) {
    let input = "1234567\n".repeat(1 << 20);
    let judgement = judge(&rules(AMPLE_MS), &actor(steps), input.as_bytes(), Some(answer));
    assert_eq!(judgement.unwrap().verdict, Verdict::Accepted);
}

#[test]
fn the_output_may_be_twice_as_large_as_the_answer() {
    let answer = "7".repeat(65 << 20);
    let judged = |steps| judge(&rules(AMPLE_MS), &actor(steps), answer.as_bytes(), Some(&answer));
    assert_eq!(judged("echo").unwrap().verdict, Verdict::Accepted);
    assert_eq!(judged("flood").unwrap().details, ["printed more than 130 MB"]);
}

#[rstest]
#[case::crlf(b"1\r\n2\r\n")]
#[case::cr(b"1\r2\r")]
#[case::byte_order_mark(b"\xef\xbb\xbf1\n2\n")]
#[case::utf16(b"\xff\xfe1\0\r\0\n\x002\0\r\0\n\0")]
fn an_input_arrives_as_on_a_judge(#[case] saved: &[u8]) {
    let judgement = judge(&rules(AMPLE_MS), &actor("bytes"), saved, Some(r#""1\n2\n""#)).unwrap();
    assert_eq!(judgement.verdict, Verdict::Accepted, "{judgement:?}");
}

#[test]
fn no_child_outlives_the_run() {
    let mark = concat!(env!("CARGO_TARGET_TMPDIR"), "/left-by-a-child");
    let _ = std::fs::remove_file(mark);
    let program = actor("leave-child say:7").with_variable("MARK", mark);
    assert_eq!(
        judge(&rules(AMPLE_MS), &program, b"", Some("7")).unwrap().verdict,
        Verdict::Accepted
    );
    std::fs::remove_file(mark).expect("the child has run");
    thread::sleep(Duration::from_millis(300));
    assert!(!std::path::Path::new(mark).exists());
}

#[rstest]
fn a_program_that_cannot_start_gets_no_verdict(
    #[values("./no-such-program", "no-such-program \"a b\"", " ")] line: &str,
) {
    let program = Program::command_line(line);
    assert!(program.and_then(|it| judge(&rules(AMPLE_MS), &it, b"", Some(""))).is_err());
}
