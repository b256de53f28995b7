//! Parses arithmetic and conditions.

use super::lexer::{Kind, MAX_DECIMALS, Token, grouping_advice};
use super::{Parser, Result, Type};
use crate::error::Error;
use crate::expr::{Expr, Operator, Slot};

/// An expression whose value is to be divided by ten to the power of `decimals`.
#[derive(Clone)]
pub(super) struct Scaled {
    pub expr: Expr,
    pub decimals: u32,
}

impl Scaled {
    fn integer(expr: Expr) -> Self {
        Self { expr, decimals: 0 }
    }

    /// `decimals` is no fewer than it has.
    pub fn with_decimals(self, decimals: u32) -> Expr {
        match 10_i128.pow(decimals - self.decimals) {
            1 => self.expr,
            factor => Expr::binary(Operator::Multiply, self.expr, Expr::Constant(factor)),
        }
    }

    fn aligned(self, operator: Operator, other: Self) -> Self {
        let decimals = self.decimals.max(other.decimals);
        let [a, b] = [self, other].map(|operand| operand.with_decimals(decimals));
        Self { expr: Expr::binary(operator, a, b), decimals }
    }
}

const COMPARISONS: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];

impl Parser<'_> {
    pub(super) fn condition(&mut self) -> Result<Expr> {
        let mut any = self.conjunction()?;
        while self.eat("||") {
            any = Expr::binary(Operator::Max, any, self.conjunction()?);
        }
        Ok(any)
    }

    fn conjunction(&mut self) -> Result<Expr> {
        let mut all = self.comparison()?;
        while self.eat("&&") {
            all = Expr::binary(Operator::Min, all, self.comparison()?);
        }
        Ok(all)
    }

    /// They chain, as in `1 <= l < r`.
    fn comparison(&mut self) -> Result<Expr> {
        if self.eat("!") {
            return Ok(self.nested(Self::comparison)?.not());
        }
        if self.is_at_bracketed_condition() {
            self.advance();
            let condition = self.nested(Self::condition)?;
            return self.expect(")").map(|()| condition);
        }
        let (mut left, mut all) = (self.arithmetic()?, None);
        while COMPARISONS.contains(&self.peek().text) {
            let sign = self.advance().text;
            let right = self.arithmetic()?;
            let holds = match sign {
                "<" | ">=" => left.aligned(Operator::Less, right.clone()),
                ">" | "<=" => right.clone().aligned(Operator::Less, left),
                _ => left.aligned(Operator::Equal, right.clone()),
            };
            let holds =
                if matches!(sign, ">=" | "<=" | "!=") { holds.expr.not() } else { holds.expr };
            all = Some(all.into_iter().fold(holds, |a, b| Expr::binary(Operator::Min, b, a)));
            left = right;
        }
        all.ok_or_else(|| self.unexpected("a comparison, such as `<=`"))
    }

    fn is_at_bracketed_condition(&self) -> bool {
        let mut depth = 0;
        let mut bracketed = self.tokens[self.position..].iter().take_while(|token| {
            depth += i32::from(token.text == "(") - i32::from(token.text == ")");
            depth > 0
        });
        bracketed.any(|token| COMPARISONS.contains(&token.text))
    }

    pub(super) fn integer(&mut self) -> Result<Expr> {
        let first = self.peek();
        match self.arithmetic()? {
            Scaled { expr, decimals: 0 } => Ok(expr),
            _ => Err(self.not_integer(first, "an integer")),
        }
    }

    /// In much of the world, `200.000` is two hundred thousand.
    pub(super) fn not_integer(&self, at: Token, expected: &str) -> Error {
        let is_grouped = |token: &&Token| matches!(token.kind, Kind::Number { decimals: 3, .. });
        let grouped = self.tokens[..self.position].iter().rfind(is_grouped);
        let advice = grouped.map_or(String::new(), |it| format!("; {}", grouping_advice(it.text)));
        self.error(at.place, format!("expected {expected} at `{}`{advice}", at.text))
    }

    /// As in Rust, `<<` binds less tightly than `+`.
    pub(super) fn arithmetic(&mut self) -> Result<Scaled> {
        let value = self.total()?;
        if self.peek().text != "<<" {
            return Ok(value);
        }
        let (sign, two) = (self.advance(), Scaled::integer(Expr::Constant(2)));
        let exponent = self.total()?;
        let factor = self.multiplicative(two, sign, exponent)?;
        Ok(Scaled { expr: Expr::binary(Operator::Multiply, value.expr, factor.expr), ..value })
    }

    fn total(&mut self) -> Result<Scaled> {
        let mut total = self.product()?;
        loop {
            let operator = match self.peek().text {
                "+" => Operator::Add,
                "-" => Operator::Subtract,
                _ => return Ok(total),
            };
            self.advance();
            total = total.aligned(operator, self.product()?);
        }
    }

    fn product(&mut self) -> Result<Scaled> {
        let mut product = self.power()?;
        while matches!(self.peek().text, "*" | "/" | "%") {
            let (sign, factor) = (self.advance(), self.power()?);
            product = self.multiplicative(product, sign, factor)?;
        }
        Ok(product)
    }

    fn power(&mut self) -> Result<Scaled> {
        if self.eat("-") {
            let zero = Scaled::integer(Expr::Constant(0));
            return Ok(zero.aligned(Operator::Subtract, self.nested(Self::power)?));
        }
        let base = self.atom()?;
        if self.peek().text != "^" {
            return Ok(base);
        }
        let (sign, exponent) = (self.advance(), self.nested(Self::power)?);
        self.multiplicative(base, sign, exponent)
    }

    fn multiplicative(&self, a: Scaled, sign: Token, b: Scaled) -> Result<Scaled> {
        let error = |cause: &str| Err(self.error(sign.place, format!("`{}` {cause}", sign.text)));
        let decimals = a.decimals + b.decimals;
        let operator = match (sign.text, &b.expr) {
            ("*", _) if decimals > MAX_DECIMALS => return error("gives too many decimals"),
            ("*", _) => Operator::Multiply,
            _ if decimals > 0 => return error("takes integers"),
            ("^" | "<<", Expr::Constant(..0)) => return error("takes no negative exponent"),
            ("^" | "<<", _) => Operator::Power,
            (_, Expr::Constant(0)) => return error("divides by zero"),
            ("/", _) => Operator::Divide,
            _ => Operator::Remainder,
        };
        Ok(Scaled { expr: Expr::binary(operator, a.expr, b.expr), decimals })
    }

    fn atom(&mut self) -> Result<Scaled> {
        let token = self.peek();
        if let Some(index) = self.free_index() {
            return Ok(Scaled::integer(index));
        }
        match token.kind {
            Kind::Quoted if let Some(alphabet) = self.indexing.alphabet.clone() => {
                self.one_of(&alphabet).map(Scaled::integer)
            }
            Kind::Name if self.peek_second() == "[" => {
                let (within, kind) = self.variable()?;
                self.element(token, within, kind)
            }
            Kind::Number { value, decimals } => {
                self.advance();
                Ok(Scaled { expr: Expr::Constant(value), decimals })
            }
            Kind::Name if self.peek_second() == "(" => self.nested(Self::call),
            Kind::Name => match self.variable()? {
                (slot, Type::Number { decimals }) => {
                    Ok(Scaled { expr: Expr::Variable(slot), decimals })
                }
                (slot, Type::Word { .. }) => Ok(Scaled::integer(Expr::Variable(slot))),
                _ => Err(self.error(token.place, format!("`{}` is no single number", token.text))),
            },
            _ if self.eat("(") => {
                let inner = self.nested(Self::arithmetic)?;
                self.expect(")").map(|()| inner)
            }
            _ => Err(self.unexpected("a number or a name")),
        }
    }

    fn variable(&mut self) -> Result<(Slot, Type)> {
        let Token { kind: Kind::Name, text: name, place } = self.peek() else {
            return Err(self.unexpected("a name"));
        };
        self.advance();
        let is_elsewhere = self.variables.iter().any(|it| it.name.as_deref() == Some(name));
        let cause = match self.look_up(name) {
            Some(slot) => return Ok((slot, self.declarations[slot].kind.clone())),
            None if name == "i" => "`i` is known only within a list or a repeat".into(),
            None if is_elsewhere => format!("`{name}` is known only within its block"),
            None => format!("nothing before this is named `{name}`"),
        };
        Err(self.error(place, cause))
    }

    fn call(&mut self) -> Result<Scaled> {
        let Token { text: function, place, .. } = self.advance();
        self.advance();
        let result = match function {
            "min" | "max" => {
                let operator = if function == "min" { Operator::Min } else { Operator::Max };
                let mut result = self.arithmetic()?;
                while self.eat(",") {
                    result = result.aligned(operator, self.arithmetic()?);
                }
                result
            }
            "sum" => match self.variable()? {
                (slot, Type::List { decimals, .. }) => {
                    self.variables[slot].is_summed = true;
                    Scaled { expr: Expr::Variable(slot), decimals }
                }
                _ => return Err(self.error(place, "here `sum` takes a list of numbers")),
            },
            "count" => Scaled::integer(self.count()?),
            _ => return Err(self.error(place, format!("there is no function `{function}` here"))),
        };
        self.expect(")").map(|()| result)
    }

    fn count(&mut self) -> Result<Expr> {
        let name = self.peek();
        let (within, kind) = self.variable()?;
        self.expect(",")?;
        let (length, value) = match kind {
            Type::List { decimals, length: Some(length), .. } => {
                (length, Scaled::integer(self.integer()?).with_decimals(decimals))
            }
            Type::Word { alphabet } => (Expr::Variable(within), self.one_of(&alphabet)?),
            Type::Grid { characters, area } => (area, self.one_of(&characters)?),
            Type::Number { .. } | Type::List { .. } | Type::Opaque => {
                let cause = format!("`{}` is no word, grid or list from one range", name.text);
                return Err(self.error(name.place, cause));
            }
        };
        self.variables[within].counted.push(value.clone());
        Ok(Expr::Count { within, length: length.into(), value: value.into() })
    }

    /// A quoted character, as its index among `characters`.
    fn one_of(&mut self, characters: &[u8]) -> Result<Expr> {
        let token = self.peek();
        let quoted = self.quoted()?;
        let index = characters.iter().position(|&character| [character] == quoted.as_bytes());
        index.map(|index| Expr::Constant(index as i128)).ok_or_else(|| {
            let characters = String::from_utf8_lossy(characters);
            self.error(token.place, format!("{} is not one character of {characters}", token.text))
        })
    }
}
