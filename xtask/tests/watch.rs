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

    watch.wait_for("fresh: 0 of 2", 1);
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
