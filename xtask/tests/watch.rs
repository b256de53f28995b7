//! `xtask watch`, in scratch workspaces.

mod common;

use std::fs;

use common::Scratch;
use common::background::{Background, payload, soon};
use serde_json::json;

const JUDGED: &str = "[package.metadata.judge]\n";

fn prints(text: &str) -> String {
    format!("fn main() {{ println!(\"{text}\") }}")
}

#[test]
fn judges_each_kind_of_save_and_bundles_only_what_passes() {
    let scratch = Scratch::new();
    let manifest = "[package]\nname = 'outside'\nedition = '2024'\n";
    scratch.write(
        "Cargo.toml",
        "[workspace]\nresolver = '3'\nmembers = ['crates/*']\nexclude = ['lib']",
    );
    scratch.write("lib/Cargo.toml", manifest);
    scratch.write("lib/src/lib.rs", "pub const N: u8 = 6;");
    let needs = format!("{JUDGED}[dependencies]\noutside.path = '../../lib'");
    scratch.package("p", &needs, "fn main() { println!(\"{}\", outside::N) }");
    scratch.case("p/1", "", "7");
    let watch = Background::start(&scratch, &["watch", "p"]);
    watch.wait_for("p: 0 of 1", 1);

    scratch.write("crates/p/Cargo.toml", "[package\n");
    watch.wait_for("cannot read the workspace", 1);
    scratch.package("p", &needs, "fn half written (");
    watch.wait_for("unclosed delimiter", 1);
    scratch.write("crates/p/src/.draft", "fn main() { println!(\"{}\", outside::N + 0) }");
    fs::rename(scratch.path("crates/p/src/.draft"), scratch.path("crates/p/src/main.rs")).unwrap();
    watch.wait_for("p: 0 of 1", 2);
    scratch.case("p/more/2", "", "7");
    watch.wait_for("p: 0 of 2", 1);
    assert!(!scratch.path("target/bundle/p.rs").exists());

    scratch.write("lib/src/lib.rs", "pub const N: u8 = 7;");
    watch.wait_for("bundle/p.rs", 1);
    assert!(scratch.read("target/bundle/p.rs").contains("u8 = 7"));
}

#[test]
fn follows_the_last_save_and_takes_new_problems_meanwhile() {
    let scratch = Scratch::new();
    scratch.write(
        "Cargo.toml",
        "[workspace]\nmembers = ['crates/*']\nmetadata.judge.template = 'mine'",
    );
    scratch.write("mine/Cargo.toml", "[package]\nedition = '2024'\n");
    scratch.package("old", JUDGED, &prints("1"));
    let watch = Background::listening(&scratch, &["watch", "--no-cases"]);
    watch.wait_for("bundle/old.rs", 1);

    watch.post(&payload(json!({ "name": "Fresh" })));
    watch.wait_for("crates/fresh/src/main.rs", 1);
    if cfg!(windows) {
        // Under Wine, a save in a folder that has only just been moved in is not reported.
        std::thread::sleep(std::time::Duration::from_secs(5));
    }
    scratch.write("crates/fresh/src/main.rs", prints("wrong"));

    watch.wait_for("fresh: 2 of 2 passed, 2 EYE", 1);
    assert!(soon(|| scratch.path("target/bundle/fresh.rs").exists()));
}

#[cfg(target_os = "linux")]
#[test]
fn a_save_or_a_signal_ends_the_run_in_progress() {
    let scratch = Scratch::new();
    let hangs = "fn main() {
        std::fs::write(\"id\", std::process::id().to_string()).unwrap();
        std::thread::sleep(std::time::Duration::MAX);
    }";
    scratch.package("p", &format!("{JUDGED}time-limit-ms = 600000"), hangs);
    scratch.case("p/1", "", "");
    let running = |other_than: &str| {
        let id = || fs::read_to_string(scratch.path("id")).unwrap_or_default();
        assert!(soon(|| !["", other_than].contains(&&*id())));
        id()
    };
    let is_gone = |id: &str| !std::path::Path::new("/proc").join(id).exists();

    let watch = Background::start(&scratch, &["watch", "p"]);
    let first = running("");
    scratch.write("crates/p/src/main.rs", format!("{hangs}\n"));
    let second = running(&first);
    assert!(is_gone(&first));

    std::process::Command::new("sh")
        .args(["-c", &format!("kill {}", watch.child.id())])
        .status()
        .unwrap();
    watch.finish();
    assert!(is_gone(&second));
}

#[test]
fn starts_in_the_current_folder_and_stays_through_a_library_and_a_checkout() {
    let scratch = Scratch::new();
    scratch.write("crates/kit/Cargo.toml", "[package]\nname = 'kit'\nedition = '2024'");
    scratch.write("crates/kit/src/lib.rs", "pub const N: u8 = 1;");
    scratch.write("notes/digit.txt", "0");
    let main =
        r#"fn main() { println!("{}{}", kit::N, include_str!("../../../notes/digit.txt")) }"#;
    scratch.package("here", &format!("{JUDGED}[dependencies]\nkit.path = '../kit'"), main);
    scratch.case("here/1", "", "10");
    let others = ["a", "b", "c"];
    others.iter().for_each(|name| scratch.package(name, JUDGED, &prints("1")));
    let watch =
        Background::spawn(scratch.command(&["watch"]).current_dir(scratch.path("crates/here")));
    watch.wait_for("bundle/here.rs", 1);

    for name in others {
        scratch.write(&format!("crates/{name}/src/main.rs"), prints("2"));
    }
    scratch.write("crates/kit/src/lib.rs", "pub const N: u8 = 2;");
    watch.wait_for("| 20", 1);
    scratch.write("notes/digit.txt", "5");
    watch.wait_for("| 25", 1);
    assert!(watch.log("stdout").lines().all(|line| !line.starts_with("==") || line == "== here"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_case_is_judged_only_when_it_is_whole() {
    use std::io::Write;

    let scratch = Scratch::new();
    let counts = "fn main() { println!(\"{}\", std::io::stdin().lines().count()) }";
    scratch.package("p", JUDGED, counts);
    scratch.case("p/1", "\n", "1");
    let watch = Background::start(&scratch, &["watch", "p"]);
    watch.wait_for("bundle/p.rs", 1);

    let mut input = fs::File::create(scratch.path("testdata/p/big.in")).unwrap();
    scratch.write("testdata/p/big.out", "2");
    writeln!(input, "first").unwrap();
    watch.wait_for("waiting until testdata/p/big.in is written", 1);
    scratch.write("crates/p/src/main.rs", format!("{counts}\n"));
    watch.wait_for("it is still being written", 1);
    writeln!(input, "second").unwrap();
    drop(input);
    watch.wait_for("p: 2 of 2", 1);
    assert!(!watch.log("stdout").contains("WA"));
}

/// `xclip` is a script that, like the real one, leaves a process behind to serve the text.
#[cfg(target_os = "linux")]
#[test]
fn the_clipboard_outlives_a_round_and_a_failure_says_what_it_holds() {
    use std::os::unix::fs::PermissionsExt;

    let scratch = Scratch::new();
    let serve =
        "for _ in $(seq 1200); do [ -f ask ] && echo \"$TMPDIR\" > reply && exit; sleep 0.1; done";
    scratch.write("bin/xclip", format!("#!/bin/sh\n({serve}) &\n"));
    fs::set_permissions(scratch.path("bin/xclip"), fs::Permissions::from_mode(0o755)).unwrap();
    scratch.package("p", JUDGED, &prints("1"));
    scratch.case("p/1", "", "1");
    let path = format!("{}:{}", scratch.path("bin").display(), std::env::var("PATH").unwrap());
    let mut command = scratch.command(&["watch", "--copy"]);
    let watch = Background::spawn(
        command.env("PATH", path).env("TMPDIR", "/tmp").env_remove("WAYLAND_DISPLAY"),
    );
    watch.wait_for("copied to the clipboard", 1);

    scratch.write("crates/p/src/main.rs", "fn main() { loop {} }");
    watch.wait_for("== p", 2);
    scratch.write("crates/p/src/main.rs", prints("2"));
    watch.wait_for("the clipboard still holds an earlier bundle of p", 1);
    drop(watch);
    scratch.write("ask", "");
    assert!(soon(|| fs::read_to_string(scratch.path("reply")).is_ok_and(|it| it == "/tmp\n")));
}
