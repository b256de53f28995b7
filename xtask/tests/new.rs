//! `cargo xtask new`, in scratch workspaces. Every request goes to the xtask that the test started.

mod common;

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStderr, Command, Stdio};

use common::{Ran, Scratch, run};
use gridjump_judge::{Metadata, Workspace, cargo};
use rstest::rstest;
use serde_json::{Value, json};

const AWKWARD: &str = "\"따옴표\" \\ '''\n[lib] */ {name} \u{7F}\u{1B}\r\t#";

/// A workspace with one member, and neither grid-core nor the lab.
fn foreign() -> Scratch {
    let scratch = Scratch::new();
    scratch.package("taken-name", "[dependencies]\nsome-dep = \"1\"\n", "fn main() {}");
    scratch
}

/// Every file and folder below `folder`, in order.
fn tree(folder: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for path in fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()) {
        paths.extend(tree(&path));
        paths.push(path);
    }
    paths.sort();
    paths
}

fn metadata(scratch: &Scratch, package: &str) -> Metadata {
    let workspace = Workspace::discover(Some(&scratch.path("Cargo.toml"))).unwrap();
    workspace.problem(package).unwrap().metadata().unwrap()
}

#[track_caller]
fn succeeds(ran: Ran) -> Ran {
    assert_eq!(ran.code, Some(0), "{}{}", ran.stdout, ran.stderr);
    ran
}

fn cargo_in(scratch: &Scratch, args: &[&str]) -> Ran {
    let mut command = cargo();
    command.current_dir(scratch.path("")).env("CARGO_TARGET_DIR", scratch.path("target"));
    run(command.args(args), b"")
}

/// A running `new --listen`.
struct Listener {
    child: Child,
    stderr: BufReader<ChildStderr>,
    address: String,
}

impl Listener {
    fn start(scratch: &Scratch, args: &[&str]) -> Self {
        let mut command = scratch.command(&[&["new", "--listen", "--port", "0"], args].concat());
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut stderr = BufReader::new(child.stderr.take().unwrap());
        let mut line = String::new();
        stderr.read_line(&mut line).unwrap();
        let address = line.split(' ').find(|word| word.starts_with("127.0.0.1:")).expect(&line);
        Self { child, stderr, address: address.trim_end_matches('.').to_owned() }
    }

    fn open(&self, head: &str, length: usize, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let request = format!("{head}\r\nContent-Length: {length}\r\n\r\n{body}");
        stream.write_all(request.as_bytes()).unwrap();
        stream
    }

    /// Sends a request and returns the response's status.
    fn send(&self, head: &str, length: usize, body: &str) -> u16 {
        let mut line = String::new();
        BufReader::new(self.open(head, length, body)).read_line(&mut line).unwrap();
        line.split(' ').nth(1).expect(&line).parse().unwrap()
    }

    fn post(&self, body: &str) -> u16 {
        self.send(JSON_POST, body.len(), body)
    }

    fn finish(mut self) -> Ran {
        let (mut stdout, mut stderr) = (String::new(), String::new());
        self.child.stdout.take().unwrap().read_to_string(&mut stdout).unwrap();
        self.stderr.read_to_string(&mut stderr).unwrap();
        Ran { code: self.child.wait().unwrap().code(), stdout, stderr }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

const JSON_POST: &str =
    "POST / HTTP/1.1\r\nHost: localhost:27121\r\nContent-Type: Application/JSON; charset=utf-8";

/// A problem as the extension sends it, with `changes` laid over it.
fn payload(changes: Value) -> String {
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

#[test]
fn from_a_posted_problem_to_a_submission() {
    let scratch = Scratch::new();
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let files = ["Cargo.toml", "Cargo.lock", ".rustfmt.toml"].map(|name| checkout.join(name));
    let sources = ["crates", "xtask"].into_iter().flat_map(|name| tree(&checkout.join(name)));
    for path in sources.chain(files).filter(|path| path.is_file()) {
        let relative = path.strip_prefix(checkout).unwrap().to_str().unwrap();
        scratch.write(relative, fs::read(&path).unwrap());
    }

    let listener = Listener::start(&scratch, &["posted-a"]);
    assert_eq!(listener.post(&payload(json!({ "name": AWKWARD }))), 200);
    let created = succeeds(listener.finish());
    let manifest = fs::read_to_string(scratch.path("crates/posted-a/Cargo.toml")).unwrap();
    insta::assert_snapshot!(format!("{}{}\n{manifest}", created.stderr, created.stdout));
    succeeds(cargo_in(&scratch, &["fmt", "--check", "-p", "posted-a"]));
    succeeds(cargo_in(&scratch, &["clippy", "--all-targets", "-pposted-a", "--", "-Dwarnings"]));

    // Unsolved, it is refused even with no case to fail.
    succeeds(scratch.xtask(&["new", "unsolved"]));
    for problem in ["posted-a", "unsolved"] {
        for command in ["judge", "bundle"] {
            assert_eq!(scratch.xtask(&[command, problem]).code, Some(1), "{command} {problem}");
        }
    }
    assert!(tree(&scratch.path("target/bundle")).is_empty());

    let solution = r#"
        use itertools::Itertools;

        fn main() -> std::process::ExitCode {
            grid_core::run(
                |input| {
                    let count = input.number("N", 1..)?;
                    input.numbers::<i64>(count, "a number", ..)
                },
                |numbers| numbers.iter().unique().sorted().join("\n"),
            )
        }"#;
    scratch.write("crates/posted-a/src/main.rs", solution);
    assert_eq!(
        succeeds(scratch.xtask(&["judge", "posted-a"])).stdout.matches("sample-").count(),
        2
    );
    succeeds(scratch.xtask(&["bundle", "posted-a"]));

    let submission = scratch.path("submission");
    let mut rustc = Command::new("rustc");
    rustc.args(["--edition=2024", "-O"]).arg(scratch.path("target/bundle/posted-a.rs"));
    assert_eq!(succeeds(run(rustc.arg("-o").arg(&submission), b"")).stderr, "");
    assert_eq!(succeeds(run(&mut Command::new(submission), b"3 5 -2 5")).stdout, "-2\n5\n");
}

#[test]
fn works_as_the_first_crate_of_a_bare_workspace() {
    let scratch = Scratch::new();
    let created = succeeds(scratch.xtask(&["new", "2178"]));
    let manifest = fs::read_to_string(scratch.path("crates/boj-2178/Cargo.toml")).unwrap();
    insta::assert_snapshot!(format!("{}{}\n{manifest}", created.stderr, created.stdout));
    assert_eq!(succeeds(cargo_in(&scratch, &["build", "--quiet"])).stderr, "");
    succeeds(cargo_in(&scratch, &["fmt", "--check"]));

    // Its test sees each case that is dropped in, with no rebuild.
    scratch.write("crates/boj-2178/src/main.rs", "fn main() { println!(\"1\") }");
    for (name, answer, code) in [("right", "1\r\n", 0), ("wrong", "2\n", 101)] {
        scratch.write(&format!("testdata/boj-2178/{name}.in"), "");
        scratch.write(&format!("testdata/boj-2178/{name}.out"), answer);
        assert_eq!(cargo_in(&scratch, &["test"]).code, Some(code), "{name}");
    }
}

#[test]
fn finds_the_root_from_below_and_grid_core_among_the_members() {
    let scratch = foreign();
    scratch.package("grid-core", "", "fn main() {}");
    let mut command = scratch.command(&["new", "ABC-300_a"]);
    succeeds(run(command.current_dir(scratch.path("crates/taken-name/src")), b""));
    let manifest = fs::read_to_string(scratch.path("crates/ABC-300_a/Cargo.toml")).unwrap();
    assert!(manifest.contains(r#"grid-core = { path = "../../crates/grid-core" }"#), "{manifest}");
    assert!(scratch.path("testdata/ABC-300_a").is_dir());
}

#[test]
fn a_title_and_a_url_stay_text() {
    let scratch = foreign();
    succeeds(scratch.xtask(&["new", "cf-2a", "--title", AWKWARD, "--url", AWKWARD]));
    let Metadata { title, url, .. } = metadata(&scratch, "cf-2a");
    // Cargo leaves DEL out of what it prints.
    assert_eq!([title.unwrap(), url.unwrap()], [&*AWKWARD.replace('\x7F', ""); 2]);
}

#[test]
fn bad_names_are_refused_and_change_nothing() {
    let scratch = foreign();
    scratch.write("testdata/boj-7/kept.in", "");
    let lock = "[[package]]\nname = \"indirect\"\nversion = \"1.0.0\"\nsource = \"registry+x\"\n";
    scratch.write("Cargo.lock", lock);
    let before = tree(&scratch.path(""));
    let long = "a".repeat(61);
    let names = "taken-name|Taken_Name|7|xtask|itertools|grid-core|some_dep|indirect|fn|std|build|\
                 NUL|../up|a/b|a\\b|.|two words|a\nb||2a|문제";
    let mut errors = String::new();
    for name in names.split('|').chain([&*long]) {
        let ran = scratch.xtask(&["new", name]);
        assert_eq!((ran.code, &*ran.stdout), (Some(2), ""), "{name}");
        errors += &ran.stderr;
    }
    assert_eq!(tree(&scratch.path("")), before);
    insta::assert_snapshot!(errors);
}

#[rstest]
#[case(r#"["./crates/*/"]"#, 0)]
#[case(r#"["crates/taken-name", "crates/boj-*"]"#, 0)]
#[case(r#"["crates/taken-name"]"#, 2)]
#[case("[\"crates/*\"]\nexclude = [\"crates/boj-2\"]", 2)]
fn the_crate_must_become_a_member(#[case] members: &str, #[case] code: i32) {
    let scratch = foreign();
    scratch.package("boj-1", "", "fn main() {}");
    scratch.write("Cargo.toml", format!("[workspace]\nmembers = {members}\n"));
    let ran = scratch.xtask(&["new", "2"]);
    assert_eq!(ran.code, Some(code), "{}", ran.stderr);
    assert_eq!(scratch.path("crates/boj-2").exists(), code == 0);
}

#[test]
fn a_failure_half_way_is_undone() {
    let scratch = foreign();
    scratch.write("testdata", "a file in the folder's place");
    let before = tree(&scratch.path(""));
    assert_eq!(scratch.xtask(&["new", "2"]).code, Some(2));
    assert_eq!(tree(&scratch.path("")), before);
}

#[test]
fn other_requests_are_turned_away_and_the_wait_goes_on() {
    let scratch = foreign();
    let listener = Listener::start(&scratch, &["cf-1a", "--title", "Mine"]);
    let _stalled = listener.open(JSON_POST, 5000, "{");
    let body = payload(json!({ "url": "from a stranger" }));
    for (from, to, status) in [
        ("POST", "OPTIONS", 405),
        (" / ", " /other ", 404),
        ("Application/JSON", "text/plain", 415),
        ("localhost", "example.com", 403),
    ] {
        assert_eq!(listener.send(&JSON_POST.replace(from, to), body.len(), &body), status);
    }
    assert_eq!(listener.post(&payload(json!({}))), 200);
    succeeds(listener.finish());

    let Metadata { title, url, rules, .. } = metadata(&scratch, "cf-1a");
    assert_eq!((&*title.unwrap(), &*url.unwrap()), ("Mine", "https://example.com/a"));
    assert_eq!((rules.limits.time.as_millis(), rules.limits.memory_bytes), (1500, 64 << 20));
    assert_eq!(fs::read(scratch.path("testdata/cf-1a/sample-2.in")).unwrap(), b"1\n7\n");
}

#[test]
fn a_malformed_payload_is_refused_and_changes_nothing() {
    let scratch = foreign();
    let before = tree(&scratch.path(""));
    let mut errors = String::new();
    let mut refuse = |length, body: &str, status| {
        let listener = Listener::start(&scratch, &["cf-1a"]);
        assert_eq!(listener.send(JSON_POST, length, body), status, "{body}");
        let ran = listener.finish();
        assert_eq!(ran.code, Some(2), "{body}");
        errors += &ran.stderr;
    };
    let odd =
        [json!({ "timeLimit": -1 }), json!({ "memoryLimit": "64" }), json!({ "tests": [{}] })];
    for body in ["", "{\"name\": ", "7", "{}"].map(String::from).into_iter().chain(odd.map(payload))
    {
        refuse(body.len(), &body, 400);
    }
    refuse((16 << 20) + 1, "", 413);
    refuse(usize::MAX, "", 413);
    assert_eq!(tree(&scratch.path("")), before);
    insta::assert_snapshot!(errors);
}

#[rstest]
#[case::interactive(json!({ "interactive": true }), "is interactive", 0)]
#[case::files(json!({ "input": { "type": "file", "fileName": "a.in" } }), "uses files", 4)]
#[case::contest(json!({ "batch": { "id": "x", "size": 5 } }), "whole contest", 4)]
#[case::no_limits(json!({ "timeLimit": null, "memoryLimit": null }), "", 4)]
fn an_unusual_problem_is_taken(
    #[case] changes: Value,
    #[case] warning: &str,
    #[case] files: usize,
) {
    let scratch = foreign();
    let listener = Listener::start(&scratch, &["cf-1a"]);
    listener.post(&payload(changes));
    assert!(succeeds(listener.finish()).stderr.contains(warning));
    assert_eq!(tree(&scratch.path("testdata/cf-1a")).len(), files);
}

#[test]
fn nothing_is_written_while_it_waits_or_over_what_appeared_meanwhile() {
    let scratch = foreign();
    let before = tree(&scratch.path(""));
    let listener = Listener::start(&scratch, &["cf-1a"]);
    assert_eq!(tree(&scratch.path("")), before);

    scratch.package("cf-1a", "", "// mine");
    listener.post(&payload(json!({})));
    assert_eq!(listener.finish().code, Some(2));
    assert_eq!(fs::read(scratch.path("crates/cf-1a/src/main.rs")).unwrap(), b"// mine");
}

#[test]
fn a_port_in_use_is_named() {
    let occupant = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = occupant.local_addr().unwrap().port().to_string();
    let ran = foreign().xtask(&["new", "cf-1a", "--listen", "--port", &port]);
    assert_eq!(ran.code, Some(2));
    assert!(ran.stderr.contains(&format!("cannot listen on port {port}")), "{}", ran.stderr);
}
