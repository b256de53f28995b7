//! Draws numbers, and tables of them.

use grid_core::Size;

use super::blocks::Value;
use super::indexed::Sequence;
use super::nearest::nearest;
use super::proposals::prime_near;
use super::{Draw, SINGLE, Stop, Writer};
use crate::choices::Extent;
use crate::expr::{Expr, Interval};
use crate::primes::is_prime;
use crate::shape::{Pattern, Rounds, Sizes};
use crate::syntax::{Bounds, Number, Role, Step, Table, Variable};

/// What a test for a prime counts for among an input's steps.
const PRIME_TEST_STEPS: usize = 3;

impl Writer<'_> {
    pub(super) fn number(&mut self, number: &Number, rest: &[Step]) -> Draw<()> {
        let value = self.draw(number, rest)?;
        if !number.order.is_free() {
            self.pending.push((number.slot, Value::Number(value.into())));
        }
        self.output.number(value, number.decimals);
        self.assign(number.slot, value.into())
    }

    /// A value that leaves `rest` possible.
    pub(super) fn draw(&mut self, number: &Number, rest: &[Step]) -> Draw<i64> {
        let range = self.range_in_this_round(number)?;
        let is_choice = self.recorder.is_some() && !number.is_fixed();
        let replayed = is_choice.then(|| self.replayed(SINGLE, range)).flatten();
        let mut proposed = match replayed {
            Some(replayed) => replayed[0].into(),
            None => range.nearest(self.propose_number(number, range)),
        };
        if number.order.is_distinct {
            proposed = self.histories[number.slot].numbers.free_near(proposed, range);
        }
        let is_free = !number.is_prime && number.order.is_free() && self.recorder.is_none();
        if self.is_hasty
            && is_free
            && self.list_rules.is_none()
            && !self.description.variables[number.slot].role.is_size()
        {
            return Ok(proposed as i64);
        }
        let preferred = self.preferred_size(number, range, proposed, rest);
        let Some(value) =
            preferred.or_else(|| self.legal_near(number, proposed, range, rest, |_| 0))
        else {
            let blocked = |values| self.look_ahead(Some((number.slot, values)), rest, 0).err();
            let place = [range, Interval::point(proposed)].into_iter().find_map(blocked);
            return Err(Stop::Stuck(place.unwrap_or(self.place)));
        };
        self.recorded_at[number.slot] =
            is_choice.then(|| self.record(SINGLE, &[value as i64], range));
        Ok(value as i64)
    }

    #[inline(always)]
    pub(super) fn range(&self, Bounds { low, high }: &Bounds) -> Draw<Interval> {
        let range = Interval::new(self.value(low)?, self.value(high)?).intersection(Interval::I64);
        if range.is_empty() { Err(Stop::Stuck(self.place)) } else { Ok(range) }
    }

    #[inline(always)]
    fn range_in_this_round(&self, number: &Number) -> Draw<Interval> {
        let mut range = self.range(&number.bounds)?;
        // The search would find this too, but in many steps.
        for term in &self.description.variables[number.slot].terms {
            if term.amount == Expr::Variable(number.slot) {
                range.high = range.nearest(self.allowances[term.sum]);
            }
        }
        if number.order.is_sorted {
            let gap = i128::from(number.order.is_distinct);
            if let Some(last) = self.histories[number.slot].last_number {
                range.low = range.low.max(last + gap);
            }
            range.high =
                range.nearest(range.high - gap * self.round.remaining() as i128).min(range.high);
        }
        if range.is_empty() { Err(Stop::Stuck(self.place)) } else { Ok(range) }
    }

    /// In a large input, a size that leaves later sizes the room that the shape wants for them.
    fn preferred_size(
        &mut self,
        number: &Number,
        range: Interval,
        proposed: i128,
        rest: &[Step],
    ) -> Option<i128> {
        if self.smallness.is_some() || self.retries >= 2 {
            return None;
        }
        match (self.description.variables[number.slot].role, self.shape.rounds) {
            (Role::Size, _) if self.shape.sizes == Sizes::Balanced => {
                self.legal_near(number, proposed, range, rest, |values| values.low)
            }
            (Role::TestCount | Role::RoundCount, Rounds::Some) => {
                let most = self.legal_near(number, proposed, range, rest, |_| 0)?;
                self.legal_near(number, most.max(0).isqrt(), range, rest, |_| 0)
            }
            (Role::TestCount, Rounds::Usual | Rounds::Few) | (Role::RoundCount, Rounds::Few) => {
                let range = Interval::new(range.nearest(1), range.high);
                let full = self.legal_near(number, proposed, range, rest, |_| i128::MAX);
                full.or_else(|| self.legal_near(number, 1, range, rest, |_| 0))
            }
            _ => None,
        }
    }

    fn legal_near(
        &mut self,
        number: &Number,
        proposed: i128,
        range: Interval,
        rest: &[Step],
        least_later_size: fn(Interval) -> i128,
    ) -> Option<i128> {
        let (slot, variable) = (number.slot, &self.description.variables[number.slot]);
        let looks_ahead = variable.is_mentioned && (!self.is_hasty || variable.role.is_size());
        nearest(proposed, range, |values| {
            self.steps += if number.is_prime { PRIME_TEST_STEPS } else { 0 };
            let is_composite =
                number.is_prime && (values.high < 2 || !values.exact().is_none_or(is_prime));
            let is_taken = number.order.is_distinct && self.histories[slot].numbers.covers(values);
            if let Some((list, rules)) = self.list_rules.take() {
                let may_be = self.may_be(&rules, list, self.round.index, values);
                self.list_rules = Some((list, rules));
                if !may_be {
                    return false;
                }
            }
            let mut look_ahead =
                || self.look_ahead(Some((slot, values)), rest, least_later_size(values));
            !is_composite && !is_taken && (!looks_ahead || look_ahead().is_ok())
        })
    }

    pub(super) fn table(
        &mut self,
        Table { element, rows, cols }: &Table,
        rest: &[Step],
    ) -> Draw<()> {
        let height = rows.as_ref().map_or(Ok(1), |rows| self.length(rows))?;
        let size = Size { rows: height, cols: self.length(cols)? };
        let (values, position) = self.elements(element, size, None, rest)?;
        self.link(cols, Extent::Cols(position));
        if let Some(rows) = rows {
            self.link(rows, Extent::Rows(position));
            self.output.end_line();
        }
        for row in 0..size.rows {
            self.output.open_line();
            for part in values[row * size.cols..][..size.cols].chunks(4096) {
                part.iter().for_each(|&value| self.output.number(value, element.decimals));
                self.ensure_within_limits()?;
            }
            if rows.is_some() {
                self.output.end_line();
            }
        }
        self.assign(element.slot, total(&values))
    }

    /// The values of a table, and their position in the record. They are the shape's, unless some
    /// are `proposed`.
    pub(super) fn elements(
        &mut self,
        element: &Number,
        size: Size,
        proposed: Option<Vec<i64>>,
        rest: &[Step],
    ) -> Draw<(Vec<i64>, usize)> {
        let count = size.rows.saturating_mul(size.cols);
        self.reserve(count)?;
        let range = if count == 0 { Interval::point(0) } else { self.range(&element.bounds)? };
        let needed = if element.order.is_distinct { count } else { 1 };
        if range.len() < needed as i128 {
            return Err(Stop::Stuck(self.place));
        }
        let Variable { counted, terms, is_summed, is_indexed, .. } =
            &self.description.variables[element.slot];
        let has_total = *is_summed || !terms.is_empty();
        let mut is_made_distinct = false;
        let mut values = self.replayed(size, range).or(proposed).unwrap_or_else(|| {
            let (pattern, range) = (self.shape.lists, self.narrowed(element.slot, range, needed));
            let is_shuffled = element.order.is_distinct && pattern == Pattern::Random;
            let pattern = if is_shuffled { Pattern::Ascending } else { pattern };
            let mut values = self.propose_list(pattern, range, count);
            if is_shuffled {
                // Now they are sorted, which makes this quick.
                make_distinct(&mut values, range);
                is_made_distinct = counted.is_empty() && !has_total;
                self.rng.shuffle(&mut values);
            }
            values
        });

        let slot = element.slot;
        let totals = Interval::point(count as i128).times(range);
        self.environment.forget_elements(slot, range);
        self.fit_counts((slot, totals), &mut values, range, rest)?;
        if has_total {
            let may_hold = |totals| self.look_ahead(Some((slot, totals)), rest, 0).is_ok();
            let allowed =
                nearest(total(&values), totals, may_hold).ok_or(Stop::Stuck(self.place))?;
            let end = if allowed < total(&values) { range.low } else { range.high };
            scale_towards(&mut values, end, allowed);
        }
        match (element.is_prime, element.order.is_distinct) {
            (true, true) => {
                make_distinct_primes(&mut values, range).ok_or(Stop::Stuck(self.place))?
            }
            (true, false) => make_prime(&mut values, range).ok_or(Stop::Stuck(self.place))?,
            (false, true) if !is_made_distinct => make_distinct(&mut values, range),
            _ => {}
        }
        if element.order.is_sorted {
            values.sort_unstable();
        }
        self.fit_indexed(
            Sequence { slot, size, range, order: element.order },
            totals,
            &mut values,
            rest,
        )?;
        if element.is_prime && *is_indexed && !values.iter().all(|&it| is_prime(it.into())) {
            return Err(Stop::Stuck(self.place));
        }
        self.keep_elements(slot, size, &values);
        let position = self.record(size, &values, range);
        Ok((values, position))
    }
}

fn total(values: &[i64]) -> i128 {
    values.iter().copied().map(i128::from).sum()
}

/// Shrinks each value's distance from `end` by one factor, until they add up to `allowed`.
fn scale_towards(values: &mut [i64], end: i128, allowed: i128) {
    let at_end = end * values.len() as i128;
    let (mut excess, mut room) = ((total(values) - at_end).abs(), (allowed - at_end).abs());
    for value in values {
        if excess <= room {
            return;
        }
        let offset = i128::from(*value) - end;
        let scaled = (offset.abs().saturating_mul(room) / excess).min(offset.abs());
        (excess, room) = (excess - offset.abs(), room - scaled);
        *value = (end + offset.signum() * scaled) as i64;
    }
}

fn make_prime(values: &mut [i64], range: Interval) -> Option<()> {
    for run in values.chunk_by_mut(|a, b| a == b) {
        run.fill(prime_near(run[0].into(), range)? as i64);
    }
    Some(())
}

/// Moves equal values apart. Which of two values is smaller stays as it is.
fn make_distinct(values: &mut [i64], range: Interval) {
    let mut ranked: Vec<_> = values.iter().copied().zip(0..).collect();
    ranked.sort_unstable();
    let mut least = range.low;
    for (rank, &(value, index)) in ranked.iter().enumerate() {
        let most = range.high - (ranked.len() - 1 - rank) as i128;
        let value = Interval::new(least, most).nearest(value.into());
        (values[index], least) = (value as i64, value + 1);
    }
}

/// Each value moves up to a free prime. Those that pass the range then push the others down.
fn make_distinct_primes(values: &mut [i64], range: Interval) -> Option<()> {
    let mut ranked: Vec<_> = values.iter().copied().map(i128::from).zip(0..).collect();
    ranked.sort_unstable();
    let mut least = range.low.max(2);
    for (value, _) in &mut ranked {
        *value = (least.max(*value)..=range.high).find(|&it| is_prime(it)).unwrap_or(range.high);
        least = *value + 1;
    }
    let mut most = range.high;
    for &(value, index) in ranked.iter().rev() {
        let prime = (range.low.max(2)..=most.min(value)).rev().find(|&it| is_prime(it))?;
        (values[index], most) = (prime as i64, prime - 1);
    }
    Some(())
}
