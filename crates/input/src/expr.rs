//! Expressions, evaluated by interval arithmetic.
//!
//! A name that has been drawn or read is an interval of one value. One that is still to come is the
//! interval of what it may become, so the same code tells whether a later rule can still hold.

use std::cell::Cell;
use std::collections::BTreeMap;

use crate::elements::{Element, Elements, ForAll};

/// A variable's index in [`Description::variables`](crate::Description).
pub(crate) type Slot = usize;

/// Both ends are included. A condition is 1 where it holds, and 0 where it does not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    const ANY: Self = Self { low: i128::MIN, high: i128::MAX };
    pub const I64: Self = Self { low: i64::MIN as i128, high: i64::MAX as i128 };

    pub fn new(low: impl Into<i128>, high: impl Into<i128>) -> Self {
        Self { low: low.into(), high: high.into() }
    }

    pub fn point(value: impl Into<i128> + Copy) -> Self {
        Self::new(value, value)
    }

    pub fn exact(self) -> Option<i128> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn contains(self, value: i128) -> bool {
        (self.low..=self.high).contains(&value)
    }

    pub fn len(self) -> i128 {
        self.high.saturating_sub(self.low).saturating_add(1)
    }

    pub fn intersection(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.min(other.high))
    }

    /// The value within it that is nearest to `value`.
    pub fn nearest(self, value: i128) -> i128 {
        value.min(self.high).max(self.low)
    }

    /// So many of its values that are nearest to zero, or all of them.
    pub fn around_zero(self, count: i128) -> Self {
        let low = (self.nearest(0) - count / 2).min(self.high - count + 1).max(self.low);
        Self::new(low, self.high.min(low + count - 1))
    }

    pub fn times(self, other: Self) -> Self {
        Operator::Multiply.apply(self, other)
    }

    /// For an operation that is monotonic in each argument.
    fn by_corners(self, other: Self, operation: fn(i128, i128) -> i128) -> Self {
        let first = Self::point(operation(self.low, other.low));
        if self.low == self.high && other.low == other.high {
            return first;
        }
        let corners = [(self.low, other.high), (self.high, other.low), (self.high, other.high)];
        let values = corners.map(|(a, b)| operation(a, b));
        values.iter().fold(first, |all, &value| Self::new(all.low.min(value), all.high.max(value)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    /// Also `&&`.
    Min,
    /// Also `||`.
    Max,
    Less,
    Equal,
}

impl Operator {
    /// Results saturate at 128 bits. What is undefined, such as `1 / 0`, may be anything.
    pub fn apply(self, a: Interval, b: Interval) -> Interval {
        match self {
            Self::Add => Interval::new(a.low.saturating_add(b.low), a.high.saturating_add(b.high)),
            Self::Subtract => {
                Interval::new(a.low.saturating_sub(b.high), a.high.saturating_sub(b.low))
            }
            Self::Multiply => a.by_corners(b, i128::saturating_mul),
            Self::Divide | Self::Remainder if b.contains(0) => Interval::ANY,
            Self::Divide => a.by_corners(b, divide_down),
            Self::Remainder => match Self::Divide.apply(a, b) {
                quotient if quotient.exact().is_some() => {
                    Self::Subtract.apply(a, Self::Multiply.apply(quotient, b))
                }
                _ if b.low > 0 => Interval::new(0, b.high - 1),
                _ => Interval::new(b.low + 1, 0),
            },
            Self::Power if b.high < 0 => Interval::ANY,
            Self::Power if a.low >= 0 || a.exact().and(b.exact()).is_some() => {
                a.by_corners(b, power)
            }
            Self::Power => Interval::ANY,
            Self::Min => Interval::new(a.low.min(b.low), a.high.min(b.high)),
            Self::Max => Interval::new(a.low.max(b.low), a.high.max(b.high)),
            Self::Less => Interval::new(a.high < b.low, a.low < b.high),
            Self::Equal => {
                Interval::new(a == b && a.exact().is_some(), !a.intersection(b).is_empty())
            }
        }
    }
}

fn divide_down(a: i128, b: i128) -> i128 {
    let is_rounded_up = a.wrapping_rem(b) != 0 && (a < 0) != (b < 0);
    a.saturating_div(b) - i128::from(is_rounded_up)
}

fn power(base: i128, exponent: i128) -> i128 {
    // Past 128 only the parity matters.
    base.saturating_pow(exponent.clamp(0, 128 + (exponent & 1)) as u32)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Expr {
    Constant(i128),
    Variable(Slot),
    Binary(Operator, Box<[Expr; 2]>),
    /// How often `value` occurs among the `length` elements of a list, a word or a grid.
    Count {
        within: Slot,
        length: Box<Expr>,
        value: Box<Expr>,
    },
    Element(Element),
    ForAll(Box<ForAll>),
    /// The `i` or the `j` of a [`ForAll`].
    FreeIndex(usize),
}

impl Expr {
    pub fn binary(operator: Operator, a: Self, b: Self) -> Self {
        if let (Self::Constant(a), Self::Constant(b)) = (&a, &b)
            && let Some(value) = operator.apply(Interval::point(*a), Interval::point(*b)).exact()
        {
            return Self::Constant(value);
        }
        Self::Binary(operator, Box::new([a, b]))
    }

    pub fn not(self) -> Self {
        Self::binary(Operator::Subtract, Self::Constant(1), self)
    }

    pub fn mentions_free_index(&self, free: usize) -> bool {
        match self {
            Self::FreeIndex(own) => *own == free,
            Self::Binary(_, operands) => operands.iter().any(|it| it.mentions_free_index(free)),
            Self::Element(element) => element.indexes.iter().any(|it| it.mentions_free_index(free)),
            _ => false,
        }
    }

    pub fn has_free_index(&self) -> bool {
        self.mentions_free_index(0) || self.mentions_free_index(1)
    }

    /// Every variable that it mentions.
    pub fn slots(&self) -> Vec<Slot> {
        match self {
            Self::Constant(_) | Self::FreeIndex(_) => Vec::new(),
            Self::Element(Element { within, indexes }) => {
                indexes.iter().flat_map(Self::slots).chain([*within]).collect()
            }
            Self::ForAll(rule) => rule.condition.slots(),
            Self::Variable(slot) => vec![*slot],
            Self::Binary(_, operands) => operands.iter().flat_map(Self::slots).collect(),
            Self::Count { within, value, .. } => [vec![*within], value.slots()].concat(),
        }
    }
}

/// How often each value occurs.
pub(crate) type Histogram = BTreeMap<i128, Interval>;

pub(crate) fn histogram(values: &[i64]) -> Histogram {
    let mut histogram = Histogram::new();
    for &value in values {
        let count = histogram.entry(value.into()).or_default();
        *count = Interval::point(count.low + 1);
    }
    histogram
}

/// What is known of each variable.
pub(crate) struct Environment {
    pub values: Vec<Interval>,
    /// For the variables that a `count` looks in, once their elements are known.
    pub histograms: Vec<Option<Histogram>>,
    /// For the variables that are indexed.
    pub elements: Vec<Elements>,
    pub free_indexes: Cell<[i128; 2]>,
}

impl Environment {
    pub fn new(variables: usize) -> Self {
        Self {
            values: vec![Interval::default(); variables],
            histograms: vec![None; variables],
            elements: vec![Elements::default(); variables],
            free_indexes: Cell::default(),
        }
    }

    #[inline(always)]
    pub fn evaluate(&self, expr: &Expr) -> Interval {
        match expr {
            Expr::Constant(value) => Interval::point(*value),
            Expr::Variable(slot) => self.values[*slot],
            Expr::Binary(operator, operands) => self.combine(*operator, operands),
            Expr::Count { within, length, value } => self.count(*within, length, value),
            Expr::Element(element) => self.element(element),
            Expr::ForAll(rule) => self.for_all(rule),
            Expr::FreeIndex(free) => Interval::point(self.free_indexes.get()[*free]),
        }
    }

    fn combine(&self, operator: Operator, [a, b]: &[Expr; 2]) -> Interval {
        operator.apply(self.evaluate(a), self.evaluate(b))
    }

    fn count(&self, within: Slot, length: &Expr, value: &Expr) -> Interval {
        let unknown = Interval::new(0, self.evaluate(length).high.max(0));
        let Some(histogram) = &self.histograms[within] else { return unknown };
        let value = self.evaluate(value);
        match histogram.range(value.low..).next().filter(|(key, _)| **key <= value.high) {
            None => Interval::point(0),
            Some((_, count)) if value.exact().is_some() => *count,
            Some(_) => unknown,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Operator::*;
    use super::*;

    #[test]
    fn an_interval_holds_the_result_for_each_of_its_values() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let [a, b] = [(); 2].map(|()| {
                let low = rng.i128(-9..=9);
                Interval::new(low, low + rng.i128(0..=5))
            });
            let (x, y) = (rng.i128(a.low..=a.high), rng.i128(b.low..=b.high));
            let quotient = (y != 0).then(|| (x as f64 / y as f64).floor() as i128);
            for (operator, expected) in [
                (Add, Some(x + y)),
                (Subtract, Some(x - y)),
                (Multiply, Some(x * y)),
                (Divide, quotient),
                (Remainder, quotient.map(|quotient| x - quotient * y)),
                (Power, (y >= 0).then(|| x.pow(y as u32))),
                (Min, Some(x.min(y))),
                (Max, Some(x.max(y))),
                (Less, Some((x < y).into())),
                (Equal, Some((x == y).into())),
            ] {
                let exact = operator.apply(Interval::point(x), Interval::point(y)).exact();
                assert_eq!(exact, expected, "{x} {operator:?} {y}");
                assert!(expected.is_none_or(|value| operator.apply(a, b).contains(value)));
            }
        }
    }
}
