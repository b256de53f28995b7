//! A new crate's Cargo.toml.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use gridjump_judge::{Site, decode};
use toml_edit::{DocumentMut, Item, Table, TableLike, Value};

use super::dependencies;
use super::info::ProblemInfo;
use super::placeholders::Values;
use crate::files;
use crate::home::{Home, toml_string};

/// The keys, with what they are if the workspace does not say.
pub const LIMITS: [(&str, i64); 2] = [("time-limit-ms", 2000), ("memory-limit-mb", 256)];

const INTERACTOR_HINT: &str = "\
# To judge it, write a program that plays the judge, and name it here. It gets the path of a case's
# input as its first argument, talks on stdin and stdout, and exits with 0 to accept or 1 to reject.
# interactor = \"python3 interactor.py\"";

/// The manifest for a template that has none, without the problem's facts.
pub fn ours(package: &str, folder: &Path, site: Option<&Site>, home: &Home) -> String {
    let inherit = |key| home.setting(&["package", key]).map(|_| format!("{key}.workspace = true"));
    let mut lines = vec!["[package]".into(), format!("name = \"{package}\"")];
    lines.push(inherit("version").unwrap_or("version = \"0.1.0\"".into()));
    lines.push(edition_line(site, home));
    lines.extend(inherit("license"));

    lines.push("\n[package.metadata.judge]\n\n[dependencies]".into());
    lines.extend(dependencies::lines(folder, site, home));
    if let Some(lab) = home.dependency("gridjump-lab", folder) {
        lines.push(format!("\n[dev-dependencies]\n{lab}"));
        lines.push(format!("\n[[example]]\nname = \"{package}-lab\"\npath = \"lab.rs\""));
    }
    lines.extend(home.setting(&["lints"]).map(|_| "\n[lints]\nworkspace = true".into()));
    lines.join("\n") + "\n"
}

/// The workspace's edition, unless the site lacks it: the bundle would have to be migrated.
fn edition_line(site: Option<&Site>, home: &Home) -> String {
    let inherited = home.setting(&["package", "edition"]).and_then(|it| it.as_str()?.parse().ok());
    let offered = site.map_or(&[][..], |site| &site.editions);
    let usual = inherited.unwrap_or(2021);
    let year =
        if offered.contains(&usual) { usual } else { *offered.iter().max().unwrap_or(&usual) };
    if inherited == Some(year) {
        "edition.workspace = true".to_owned()
    } else {
        format!("edition = \"{year}\"")
    }
}

/// `manifest` with the package's name and the judge's keys. What is known beats what it says.
pub fn with_facts(
    manifest: &str,
    values: &Values,
    facts: &ProblemInfo,
    home: &Home,
) -> Result<String> {
    let invalid = "the template's Cargo.toml is not valid once it is filled in";
    let mut document: DocumentMut = manifest.parse().context(invalid)?;
    set_text(table_at(&mut document, &["package"]).context(invalid)?, "name", values.name);

    let judge = table_at(&mut document, &["package", "metadata", "judge"]).context(invalid)?;
    let url = Some(values.url).filter(|url| !url.is_empty());
    for (key, text) in [("title", Some(values.title)), ("url", url), ("site", facts.site())] {
        text.inspect(|text| set_text(judge, key, text));
    }
    for ((key, usual), known) in
        LIMITS.into_iter().zip([facts.time_limit_ms, facts.memory_limit_mb])
    {
        if known.is_some() || !judge.contains_key(key) {
            set(judge, key, known.or(home.judge_keys()[key].as_i64()).unwrap_or(usual).into());
        }
    }
    for (key, name) in [("input-file", &facts.input_file), ("output-file", &facts.output_file)] {
        name.as_ref().inspect(|name| set_text(judge, key, name));
    }
    if facts.is_interactive && !judge.contains_key("interactor") {
        add_hint(&mut document["package"]["metadata"]["judge"], INTERACTOR_HINT);
    }
    Ok(document.to_string())
}

/// Sets some of the judge's keys in a manifest, or those of one of its binaries. All else stays.
pub fn set_keys(path: &Path, binary: Option<&str>, keys: &[(&str, Value)]) -> Result<()> {
    let text = String::from_utf8(decode(&fs::read(path)?))?;
    let mut document: DocumentMut = text.parse()?;
    let mut place = vec!["package", "metadata", "judge"];
    place.extend(binary.into_iter().flat_map(|binary| ["bin", binary]));
    let table = table_at(&mut document, &place).context("its keys are no table")?;
    keys.iter().for_each(|(key, value)| set(table, key, value.clone()));
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    files::replace(
        path,
        document.to_string().replace("\r\n", "\n").replace('\n', line_end).as_bytes(),
    )
}

/// Tables that are missing are added. `None` if a key has another kind of value.
pub fn table_at<'d>(document: &'d mut DocumentMut, keys: &[&str]) -> Option<&'d mut dyn TableLike> {
    let mut empty = Table::new();
    empty.set_implicit(true);
    let table: &mut dyn TableLike = document.as_table_mut();
    keys.iter().try_fold(table, |table, key| {
        if !table.contains_key(key) {
            table.insert(key, empty.clone().into());
        }
        table.get_mut(key)?.as_table_like_mut()
    })
}

/// In double quotes and on one line, whatever the text holds.
pub fn text_value(text: &str) -> Value {
    toml_string(text).parse().expect("it is valid TOML")
}

fn set_text(table: &mut dyn TableLike, key: &str, text: &str) {
    set(table, key, text_value(text));
}

/// A comment after the old value stays.
fn set(table: &mut dyn TableLike, key: &str, mut value: Value) {
    if let Some(old) = table.get(key).and_then(Item::as_value) {
        *value.decor_mut() = old.decor().clone();
    }
    *table.entry(key).or_insert(Item::None) = value.into();
}

/// After the table's last value. An inline table has no room for a comment.
fn add_hint(judge: &mut Item, hint: &str) {
    let values = judge.as_table_mut().into_iter().flat_map(|table| table.iter_mut());
    if let Some(last) = values.filter_map(|(_, item)| item.as_value_mut()).last() {
        let comment = last.decor().suffix().and_then(|it| it.as_str()).unwrap_or_default();
        let suffix = format!("{comment}\n{hint}");
        last.decor_mut().set_suffix(suffix);
    }
}
