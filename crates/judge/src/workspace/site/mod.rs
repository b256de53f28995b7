//! How each judge builds Rust: `sites.toml`, under the workspace's own corrections.

pub mod page;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use crate::run::limits::MEGABYTE;

static BUILT_IN: LazyLock<Value> = LazyLock::new(|| {
    toml_edit::de::from_str(include_str!("sites.toml")).expect("a test reads this file")
});

const KEYS: &str = "rustc, editions, cfgs, platform, stack-mb, max-bytes, max-characters, crates, template, open and submit";
const PLATFORMS: [&str; 3] = ["linux", "macos", "windows"];

/// What is known of an online judge. `None` is unknown.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Site {
    pub name: String,
    /// The compiler's version, with or without its third number.
    pub rustc: Option<String>,
    /// Empty if unknown.
    pub editions: Vec<u16>,
    /// Each as `--cfg` takes it.
    pub cfgs: Option<Vec<String>>,
    /// A value of `target_os`.
    pub platform: Option<String>,
    pub stack_bytes: Option<u64>,
    pub max_bytes: Option<usize>,
    pub max_characters: Option<usize>,
    /// By package name.
    pub crates: BTreeMap<String, SiteCrate>,
}

/// A crate from crates.io that a submission may use.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SiteCrate {
    /// As many of its numbers as are known.
    pub version: String,
    /// Besides its default ones.
    pub features: Vec<String>,
}

impl Site {
    /// `corrections` is `[workspace.metadata.judge.sites]`, or null.
    pub fn named(name: &str, corrections: &Value) -> Result<Self> {
        let mut site = Self { name: name.to_owned(), ..Self::default() };
        let tables = [&*BUILT_IN, corrections];
        if tables.iter().all(|sites| sites[name].is_null()) {
            let names = tables.iter().filter_map(|sites| sites.as_object()).flatten();
            let mut names: Vec<_> = names.map(|(name, _)| name.as_str()).collect();
            names.sort_unstable();
            names.dedup();
            bail!("no site is named `{}`; the sites are {}", name.escape_debug(), names.join(", "));
        }
        for table in tables.iter().filter_map(|sites| sites.get(name)) {
            let place = || format!("[workspace.metadata.judge.sites.{}]", name.escape_debug());
            site.apply(table).with_context(place)?;
        }
        Ok(site)
    }

    fn apply(&mut self, table: &Value) -> Result<()> {
        let table = table.as_object().context("it must be a table")?;
        // A correction in one unit replaces the limit in the other.
        if table.contains_key("max-bytes") || table.contains_key("max-characters") {
            (self.max_bytes, self.max_characters) = (None, None);
        }
        for (key, value) in table {
            let wrong = |expected| format!("`{key}` must be {expected}, but is {value}");
            let count = || {
                let count = value.as_u64().filter(|count| (1..=1_000_000_000).contains(count));
                count.with_context(|| wrong("a whole number from 1 to 1000000000"))
            };
            match key.as_str() {
                "rustc" => {
                    let expected = "a version such as \"1.89\"";
                    self.rustc = Some(version(value).with_context(|| wrong(expected))?);
                }
                "editions" => {
                    let expected = "a list of 2015, 2018, 2021 or 2024";
                    self.editions = list(value, edition).with_context(|| wrong(expected))?;
                }
                "cfgs" => {
                    let expected = "a list of names such as \"ONLINE_JUDGE\"";
                    self.cfgs = Some(list(value, cfg).with_context(|| wrong(expected))?);
                }
                "platform" => {
                    let known = text(value).map(|name| name.to_lowercase());
                    let known = known.filter(|name| PLATFORMS.contains(&name.as_str()));
                    self.platform = Some(known.with_context(|| wrong("linux, macos or windows"))?);
                }
                "stack-mb" => self.stack_bytes = Some(count()? * MEGABYTE),
                "max-bytes" => self.max_bytes = Some(count()? as usize),
                "max-characters" => self.max_characters = Some(count()? as usize),
                "crates" => {
                    for (name, entry) in value.as_object().with_context(|| wrong("a table"))? {
                        self.apply_crate(name, entry)?;
                    }
                }
                // These say nothing of the judge, and are read where they are used.
                "template" | "open" | "submit" => {}
                _ => bail!("`{}` is no key; the keys are {KEYS}", key.escape_debug()),
            }
        }
        Ok(())
    }

    fn apply_crate(&mut self, name: &str, entry: &Value) -> Result<()> {
        if *entry == false {
            self.crates.remove(name);
            return Ok(());
        }
        let wrong = || {
            let forms = "a version, { version = .., features = [..] } or false";
            format!("`crates.{}` must be {forms}, but is {entry}", name.escape_debug())
        };
        let mut keys = entry.as_object().into_iter().flat_map(|table| table.keys());
        ensure!(keys.all(|key| key == "version" || key == "features"), wrong());
        let version = version(entry.get("version").unwrap_or(entry)).with_context(wrong)?;
        let features = entry.get("features").map_or(Some(Vec::new()), |names| list(names, text));
        let features = features.with_context(wrong)?;
        self.crates.insert(name.to_owned(), SiteCrate { version, features });
        Ok(())
    }
}

fn list<T>(value: &Value, read: fn(&Value) -> Option<T>) -> Option<Vec<T>> {
    value.as_array()?.iter().map(read).collect()
}

fn text(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned)
}

/// One to three numbers. Manifests write `=` before an exact version, so that may stand here too.
fn version(value: &Value) -> Option<String> {
    let version = value.as_str()?.trim_start_matches('=');
    let is_number = |part: &str| part.parse::<u32>().is_ok_and(|number| number.to_string() == part);
    (version.split('.').count() <= 3 && version.split('.').all(is_number)).then(|| version.into())
}

fn edition(value: &Value) -> Option<u16> {
    let names = |year: &u16| *value == *year || value.as_str() == Some(&year.to_string());
    [2015, 2018, 2021, 2024].into_iter().find(names)
}

/// `name` or `name="value"`.
fn cfg(value: &Value) -> Option<String> {
    let cfg = value.as_str()?;
    let (name, quoted) = cfg.split_once('=').unwrap_or((cfg, "\"\""));
    let is_name = name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    let inside = quoted.strip_prefix('"')?.strip_suffix('"')?;
    (is_name && !inside.contains(['"', '\\'])).then(|| cfg.to_owned())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_built_in_site_reads() {
        for name in BUILT_IN.as_object().unwrap().keys() {
            let site = Site::named(name, &Value::Null).unwrap();
            assert!(site.platform.is_some(), "{name}");
        }
    }

    #[test]
    fn a_correction_changes_only_what_it_names() {
        let crates = json!({ "itertools": "0.15.0", "num": false, "extra": "1" });
        let corrections = json!({ "atcoder": { "max-characters": 10, "crates": crates } });
        let site = Site::named("atcoder", &corrections).unwrap();
        let version = |name: &str| site.crates.get(name).map(|provided| &*provided.version);
        assert_eq!(
            ["itertools", "num", "extra", "proconio"].map(version),
            [Some("0.15.0"), None, Some("1"), Some("0.5.0")]
        );
        assert_eq!((site.max_bytes, site.max_characters), (None, Some(10)));
        assert_eq!(site.cfgs.unwrap(), ["atcoder"]);
    }

    #[test]
    fn nothing_is_assumed_of_a_new_site() {
        let site = Site::named("club", &json!({ "club": {} })).unwrap();
        assert_eq!(site, Site { name: "club".into(), ..Site::default() });
    }

    #[test]
    fn errors_name_the_table_the_key_and_the_value() {
        let tables = [
            Value::from(1),
            json!({ "edition": 2021 }),
            json!({ "editions": [2020] }),
            json!({ "rustc": 1.9 }),
            json!({ "cfgs": ["-O"] }),
            json!({ "platform": "plan9" }),
            json!({ "stack-mb": 0 }),
            json!({ "crates": { "rand": "^0.8" } }),
            json!({ "crates": { "rand": { "version": "0.8", "feature": [] } } }),
        ];
        let errors = tables.map(|table| Site::named("club", &json!({ "club": table })));
        let unknown = Site::named("atcodr", &json!({ "club": {} }));
        let errors = errors.iter().chain([&unknown]).map(|it| it.as_ref().unwrap_err());
        let lines: Vec<_> = errors.map(|error| format!("{error:#}")).collect();
        insta::assert_snapshot!(lines.join("\n"));
    }
}
