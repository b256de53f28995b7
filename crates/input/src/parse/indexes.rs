//! Parses elements such as `a[i + 1]`, and finds the `i` and `j` that stand for every index.

use std::mem;

use super::expression::Scaled;
use super::lexer::{Kind, Token};
use super::{Parser, Result, Type};
use crate::elements::{Element, ForAll};
use crate::expr::{Expr, Slot};

const FREE_INDEXES: [&str; 2] = ["i", "j"];

#[derive(Default)]
pub(super) struct Indexing {
    /// Which of [`FREE_INDEXES`] stand for every index.
    is_free: [bool; 2],
    elements: Vec<Element>,
    /// Of the words and grids among them. A quoted character is one of these.
    pub alphabet: Option<Vec<u8>>,
}

impl Parser<'_> {
    pub(super) fn requirement(&mut self) -> Result<Expr> {
        self.advance();
        self.indexing =
            Indexing { is_free: FREE_INDEXES.map(|it| self.is_free(it)), ..Indexing::default() };
        let condition = self.condition()?;
        let Indexing { is_free, elements, .. } = mem::take(&mut self.indexing);
        if is_free == [false; 2] {
            return Ok(condition);
        }
        Ok(Expr::ForAll(Box::new(ForAll { condition, elements })))
    }

    /// Whether the condition that starts here has `name` in an index, and nothing counts it. A repeat
    /// does not count the elements of a list that is made anew in each of its rounds.
    fn is_free(&self, name: &str) -> bool {
        let (mut lists, mut brackets, mut previous) = (Vec::new(), 0, "");
        for &Token { kind, text, .. } in &self.tokens[self.position..] {
            match text {
                "[" => lists.push(previous),
                "]" => previous = lists.pop().unwrap_or_default(),
                "(" => brackets += 1,
                ")" => brackets -= 1,
                "," if brackets > 0 => {}
                "," | "\n" | "}" => break,
                _ if text == name && !lists.is_empty() => {
                    let list = lists.last().and_then(|list| self.look_up(list));
                    return self
                        .look_up(name)
                        .is_none_or(|counter| name == "i" && list > Some(counter));
                }
                _ if kind == Kind::Name => previous = text,
                _ => {}
            }
        }
        false
    }

    pub(super) fn free_index(&mut self) -> Option<Expr> {
        let free = FREE_INDEXES.iter().position(|&name| name == self.peek().text)?;
        if !self.indexing.is_free[free] {
            return None;
        }
        self.advance();
        Some(Expr::FreeIndex(free))
    }

    /// The indexes after `name`, which is the variable `within`.
    pub(super) fn element(&mut self, name: Token, within: Slot, kind: Type) -> Result<Scaled> {
        let (dimensions, decimals, alphabet) = match kind {
            Type::List { dimensions, decimals, .. } => (dimensions, decimals, None),
            Type::Word { alphabet } => (1, 0, Some(alphabet)),
            Type::Grid { characters, .. } => (2, 0, Some(characters)),
            Type::Number { .. } | Type::Opaque => {
                let cause = format!("`{}` is no word, grid or list of numbers", name.text);
                return Err(self.error(name.place, cause));
            }
        };
        let mut indexes = Vec::new();
        while self.eat("[") {
            indexes.push(self.nested(Self::integer)?);
            self.expect("]")?;
        }
        if indexes.len() != dimensions {
            let count = ["one index", "two indexes"][dimensions - 1];
            return Err(self.error(name.place, format!("`{}` takes {count}", name.text)));
        }
        if indexes.iter().any(|index| matches!(index, Expr::Constant(..=0))) {
            return Err(self.error(name.place, "indexes start at 1"));
        }
        if let Some(alphabet) = alphabet
            && *self.indexing.alphabet.get_or_insert(alphabet.clone()) != alphabet
        {
            return Err(self.error(name.place, "only words of one alphabet can be compared"));
        }
        self.variables[within].is_indexed = true;
        let element = Element { within, indexes };
        self.indexing.elements.push(element.clone());
        Ok(Scaled { expr: Expr::Element(element), decimals })
    }
}
