//! Has rustc check a text, and remembers the result: other people's crates rarely change.

use std::cell::OnceCell;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::{fs, io};

use serde::Deserialize;

use super::fixes::Fix;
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

    pub fn check(&self, crate_name: &str, text: &str, arguments: &[String]) -> Result<Report> {
        let mut hasher = DefaultHasher::new();
        (self.version()?, crate_name, text, arguments).hash(&mut hasher);
        let key = format!("{:016x}", hasher.finish());
        let metadata = format!("lib{crate_name}.rmeta");
        let cache = self.graph.target_directory.join("bundle-cache");
        let entry = cache.join(&key);
        let report = |json: &str| Report {
            diagnostics: json.lines().filter_map(|line| serde_json::from_str(line).ok()).collect(),
            metadata: entry.join(&metadata),
        };
        if let Ok(json) = fs::read_to_string(entry.join(REPORT_FILE)) {
            return Ok(report(&json));
        }

        let unwritable =
            |error: io::Error| Error::Setup(format!("cannot use {}: {error}", cache.display()));
        let scratch = fs::create_dir_all(&cache)
            .and_then(|()| tempfile::tempdir_in(&cache))
            .map_err(unwritable)?;
        let folder = scratch.path();
        fs::write(folder.join(SOURCE_FILE), text).map_err(unwritable)?;
        let mut rustc = toolchain::rustc(self.graph.binary.package.folder());
        rustc.args(["-O", "--emit=metadata", "--error-format=json", "--crate-name", crate_name]);
        rustc.arg(format!("-Cmetadata={key}"));
        rustc.arg(format!("--remap-path-prefix={}={key}", folder.display()));
        rustc.args(arguments).arg(folder.join(SOURCE_FILE)).arg("-o").arg(folder.join(&metadata));
        let output = toolchain::run(&mut rustc)?;
        // A star tells this text's spans from those in its dependencies.
        let json = String::from_utf8_lossy(&output.stderr)
            .replace(&format!("\"file_name\":\"{key}"), "\"file_name\":\"*");
        match output.status.code() {
            Some(0) => {
                fs::write(folder.join(REPORT_FILE), &json).map_err(unwritable)?;
                // If this fails, another run has just made the same entry.
                let _ = fs::rename(folder, &entry);
            }
            // Not kept, since the cause may lie outside the text.
            Some(1) => {}
            _ => return Err(Error::Setup(format!("rustc failed: {}", output.status))),
        }
        Ok(report(&json))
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

impl Report {
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        let is_summary = |error: &&Diagnostic| error.message.starts_with("aborting due to");
        self.diagnostics.iter().filter(move |found| found.level == "error" && !is_summary(found))
    }
}

impl Diagnostic {
    pub fn lint(&self) -> Option<&str> {
        let code = self.code.as_ref()?.code.as_str();
        // A few lints have an error number, and give their name in a note.
        let in_note = || {
            self.children
                .iter()
                .find_map(|note| note.message.strip_prefix("`#[deny(")?.split(')').next())
        };
        code.starts_with(char::is_lowercase).then_some(code).or_else(in_note)
    }

    /// Where in the checked text it points, through any macros from elsewhere.
    pub fn offset(&self) -> usize {
        let primary = self.spans.iter().find(|span| span.is_primary);
        let mut outward =
            std::iter::successors(primary, |span| Some(&span.expansion.as_ref()?.span));
        outward.find(|span| span.is_in_checked_text()).map_or(0, |span| span.byte_start)
    }

    /// Whether a note points at a destructor outside std.
    pub fn names_a_destructor(&self) -> bool {
        let notes = self.children.iter().filter(|note| note.message.contains("destructor"));
        notes
            .flat_map(|note| &note.spans)
            .any(|span| !span.file_name.replace('\\', "/").contains("/library/"))
    }

    /// The first of rustc's suggestions that is certain to be right, or to fail to compile.
    pub fn fix(&self) -> Option<Fix> {
        // Within a macro rustc doubts this one, since another call might match other types.
        let is_checked_later = self.lint() == Some("rust_2024_incompatible_pat");
        self.children.iter().filter(|child| !child.spans.is_empty()).find_map(|child| {
            let replacements = child.spans.iter().map(|span| {
                let is_certain =
                    span.suggestion_applicability.as_deref() == Some("MachineApplicable");
                let text = span.suggested_replacement.clone()?;
                ((is_certain || is_checked_later) && span.is_in_checked_text())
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
