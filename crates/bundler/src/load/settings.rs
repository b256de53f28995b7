//! What Cargo tells rustc about one crate: its cfgs and its variables.

use std::path::Path;

use crate::error::Result;
use crate::graph::{BuildOutput, Graph, Role, Target};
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
    graph: &'g Graph,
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
        Ok(Self { target, graph, built: graph.build_output(target)? })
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
        if let Some(is_set) = self.graph.platform_option(name, value) {
            return Some(is_set);
        }
        let judge_knows = name.starts_with("target_")
            || self.graph.site_cfgs().iter().any(|cfg| cfg.split('=').next() == Some(name))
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
        if name == "OUT_DIR" {
            return Some(self.built?.out_dir.clone());
        }
        self.target.cargo_variables().into_iter().find(|set| set.0 == name).map(|set| set.1)
    }

    /// Remembers that the bundle is made from a file, so that it is never written over that one.
    pub fn note_read(&self, path: &Path) {
        self.graph.note_read(path);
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
