//! `xtask new` and `xtask init`, in scratch workspaces.

mod common;

use std::fs;

use common::{Scratch, foreign, run, succeeds, tree};
use rstest::rstest;

const AWKWARD: &str = "\"따옴표\" \\ '''\n[lib] */ {name} \u{7F}\u{1B}\r\t#";

#[test]
fn works_as_the_first_crate_of_a_bare_workspace() {
    let scratch = Scratch::new();
    let created = succeeds(scratch.xtask(&["new", "2178"]));
    let manifest = fs::read_to_string(scratch.path("crates/boj-2178/Cargo.toml")).unwrap();
    insta::assert_snapshot!(format!("{}{}\n{manifest}", created.stderr, created.stdout));
    assert_eq!(succeeds(scratch.cargo(&["check", "--quiet"])).stderr, "");
    succeeds(scratch.cargo(&["fmt", "--check"]));
}

/// Under Wine, the test would start an xtask that has no Cargo within its reach.
#[cfg(unix)]
#[test]
fn its_test_sees_each_case_that_judge_sees() {
    let scratch = Scratch::new();
    succeeds(scratch.xtask(&["new", "2178"]));
    scratch.write("crates/boj-2178/src/main.rs", "fn main() { println!(\"1\") }");
    for (name, answer, code) in [("right", "1\r\n", 0), ("deep/wrong", "2\n", 101)] {
        scratch.write(&format!("testdata/boj-2178/{name}.in"), "");
        scratch.write(&format!("testdata/boj-2178/{name}.out"), answer);
        assert_eq!(scratch.cargo(&["test"]).code, Some(code), "{name}");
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
    let keys = scratch.keys("cf-2a");
    assert_eq!([keys["title"].as_str(), keys["url"].as_str()], [Some(AWKWARD); 2]);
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
    insta::assert_snapshot!(errors.replace('\\', "/"));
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

#[rstest]
#[case::known_judge(
    "https://atcoder.jp/contests/abc300/tasks/abc300_a",
    "abc300-a",
    Some("atcoder")
)]
#[case::other_judge("https://judge.example.org/task/77?lang=en", "example-77", None)]
fn a_url_gives_the_name_and_the_site(
    #[case] url: &str,
    #[case] name: &str,
    #[case] site: Option<&str>,
) {
    let scratch = foreign();
    succeeds(scratch.xtask(&["new", url]));
    assert_eq!(scratch.keys(name).get("site").and_then(|it| it.as_str()), site);
    assert_eq!(scratch.xtask(&["new", url]).code, Some(2));
}

#[test]
fn a_template_of_one_file_is_filled_in_and_builds() {
    let scratch = Scratch::new();
    scratch.write(
        "Cargo.toml",
        "[workspace]\nmembers = ['crates/*']\nmetadata.judge.template = 'mine'",
    );
    let main =
        "\u{feff}// {{title}}\r\n/* {{title}} */ fn main() { print!(\"{{name}}: {{title}}\") }";
    scratch.write("mine/src/main.rs", main);

    succeeds(scratch.xtask(&["new", "q", "--title", "*/ \"{a}\"\nb"]));

    assert_eq!(succeeds(scratch.cargo(&["run", "-qp", "q"])).stdout, "q: */ \"{a}\" b");
}

#[test]
fn a_templates_own_manifest_gains_the_facts_and_keeps_the_rest() {
    let scratch = foreign();
    let manifest = "[package]\nname = 'x'\n\n[package.metadata.judge]\n# Mine\ntime-limit-ms = 9\n\n[features]\n";
    scratch.write("mine/Cargo.toml", manifest);
    succeeds(scratch.xtask(&["new", "https://cses.fi/problemset/task/1", "--template", "mine"]));
    insta::assert_snapshot!(scratch.read("crates/cses-1/Cargo.toml"));
    assert_eq!(scratch.xtask(&["new", "b", "--template", "nowhere"]).code, Some(2));
}

#[test]
fn init_makes_a_workspace_in_which_the_templates_build() {
    let scratch = Scratch::new();
    fs::remove_file(scratch.path("Cargo.toml")).unwrap();
    insta::assert_snapshot!(succeeds(scratch.xtask(&["init"])).stdout);
    succeeds(scratch.xtask(&["new", "plain"]));
    succeeds(scratch.xtask(&["new", "talk", "--interactive"]));

    assert!(scratch.read("crates/talk/src/main.rs").contains("run_interactive"));
    assert_eq!(succeeds(scratch.cargo(&["check", "--quiet"])).stderr, "");
    succeeds(scratch.cargo(&["fmt", "--check"]));
}

#[test]
fn init_overwrites_nothing_and_says_what_to_add() {
    let scratch = Scratch::new();
    let mine = [("Cargo.toml", "[workspace]\nmembers = []\n"), (".gitignore", "*.log\n")];
    mine.iter().for_each(|(path, text)| scratch.write(path, text));

    let ran = succeeds(scratch.xtask(&["init", "--from", "https://example.com/gridjump"]));

    insta::assert_snapshot!(ran.stdout);
    assert!(mine.iter().all(|(path, text)| scratch.read(path) == *text));
    scratch.write("crates/grid-core/src/lib.rs", "// grown");
    succeeds(scratch.xtask(&["init"]));
    assert_eq!(scratch.read("crates/grid-core/src/lib.rs"), "// grown");
}

#[rstest]
#[case::its_folder("crates/grid-core")]
#[case::its_sources("crates/grid-core/src")]
fn init_brings_back_grid_core(#[case] lost: &str) {
    let scratch = Scratch::new();
    std::fs::remove_file(scratch.path("Cargo.toml")).unwrap();
    succeeds(scratch.xtask(&["init"]));
    succeeds(scratch.xtask(&["new", "p"]));
    let whole = common::tree(&scratch.path("crates"));
    std::fs::remove_dir_all(scratch.path(lost)).unwrap();
    succeeds(scratch.xtask(&["init"]));
    assert_eq!(common::tree(&scratch.path("crates")), whole);
}

#[rstest]
#[case::atcoder(
    "https://atcoder.jp/contests/abc1/tasks/abc1_a",
    "",
    "abc1-a",
    "ac-library-rs = \"=0.2.0\"\nitertools = \"=0.14.0\"\nkit.workspace = true\nproconio = { version = \"=0.5.0\", features = [\"derive\"] }\n"
)]
#[case::beside_a_newer_one(
    "https://atcoder.jp/contests/abc1/tasks/abc1_a",
    "proconio = '0.5.2'",
    "abc1-a",
    "proconio = { version = \"0.5.2\","
)]
#[case::codeforces(
    "https://codeforces.com/contest/1/problem/A",
    "",
    "cf-1a",
    "[dependencies]\nitertools = \"0.16\"\nkit.workspace = true\nrand.workspace = true\n"
)]
fn it_depends_on_the_sites_crates_and_on_ones_own(
    #[case] url: &str,
    #[case] others: &str,
    #[case] name: &str,
    #[case] lines: &str,
) {
    let scratch = Scratch::new();
    let offered =
        "[workspace.dependencies]\nkit.path = 'crates/kit'\ngone.path = 'gone'\nrand = '0.9'";
    scratch.write("Cargo.toml", format!("{}{offered}", scratch.read("Cargo.toml")));
    scratch.package("kit", &format!("[dependencies]\n{others}"), "");
    scratch.write("crates/kit/src/lib.rs", "");
    succeeds(scratch.xtask(&["new", url]));
    let manifest = scratch.read(&format!("crates/{name}/Cargo.toml"));
    assert!(
        manifest.contains(lines) && manifest.contains("rand") && !manifest.contains("gone"),
        "{manifest}"
    );
}

#[test]
fn a_site_has_its_own_template_and_a_contest_is_no_problem() {
    let scratch = foreign();
    let keys = "[workspace.metadata.judge]\ntemplate = 'usual'\nsites.cses.template = 'special'";
    scratch.write("Cargo.toml", format!("{}{keys}", scratch.read("Cargo.toml")));
    for (template, url, name) in
        [("usual", "q", "q"), ("special", "cses.fi/problemset/task/1", "cses-1")]
    {
        scratch.write(&format!("{template}/src/main.rs"), template);
        succeeds(scratch.xtask(&["new", url]));
        assert_eq!(scratch.read(&format!("crates/{name}/src/main.rs")), template);
    }
    let ran = scratch.xtask(&["new", "https://codeforces.com/contest/1"]);
    assert!(ran.code == Some(2) && ran.stderr.contains("--listen"), "{ran:?}");
}

#[rstest::rstest]
#[case("https://open.kattis.com/problems/hello", "edition = \"2021\"")]
#[case("https://atcoder.jp/contests/abc300/tasks/abc300_a", "edition.workspace = true")]
fn a_problem_gets_an_edition_that_its_site_has(#[case] url: &str, #[case] line: &str) {
    let scratch = Scratch::new();
    scratch.write("Cargo.toml", scratch.read("Cargo.toml") + "package.edition = '2024'");
    succeeds(scratch.xtask(&["new", url]));
    let folder = std::fs::read_dir(scratch.path("crates")).unwrap().next().unwrap().unwrap().path();
    assert!(std::fs::read_to_string(folder.join("Cargo.toml")).unwrap().contains(line));
}
