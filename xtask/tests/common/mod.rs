//! Runs the real xtask, in a scratch workspace or in this one.
#![allow(dead_code, reason = "each test binary uses its own part")]

pub mod background;
mod wine;

use std::fs::{self, File};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

const XTASK: &str = env!("CARGO_BIN_EXE_xtask");

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub fn xtask_in(folder: &Path, args: &[&str]) -> Command {
    let mut command = tool(XTASK);
    // As if it were installed, and not started by `cargo xtask`.
    command.current_dir(folder).args(args).env_remove("CARGO_PKG_NAME");
    command
}

/// A command for xtask, `cargo` or `rustc` that works under Wine too.
pub fn tool(name: &str) -> Command {
    wine::bridged(name).unwrap_or_else(|| Command::new(name))
}

/// This workspace's root.
pub fn checkout() -> PathBuf {
    std::path::absolute(env!("CARGO_MANIFEST_DIR")).unwrap().parent().unwrap().to_owned()
}

/// A path to write into a manifest, which under Wine is read by Linux's Cargo.
pub fn for_cargo(path: &Path) -> String {
    let path = path.to_string_lossy().replace('\\', "/");
    if wine::IS_UNDER_WINE { path.replace("Z:", "") } else { path }
}

/// Every file and folder below `folder`, in order.
pub fn tree(folder: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for path in fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()) {
        paths.extend(tree(&path));
        paths.push(path);
    }
    paths.sort();
    paths
}

#[track_caller]
pub fn succeeds(ran: Ran) -> Ran {
    assert_eq!(ran.code, Some(0), "{}{}", ran.stdout, ran.stderr);
    ran
}

/// Output as it would be on any system, however slow, with xtask on the `PATH`.
fn portable(bytes: &[u8]) -> String {
    let xtask = std::path::absolute(XTASK).unwrap();
    let text = String::from_utf8_lossy(bytes).replace(&*xtask.to_string_lossy(), "xtask");
    let is_wait = |line: &str| line.starts_with("still ") || line.contains("Blocking waiting");
    let text: String = text.split_inclusive('\n').filter(|line| !is_wait(line)).collect();
    if cfg!(windows) { text.replace('\\', "/").replace("exit code", "exit status") } else { text }
}

pub fn run(command: &mut Command, input: &[u8]) -> Ran {
    let mut stdin: File = tempfile::tempfile().unwrap();
    stdin.write_all(input).and_then(|()| stdin.rewind()).unwrap();
    let output = command.stdin(stdin).output().unwrap();
    let (stdout, stderr) = (portable(&output.stdout), portable(&output.stderr));
    Ran { code: output.status.code(), stdout, stderr }
}

/// A workspace in a temporary folder, whose members are the folders under `crates`.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self::within(tempfile::tempdir_in(wine::temp_dir()).unwrap())
    }

    /// At the same path on every run, so that what Cargo builds from it does not pile up.
    pub fn named(name: &str) -> Self {
        let parent = &std::path::absolute(env!("CARGO_TARGET_TMPDIR")).unwrap();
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

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    /// A package's `[package.metadata.judge]`.
    pub fn keys(&self, package: &str) -> serde_json::Value {
        let manifest = self.read(&format!("crates/{package}/Cargo.toml"));
        let manifest: serde_json::Value = toml_edit::de::from_str(&manifest).unwrap();
        manifest["package"]["metadata"]["judge"].clone()
    }

    /// Adds `testdata/<name>.in` and its answer.
    pub fn case(&self, name: &str, input: &str, answer: &str) {
        self.write(&format!("testdata/{name}.in"), input);
        self.write(&format!("testdata/{name}.out"), answer);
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

    pub fn cargo(&self, args: &[&str]) -> Ran {
        let mut command = tool("cargo");
        command.current_dir(self.path("")).env("CARGO_TARGET_DIR", self.path("target"));
        run(command.args(args), b"")
    }
}

/// A workspace with one member, and neither grid-core nor the lab.
pub fn foreign() -> Scratch {
    let scratch = Scratch::new();
    scratch.package("taken-name", "[dependencies]\nsome-dep = \"1\"\n", "fn main() {}");
    scratch
}

/// The text with every figure before `ms` or `MB` masked, and the padding before it.
pub fn without_measurements(text: &str) -> String {
    // Wine cannot tell the memory of a process that has already ended.
    let text = if wine::IS_UNDER_WINE { text.replace("? MB", "0 MB") } else { text.to_owned() };
    [" ms", " MB"].iter().fold(text, |text, unit| {
        let is_figure = |letter: char| letter.is_ascii_digit() || " .".contains(letter);
        let mask = |piece: &str| match piece.strip_suffix(unit) {
            Some(before) => format!("{} _{unit}", before.trim_end_matches(is_figure)),
            None => piece.to_owned(),
        };
        text.split_inclusive(unit).map(mask).collect()
    })
}

/// A program that reads a count and a list `a`, and then runs `body`.
pub fn main_with(body: &str) -> String {
    format!(
        "fn main() {{
            let text = std::io::read_to_string(std::io::stdin()).unwrap();
            let a: Vec<i64> = text.split_whitespace().skip(1).map(|it| it.parse().unwrap()).collect();
            {body}
        }}"
    )
}
