//! Has rustc check a text, and remembers the result: other people's crates rarely change.

use std::cell::OnceCell;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::Deserialize;

use crate::error::{Error, Result};
use crate::graph::Graph;
use crate::toolchain;

const SOURCE_FILE: &str = "source.rs";
const REPORT_FILE: &str = "report.json";

pub struct Checker<'g> {
    graph: &'g Graph,
    version: OnceCell<String>,
}

pub struct Report {
    pub diagnostics: Vec<Diagnostic>,
    /// What a dependent crate is checked against.
    pub metadata: PathBuf,
}

#[derive(Deserialize)]
pub struct Diagnostic {
    pub message: String,
    level: String,
    code: Option<Code>,
    spans: Vec<Span>,
    children: Vec<Diagnostic>,
}

#[derive(Deserialize)]
struct Code {
    code: String,
}

#[derive(Deserialize)]
struct Span {
    file_name: String,
    byte_start: usize,
    byte_end: usize,
    is_primary: bool,
    suggested_replacement: Option<String>,
    suggestion_applicability: Option<String>,
    expansion: Option<Box<Expansion>>,
}

#[derive(Deserialize)]
struct Expansion {
    span: Span,
}

impl<'g> Checker<'g> {
    pub fn new(graph: &'g Graph) -> Self {
        Self { graph, version: OnceCell::new() }
    }

    pub fn check(&self, text: &str, arguments: &[String]) -> Result<Report> {
        let mut hasher = DefaultHasher::new();
        (self.version()?, text, arguments).hash(&mut hasher);
        let key = format!("{:016x}", hasher.finish());
        let cache = self.graph.target_directory.join("bundle-cache");
        let entry = cache.join(&key);
        let unwritable =
            |error: io::Error| Error::Setup(format!("cannot use {}: {error}", cache.display()));
        if !entry.exists() {
            fs::create_dir_all(&cache).map_err(unwritable)?;
            let scratch = tempfile::tempdir_in(&cache).map_err(unwritable)?;
            fs::write(scratch.path().join(SOURCE_FILE), text).map_err(unwritable)?;
            let report = self.run(scratch.path(), &key, arguments)?;
            fs::write(scratch.path().join(REPORT_FILE), report).map_err(unwritable)?;
            // If this fails, another run has just made the same entry.
            let _ = fs::rename(scratch.path(), &entry);
        }
        let report = fs::read_to_string(entry.join(REPORT_FILE)).map_err(unwritable)?;
        let diagnostics = report.lines().filter_map(|line| serde_json::from_str(line).ok());
        Ok(Report { diagnostics: diagnostics.collect(), metadata: entry.join(metadata_file(&key)) })
    }

    fn run(&self, folder: &Path, key: &str, arguments: &[String]) -> Result<Vec<u8>> {
        let mut rustc = toolchain::rustc(self.graph.binary.package.folder());
        rustc.args(["-O", "--emit=metadata", "--error-format=json", &format!("-Cmetadata={key}")]);
        rustc.arg(format!("--remap-path-prefix={}={key}", folder.display()));
        rustc.args(arguments).arg(folder.join(SOURCE_FILE));
        let output = toolchain::run(rustc.arg("-o").arg(folder.join(metadata_file(key))))?;
        match output.status.code() {
            // A star tells this text's spans from those in its dependencies.
            Some(0 | 1) => {
                let report = String::from_utf8_lossy(&output.stderr);
                Ok(report.replace(&format!("\"file_name\":\"{key}"), "\"file_name\":\"*").into())
            }
            _ => Err(Error::Setup(format!("rustc failed: {}", output.status))),
        }
    }

    fn version(&self) -> Result<&String> {
        if let Some(version) = self.version.get() {
            return Ok(version);
        }
        let folder = self.graph.binary.package.folder();
        let version = toolchain::read(toolchain::rustc(folder).arg("-vV"))?;
        Ok(self.version.get_or_init(|| version))
    }
}

fn metadata_file(key: &str) -> String {
    format!("lib{key}.rmeta")
}

impl Report {
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        let is_summary = |error: &&Diagnostic| error.message.starts_with("aborting due to");
        self.diagnostics.iter().filter(move |found| found.level == "error" && !is_summary(found))
    }
}

impl Diagnostic {
    pub fn lint(&self) -> Option<&str> {
        let code = self.code.as_ref()?.code.as_str();
        code.starts_with(char::is_lowercase).then_some(code)
    }

    /// Where in the checked text it points, through any macros from elsewhere.
    pub fn offset(&self) -> usize {
        let primary = self.spans.iter().find(|span| span.is_primary);
        let mut outward =
            std::iter::successors(primary, |span| Some(&span.expansion.as_ref()?.span));
        outward.find(|span| span.is_in_checked_text()).map_or(0, |span| span.byte_start)
    }

    /// The first of rustc's suggestions that is certain to be right.
    pub fn fix(&self) -> Option<Vec<(Range<usize>, &str)>> {
        self.children.iter().filter(|child| !child.spans.is_empty()).find_map(|child| {
            let replacements = child.spans.iter().map(|span| {
                let is_certain =
                    span.suggestion_applicability.as_deref() == Some("MachineApplicable");
                let text = span.suggested_replacement.as_deref()?;
                (is_certain && span.is_in_checked_text())
                    .then_some((span.byte_start..span.byte_end, text))
            });
            replacements.collect()
        })
    }
}

impl Span {
    fn is_in_checked_text(&self) -> bool {
        self.file_name.starts_with('*')
    }
}
