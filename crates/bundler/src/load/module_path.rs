//! How `mod name;` finds its file.

use std::path::{Path, PathBuf};

use super::Settings;
use crate::source::shown;
use crate::syntax::{Kind, Token, Truth, decide, split_at_commas};

/// A module's declaration among unparsed tokens.
pub struct Declaration<'t> {
    pub name: &'t Token<'t>,
    /// From its first attribute to the token after its name.
    pub tokens: &'t [Token<'t>],
    attributes: Vec<&'t [Token<'t>]>,
    settings: Settings<'t>,
}

impl<'t> Declaration<'t> {
    pub fn at(tokens: &'t [Token<'t>], keyword: usize, settings: Settings<'t>) -> Self {
        let (start, attributes) = prefix(tokens, keyword);
        Self {
            name: &tokens[keyword + 1],
            tokens: &tokens[start..keyword + 3],
            attributes,
            settings,
        }
    }

    pub fn is_conditional(&self) -> bool {
        self.attributes.iter().any(|attribute| attribute[2].text == "cfg")
    }

    pub fn path_attributes(&self) -> impl Iterator<Item = &'t [Token<'t>]> {
        self.attributes
            .iter()
            .copied()
            .filter(|attribute| given_path(attribute, self.settings).is_some())
    }

    fn paths(&self) -> impl Iterator<Item = (Truth, String)> {
        self.attributes.iter().filter_map(|attribute| given_path(attribute, self.settings))
    }
}

/// Where the attributes and the visibility before a keyword start, and those attributes.
pub fn prefix<'t>(tokens: &'t [Token<'t>], keyword: usize) -> (usize, Vec<&'t [Token<'t>]>) {
    let mut attributes = Vec::new();
    let mut start = keyword;
    while let Some(last) = tokens[..start].last().filter(|last| last.kind != Kind::R_CURLY) {
        let mut depth = 0;
        let open = tokens[..start].iter().rposition(|token| {
            depth += i32::from(token.closes()) - i32::from(token.opens());
            depth <= 0
        });
        let before = open.and_then(|open| open.checked_sub(1));
        match (last.kind, before.map(|before| (before, tokens[before].kind))) {
            (Kind::PUB_KW, _) => start -= 1,
            (Kind::R_PAREN, Some((before, Kind::PUB_KW))) => start = before,
            (Kind::R_BRACK, Some((before, Kind::POUND))) => {
                attributes.insert(0, &tokens[before..start]);
                start = before;
            }
            _ => break,
        }
    }
    (start, attributes)
}

/// Reads `#[path = ".."]` and `#[cfg_attr(when, path = "..")]`.
fn given_path(attribute: &[Token], settings: Settings) -> Option<(Truth, String)> {
    let (when, meta) = match &attribute[2..attribute.len() - 1] {
        [name, _, list @ .., _] if name.text == "cfg_attr" => match split_at_commas(list)[..] {
            [when, meta] => (decide(when, &|name, value| settings.option(name, value)), meta),
            _ => return None,
        },
        meta => (Truth::Known(true), meta),
    };
    match meta {
        [name, _, value] if name.text == "path" => Some((when, value.string()?)),
        _ => None,
    }
}

/// Where the modules declared at some point look for their files.
pub struct Folder {
    /// What `#[path]` starts from.
    base: PathBuf,
    /// In `a.rs`, as against `a/mod.rs`, children live in `a/` below the base.
    stem: Option<String>,
}

/// The file that a module has when a predicate holds.
pub struct ModuleFile {
    pub when: Truth,
    pub file: PathBuf,
    pub folder: Folder,
}

impl Folder {
    pub fn beside(file: &Path) -> Self {
        Self { base: file.with_file_name(""), stem: None }
    }

    fn children(&self) -> PathBuf {
        self.base.join(self.stem.as_deref().unwrap_or_default())
    }

    /// For the braces of an inline module.
    pub fn inside(&self, declaration: &Declaration) -> Self {
        let base = match declaration.paths().find(|(when, _)| *when == Truth::Known(true)) {
            Some((_, path)) => self.base.join(path),
            None => self.children().join(declaration.name.name()),
        };
        Self { base, stem: None }
    }

    pub fn files_of(&self, declaration: &Declaration) -> Result<Vec<ModuleFile>, String> {
        let mut choices = Vec::new();
        let mut otherwise = Truth::Known(true);
        for (when, path) in declaration.paths() {
            let file = self.base.join(path);
            let this = Truth::all([otherwise.clone(), when.clone()]);
            choices.push(ModuleFile { when: this, folder: Self::beside(&file), file });
            otherwise = Truth::all([otherwise, when.negated()]);
        }
        let name = declaration.name.name();
        let flat = self.children().join(format!("{name}.rs"));
        let nested = self.children().join(name).join("mod.rs");
        if otherwise != Truth::Known(false) && flat.exists() && nested.exists() {
            let (flat, nested) = (shown(&flat).display(), shown(&nested).display());
            return Err(format!("module `{name}` has two files: {flat} and {nested}"));
        }
        choices.push(if nested.exists() {
            ModuleFile { when: otherwise, folder: Self::beside(&nested), file: nested }
        } else {
            let folder = Self { base: self.children(), stem: Some(name.to_owned()) };
            ModuleFile { when: otherwise, folder, file: flat }
        });
        choices.retain(|choice| choice.when != Truth::Known(false));
        Ok(choices)
    }
}

impl ModuleFile {
    pub fn missing(&self, declaration: &Declaration) -> String {
        let (name, file) = (declaration.name.name(), shown(&self.file).display());
        format!("module `{name}` has no file: {file} does not exist")
    }
}
