//! A recursive-descent parser. This file has the lines and blocks.
//!
//! In goes the text, and out comes a [`Description`]. `n: 1..=9, [0..n; n]` gives a number, and then a
//! table whose bounds and length name that number's variable.

mod expression;
mod indexes;
mod items;
mod lexer;
mod roles;
mod sums;

use std::mem;
use std::str::FromStr;

use self::indexes::Indexing;
use self::lexer::{Kind, Token};
use self::sums::PendingSum;
use crate::error::{Error, Place};
use crate::expr::{Expr, Slot};
use crate::syntax::{Description, Either, Item, Repeat, Step, Variable};

const MAX_DEPTH: usize = 24;

type Result<T> = std::result::Result<T, Error>;

impl FromStr for Description {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut parser = Parser { text, tokens: lexer::tokens(text)?, ..Parser::default() };
        let steps = parser.lines()?;
        if parser.peek().kind != Kind::End {
            return Err(parser.unexpected("an item"));
        }
        if steps.iter().all(|step| matches!(step.item, Item::EndOfLine | Item::Require(_))) {
            return Err(parser.error(Place(0), "it describes nothing"));
        }
        let sums = parser.resolve_sums()?;
        let mut description = Self { text: text.into(), steps, variables: parser.variables, sums };
        roles::assign(&mut description);
        Ok(description)
    }
}

/// The latest variable that is known. Each links to the one before it.
type Scope = Option<Slot>;

/// What the parser alone has to know of a variable.
struct Declaration {
    earlier: Scope,
    kind: Type,
}

#[derive(Clone)]
enum Type {
    Number {
        decimals: u32,
    },
    List {
        decimals: u32,
        /// How many indexes an element has.
        dimensions: usize,
        /// `None` for one whose elements differ in range, and are drawn one by one.
        length: Option<Expr>,
    },
    Word {
        alphabet: Vec<u8>,
    },
    Grid {
        characters: Vec<u8>,
        area: Expr,
    },
    /// No expression can use it.
    Opaque,
}

#[derive(Default)]
struct Parser<'a> {
    text: &'a str,
    tokens: Vec<Token<'a>>,
    position: usize,
    depth: usize,
    variables: Vec<Variable>,
    declarations: Vec<Declaration>,
    scope: Scope,
    /// [`Repeat::ordered`] of the innermost repeat, if there is one.
    ordered: Option<Vec<Slot>>,
    /// [`Repeat::required`] of the same.
    required: Vec<Slot>,
    sums: Vec<PendingSum>,
    /// What the indexes of the current item or `require` have shown.
    indexing: Indexing,
}

impl<'a> Parser<'a> {
    /// Up to a `}` or the end.
    fn lines(&mut self) -> Result<Vec<Step>> {
        let mut steps = Vec::new();
        loop {
            let Token { kind, text, place } = self.peek();
            match kind {
                Kind::End => return Ok(steps),
                _ if text == "}" => return Ok(steps),
                Kind::Newline => {
                    self.advance();
                    end_line(&mut steps, place);
                }
                _ => self.line(&mut steps)?,
            }
        }
    }

    fn line(&mut self, steps: &mut Vec<Step>) -> Result<()> {
        let start = steps.len();
        loop {
            let Token { text, place, .. } = self.peek();
            let keyword = if self.peek_second() == ":" { "" } else { text };
            let item = match keyword {
                "tests" => Some(self.tests(steps)?),
                "repeat" => Some(self.repeat(steps.len() > start)?),
                "either" => Some(self.either()?),
                "require" => Some(Item::Require(self.requirement()?)),
                "sum" if self.peek_second() == "(" => self.sum().map(|()| None)?,
                _ => self.named_item(steps).map(|()| None)?,
            };
            steps.extend(item.map(|item| Step { place, item }));
            if self.is_at_end_of_line() {
                return Ok(());
            }
            self.expect(",").map_err(|_| self.unexpected("`,` or the end of the line"))?;
            if self.is_at_end_of_line() {
                return Ok(());
            }
        }
    }

    fn tests(&mut self, steps: &mut Vec<Step>) -> Result<Item> {
        let place = self.advance().place;
        let name = self.name();
        let count = self.number(name)?;
        if count.decimals > 0 || !count.order.is_free() {
            return Err(self.error(place, "`tests` takes a range of integers"));
        }
        let slot = count.slot;
        steps.push(Step { place, item: Item::Number(count) });
        end_line(steps, place);
        let mut repeat = self.rounds(Self::lines)?;
        end_line(&mut repeat.body, place);
        Ok(Item::Repeat(Repeat { count: Expr::Variable(slot), is_tests: true, ..repeat }))
    }

    /// After another item, the rounds go on with that item's line.
    fn repeat(&mut self, shares_line: bool) -> Result<Item> {
        let place = self.advance().place;
        let is_tests = self.peek().text.eq_ignore_ascii_case("t");
        let count = self.integer()?;
        let mut repeat = self.rounds(Self::block)?;
        if !shares_line {
            end_line(&mut repeat.body, place);
        }
        let has_distinct_rounds = self.eat("distinct");
        Ok(Item::Repeat(Repeat { count, has_distinct_rounds, is_tests, ..repeat }))
    }

    /// A body in which `i` is known. The caller fills in the count.
    fn rounds(&mut self, body: impl FnOnce(&mut Self) -> Result<Vec<Step>>) -> Result<Repeat> {
        let (scope, outer) = (self.scope, self.ordered.replace(Vec::new()));
        let outer_required = mem::take(&mut self.required);
        let counter = self.declare(Some("i"), Type::Number { decimals: 0 });
        let body = self.nested(body)?;
        self.scope = scope;
        Ok(Repeat {
            count: Expr::Constant(0),
            body,
            slots: counter..self.variables.len(),
            ordered: mem::replace(&mut self.ordered, outer).unwrap_or_default(),
            required: mem::replace(&mut self.required, outer_required),
            list: None,
            has_distinct_rounds: false,
            is_list: false,
            is_tests: false,
        })
    }

    fn either(&mut self) -> Result<Item> {
        self.advance();
        let mut either = Either { branches: Vec::new(), required: Vec::new() };
        loop {
            either.branches.push(self.nested(Self::block)?);
            let place = self.peek().place;
            if self.eat("required") {
                let slot = self.declare(None, Type::Opaque);
                let Some(ordered) = &mut self.ordered else {
                    return Err(self.error(place, "`required` needs a repeat"));
                };
                ordered.push(slot);
                self.required.push(slot);
                either.required.push((either.branches.len() - 1, slot));
            }
            let position = self.position;
            self.skip_newlines();
            if self.peek_second() != ":" && self.eat("or") {
                continue;
            }
            if either.branches.len() == 1 {
                return Err(self.unexpected("`or`"));
            }
            self.position = position;
            return Ok(Item::Either(either));
        }
    }

    fn block(&mut self) -> Result<Vec<Step>> {
        self.skip_newlines();
        self.expect("{")?;
        let scope = self.scope;
        let steps = self.lines()?;
        self.scope = scope;
        self.expect("}")?;
        Ok(steps)
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            let cause = format!("brackets and blocks nest at most {MAX_DEPTH} deep");
            return Err(self.error(self.peek().place, cause));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    fn declare(&mut self, name: Option<&str>, kind: Type) -> Slot {
        let slot = self.variables.len();
        self.variables.push(Variable { name: name.map(Into::into), ..Variable::default() });
        self.declarations.push(Declaration { earlier: self.scope.replace(slot), kind });
        slot
    }

    fn look_up(&self, name: &str) -> Option<Slot> {
        std::iter::successors(self.scope, |&slot| self.declarations[slot].earlier)
            .find(|&slot| self.variables[slot].name.as_deref() == Some(name))
    }

    /// The `name:` before an item, if it has one.
    fn name(&mut self) -> Option<&'a str> {
        let token = self.peek();
        (token.kind == Kind::Name && self.peek_second() == ":").then(|| {
            self.position += 2;
            token.text
        })
    }

    fn peek(&self) -> Token<'a> {
        self.tokens[self.position]
    }

    fn peek_second(&self) -> &'a str {
        self.tokens.get(self.position + 1).map_or("", |token| token.text)
    }

    fn advance(&mut self) -> Token<'a> {
        let token = self.peek();
        self.position += usize::from(token.kind != Kind::End);
        token
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_there = self.peek().text == text;
        self.position += usize::from(is_there);
        is_there
    }

    fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"))) }
    }

    fn skip_newlines(&mut self) {
        while self.eat("\n") {}
    }

    fn is_at_end_of_line(&self) -> bool {
        matches!(self.peek().text, "\n" | "}" | "")
    }

    fn unexpected(&self, expected: &str) -> Error {
        let token = self.peek();
        let found = match token.kind {
            Kind::Newline => "the end of the line".into(),
            Kind::End => "the end".into(),
            _ => format!("`{}`", token.text),
        };
        self.error(token.place, format!("expected {expected}, but found {found}"))
    }

    fn error(&self, place: Place, cause: impl Into<String>) -> Error {
        Error::new(self.text, place, cause)
    }
}

fn end_line(steps: &mut Vec<Step>, place: Place) {
    if !matches!(steps.last(), Some(Step { item: Item::EndOfLine, .. })) {
        steps.push(Step { place, item: Item::EndOfLine });
    }
}
