//! A new crate's Cargo.toml.

use std::path::Path;

use anyhow::{Context, Result};
use toml::{Table, Value};

use super::page::Page;
use super::placeholders::Values;
use super::scaffold::Briefing;
use crate::home::{Home, toml_string};

const JUDGE: &str = "[package.metadata.judge]";

const INTERACTOR_HINT: &str = "\
# To judge it, write a program that plays the judge, and name it here. It gets the path of a case's
# input as its first argument, talks on stdin and stdout, and exits with 0 to accept or 1 to reject.
# interactor = \"python3 interactor.py\"";

/// The manifest for a template that has none, without the problem's facts.
pub fn ours(package: &str, folder: &Path, home: &Home) -> String {
    let inherit = |key| home.setting(&["package", key]).map(|_| format!("{key}.workspace = true"));
    let mut lines = vec!["[package]".into(), format!("name = \"{package}\"")];
    lines.push(inherit("version").unwrap_or("version = \"0.1.0\"".into()));
    lines.push(inherit("edition").unwrap_or("edition = \"2021\"".into()));
    lines.extend(inherit("license"));

    lines.push(format!("\n{JUDGE}\n\n[dependencies]"));
    lines.extend(home.dependency("grid-core", folder));
    lines.push(home.dependency("itertools", folder).unwrap_or("itertools = \"0.16\"".into()));
    if let Some(lab) = home.dependency("gridjump-lab", folder) {
        lines.push(format!("\n[dev-dependencies]\n{lab}"));
        lines.push(format!("\n[[example]]\nname = \"{package}-lab\"\npath = \"lab.rs\""));
    }
    lines.extend(home.setting(&["lints"]).map(|_| "\n[lints]\nworkspace = true".into()));
    lines.join("\n") + "\n"
}

/// `manifest` with the package's name and the judge's keys. What is known beats what it says.
pub fn with_facts(
    manifest: &str,
    values: &Values,
    facts: &Briefing,
    home: &Home,
) -> Result<String> {
    let mut lines = Lines(manifest.lines().map(str::to_owned).collect());
    lines.set("[package]", "name", &toml_string(values.name));

    let site = facts.url.as_deref().and_then(|url| Page::at(url).site());
    let url = Some(values.url).filter(|url| !url.is_empty());
    for (key, text) in [("title", Some(values.title)), ("url", url), ("site", site)] {
        text.inspect(|text| lines.set(JUDGE, key, &toml_string(text)));
    }
    for (key, known, usual) in [
        ("time-limit-ms", facts.time_limit_ms, 2000),
        ("memory-limit-mb", facts.memory_limit_mb, 256),
    ] {
        let default = || home.setting(&["metadata", "judge", key]).and_then(Value::as_integer);
        if known.is_some() || lines.find(JUDGE, key).is_err() {
            lines.set(JUDGE, key, &known.or_else(default).unwrap_or(usual).to_string());
        }
    }
    for (key, name) in [("input-file", &facts.input_file), ("output-file", &facts.output_file)] {
        name.as_ref().inspect(|name| lines.set(JUDGE, key, &toml_string(name)));
    }
    if let (true, Err(end)) = (facts.is_interactive, lines.find(JUDGE, "interactor")) {
        lines.0.insert(end, INTERACTOR_HINT.to_owned());
    }

    let manifest = lines.0.join("\n") + "\n";
    manifest
        .parse::<Table>()
        .context("the template's Cargo.toml is not valid once it is filled in")?;
    Ok(manifest)
}

/// A manifest, edited line by line so that its comments stay.
struct Lines(Vec<String>);

impl Lines {
    fn set(&mut self, header: &str, key: &str, value: &str) {
        match self.find(header, key) {
            Ok(at) => self.0[at] = format!("{key} = {value}"),
            Err(end) => self.0.insert(end, format!("{key} = {value}")),
        }
    }

    /// The key's line, or else the end of its table, which is added if it is missing.
    fn find(&mut self, header: &str, key: &str) -> Result<usize, usize> {
        let Some(start) = self.0.iter().position(|line| line.trim_start().starts_with(header))
        else {
            self.0.extend([String::new(), header.to_owned()]);
            return Err(self.0.len());
        };
        let rest = (start + 1..).zip(&self.0[start + 1..]);
        let table = rest.take_while(|(_, line)| !line.trim_start().starts_with('['));
        let mut end = start + 1;
        for (at, line) in table.filter(|(_, line)| !line.trim().is_empty()) {
            if line.split_once('=').is_some_and(|(name, _)| name.trim() == key) {
                return Ok(at);
            }
            end = at + 1;
        }
        Err(end)
    }
}
