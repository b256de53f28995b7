//! Workspaces written out from one text, and bare rustc.
#![allow(dead_code, reason = "each test binary uses its own part")]

use std::fmt::Display;
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use gridjump_bundler::{Bundle, Options};
use tempfile::TempDir;

pub struct Case {
    head: String,
    files: Vec<(String, String)>,
    folder: TempDir,
}

impl Case {
    /// The format is described in `cases.rs`.
    pub fn new(text: &str) -> Self {
        let text = format!("\n{text}");
        let text = text.replace("\n//- ", "\n\0");
        let mut parts = text.split('\0');
        let head = parts.next().unwrap().to_owned();
        let named = parts.map(|part| part.split_once('\n').unwrap());
        let files = named.map(|(name, text)| (name.to_owned(), text.to_owned())).collect();
        let case = Self { head, files, folder: tempfile::tempdir().unwrap() };

        case.write("Cargo.toml", "[workspace]\nresolver = \"2\"\nmembers = [\"app\"]\n");
        let on_windows = case.demands("saved-on").next().is_some();
        for (name, text) in &case.files {
            match name.strip_suffix("/Cargo.toml") {
                Some(folder) => case.write(name, with_defaults(text, folder)),
                None if on_windows && name.ends_with(".rs") => {
                    case.write(name, format!("\u{feff}{}", text.replace('\n', "\r\n")));
                }
                None => case.write(name, text),
            }
        }
        case
    }

    /// A package without dependencies.
    pub fn of_main(main: &str) -> Self {
        Self::new(&format!("//- app/Cargo.toml\n//- app/src/main.rs\n{main}"))
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.root().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn demands(&self, key: &str) -> impl Iterator<Item = &str> {
        self.head.lines().filter_map(move |line| line.strip_prefix(key)?.strip_prefix(": "))
    }

    pub fn file(&self, wanted: &str) -> &str {
        self.files.iter().find(|(name, _)| name == wanted).map_or("", |(_, text)| text)
    }

    pub fn options(&self) -> Options {
        Options::new(self.root().join("app/Cargo.toml"))
    }

    /// A message without the temporary folder's path.
    pub fn scrubbed(&self, message: &impl Display) -> String {
        message.to_string().replace(&format!("{}/", self.root().display()), "")
    }
}

/// Completes a manifest whose text starts inside its `[package]` table.
fn with_defaults(manifest: &str, folder: &str) -> String {
    let package: Vec<&str> = manifest.lines().take_while(|line| !line.starts_with('[')).collect();
    let defaults = [("name", folder), ("version", "0.1.0"), ("edition", "2021")];
    let missing =
        defaults.iter().filter(|(key, _)| !package.iter().any(|line| line.starts_with(key)));
    let lines: String = missing.map(|(key, value)| format!("{key} = \"{value}\"\n")).collect();
    format!("[package]\n{lines}{manifest}")
}

pub struct Compiled {
    pub warnings: String,
    folder: TempDir,
}

/// With the cfgs of `rustc -O`, but without waiting for the optimiser.
pub fn compile(bundle: &Bundle) -> Compiled {
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join("Main.rs");
    fs::write(&source, &bundle.source).unwrap();
    let mut rustc = Command::new("rustc");
    rustc.args(["-Cdebug-assertions=off", "--edition", &bundle.edition.to_string()]);
    let output = rustc.arg(source).arg("--out-dir").arg(folder.path()).output().unwrap();
    let warnings = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{warnings}\n{}", bundle.source);
    Compiled { warnings, folder }
}

impl Compiled {
    pub fn run(&self, input: &str) -> String {
        let stdin = self.folder.path().join("stdin");
        fs::write(&stdin, input).unwrap();
        let mut program = Command::new(self.folder.path().join("Main"));
        let output = program.stdin(File::open(stdin).unwrap()).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }
}
