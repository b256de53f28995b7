//! Runs the real xtask, in a scratch workspace or in this one.
#![allow(dead_code, reason = "each test binary uses its own part")]

use std::fs::{self, File};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub fn xtask_in(folder: &Path, args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_xtask"));
    command.current_dir(folder).args(args);
    command
}

pub fn run(command: &mut Command, input: &[u8]) -> Ran {
    let mut stdin: File = tempfile::tempfile().unwrap();
    stdin.write_all(input).and_then(|()| stdin.rewind()).unwrap();
    let output = command.stdin(stdin).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// A workspace in a temporary folder, whose members are the folders under `crates`.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self::within(tempfile::tempdir().unwrap())
    }

    /// At the same path on every run, so that what Cargo builds from it does not pile up.
    pub fn named(name: &str) -> Self {
        let parent = Path::new(env!("CARGO_TARGET_TMPDIR"));
        let _ = fs::remove_dir_all(parent.join(name));
        Self::within(
            tempfile::Builder::new().prefix(name).rand_bytes(0).tempdir_in(parent).unwrap(),
        )
    }

    fn within(folder: TempDir) -> Self {
        let scratch = Self(folder);
        scratch.write("Cargo.toml", "[workspace]\nresolver = \"3\"\nmembers = [\"crates/*\"]\n");
        scratch
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    pub fn write(&self, relative: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// Adds a package whose manifest ends with `manifest_end`.
    pub fn package(&self, name: &str, manifest_end: &str, main: &str) {
        let manifest = format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n{manifest_end}");
        self.write(&format!("crates/{name}/Cargo.toml"), manifest);
        self.write(&format!("crates/{name}/src/main.rs"), main);
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = xtask_in(self.0.path(), args);
        command.env("CARGO_TARGET_DIR", self.path("target"));
        command
    }

    pub fn xtask(&self, args: &[&str]) -> Ran {
        run(&mut self.command(args), b"")
    }
}

/// The text with every figure before `ms` or `MB` masked, and the padding before it.
pub fn without_measurements(text: &str) -> String {
    [" ms", " MB"].iter().fold(text.to_owned(), |text, unit| {
        let is_figure = |letter: char| letter.is_ascii_digit() || " .".contains(letter);
        let mask = |piece: &str| match piece.strip_suffix(unit) {
            Some(before) => format!("{} _{unit}", before.trim_end_matches(is_figure)),
            None => piece.to_owned(),
        };
        text.split_inclusive(unit).map(mask).collect()
    })
}
