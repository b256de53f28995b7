//! What Cargo tells rustc about one crate: its cfgs and its variables.

use crate::error::Result;
use crate::graph::{BuildOutput, Graph, Target};
use crate::krate::Role;
use crate::syntax::{Kind, Token, split_at_commas};

/// Cargo never sets these for `cargo run`.
const NEVER_SET: [&str; 8] =
    ["test", "doc", "doctest", "docsrs", "miri", "clippy", "rustfmt", "proc_macro"];
/// Besides `target_*`, and any name with "judge" in it.
const JUDGE_KNOWS: [&str; 6] =
    ["unix", "windows", "debug_assertions", "panic", "overflow_checks", "atcoder"];

#[derive(Clone, Copy)]
pub struct Settings<'g> {
    pub target: &'g Target,
    built: Option<&'g BuildOutput>,
}

pub enum Variable {
    Set(String),
    Unset,
    /// Not Cargo's: it is looked up where the bundle is compiled.
    Open,
}

impl<'g> Settings<'g> {
    pub fn of(target: &'g Target, graph: &'g Graph) -> Result<Self> {
        Ok(Self { target, built: graph.build_output(&target.package)? })
    }

    /// Whether a cfg is set, or `None` if only the judge's compiler knows.
    pub fn option(&self, name: &str, value: Option<&str>) -> Option<bool> {
        let spelled = value.map_or_else(|| name.to_owned(), |value| format!("{name}={value:?}"));
        if self.built.is_some_and(|built| built.cfgs.contains(&spelled)) {
            return Some(true);
        }
        if name == "feature" {
            return Some(value.is_some_and(|feature| self.target.features.contains(feature)));
        }
        let judge_knows = name.starts_with("target_")
            || JUDGE_KNOWS.contains(&name)
            || name.to_lowercase().contains("judge");
        // The author may have a use for any name; in other people's crates it is `loom` or such.
        let may_matter = self.target.role != Role::ThirdParty && !NEVER_SET.contains(&name);
        (!judge_knows && !may_matter).then_some(false)
    }

    pub fn variable(&self, name: &str) -> Variable {
        let from_script = self.built.iter().flat_map(|built| &built.env).rfind(|set| set.0 == name);
        let value = from_script.map(|set| set.1.clone()).or_else(|| self.cargo_variable(name));
        match value {
            Some(value) => Variable::Set(value),
            None if name.starts_with("CARGO_") || name == "OUT_DIR" => Variable::Unset,
            None => Variable::Open,
        }
    }

    fn cargo_variable(&self, name: &str) -> Option<String> {
        let Target { package, .. } = self.target;
        let release = package.version.split('+').next().unwrap_or_default();
        let (numbers, pre) = release.split_once('-').unwrap_or((release, ""));
        let number = |index: usize| numbers.split('.').nth(index).unwrap_or_default().to_owned();
        let optional = |value: &Option<String>| value.clone().unwrap_or_default();
        Some(match name {
            "CARGO_PKG_NAME" => package.name.clone(),
            "CARGO_PKG_VERSION" => package.version.clone(),
            "CARGO_PKG_VERSION_MAJOR" => number(0),
            "CARGO_PKG_VERSION_MINOR" => number(1),
            "CARGO_PKG_VERSION_PATCH" => number(2),
            "CARGO_PKG_VERSION_PRE" => pre.to_owned(),
            "CARGO_PKG_AUTHORS" => package.authors.join(":"),
            "CARGO_PKG_DESCRIPTION" => optional(&package.description),
            "CARGO_PKG_HOMEPAGE" => optional(&package.homepage),
            "CARGO_PKG_REPOSITORY" => optional(&package.repository),
            "CARGO_PKG_LICENSE" => optional(&package.license),
            "CARGO_PKG_LICENSE_FILE" => optional(&package.license_file),
            "CARGO_PKG_README" => optional(&package.readme),
            "CARGO_PKG_RUST_VERSION" => optional(&package.rust_version),
            "CARGO_MANIFEST_DIR" => package.folder().display().to_string(),
            "CARGO_MANIFEST_PATH" => package.manifest_path.display().to_string(),
            "CARGO_CRATE_NAME" => self.target.crate_name(),
            "CARGO_BIN_NAME" if self.target.is_binary => self.target.name.clone(),
            "CARGO_PRIMARY_PACKAGE" if self.target.role == Role::Solution => "1".to_owned(),
            "OUT_DIR" => self.built?.out_dir.clone(),
            _ => return None,
        })
    }

    /// The text that a literal, `concat!`, `env!` or `stringify!` of one word stands for.
    pub fn text_of(&self, expression: &[Token]) -> Option<String> {
        match expression {
            [rest @ .., comma] if comma.kind == Kind::COMMA => self.text_of(rest),
            [literal] if literal.kind == Kind::INT_NUMBER => Some(literal.text.to_owned()),
            [literal] => literal.string(),
            [open, inner @ .., _] if open.kind == Kind::L_PAREN => self.text_of(inner),
            _ => {
                let bang = expression.iter().position(|token| token.kind == Kind::BANG)?;
                let parts = split_at_commas(expression.get(bang + 2..expression.len() - 1)?);
                match (expression[..bang].last()?.text, parts.as_slice()) {
                    ("concat", parts) => parts.iter().map(|part| self.text_of(part)).collect(),
                    ("stringify", [[word]]) => Some(word.text.to_owned()),
                    ("env", [name, ..]) => match self.variable(&self.text_of(name)?) {
                        Variable::Set(value) => Some(value),
                        Variable::Unset | Variable::Open => None,
                    },
                    _ => None,
                }
            }
        }
    }
}
