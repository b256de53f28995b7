//! An xtask that goes on running, and a stand-in for the browser extension that posts to it.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Ran, Scratch, portable};

pub const JSON_POST: &str =
    "POST / HTTP/1.1\r\nHost: localhost:27121\r\nContent-Type: Application/JSON; charset=utf-8";

pub struct Background {
    pub child: Child,
    logs: TempDir,
}

impl Background {
    pub fn start(scratch: &Scratch, args: &[&str]) -> Self {
        Self::spawn(&mut scratch.command(args))
    }

    pub fn spawn(command: &mut Command) -> Self {
        Self::with_stdin(command, Stdio::null())
    }

    pub fn with_stdin(command: &mut Command, stdin: impl Into<Stdio>) -> Self {
        let logs = tempfile::tempdir().unwrap();
        let log = |name| File::create(logs.path().join(name)).unwrap();
        command.stdin(stdin).stdout(log("stdout")).stderr(log("stderr"));
        Self { child: command.spawn().unwrap(), logs }
    }

    /// Starts a command that listens, on a port of its own.
    pub fn listening(scratch: &Scratch, args: &[&str]) -> Self {
        let listener = Self::start(scratch, &[args, &["--listen", "--port", "0"]].concat());
        listener.wait_for("button", 1);
        listener
    }

    /// Waits until it has printed `text` so many times.
    #[track_caller]
    pub fn wait_for(&self, text: &str, times: usize) {
        let raw = |stream| fs::read_to_string(self.logs.path().join(stream)).unwrap_or_default();
        let said = || (raw("stdout") + &raw("stderr")).replace('\\', "/");
        assert!(soon(|| said().matches(text).count() >= times), "no {text:?} in:\n{}", said());
    }

    pub fn open(&self, head: &str, length: u64, body: &str) -> TcpStream {
        let said = self.log("stderr");
        let address = said.split(' ').find(|word| word.starts_with("127.0.0.1:")).unwrap();
        let mut stream = TcpStream::connect(address.trim_end_matches('.')).unwrap();
        let request = format!("{head}\r\nContent-Length: {length}\r\n\r\n{body}");
        stream.write_all(request.as_bytes()).unwrap();
        stream
    }

    /// Sends a request and returns the response's status.
    pub fn send(&self, head: &str, length: u64, body: &str) -> u16 {
        let mut line = String::new();
        BufReader::new(self.open(head, length, body)).read_line(&mut line).unwrap();
        line.split(' ').nth(1).expect(&line).parse().unwrap()
    }

    pub fn post(&self, body: &str) -> u16 {
        self.send(JSON_POST, body.len() as u64, body)
    }

    /// Waits for its end. The line that names its port is left out.
    pub fn finish(mut self) -> Ran {
        let code = self.child.wait().unwrap().code();
        let stderr = self.log("stderr");
        let lines = stderr.split_inclusive('\n').filter(|line| !line.starts_with("Listening"));
        Ran { code, stdout: self.log("stdout"), stderr: lines.collect() }
    }

    pub fn log(&self, stream: &str) -> String {
        portable(&fs::read(self.logs.path().join(stream)).unwrap())
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Whether something comes to hold. The wait is long only so that a busy machine fails no test.
pub fn soon(holds: impl Fn() -> bool) -> bool {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !holds() && Instant::now() < deadline {
        thread::sleep(Duration::from_millis(20));
    }
    holds()
}

/// A problem as the extension sends it, with `changes` laid over it.
pub fn payload(changes: Value) -> String {
    let mut problem = json!({
        "name": "A. Distinct", "group": "Practice", "url": "https://example.com/a",
        "interactive": false, "memoryLimit": 64, "timeLimit": 1500, "testType": "single",
        "input": { "type": "stdin" }, "output": { "type": "stdout" },
        "tests": [
            { "input": "4\n3 -1 3 9000000000\n", "output": "-1\n3\n9000000000\n" },
            { "input": "1\n7", "output": "7" },
        ],
    });
    problem.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    problem.to_string()
}
