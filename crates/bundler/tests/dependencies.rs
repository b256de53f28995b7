//! Crates from git and from the registry.

mod common;

use std::process::Command;

use common::{Case, compile};
use gridjump_bundler::bundle;

#[test]
#[ignore = "adds a checkout to Cargo's cache"]
fn a_git_dependency_is_other_peoples_code() {
    let upstream = Case::new(
        r#"//- twice/Cargo.toml
license = "MIT"
//- twice/LICENSE
Copyright (c) 2020 The Twice Project
//- twice/src/lib.rs
// A remark of theirs.
pub fn twice(n: u8) -> u8 { 2 * n }
"#,
    );
    let repository = upstream.root().join("twice");
    for args in ["init -q", "add .", "-c user.name=t -c user.email=t@example.com commit -qm t"] {
        let git = Command::new("git").current_dir(&repository).args(args.split(' ')).status();
        assert!(git.unwrap().success());
    }
    let case = Case::of_main("fn main() { println!(\"{}\", twice::twice(4)) }");
    let manifest = "[package]\nname = \"app\"\nedition = \"2024\"\n[dependencies]\ntwice.git = ";
    case.write("app/Cargo.toml", format!("{manifest}'file://{}'\n", repository.display()));

    let made = bundle(&case.options()).unwrap();

    assert_eq!(compile(&made).run(""), "8\n");
    for notice in ["twice 0.1.0", "Copyright (c) 2020 The Twice Project", "Permission is hereby"] {
        assert_eq!(made.source.matches(notice).count(), 1, "{}", made.source);
    }
    assert!(!made.source.contains("remark"), "{}", made.source);
}
