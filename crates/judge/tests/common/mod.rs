//! Judges the `actor` example, which `cargo test` builds beside the tests.

use std::path::PathBuf;
use std::{env, fs};

use anyhow::Result;

use super::{Cases, Judgement, Program, Rules};

pub fn actor_path() -> PathBuf {
    let examples = env::current_exe().unwrap().parent().unwrap().with_file_name("examples");
    let path = examples.join("actor").with_extension(env::consts::EXE_EXTENSION);
    assert!(path.is_file(), "build it with `cargo build -p gridjump-judge --example actor`");
    path
}

pub fn actor(steps: &str) -> Program {
    steps.split(' ').fold(Program::executable(actor_path()), Program::arg)
}

pub fn judge(
    rules: &Rules,
    program: &Program,
    input: &[u8],
    answer: Option<&str>,
) -> Result<Judgement> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("a.in"), input)?;
    answer.map(|answer| fs::write(folder.path().join("a.out"), answer)).transpose()?;
    Ok(rules.observe(program, &Cases::find(folder.path(), &[])?.list[0])?.into_judgement())
}
