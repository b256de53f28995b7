//! Brings a problem that is already begun what it lacks, and replaces nothing of the user's.

use std::fs;
use std::path::Path;

use anyhow::Result;
use gridjump_judge::{Cases, Page, plain};
use serde_json::Value;

use super::info::ProblemInfo;
use super::manifest::{self, LIMITS};
use crate::home::{Home, Member};
use crate::new_case::NewCase;

/// A package, or one of its binaries that has keys of its own.
pub struct Existing<'h> {
    pub member: &'h Member,
    pub binary: Option<&'h str>,
}

impl<'h> Existing<'h> {
    /// The problems of this URL, whatever their names.
    pub fn at(url: &str, home: &'h Home) -> impl Iterator<Item = Self> {
        let within = |member: &'h Member| {
            let binaries = member.manifest["package"]["metadata"]["judge"]["bin"].as_object();
            let binaries = binaries.into_iter().flatten().map(|(name, _)| Some(name.as_str()));
            binaries.chain([None]).map(move |binary| Self { member, binary })
        };
        let page = Page::at(url);
        let is_here = move |it: &Self| {
            it.keys()["url"].as_str().is_some_and(|url| page.is_same_problem(&Page::at(url)))
        };
        home.members.iter().flat_map(within).filter(is_here)
    }

    pub fn label(&self) -> String {
        self.binary.map_or(self.member.name.clone(), |it| format!("{}/{it}", self.member.name))
    }

    /// Unless it is only the name, which `new` puts there when it knows no better.
    pub fn title(&self) -> Option<&'h str> {
        self.keys()["title"].as_str().filter(|title| *title != self.member.name)
    }

    pub fn keys(&self) -> &'h Value {
        let keys = &self.member.manifest["package"]["metadata"]["judge"];
        self.binary.map_or(keys, |binary| &keys["bin"][binary])
    }

    /// Names what it has added.
    pub fn complete(&self, facts: &ProblemInfo, home: &Home) -> Result<Vec<String>> {
        let mut added = self.add_keys(facts, home)?;
        if self.keys().get("interactor").is_none() {
            let count = add_samples(facts, &home.root.join("testdata").join(self.label()))?;
            added.extend((count > 0).then(|| format!("{count} sample(s)")));
        }
        Ok(added)
    }

    fn add_keys(&self, facts: &ProblemInfo, home: &Home) -> Result<Vec<String>> {
        let keys = self.keys();
        let lacks_site = keys.get("site").or(home.judge_keys().get("site")).is_none();
        let mut lacking: Vec<(&str, toml_edit::Value)> = Vec::new();
        for (key, is_lacking, text) in [
            ("title", self.title().is_none(), facts.title.as_deref()),
            ("url", keys.get("url").is_none(), facts.url.as_deref()),
            ("site", lacks_site && keys.get("url").is_none(), facts.site()),
        ] {
            let text = text.filter(|&text| is_lacking && keys[key] != text);
            lacking.extend(text.map(|text| (key, manifest::text_value(text))));
        }
        for ((key, usual), known) in
            LIMITS.into_iter().zip([facts.time_limit_ms, facts.memory_limit_mb])
        {
            let default = home.judge_keys()[key].as_i64().unwrap_or(usual);
            let is_lacking = keys.get(key).is_none_or(|limit| limit == default);
            lacking
                .extend(known.filter(|&it| is_lacking && it != default).map(|it| (key, it.into())));
        }
        if lacking.is_empty() {
            return Ok(Vec::new());
        }

        manifest::set_keys(&self.member.folder.join("Cargo.toml"), self.binary, &lacking)?;
        Ok(lacking.into_iter().map(|(key, _)| format!("`{key}`")).collect())
    }
}

/// Saves those whose input no case has, and counts them.
fn add_samples(facts: &ProblemInfo, testdata: &Path) -> Result<usize> {
    let words = |input: &[u8]| {
        String::from_utf8_lossy(&plain(input)).split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let cases = Cases::find(testdata, &[])?.list;
    let known = cases.iter().map(|case| Ok(words(&fs::read(&case.input)?)));
    let known = known.collect::<Result<Vec<_>>>()?;
    let mut count = 0;
    for [input, answer] in facts.samples.iter().map(|sample| sample.files()) {
        if !known.contains(&words(&input)) {
            NewCase::numbered(testdata, "sample")?.save(&input, Some(&answer))?;
            count += 1;
        }
    }
    Ok(count)
}
