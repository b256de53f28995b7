//! What runs at build time is built as Cargo builds it. Each expected output is worked out by hand.

#![cfg(not(windows))] // Under Wine, Cargo builds what runs at compile time for Linux.

mod common;

use common::Scratch;
use rstest::rstest;

const PRINTS_WORD: &str = "fn main() { println!(\"{}\", kit::WORD) }";
const NEEDS_KIT: &str = "[dependencies]\nkit.path = '../kit'";

fn library(scratch: &Scratch, name: &str, manifest: &str, source: &str) {
    let opening = format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n");
    scratch.write(&format!("crates/{name}/Cargo.toml"), opening + manifest);
    scratch.write(&format!("crates/{name}/src/lib.rs"), source);
}

/// `kit::WORD` is the value of `expression` in kit's build script.
fn with_script(manifest: &str, expression: &str) -> Scratch {
    let scratch = Scratch::new();
    library(&scratch, "kit", manifest, "pub const WORD: &str = env!(\"WORD\");");
    let script = format!("fn main() {{ println!(\"cargo:rustc-env=WORD={{}}\", {expression}) }}");
    scratch.write("crates/kit/build.rs", script);
    scratch.package("p", NEEDS_KIT, PRINTS_WORD);
    scratch
}

/// `kit::word!()` is the value of `expression` in kit, a procedural macro.
fn with_macro(manifest: &str, expression: &str) -> Scratch {
    let scratch = Scratch::new();
    let source = format!(
        "#[proc_macro] pub fn word(_: proc_macro::TokenStream) -> proc_macro::TokenStream {{
            format!(\"{{:?}}\", ({expression}).to_string()).parse().unwrap()
        }}"
    );
    library(&scratch, "kit", &format!("{manifest}\n[lib]\nproc-macro = true"), &source);
    scratch.package("p", NEEDS_KIT, "fn main() { println!(\"{}\", kit::word!()) }");
    scratch
}

#[track_caller]
fn prints(scratch: &Scratch, word: &str) -> common::Ran {
    scratch.write("testdata/p/1.in", "");
    scratch.write("testdata/p/1.out", word);
    let ran = scratch.xtask(&["bundle", "p"]);
    assert!(ran.stdout.contains("same program; compiled, and passed its 1 case"), "{ran:?}");
    ran
}

type Maker = fn(&str, &str) -> Scratch;

#[rstest]
#[case::no_checks("", "(cfg!(debug_assertions) as u8 + std::hint::black_box(200)) * 2", "144")]
#[case::profile(
    "profile.release.build-override.debug-assertions = true",
    "cfg!(debug_assertions)",
    "true"
)]
#[case::rustflags("build.rustflags = '--cfg=mine'", "cfg!(mine)", "true")]
#[case::variable("env.MINE = 'set'", "std::env::var(\"MINE\").unwrap()", "set")]
fn the_configuration_reaches_what_runs_at_build_time(
    #[values(with_script, with_macro)] make: Maker,
    #[case] config: &str,
    #[case] expression: &str,
    #[case] word: &str,
) {
    let scratch = make("", expression);
    scratch.write(".cargo/config.toml", config);
    prints(&scratch, word);
}

/// The feature is asked for by the solution's build dependency, which `kit` knows nothing of.
#[rstest]
#[case::script(with_script, "build-dependencies")]
#[case::procedural_macro(with_macro, "dependencies")]
fn features_are_those_of_the_whole_build(#[case] make: Maker, #[case] table: &str) {
    let scratch = make(&format!("[{table}]\nsize.path = '../size'"), "size::IS_WIDE");
    library(
        &scratch,
        "size",
        "[features]\nwide = []",
        "pub const IS_WIDE: bool = cfg!(feature = \"wide\");",
    );
    prints(&scratch, "false");

    let main = scratch.read("crates/p/src/main.rs");
    let wide = "size = { path = '../size', features = ['wide'] }";
    scratch.package("p", &format!("{NEEDS_KIT}\n{wide}"), &main);
    prints(&scratch, "false");
    scratch.package("p", &format!("{NEEDS_KIT}\n[build-dependencies]\n{wide}"), &main);
    prints(&scratch, "true");
}

#[rstest]
fn an_older_data_file_is_read_anew(#[values(with_script, with_macro)] make: Maker) {
    let scratch = make(
        "",
        "std::fs::read_to_string(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/word\")).unwrap()",
    );
    for (seconds, word) in [(2000, "one"), (1000, "two")] {
        scratch.write("crates/kit/word", word);
        let file = std::fs::File::options().write(true).open(scratch.path("crates/kit/word"));
        file.unwrap()
            .set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(seconds))
            .unwrap();
        prints(&scratch, word);
    }
}

#[test]
fn an_error_that_a_script_reports_stops_the_bundle() {
    let scratch = with_script("", "{ println!(\"cargo::error=no such table\"); 1 }");
    let ran = scratch.xtask(&["bundle", "p"]);
    assert!(ran.code == Some(1) && ran.stderr.contains("no such table"), "{ran:?}");
}

#[test]
fn a_configured_variable_is_written_in_only_if_the_program_needs_it() {
    let scratch = Scratch::new();
    scratch.write(".cargo/config.toml", "env.MINE = 'set'");
    scratch.package("p", "", "fn main() { println!(env!(\"MINE\")) }");
    prints(&scratch, "set");

    scratch.package(
        "p",
        "",
        "fn main() { println!(\"{}\", option_env!(\"MINE\").unwrap_or(\"unset\")) }",
    );
    scratch.write("testdata/p/1.out", "unset");
    let ran = scratch.xtask(&["bundle", "p"]);
    assert!(ran.code == Some(0) && ran.stdout.contains("same program"), "{ran:?}");
}

#[test]
fn a_setting_that_a_judge_lacks_is_named() {
    let scratch = Scratch::new();
    scratch.write(".cargo/config.toml", "profile.release.overflow-checks = true");
    scratch.package("p", "", "fn main() { println!(\"1\") }");
    let ran = prints(&scratch, "1");
    assert!(ran.stderr.contains("note: the workspace builds with `overflow-checks`"), "{ran:?}");
}

#[test]
fn commands_at_once_share_the_cache() {
    let scratch = with_macro("", "7");
    prints(&scratch, "7");
    std::fs::remove_dir_all(scratch.path("target")).unwrap();
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                let ran = scratch.xtask(&["bundle", "p"]);
                assert!(ran.stdout.contains("same program"), "{ran:?}");
            });
        }
    });
}
