//! `xtask init --update`. Each test first makes the copy look as if an older xtask had written it.

mod common;

use common::{Scratch, succeeds, tree};
use rstest::rstest;

const GRID: &str = "crates/grid-core/src/grid.rs";
const NEW_LINE: &str = "//! A rectangle of cells in one `Vec`.\n";

/// Its grid.rs lacks the first line, and it has no sweep.rs.
fn older_copy() -> Scratch {
    let scratch = Scratch::new();
    std::fs::remove_file(scratch.path("Cargo.toml")).unwrap();
    succeeds(scratch.xtask(&["init"]));
    scratch.write(GRID, scratch.read(GRID).strip_prefix(NEW_LINE).unwrap());
    std::fs::remove_file(scratch.path("crates/grid-core/src/sweep.rs")).unwrap();
    let older = |line: &str| match line.split_once(' ').unwrap() {
        ("src/sweep.rs", _) => String::new(),
        (path @ "src/grid.rs", hashes) => format!("{path} {}\n", hashes.split_once(' ').unwrap().1),
        _ => format!("{line}\n"),
    };
    let origin = scratch.read("crates/grid-core/.origin");
    scratch.write("crates/grid-core/.origin", origin.lines().map(older).collect::<String>());
    scratch
}

#[rstest]
fn edits_on_both_sides_are_kept(#[values("\n", "\r\n")] line_end: &str) {
    let scratch = older_copy();
    let mine = (scratch.read(GRID) + "\n// my work\n").replace('\n', line_end);
    scratch.write(GRID, &mine);
    assert!(succeeds(scratch.xtask(&["init", "--update"])).stdout.contains("updated"));
    assert_eq!(scratch.read(GRID), NEW_LINE.replace('\n', line_end) + &mine);
    assert!(scratch.path("crates/grid-core/src/sweep.rs").exists());
    assert!(succeeds(scratch.xtask(&["init", "--update"])).stdout.contains("up to date"));
}

#[rstest]
#[case::a_conflict("//! My own first line.\n", "", "your edits meet ours in src/grid.rs")]
#[case::an_error("", "const _: u8 = gone();\n", "cannot find function `gone`")]
fn otherwise_nothing_changes(#[case] start: &str, #[case] end: &str, #[case] cause: &str) {
    let scratch = older_copy();
    scratch.write(GRID, format!("{start}{}{end}", scratch.read(GRID)));
    let contents = || {
        tree(&scratch.path("crates")).iter().map(|it| std::fs::read(it).ok()).collect::<Vec<_>>()
    };
    let before = contents();
    let said = succeeds(scratch.xtask(&["init", "--update"])).stdout;
    assert!(said.contains(cause) && contents() == before, "{said}");
    assert!(scratch.read("target/grid-core-update/src/grid.rs").starts_with(NEW_LINE));
}

/// The lab crate here only does what every older one does with a request that it does not know.
#[cfg(unix)]
#[test]
fn a_lab_that_is_too_old_is_moved_on() {
    let (scratch, upstream) = (Scratch::new(), Scratch::new());
    let release = |error: &str| {
        upstream.write("Cargo.toml", "[package]\nname = 'gridjump-lab'\nedition = '2024'");
        upstream.write(
            "src/lib.rs",
            format!("pub const REPLY: &str = r#\"{{\"error\":\"{error}\"}}\"#;"),
        );
        let commit = "git init -q && git add . && git -c user.name=a -c user.email=a@example.org commit -qm a";
        let git = common::tool("sh").args(["-c", commit]).current_dir(upstream.path("")).status();
        assert!(git.unwrap().success());
    };
    release("xtask and gridjump-lab are of different versions");
    let url = format!("file://{}", upstream.path("").display());
    let lab = format!(
        "[[example]]\nname = 'p-lab'\npath = 'lab.rs'\n[dev-dependencies]\ngridjump-lab.git = {url:?}"
    );
    scratch.package("p", &lab, "fn main() {}");
    scratch.write("crates/p/lab.rs", r#"fn main() { println!("{}", gridjump_lab::REPLY) }"#);
    let xtask = |args: &[&str]| {
        common::run(scratch.command(args).env("CARGO_HOME", scratch.path("home")), b"")
    };
    let ran = xtask(&["stress", "p"]);
    assert!(ran.code == Some(2) && ran.stderr.contains("xtask init --update"), "{ran:?}");

    release("this is the newer lab");
    assert!(succeeds(xtask(&["init", "--update"])).stdout.contains("gridjump-lab was updated"));
    assert!(xtask(&["stress", "p"]).stderr.contains("this is the newer lab"));
}
