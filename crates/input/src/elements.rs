//! Elements by index, as in `a[i + 1]`, and rules that hold at every index.

use std::ops::RangeInclusive;

use grid_core::Size;

use crate::expr::{Environment, Expr, Interval, Operator, Slot, histogram};
use crate::syntax::Variable;

/// A rule with more instances than this is taken to hold in a case, and is never generated.
const MAX_INSTANCES: i128 = 25_000_000;

/// `within[indexes]`, from 1. A grid has two indexes, and a character is its place in the alphabet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Element {
    pub within: Slot,
    pub indexes: Vec<Expr>,
}

/// A condition on `i`, `j` or both, which are [`Expr::FreeIndex`] 0 and 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ForAll {
    pub condition: Expr,
    /// All that it mentions. An instance counts where each of them exists.
    pub elements: Vec<Element>,
}

/// What is known of the elements of a list, a word or a grid.
#[derive(Clone, Default)]
pub(crate) struct Elements {
    /// `None` until it is drawn or read.
    pub size: Option<Size>,
    pub values: Vec<Interval>,
    /// Holds them all.
    pub range: Interval,
}

impl Elements {
    pub fn unknown(range: Interval) -> Self {
        Self { size: None, values: Vec::new(), range }
    }

    pub fn filled(size: Size, range: Interval) -> Self {
        Self { size: Some(size), values: vec![range; size.area()], range }
    }

    pub fn of(size: Size, values: &[i64]) -> Self {
        let values = values.iter().map(|&value| Interval::point(value)).collect();
        Self { size: Some(size), values, range: Interval::I64 }
    }

    /// Makes a list one longer.
    pub fn push(&mut self, value: Interval) {
        self.values.push(value);
        self.size = Some(Size { rows: 1, cols: self.values.len() });
    }

    /// For each of so many indexes, how many values it can take.
    fn lengths(&self, indexes: usize) -> impl Iterator<Item = usize> {
        let Size { rows, cols } = self.size.unwrap_or(Size { rows: 0, cols: 0 });
        [rows, cols].into_iter().skip(2 - indexes)
    }
}

#[derive(PartialEq)]
enum Place {
    At(usize),
    Outside,
    Unknown,
}

impl Environment {
    /// Keeps what the rules on this variable need to know of its elements.
    pub(crate) fn keep_elements(
        &mut self,
        variable: &Variable,
        slot: Slot,
        size: Size,
        values: &[i64],
    ) {
        if !variable.counted.is_empty() {
            self.histograms[slot] = Some(histogram(values));
        }
        if variable.is_indexed {
            self.elements[slot] = Elements::of(size, values);
        }
    }

    /// Forgets them, for a variable that is still to come.
    pub(crate) fn forget_elements(&mut self, slot: Slot, range: Interval) {
        (self.histograms[slot], self.elements[slot]) = (None, Elements::unknown(range));
    }

    /// An element that does not exist, such as the one before the first, counts as 0.
    pub(crate) fn element(&self, element: &Element) -> Interval {
        let elements = &self.elements[element.within];
        match self.place_of(element) {
            Place::At(offset) => elements.values[offset],
            Place::Outside => Interval::point(0),
            Place::Unknown if element.indexes.iter().any(Expr::has_free_index) => elements.range,
            Place::Unknown => Interval::new(elements.range.low.min(0), elements.range.high.max(0)),
        }
    }

    pub(crate) fn for_all(&self, rule: &ForAll) -> Interval {
        if rule.elements.iter().any(|it| self.elements[it.within].size.is_none()) {
            return Interval::new(0, 1);
        }
        let ranges = [0, 1].map(|free| self.range_of(rule, free));
        if ranges.iter().map(|range| range.end()).product::<i128>() > MAX_INSTANCES {
            return Interval::point(1);
        }
        self.over(rule, ranges, &mut 0)
    }

    /// Whether the instances that mention one element may hold. They are added to `steps`.
    pub(crate) fn may_hold_at(
        &self,
        rule: &Expr,
        within: Slot,
        offset: usize,
        steps: &mut usize,
    ) -> bool {
        let Expr::ForAll(rule) = rule else { return self.evaluate(rule).high >= 1 };
        self.instances_at(rule, within, offset)
            .all(|ranges| self.over(rule, ranges, steps).high >= 1)
    }

    /// The values that a rule leaves an element, as far as it compares that element directly.
    /// A search would find these too, but in many steps.
    pub(crate) fn allowed_at(&self, rule: &Expr, within: Slot, offset: usize) -> Interval {
        let Expr::ForAll(rule) = rule else { return Interval::I64 };
        let mut allowed = Interval::I64;
        for [is, js] in self.instances_at(rule, within, offset) {
            self.free_indexes.set([*is.end(), *js.end()]);
            if !is.is_empty() && !js.is_empty() && self.is_instance(rule) {
                allowed =
                    allowed.intersection(self.allowed_by(&rule.condition, true, within, offset));
            }
        }
        allowed
    }

    fn allowed_by(&self, condition: &Expr, holds: bool, within: Slot, offset: usize) -> Interval {
        let Expr::Binary(operator, operands) = condition else { return Interval::I64 };
        let is_it = |side: &Expr| matches!(side, Expr::Element(it) if it.within == within && self.place_of(it) == Place::At(offset));
        let of = |part, holds| self.allowed_by(part, holds, within, offset);
        let up_to = |end: &Expr, gap| Interval {
            high: self.evaluate(end).high.saturating_sub(gap),
            ..Interval::I64
        };
        let from = |end: &Expr, gap| Interval {
            low: self.evaluate(end).low.saturating_add(gap),
            ..Interval::I64
        };
        match (operator, &**operands, holds) {
            (Operator::Subtract, [_, negated], _) => of(negated, !holds),
            (Operator::Min, [a, b], true) => of(a, true).intersection(of(b, true)),
            (Operator::Less, [a, b], true) if is_it(a) => up_to(b, 1),
            (Operator::Less, [a, b], true) if is_it(b) => from(a, 1),
            (Operator::Less, [a, b], false) if is_it(a) => from(b, 0),
            (Operator::Less, [a, b], false) if is_it(b) => up_to(a, 0),
            (Operator::Equal, [own, other] | [other, own], true) if is_it(own) => {
                self.evaluate(other)
            }
            _ => Interval::I64,
        }
    }

    /// For each mention of a list, the values of `i` and `j` at which it is the element at `offset`.
    fn instances_at(
        &self,
        rule: &ForAll,
        within: Slot,
        offset: usize,
    ) -> impl Iterator<Item = [RangeInclusive<i128>; 2]> {
        let cols = self.elements[within].size.map_or(1, |size| size.cols);
        let place = [offset / cols, offset % cols].map(|index| index as i128 + 1);
        rule.elements.iter().filter(move |it| it.within == within).map(
            move |Element { indexes, .. }| {
                [0, 1].map(|free| {
                    let mut places = indexes.iter().zip(&place[2 - indexes.len()..]);
                    match places.find_map(|(index, &at)| self.solve(index, free, at)) {
                        Some(value) => value.max(1)..=value,
                        None => self.range_of(rule, free),
                    }
                })
            },
        )
    }

    /// Whether each element exists, at the current `i` and `j`.
    fn is_instance(&self, rule: &ForAll) -> bool {
        rule.elements.iter().all(|it| self.place_of(it) != Place::Outside)
    }

    /// The value of a free index at which `index` is `target`, if it is linear in that one alone.
    fn solve(&self, index: &Expr, free: usize, target: i128) -> Option<i128> {
        let at = |value| {
            self.free_indexes.set(if free == 0 { [value, 0] } else { [0, value] });
            self.evaluate(index).exact()
        };
        if !index.mentions_free_index(free) || index.mentions_free_index(1 - free) {
            return None;
        }
        let start = at(0)?;
        match at(1)?.checked_sub(start)? {
            1 => target.checked_sub(start),
            slope => target.checked_sub(start)?.checked_div(slope),
        }
    }

    fn over(
        &self,
        rule: &ForAll,
        [is, js]: [RangeInclusive<i128>; 2],
        steps: &mut usize,
    ) -> Interval {
        let mut all = Interval::point(1);
        for indexes in is.flat_map(|i| js.clone().map(move |j| [i, j])) {
            self.free_indexes.set(indexes);
            *steps += 1;
            if self.is_instance(rule) {
                let holds = self.evaluate(&rule.condition);
                all = Interval::new(all.low.min(holds.low), all.high.min(holds.high));
                if all.high < 1 {
                    break;
                }
            }
        }
        all
    }

    /// It goes one past the longest list, for the sake of `a[i - 1]`.
    fn range_of(&self, rule: &ForAll, free: usize) -> RangeInclusive<i128> {
        let mut last = 1;
        for Element { within, indexes } in &rule.elements {
            for (index, length) in indexes.iter().zip(self.elements[*within].lengths(indexes.len()))
            {
                if index.mentions_free_index(free) {
                    last = last.max(length as i128 + 1);
                }
            }
        }
        1..=last
    }

    fn place_of(&self, Element { within, indexes }: &Element) -> Place {
        let elements = &self.elements[*within];
        let mut offset = 0;
        for (index, length) in indexes.iter().zip(elements.lengths(indexes.len())) {
            match self.evaluate(index).exact() {
                Some(..=0) => return Place::Outside,
                Some(index) if index <= length as i128 => {
                    offset = offset * length + index as usize - 1
                }
                Some(_) if elements.size.is_some() => return Place::Outside,
                _ => return Place::Unknown,
            }
        }
        Place::At(offset)
    }
}
