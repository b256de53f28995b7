//! Parses `sum(…) <= …`. Its names belong to other blocks, so its term is read last.

use std::mem;
use std::ops::Range;

use super::expression::Scaled;
use super::lexer::Kind;
use super::{Parser, Result, Type};
use crate::error::Place;
use crate::expr::{Expr, Operator, Slot};
use crate::syntax::{Sum, Term};

pub(super) struct PendingSum {
    place: Place,
    /// The positions of the tokens between the brackets.
    term: Range<usize>,
    bound: Scaled,
    is_strict: bool,
}

impl Parser<'_> {
    pub(super) fn sum(&mut self) -> Result<()> {
        let place = self.advance().place;
        self.advance();
        let (start, mut depth) = (self.position, 0);
        while (depth > 0 || self.peek().text != ")") && self.peek().kind != Kind::End {
            let text = self.advance().text;
            depth += i32::from(text == "(") - i32::from(text == ")");
        }
        let term = start..self.position;
        self.expect(")")?;
        let is_strict = self.eat("<");
        if !is_strict {
            self.expect("<=")?;
        }
        let bound = self.arithmetic()?;
        self.sums.push(PendingSum { place, term, bound, is_strict });
        Ok(())
    }

    pub(super) fn resolve_sums(&mut self) -> Result<Vec<Sum>> {
        let pending = mem::take(&mut self.sums).into_iter().enumerate();
        pending.map(|(index, sum)| self.resolve(index, sum)).collect()
    }

    fn resolve(&mut self, sum: usize, pending: PendingSum) -> Result<Sum> {
        let PendingSum { place, term, bound, is_strict } = pending;
        let terms = self.terms(term)?;
        let decimals = terms.iter().map(|(_, term)| term.decimals).fold(bound.decimals, u32::max);
        let mut bound = bound.with_decimals(decimals);
        if is_strict {
            bound = Expr::binary(Operator::Subtract, bound, Expr::Constant(1));
        }
        let restart = bound.slots().into_iter().max();
        for (slot, term) in terms {
            if restart > Some(slot) {
                return Err(self.error(place, "the bound of a `sum` must come before its terms"));
            }
            self.variables[slot].terms.push(Term { sum, amount: term.with_decimals(decimals) });
        }
        if let Some(slot) = restart {
            self.variables[slot].restarts.push(sum);
        }
        Ok(Sum { place, bound })
    }

    /// The term, after each of its variables at which all of them are known.
    fn terms(&mut self, tokens: Range<usize>) -> Result<Vec<(Slot, Scaled)>> {
        let words: Vec<_> = self.tokens[tokens.clone()].iter().map(|token| token.text).collect();
        let (mut terms, mut error) = (Vec::new(), None);
        for slot in 0..self.variables.len() {
            if !self.variables[slot].name.as_deref().is_some_and(|name| words.contains(&name)) {
                continue;
            }
            (self.position, self.scope) = (tokens.start, Some(slot));
            let term = match self.declarations[slot].kind {
                Type::List { decimals, length: Some(_), .. } if words.len() == 1 => {
                    Ok(Scaled { expr: Expr::Variable(slot), decimals })
                }
                _ => self.arithmetic().and_then(|term| self.expect(")").map(|()| term)),
            };
            match term {
                Ok(term) => terms.push((slot, term)),
                Err(latest) => error = Some(latest),
            }
        }
        if !terms.is_empty() {
            return Ok(terms);
        }
        (self.position, self.scope) = (tokens.start, None);
        let first = self.peek();
        let unnamed = self.error(first.place, format!("`{}` is no name to sum", first.text));
        Err(error.or_else(|| self.arithmetic().err()).unwrap_or(unnamed))
    }
}
