//! `[package.metadata.judge]`, over the defaults in `[workspace.metadata.judge]`.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde_json::Value;

use crate::run::helper::{Helper, Owner, Role};
use crate::run::limits::MEGABYTE;
use crate::verdict::compare::Strictness;
use crate::verdict::validator::{Convention, Validator};
use crate::{Limits, Rules};

const KEYS: &str = "title, url, site, time-limit-ms, memory-limit-mb, compare, tolerance, modulus, \
    checker, interactor, convention, input, reference, generator, input-file, output-file, edition and max-bytes";

/// All that the tables say of one problem.
pub struct Metadata {
    pub title: Option<String>,
    pub url: Option<String>,
    pub rules: Rules,
    /// The judge's Rust edition: 2015, 2018, 2021 or 2024.
    pub edition: Option<u16>,
    /// The judge's limit on a source file.
    pub max_bytes: Option<usize>,
    /// Every number that a right solution prints is reduced by this.
    pub modulus: Option<u64>,
    pub(crate) site: Option<String>,
    pub(crate) input: Deferred<String>,
    pub(crate) reference: Deferred<Helper>,
    pub(crate) generator: Deferred<Helper>,
}

impl Default for Metadata {
    fn default() -> Self {
        let limits = Limits { time: Duration::from_secs(2), memory_bytes: 256 * MEGABYTE };
        Self {
            title: None,
            url: None,
            rules: Rules::new(limits),
            edition: None,
            max_bytes: None,
            modulus: None,
            site: None,
            input: None,
            reference: None,
            generator: None,
        }
    }
}

/// Where a table of keys stands. Each level overrides the one before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Level {
    Workspace,
    Package,
    Binary,
}

/// A key whose fault stops only the commands that use it.
pub(crate) type Deferred<T> = Option<Result<T>>;

impl Metadata {
    /// Overrides the keys that `table` sets. A command's paths start from one of `folders`.
    pub(crate) fn apply(
        &mut self,
        table: &Value,
        level: Level,
        folders: [&Path; 2],
        owner: Option<&Arc<Owner>>,
    ) -> Result<()> {
        if table.is_null() {
            return Ok(());
        }
        for (key, value) in table.as_object().context("it must be a table")? {
            let wrong = |expected| format!("`{key}` must be {expected}, but is {value}");
            let text = || value.as_str().map(str::to_owned).with_context(|| wrong("a string"));
            let count = || {
                let count = value.as_u64().filter(|count| (1..=1_000_000_000).contains(count));
                count.with_context(|| wrong("a whole number from 1 to 1000000000"))
            };
            let helper = |role| {
                let line = text().ok().filter(|line| !line.trim().is_empty());
                let line = line.with_context(|| wrong("a command or a source file"))?;
                anyhow::Ok(Helper::new(role, line, folders, owner.cloned()))
            };
            let file_name = || {
                let is_name = |name: &String| {
                    !name.contains(['/', '\\', ':', '\0']) && Path::new(name).file_name().is_some()
                };
                text().ok().filter(is_name).with_context(|| wrong("a file's name, with no folder"))
            };
            match key.as_str() {
                "bin" | "sites" if !value.is_object() => bail!(wrong("a table")),
                // These say nothing of this problem, and are read where they are used.
                "sites" | "template" | "open" | "submit" if level == Level::Workspace => {}
                "bin" if level == Level::Package => {}
                "site" => self.site = Some(text()?),
                "title" => self.title = Some(text()?),
                "url" => self.url = Some(text()?),
                "time-limit-ms" => self.rules.limits.time = Duration::from_millis(count()?),
                "memory-limit-mb" => self.rules.limits.memory_bytes = count()? * MEGABYTE,
                "max-bytes" => self.max_bytes = Some(count()? as usize),
                "tolerance" => {
                    let error = value.as_f64().filter(|&error| error >= 0.0);
                    self.rules.matching.tolerance =
                        Some(error.with_context(|| wrong("a number from 0"))?);
                }
                "modulus" => {
                    let modulus = value.as_u64().filter(|&modulus| modulus >= 2);
                    self.modulus = Some(modulus.with_context(|| wrong("a whole number from 2"))?);
                }
                "compare" => {
                    let mut choices = Strictness::NAMED.map(|(name, it)| (name, Some(it))).to_vec();
                    choices.push(("by-eye", None));
                    let strictness = one_of(key, value, &choices)?;
                    self.rules.is_by_eye = strictness.is_none();
                    self.rules.matching.strictness = strictness.unwrap_or(Strictness::Words);
                }
                "convention" => self.rules.convention = one_of(key, value, &Convention::NAMED)?,
                "checker" => self.rules.checker = Some(Validator(helper(Role::Checker)?)),
                "interactor" => self.rules.interactor = Some(Validator(helper(Role::Interactor)?)),
                "input" => self.input = Some(text()),
                "reference" => self.reference = Some(helper(Role::Reference)),
                "generator" => self.generator = Some(helper(Role::Generator)),
                "input-file" => self.rules.streams.input_file = Some(file_name()?),
                "output-file" => self.rules.streams.output_file = Some(file_name()?),
                "edition" => {
                    let names =
                        |year: &u16| *value == *year || value.as_str() == Some(&year.to_string());
                    let year = [2015, 2018, 2021, 2024].into_iter().find(names);
                    self.edition = Some(year.with_context(|| wrong("2015, 2018, 2021 or 2024"))?);
                }
                _ => bail!("`{}` is no key; the keys are {KEYS}", key.escape_debug()),
            }
        }
        Ok(())
    }
}

/// The choice that `value` names.
fn one_of<T: Copy>(key: &str, value: &Value, choices: &[(&str, T)]) -> Result<T> {
    let chosen = choices.iter().find(|(name, _)| value == name);
    let names: Vec<_> = choices.iter().map(|(name, _)| format!("\"{name}\"")).collect();
    let wrong = || format!("`{key}` must be one of {}, but is {value}", names.join(", "));
    Ok(chosen.with_context(wrong)?.1)
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use serde_json::json;

    use super::*;

    fn read(tables: &[Value]) -> Result<Metadata> {
        let mut keys = Metadata::default();
        for table in tables {
            keys.apply(table, Level::Package, [Path::new("."); 2], None)?;
        }
        Ok(keys)
    }

    #[test]
    fn a_later_table_overrides_only_its_own_keys() {
        let defaults = json!({ "time-limit-ms": 500, "memory-limit-mb": 64 });
        let limits = read(&[defaults, json!({ "time-limit-ms": 3000 })]).unwrap().rules.limits;
        assert_eq!(limits, Limits { time: Duration::from_secs(3), memory_bytes: 64 << 20 });
    }

    #[rstest]
    fn an_edition_is_a_string_or_a_number(#[values(json!(2018), json!("2018"))] edition: Value) {
        assert_eq!(read(&[json!({ "edition": edition })]).unwrap().edition, Some(2018));
    }

    #[test]
    fn errors_name_the_key_and_the_value() {
        let errors = [
            json!("yes"),
            json!({ "time-limit": 1 }),
            json!({ "time-limit-ms": "2s" }),
            json!({ "memory-limit-mb": 0 }),
            json!({ "tolerance": -0.1 }),
            json!({ "checker": " " }),
            json!({ "compare": "tokens" }),
            json!({ "input-file": "../gift.in" }),
            json!({ "bin": "a" }),
            json!({ "edition": 2020 }),
            json!({ "title": 1600 }),
        ]
        .map(|table| read(&[table]).err().unwrap().to_string());
        insta::assert_snapshot!(errors.join("\n"));
    }
}
