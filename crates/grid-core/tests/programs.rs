//! The examples as processes, which `cargo test` builds beside the tests.

use std::env;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

fn start(example: &str) -> Child {
    let examples = env::current_exe().unwrap().parent().unwrap().with_file_name("examples");
    let mut command =
        Command::new(examples.join(example).with_extension(env::consts::EXE_EXTENSION));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.spawn().expect("`cargo test` has built the examples")
}

#[test]
fn an_interaction_waits_for_no_more_than_a_line() {
    let mut child = start("guess");
    let (mut stdin, stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let mut lines = BufReader::new(stdout).lines();
    for (sent, expected) in [("\u{FEFF}4\r", "? 2"), ("\n \nhigher\r\n", "? 3"), ("no\n", "! 3")] {
        write!(stdin, "{sent}").unwrap();
        assert_eq!(lines.next().unwrap().unwrap(), expected);
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn bad_input_is_one_error_and_status_1() {
    for (example, input, printed, error) in [
        ("guess", "4\n", "? 2\n", "line 2, column 1: expected a line, found the end of the input"),
        ("guess", "\r\n\n x", "", "line 3, column 2: expected an integer (u64), found \"x\""),
        ("pairs", "2\n1 2\n3 x", "", "line 3, column 3: expected an integer (u64), found \"x\""),
    ] {
        let mut child = start(example);
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &*output.stdout), (Some(1), printed.as_bytes()));
        assert_eq!(String::from_utf8(output.stderr).unwrap(), format!("error: {error}\n"));
    }
}

#[test]
fn streamed_output_comes_before_the_input_ends() {
    const COUNT: usize = 100_000;
    let mut child = start("pairs");
    let (mut stdin, stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let input = format!("{COUNT}\n{}", "20 22\n".repeat(COUNT));
    let writer = std::thread::spawn(move || stdin.write_all(input.as_bytes()).map(|()| stdin));
    let mut lines = BufReader::new(stdout).lines().map(Result::unwrap);
    assert_eq!(lines.next().as_deref(), Some("42"));
    let closer = std::thread::spawn(move || drop(writer.join()));
    assert_eq!(lines.filter(|line| line == "42").count(), COUNT - 1);
    assert!(closer.join().is_ok() && child.wait().unwrap().success());
}
