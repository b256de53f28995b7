//! The keys `open` and `submit`, with a script that records what it is given.
#![cfg(unix)]

mod common;

use std::io::Write;

use common::background::{Background, payload, soon};
use common::{Scratch, succeeds};
use serde_json::json;

const URL: &str = "https://example.org/a?b='$(touch pwned)' c&d";

fn workspace(keys: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write(
        "Cargo.toml",
        format!("{}[workspace.metadata.judge]\n{keys}", scratch.read("Cargo.toml")),
    );
    scratch
        .write("record.sh", r#"echo "$1|$2|$(grep -o 'version [0-9]' "$3")" >> record; exit $4"#);
    scratch.write("record", "");
    save(&scratch, "1", 1);
    scratch.case("p/1", "", "1");
    scratch
}

fn save(scratch: &Scratch, answer: &str, version: u8) {
    let main = format!("fn main() {{ eprintln!(\"version {version}\"); println!(\"{answer}\") }}");
    scratch.write("crates/p/src/main.rs", &main);
    if !scratch.path("crates/p/Cargo.toml").exists() {
        scratch.package(
            "p",
            &format!("[package.metadata.judge]\nsite = 'kattis'\nurl = {URL:?}"),
            &main,
        );
    }
}

const SUBMIT: &str = "submit = 'sh record.sh {{name}} {{url}} {{file}}'";

#[test]
fn only_a_bundle_that_passes_is_handed_over() {
    let scratch = workspace(SUBMIT);
    succeeds(scratch.xtask(&["submit", "p"]));
    save(&scratch, "wrong", 2);
    assert_eq!(scratch.xtask(&["submit", "p"]).code, Some(1));
    assert_eq!(scratch.read("record"), format!("p|{URL}|version 1\n"));
}

#[test]
fn the_sites_command_wins_and_its_failure_is_ours() {
    let scratch = workspace(&format!("{SUBMIT}\nsites.kattis.submit = 'echo refused; exit 7'"));
    let ran = scratch.xtask(&["submit", "p"]);
    assert!(ran.code == Some(1) && ran.stdout.contains("refused"), "{ran:?}");

    let ran = workspace("").xtask(&["submit", "p"]);
    assert!(ran.code == Some(2) && ran.stderr.contains("submit = "), "{ran:?}");
}

#[test]
fn a_key_submits_the_last_save_once_if_it_passes() {
    let (scratch, (stdin, mut keys)) = (workspace(SUBMIT), std::io::pipe().unwrap());
    let watch = Background::with_stdin(&mut scratch.command(&["watch", "p"]), stdin);
    watch.wait_for("bundle/p.rs", 1);
    save(&scratch, "1", 2);
    keys.write_all(b"x\ns\n").unwrap();
    watch.wait_for("has finished", 1);

    save(&scratch, "wrong", 3);
    keys.write_all(b"s\n").unwrap();
    watch.wait_for("p was not submitted: it is not ready; `s!`", 1);
    drop(keys);
    let bundles = watch.log("stdout").matches("bundle/p.rs").count();
    save(&scratch, "1", 4);
    watch.wait_for("bundle/p.rs", bundles + 1);
    assert_eq!(scratch.read("record"), format!("p|{URL}|version 2\n"));
}

#[test]
fn the_first_of_a_contest_is_opened_and_nothing_waits() {
    let scratch =
        workspace("open = 'echo {{name}} >> record; while [ -e record ]; do sleep 0.1; done'");
    let listener = Background::listening(&scratch, &["new"]);
    for (count, letter) in (1..).zip(["A", "B"]) {
        let url = format!("https://codeforces.com/contest/9/problem/{letter}");
        listener.post(&payload(json!({ "url": url, "batch": { "id": "r", "size": 2 } })));
        listener.wait_for("main.rs", count);
    }
    succeeds(listener.finish());
    assert!(soon(|| scratch.read("record") == "cf-9a\n"));
    std::fs::remove_file(scratch.path("record")).unwrap();
}
