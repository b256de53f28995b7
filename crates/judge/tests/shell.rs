//! Verdicts for what takes a Unix shell to write, or Linux to watch.
#![cfg(target_os = "linux")]

use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{fs, thread};

use gridjump_judge::{Cases, Judgement, Limits, Metadata, Program, Verdict};
use rstest::rstest;

const AMPLE_MS: u64 = 20_000;

fn judge(command: &str, input: &str, answer: &str, time_ms: u64) -> anyhow::Result<Judgement> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("a.in"), input)?;
    fs::write(folder.path().join("a.out"), answer)?;
    let mut rules = Metadata::default().rules;
    rules.limits = Limits { time: Duration::from_millis(time_ms), memory_bytes: 32 << 20 };
    Ok(rules
        .observe(&Program::command_line(command)?, &Cases::find(folder.path(), &[])?.list[0])?
        .into_judgement())
}

#[rstest]
#[case::flood_on_stderr("head -c 100000000 /dev/zero >&2; echo 7", Verdict::Accepted)]
#[case::closes_its_streams_early("echo 7; exec >&- 2>&-; sleep 0.05", Verdict::Accepted)]
#[case::not_utf8(r"printf '7\377'", Verdict::WrongAnswer)]
#[case::killed("kill -SEGV $$", Verdict::RuntimeError)]
#[case::hoards_memory("tail /dev/zero", Verdict::MemoryLimit)]
#[case::child_hoards_memory("tail /dev/zero; echo 7", Verdict::MemoryLimit)]
fn within_ample_time(#[case] command: &str, #[case] expected: Verdict) {
    assert_eq!(judge(command, "", "7\n", AMPLE_MS).unwrap().verdict, expected);
}

#[rstest]
#[case::child_spins("(while :; do :; done) & wait")]
#[case::stops_itself("kill -STOP $$")]
#[case::floods_stderr_for_ever("yes >&2")]
fn runs_out_of_time(#[case] command: &str) {
    assert_eq!(judge(command, "", "7\n", 100).unwrap().verdict, Verdict::TimeLimit);
}

#[test]
fn the_judges_own_memory_is_not_charged() {
    let ballast = std::hint::black_box(vec![1u8; 64 << 20]);
    assert_eq!(judge("echo 7", "", "7", AMPLE_MS).unwrap().verdict, Verdict::Accepted);
    drop(ballast);
}

#[test]
fn memory_that_other_threads_take_meanwhile_is_not_charged() {
    let verdict = || judge("echo 7", "", "7", AMPLE_MS).unwrap().verdict;
    let judging = thread::spawn(move || (0..20).map(|_| verdict()).collect::<Vec<_>>());
    let allocate = || {
        while !judging.is_finished() {
            std::hint::black_box(vec![1u8; 40 << 20]);
        }
    };
    thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(allocate);
        }
    });
    assert_eq!(judging.join().unwrap(), [Verdict::Accepted; 20]);
}

#[rstest]
#[case::in_the_background("sleep 600 & echo $! >&2; exit 1")]
#[case::with_no_environment("env -i setsid sleep 600 & echo $! >&2; sleep 0.1; exit 1")]
#[case::in_its_own_session("setsid sleep 600 & echo $! >&2; sleep 0.1; exit 1")]
fn no_child_outlives_the_run(#[case] command: &str) {
    let details = judge(command, "", "", AMPLE_MS).unwrap().details;
    let child: u32 = details[1].parse().unwrap();
    assert!(!Path::new(&format!("/proc/{child}")).exists());
}

#[test]
fn a_crash_shows_its_status_and_the_end_of_stderr() {
    let details = judge("seq 100000 >&2; exit 3", "", "", AMPLE_MS).unwrap().details;
    assert_eq!([&details[0], details.last().unwrap()], ["exit status: 3", "100000"]);
    assert!(details.len() < 10);
}

#[test]
fn the_callers_own_child_in_another_session_is_spared() {
    let mut ours = Command::new("setsid").args(["sleep", "600"]).spawn().unwrap();
    judge("sleep 0.2; setsid sleep 600 & echo 7", "", "7", AMPLE_MS).unwrap();
    let has_ended = !matches!(ours.try_wait(), Ok(None));
    ours.kill().and_then(|()| ours.wait()).unwrap();
    assert!(!has_ended);
}
