//! Finds a variable's range among the comparisons.
//!
//! In `1 ≤ k ≤ n ≤ 9`, whichever of `k` and `n` comes later in the input is bounded by the other.
//! The earlier one takes its bound from further along the chain.

use super::lines::{Visible, Writer};
use crate::facts::{Claim, Fact, Property};
use crate::formula::{Comparison, Expr, Function, Variable};
use crate::layout::FieldId;
use crate::plain::Section;

const MAX_CHAIN: usize = 6;
/// An upper bound that has to be guessed lies between these.
const GUESSED_RANGE: (i128, i128) = (100, 1_000_000_000);

/// Also an index into [`Visible::extremes`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Low,
    High,
}

pub struct Range {
    /// Such as `1..=n`.
    pub text: String,
    pub ends: [Expr; 2],
    pub extremes: [Option<i128>; 2],
}

impl Writer<'_> {
    pub fn range(&self, id: FieldId) -> Range {
        let [low, mut high] = [Side::Low, Side::High]
            .map(|side| self.bound(id, side).unwrap_or_else(|| self.guess(id, side)));
        if let Some(cap) = self.options.size_cap
            && (self.layout.is_size(id) || self.layout.fields[id].is_text)
            && self.extreme(&high, Side::High) > Some(cap)
        {
            self.note(format!("an input would be too large, so sizes are cut to {cap}; add the rule that bounds them"));
            high = if high.value().is_some() {
                Expr::Number(cap)
            } else {
                Expr::Call(Function::Min, vec![high, Expr::Number(cap)])
            };
        }
        let text = match &high {
            _ if low == high => low.to_string(),
            Expr::Binary('-', parts) if parts[1] == Expr::Number(1) => {
                format!("{low}..{}", parts[0])
            }
            _ => format!("{low}..={high}"),
        };
        Range {
            text,
            extremes: [self.extreme(&low, Side::Low), self.extreme(&high, Side::High)],
            ends: [low, high],
        }
    }

    pub fn note(&self, note: String) {
        let mut notes = self.notes.borrow_mut();
        if !notes.contains(&note) {
            notes.push(note);
        }
    }

    /// The tightest that the facts give.
    pub fn bound(&self, id: FieldId, side: Side) -> Option<Expr> {
        let mut limits = self.limits(id, side, 0);
        limits.dedup();
        // A constant that another limit implies goes, unless it is a large one that the reader would miss.
        let is_implied = |limit: &Expr| {
            let implies = |other: &Expr| match (limit.value(), self.extreme(other, side)) {
                (Some(own), Some(tighter)) if other != limit => {
                    let is_tighter =
                        if side == Side::Low { tighter >= own } else { tighter <= own };
                    is_tighter
                        && (other.value().is_none() || tighter != own)
                        && (tighter.abs_diff(own) < 2 || own.abs() < 100)
                }
                _ => false,
            };
            limits.iter().any(implies)
        };
        match limits.iter().filter(|it| !is_implied(it)).cloned().collect::<Vec<_>>() {
            none if none.is_empty() => None,
            mut one if one.len() == 1 => one.pop(),
            all => {
                Some(Expr::Call(if side == Side::Low { Function::Max } else { Function::Min }, all))
            }
        }
    }

    fn limits(&self, id: FieldId, side: Side, depth: usize) -> Vec<Expr> {
        let (mut direct, mut indirect) = (Vec::new(), Vec::new());
        let field = &self.layout.fields[id];
        for (at, fact) in self.facts() {
            if let Some(limit) = self.limit_by_property(id, side, at, &fact.claim) {
                direct.push(limit);
            }
            let Claim::Compare(Comparison {
                left, relation: relation @ ('≤' | '<' | '='), right
            }) = &fact.claim
            else {
                continue;
            };
            let is_own = |it: &Expr| {
                it.variable().is_some_and(|it| {
                    (it.is_general() || !field.is_many() || field.has_own_index())
                        && self.fields_of(it, Some(fact)).contains(&id)
                })
            };
            // No size is over a product of sizes, or under 1 if that is positive.
            let is_factor = |it: &Expr| {
                !field.is_many()
                    && matches!(it, Expr::Binary('*', parts) if parts.iter().any(is_own))
            };
            let is_summed = matches!(left, Expr::Call(Function::Sum, term) if is_own(&term[0]) || is_factor(&term[0]));
            let other = match (side, relation) {
                (Side::High, _) | (_, '=') if is_own(left) => right,
                (Side::Low, _) | (_, '=') if is_own(right) => left,
                (Side::High, '≤') if is_factor(left) || is_summed => {
                    indirect.extend(right.value().map(Expr::Number));
                    continue;
                }
                (Side::Low, _) if is_factor(right) && left.value() > Some(0) => {
                    indirect.push(Expr::Number(1));
                    continue;
                }
                _ => continue,
            };
            let step = i128::from(*relation == '<') * if side == Side::Low { 1 } else { -1 };
            let is_single = |it: &&Variable| {
                self.visible_as(it, Some(fact)).is_none_or(|it| it.dimensions == 0 && it.id != id)
            };
            let shift = |it: &Variable| {
                Some(Expr::Variable(it.clone()).plus(if it.name == "i" {
                    field.first_index - 1
                } else {
                    0
                }))
            };
            let has_index = other.variables().iter().any(|it| it.name == "i") && !field.is_many();
            let is_usable = other.variables().iter().all(is_single) && !has_index;
            match self.rendered(other, Some(fact)) {
                Some(limit) if is_usable => {
                    if depth == 0 {
                        self.mark_used(at);
                    }
                    let limit = if field.first_index == 1 {
                        limit
                    } else {
                        limit.replaced(&shift).unwrap_or(limit)
                    };
                    direct.push(limit.plus(step));
                }
                // It names what comes later, so take that at its own limit.
                _ if depth < MAX_CHAIN && !matches!(other, Expr::Call(Function::Sum, _)) => {
                    let at_limit = |variable: &Variable| match self.visible_as(variable, Some(fact))
                    {
                        Some(it) if it.dimensions == 0 => {
                            self.rendered(&Expr::Variable(variable.clone()), Some(fact))
                        }
                        _ => self
                            .fields_of(variable, Some(fact))
                            .iter()
                            .filter(|&&it| it != id)
                            .find_map(|&it| self.limits(it, side, depth + 1).pop()),
                    };
                    indirect.extend(other.replaced(&at_limit).map(|it| it.plus(step)));
                }
                _ => {}
            }
        }
        if direct.is_empty() { indirect } else { direct }
    }

    fn limit_by_property(&self, id: FieldId, side: Side, at: usize, claim: &Claim) -> Option<Expr> {
        let Claim::Of(own, Property::OneOf(tokens)) = claim else { return None };
        if *own != id {
            return None;
        }
        let values: Vec<i128> = tokens.iter().map(|it| it.parse().ok()).collect::<Option<_>>()?;
        let (low, high) = (*values.iter().min()?, *values.iter().max()?);
        if high.checked_sub(low)? < values.len() as i128 {
            self.mark_used(at);
        }
        Some(Expr::Number(if side == Side::Low { low } else { high }))
    }

    /// From the samples' numbers. Only a word's least length goes without saying.
    fn guess(&self, id: FieldId, side: Side) -> Expr {
        let field = &self.layout.fields[id];
        let is_positive = self
            .statement
            .sentences
            .get(field.sentence)
            .is_some_and(|it| it.text.contains(" positive"));
        if side == Side::Low && (field.is_text || is_positive) {
            return Expr::Number(1);
        }
        let name = field.name();
        self.note(format!(
            "no {} bound of {name} was found, so it is guessed",
            ["lower", "upper"][side as usize]
        ));
        let words = self.samples.iter().flat_map(|sample| sample.input.split_whitespace());
        let numbers = words
            .filter_map(
                |word| if field.is_text { Some(word.len() as i64) } else { word.parse().ok() },
            )
            .map(i128::from);
        let numbers = numbers.filter(|it| it.abs() <= GUESSED_RANGE.1);
        Expr::Number(if side == Side::Low {
            numbers.fold(1, i128::min)
        } else {
            numbers.fold(GUESSED_RANGE.0, i128::max)
        })
    }

    /// Its value with each variable at this end of its range.
    fn extreme(&self, limit: &Expr, side: Side) -> Option<i128> {
        let field = |variable: &Variable| {
            self.visible.iter().rfind(|it| self.layout.fields[it.id].name() == variable.name)
        };
        limit.value_with(&|variable| field(variable)?.extremes[side as usize])
    }

    pub fn fields_of(&self, variable: &Variable, fact: Option<&Fact>) -> Vec<FieldId> {
        let scope = fact
            .map(|it| it.sentence)
            .filter(|&it| self.statement.sentences[it].section == Section::Input);
        self.layout.find(variable, scope)
    }

    pub fn visible_as(&self, variable: &Variable, fact: Option<&Fact>) -> Option<Visible> {
        let ids = self.fields_of(variable, fact);
        self.visible.iter().rfind(|it| ids.contains(&it.id)).copied()
    }

    /// In the description's names. `None` if it names what is not visible here.
    pub fn rendered(&self, expr: &Expr, fact: Option<&Fact>) -> Option<Expr> {
        expr.replaced(&|variable| {
            let Some(Visible { id, dimensions, .. }) = self.visible_as(variable, fact) else {
                let is_index =
                    ["i", "j"].contains(&&variable.name[..]) && !self.layout.knows(variable);
                return is_index.then(|| Expr::Variable(variable.clone()));
            };
            let field = &self.layout.fields[id];
            let parts: Vec<_> = variable.index.split(',').collect();
            let is_element_of_text = field.is_text && field.length.is_some();
            if is_element_of_text
                || dimensions == 0
                    && field.is_many()
                    && !variable.is_general()
                    && !field.has_own_index()
            {
                return None;
            }
            let index = |part: &&str| {
                let index = self
                    .layout
                    .expression(part)
                    .filter(|it| !it.variables().contains(&variable))?;
                let is_free = index.variables().iter().any(|it| !self.layout.knows(it));
                Some(format!(
                    "[{}]",
                    self.rendered(&index, fact)?.plus(if is_free {
                        0
                    } else {
                        1 - field.first_index
                    })
                ))
            };
            let index = parts[parts.len().checked_sub(dimensions)?..]
                .iter()
                .map(index)
                .collect::<Option<String>>()?;
            Some(Expr::Variable(Variable { name: field.name(), index }))
        })
    }
}
