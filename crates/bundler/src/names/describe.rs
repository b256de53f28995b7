//! Units in words, for `--why` and for the tests' dumps.

use super::{ImportForm, ProgramIndex, UnitId, UnitKind};
use crate::source::Place;
use crate::syntax::{Kind, Node, Token};

impl ProgramIndex<'_> {
    /// Such as `fn kit::Grid::new`, `impl Drop for Grid` or `use kit::*`.
    pub fn describe(&self, id: UnitId) -> String {
        let unit = &self[id];
        let path = self.path_of(id).join("::");
        match &unit.kind {
            UnitKind::Module(_) if unit.parent.is_none() => format!("crate {path}"),
            UnitKind::Impl => match unit.impl_header() {
                (Some(name), Some(own)) => format!("impl {} for {}", spelled(name), spelled(own)),
                (_, own) => format!("impl {}", own.map(spelled).unwrap_or_default()),
            },
            UnitKind::Import(import) => {
                let words: Vec<&str> = import.path.segments.iter().map(Token::name).collect();
                match import.form {
                    ImportForm::ExternCrate => format!("extern crate {}", words[0]),
                    ImportForm::Glob => format!("use {}::*", words.join("::")),
                    _ => format!("use {}", words.join("::")),
                }
            }
            UnitKind::Call(_) => format!("call {}!", unit.node.macro_name().unwrap_or_default()),
            UnitKind::Expansion => unit.parent.map(|call| self.describe(call)).unwrap_or_default(),
            UnitKind::Use => "use".to_owned(),
            UnitKind::ExternBlock => "extern block".to_owned(),
            _ => format!("{} {path}", keyword(unit.node.kind())),
        }
    }

    /// The names from the crate's down to the unit's own. An impl goes by its type's.
    pub fn path_of(&self, id: UnitId) -> Vec<String> {
        let name = |id: UnitId| match &self[id].kind {
            UnitKind::Impl => self[id].impl_header().1.map(type_name),
            _ => self[id].name.map(str::to_owned),
        };
        let mut path: Vec<String> = self.outward(id).filter_map(name).collect();
        path.push(self.crate_of(id).target.crate_name());
        path.reverse();
        path
    }

    /// Where a unit's name, or else its first token, was written.
    pub fn place_of(&self, id: UnitId) -> Place {
        let node = self[id].node;
        match node.name().or(node.tokens().first()).filter(|_| self[id].parent.is_some()) {
            Some(token) => self.place(token),
            None => self.crate_of(id).source.place(0),
        }
    }
}

fn keyword(kind: Kind) -> &'static str {
    match kind {
        Kind::MODULE => "mod",
        Kind::STRUCT => "struct",
        Kind::UNION => "union",
        Kind::ENUM => "enum",
        Kind::TYPE_ALIAS => "type",
        Kind::TRAIT => "trait",
        Kind::CONST => "const",
        Kind::STATIC => "static",
        Kind::MACRO_RULES => "macro",
        _ => "fn",
    }
}

/// `Grid` for `crate::Grid<T>`; any other type as it is written.
fn type_name(node: Node) -> String {
    let last = node.child(Kind::PATH).and_then(|path| path.child(Kind::PATH_SEGMENT));
    spelled(last.and_then(|segment| segment.child(Kind::NAME_REF)).unwrap_or(node))
}

fn spelled(node: Node) -> String {
    let mut text = String::new();
    for token in node.tokens() {
        let follows_word = text.ends_with(|c: char| c.is_alphanumeric() || c == '_');
        if follows_word && token.is_word() || text.ends_with([',', ';']) {
            text.push(' ');
        }
        text.push_str(token.text);
    }
    text
}
