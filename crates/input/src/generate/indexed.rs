//! Changes a list, a word or a grid so that the rules on its elements hold.
//!
//! A pass from the back narrows each element to the values that leave the later ones possible. A
//! pass from the front then gives each the legal value that is nearest to its proposed one.

use std::collections::HashMap;

use grid_core::Size;

use super::nearest::nearest;
use super::{Draw, Stop, Writer};
use crate::elements::Elements;
use crate::expr::{Expr, Interval, Slot};
use crate::syntax::{Item, Order, Step};

/// An element may take this many instances of its rules for nothing. A rule on all pairs takes more.
const FREE_STEPS: usize = 200;

/// A list, a word or a grid that is being drawn.
pub(super) struct Sequence {
    pub slot: Slot,
    pub size: Size,
    /// Elements outside it, such as a grid's marks, stay as they are.
    pub range: Interval,
    pub order: Order,
}

impl Writer<'_> {
    /// `own` is the variable's own value: a word's length, or what a list may add up to.
    pub(super) fn fit_indexed(
        &mut self,
        Sequence { slot, size, range, order }: Sequence,
        own: Interval,
        values: &mut [i64],
        rest: &[Step],
    ) -> Draw<()> {
        let variable = &self.description.variables[slot];
        if !variable.is_indexed {
            return Ok(());
        }
        let rules = self.rules_on(slot, own, range, rest)?;
        let (stuck, gap) = (Stop::Stuck(self.place), i128::from(order.is_distinct));
        self.environment.elements[slot] = Elements::filled(size, range);
        let mut later = Interval::point(0);
        for at in (0..values.len()).rev() {
            let mut options =
                if range.contains(values[at].into()) { range } else { Interval::point(values[at]) };
            if order.is_sorted && at + 1 < values.len() {
                options.high =
                    options.high.min(self.environment.elements[slot].values[at + 1].high - gap);
            }
            options = self.allowed(&rules, slot, at, options);
            let mut end = |end| nearest(end, options, |it| self.may_be(&rules, slot, at, it));
            let options =
                Interval::new(end(options.low).ok_or(stuck)?, end(options.high).ok_or(stuck)?);
            self.environment.elements[slot].values[at] = options;
            later = Interval::new(later.low + options.low, later.high + options.high);
            self.ensure_within_limits()?;
        }

        let has_swaps = order.is_distinct && !order.is_sorted;
        let mut places: HashMap<i64, usize> = HashMap::new();
        if has_swaps {
            places.extend(values.iter().copied().zip(0..));
        }
        let mut earlier = 0;
        for at in 0..values.len() {
            let mut options = self.environment.elements[slot].values[at];
            later = Interval::new(later.low - options.low, later.high - options.high);
            if order.is_sorted && at > 0 {
                options.low = options.low.max(i128::from(values[at - 1]) + gap);
            }
            options = self.allowed(&rules, slot, at, options);
            let value = nearest(values[at].into(), options, |it| {
                if variable.is_summed {
                    let total =
                        Interval::new(earlier + it.low + later.low, earlier + it.high + later.high);
                    self.environment.values[slot] = total;
                }
                self.may_be(&rules, slot, at, it)
            });
            let value = value.ok_or(stuck)? as i64;
            // A value that is taken trades places, and the rules are checked again when they come.
            if has_swaps && value != values[at] {
                places.remove(&values[at]);
                if let Some(other) = places.insert(value, at) {
                    values[other] = values[at];
                    places.insert(values[at], other);
                }
            }
            (values[at], earlier) = (value, earlier + i128::from(value));
            self.environment.elements[slot].values[at] = Interval::point(value);
            self.ensure_within_limits()?;
        }
        Ok(())
    }

    /// The conditions in `rest` that mention a variable. All that comes before them gets its range.
    pub(super) fn rules_on(
        &mut self,
        slot: Slot,
        own: Interval,
        range: Interval,
        rest: &[Step],
    ) -> Draw<Vec<Expr>> {
        self.environment.forget_elements(slot, range);
        self.look_ahead(Some((slot, own)), rest, 0).map_err(Stop::Stuck)?;
        let condition = |step: &Step| match &step.item {
            Item::Require(condition) if condition.slots().contains(&slot) => {
                Some(condition.clone())
            }
            _ => None,
        };
        Ok(rest.iter().filter_map(condition).collect())
    }

    fn allowed(&mut self, rules: &[Expr], slot: Slot, at: usize, options: Interval) -> Interval {
        self.environment.elements[slot].values[at] = options;
        rules.iter().fold(options, |all, rule| {
            all.intersection(self.environment.allowed_at(rule, slot, at))
        })
    }

    /// Whether the rules may hold, with one of these values for the element at this offset.
    pub(super) fn may_be(
        &mut self,
        rules: &[Expr],
        slot: Slot,
        at: usize,
        values: Interval,
    ) -> bool {
        self.environment.elements[slot].values[at] = values;
        let mut steps = 0;
        let may_hold =
            rules.iter().all(|it| self.environment.may_hold_at(it, slot, at, &mut steps));
        self.steps += steps.saturating_sub(FREE_STEPS);
        may_hold
    }
}
