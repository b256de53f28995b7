//! What Cargo tells rustc about one crate: its cfgs and its variables.

use std::path::Path;

use gridjump_driver::BuildScriptOutput;

use crate::error::Result;
use crate::graph::{CargoCrate, Graph, Role};
use crate::syntax::{Kind, MacroCall, Token, split_at_commas};

/// Cargo never sets these for `cargo run`.
const NEVER_SET: [&str; 8] =
    ["test", "doc", "doctest", "docsrs", "miri", "clippy", "rustfmt", "proc_macro"];

#[derive(Clone, Copy)]
pub struct Settings<'g> {
    pub target: &'g CargoCrate,
    graph: &'g Graph,
    built: Option<&'g BuildScriptOutput>,
}

pub enum Variable {
    Set(String),
    Unset,
    /// Not Cargo's: it is looked up where the bundle is compiled.
    Open,
}

impl<'g> Settings<'g> {
    pub fn of(target: &'g CargoCrate, graph: &'g Graph) -> Result<Self> {
        Ok(Self { target, graph, built: graph.build_output(target)? })
    }

    /// Whether a cfg is set, or `None` if only the judge's compiler knows.
    pub fn option(&self, name: &str, value: Option<&str>) -> Option<bool> {
        if self.built.is_some_and(|built| built.cfgs.contains(&spelled(name, value))) {
            return Some(true);
        }
        if name == "feature" {
            return Some(value.is_some_and(|feature| self.target.features.contains(feature)));
        }
        if let Some(is_set) = self.graph.platform_option(name, value) {
            return Some(is_set);
        }
        // The author may have a use for any name; in other people's crates it is `loom` or such.
        let may_matter = self.target.role != Role::ThirdParty && !NEVER_SET.contains(&name);
        (!self.judge_may_set(name) && !may_matter).then_some(false)
    }

    /// As [`Self::option`], for where a cfg that stays open has a price: it trusts the site's list.
    pub fn option_on_judge(&self, name: &str, value: Option<&str>) -> Option<bool> {
        self.option(name, value).or_else(|| match &self.graph.site.cfgs {
            _ if is_set_by_rustc(name) => None,
            Some(cfgs) => Some(cfgs.contains(&spelled(name, value))),
            None => (!self.judge_may_set(name)).then_some(false),
        })
    }

    fn judge_may_set(&self, name: &str) -> bool {
        is_set_by_rustc(name)
            || self.graph.site_cfgs().iter().any(|cfg| cfg.split('=').next() == Some(name))
            || name == "atcoder"
            || name.to_lowercase().contains("judge")
    }

    /// Whether this is a published crate in a bundle for a known platform.
    pub fn decides_platform(&self) -> bool {
        self.target.role == Role::ThirdParty && self.graph.knows_platform()
    }

    pub fn variable(&self, name: &str) -> Variable {
        let from_script = self.built.iter().flat_map(|built| built.variables.clone());
        match self
            .target
            .cargo_variables()
            .into_iter()
            .chain(from_script)
            .rfind(|set| set.0 == name)
        {
            Some((_, value)) => Variable::Set(value),
            None if name.starts_with("CARGO_") || name == "OUT_DIR" => Variable::Unset,
            None => Variable::Open,
        }
    }

    /// What `env!` gives. Unlike `option_env!`, it cannot be meant to tell this machine from a
    /// judge, so `[env]` in Cargo's configuration counts too.
    pub fn required_variable(&self, name: &str) -> Option<String> {
        if let Variable::Set(value) = self.variable(name) {
            return Some(value);
        }
        let (name, value) = self.graph.driver.config.variables.iter().find(|set| set.0 == name)?;
        self.graph.baked.borrow_mut().variables.insert(name.clone());
        Some(value.clone())
    }

    /// A variable's value as a literal. A path in the project will be made relative.
    pub fn literal_of_variable(&self, name: &str, value: &str) -> String {
        let is_in_project =
            self.folders().iter().any(|folder| Path::new(value).starts_with(folder));
        if is_in_project || name == "OUT_DIR" {
            self.graph.baked.borrow_mut().add_path(Path::new(value), &self.folders());
        }
        format!("{value:?}")
    }

    /// What `file!()` gives under Cargo. If that is absolute, it will be made relative.
    pub fn literal_of_file(&self, file: &Path) -> String {
        let file = file.strip_prefix(&self.graph.driver.workspace_root).unwrap_or(file);
        if file.has_root() {
            self.graph.baked.borrow_mut().add_path(file, &self.folders());
        }
        format!("{:?}", file.to_string_lossy())
    }

    /// What the paths in a bundle start from.
    fn folders(&self) -> [&Path; 2] {
        let package = self.target.folder();
        [&self.graph.driver.workspace_root, package.parent().unwrap_or(package)]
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
                let call = MacroCall::after_path(expression)?;
                match (call.name.text, split_at_commas(call.arguments()).as_slice()) {
                    ("concat", parts) => parts.iter().map(|part| self.text_of(part)).collect(),
                    ("stringify", [[word]]) => Some(word.text.to_owned()),
                    ("env", [name, ..]) => self.required_variable(&self.text_of(name)?),
                    _ => None,
                }
            }
        }
    }
}

fn is_set_by_rustc(name: &str) -> bool {
    name.starts_with("target_")
        || matches!(name, "unix" | "windows" | "debug_assertions" | "panic" | "overflow_checks")
}

/// As `--cfg` takes it.
fn spelled(name: &str, value: Option<&str>) -> String {
    value.map_or_else(|| name.to_owned(), |value| format!("{name}={value:?}"))
}
