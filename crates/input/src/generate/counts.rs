//! Changes a list, a word or a grid so that the `count`s in later rules can hold.

use std::collections::BTreeMap;

use grid_core::Size;

use super::nearest::nearest;
use super::{Draw, Stop, Writer};
use crate::expr::{Histogram, Interval, Slot, histogram};
use crate::syntax::Step;

/// How many elements are to have each value.
type Targets = BTreeMap<i128, i128>;

impl Writer<'_> {
    /// `candidate` is the variable, with its own value. Elements outside `range` stay as they are.
    pub(super) fn fit_counts(
        &mut self,
        candidate: (Slot, Interval),
        values: &mut [i64],
        range: Interval,
        rest: &[Step],
    ) -> Draw<()> {
        let counted = &self.description.variables[candidate.0].counted;
        let evaluated = counted.iter().filter_map(|it| self.environment.evaluate(it).exact());
        let mut open: Vec<_> = evaluated.filter(|&it| range.contains(it)).collect();
        if open.is_empty() {
            self.environment.histograms[candidate.0] = None;
            return Ok(());
        }
        open.sort_unstable();
        open.dedup();
        let is_all_counted = open.len() as i128 == range.len();
        let mut counts = histogram(values);
        let mut left = values.iter().filter(|&&it| range.contains(it.into())).count() as i128;
        let mut targets = Targets::new();
        while let Some(value) = open.pop() {
            let present = counts.get(&value).map_or(0, |count| count.low);
            let least = if is_all_counted && open.is_empty() { left } else { 0 };
            let target = nearest(present, Interval::new(least, left), |count| {
                let others_least =
                    if is_all_counted && open.len() == 1 { left - count.high } else { 0 };
                let others = Interval::new(others_least, left - count.low);
                counts.extend(open.iter().map(|&other| (other, others)).chain([(value, count)]));
                self.may_have(&mut counts, candidate, rest)
            });
            let target = target.ok_or(Stop::Stuck(self.place))?;
            counts = histogram(values);
            targets.insert(value, target);
            counts.extend(targets.iter().map(|(&value, &count)| (value, Interval::point(count))));
            left -= target;
        }
        self.rewrite(values, range, targets);
        self.environment.histograms[candidate.0] = None;
        Ok(())
    }

    fn may_have(
        &mut self,
        counts: &mut Histogram,
        candidate: (Slot, Interval),
        rest: &[Step],
    ) -> bool {
        self.environment.histograms[candidate.0] = Some(std::mem::take(counts));
        let is_possible = self.look_ahead(Some(candidate), rest, 0).is_ok();
        *counts = self.environment.histograms[candidate.0].take().unwrap_or_default();
        is_possible
    }

    /// Changes as few elements as it takes, at random places.
    fn rewrite(&mut self, values: &mut [i64], range: Interval, mut missing: Targets) {
        let mut order: Vec<_> =
            (0..values.len()).filter(|&at| range.contains(values[at].into())).collect();
        self.rng.shuffle(&mut order);
        let (mut surplus, mut uncounted) = (Vec::new(), Vec::new());
        for at in order {
            match missing.get_mut(&values[at].into()) {
                Some(0) => surplus.push(at),
                Some(count) => *count -= 1,
                None => uncounted.push(at),
            }
        }
        for (&value, &count) in &missing {
            for _ in 0..count {
                surplus.pop().or_else(|| uncounted.pop()).inspect(|&at| values[at] = value as i64);
            }
        }
        let other = (range.low..=range.high).find(|value| !missing.contains_key(value));
        surplus.into_iter().for_each(|at| values[at] = other.unwrap_or(range.low) as i64);
    }

    pub(super) fn keep_elements(&mut self, slot: Slot, size: Size, values: &[i64]) {
        self.environment.keep_elements(&self.description.variables[slot], slot, size, values);
    }
}
