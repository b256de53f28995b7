//! Two uses of Euclid's algorithm. Moduli stay below 2^31, so products fit an `i64`.

/// The multiples of one number modulo another.
pub struct Multiples {
    /// They are exactly the multiples of this.
    pub gcd: i64,
    /// They repeat after this many.
    pub period: i64,
    /// The factor that gives `gcd`.
    inverse: i64,
}

impl Multiples {
    pub fn new(number: i64, modulus: i64) -> Self {
        // Each pair is a remainder, and the factor that gives it.
        let (mut last, mut next) = ((modulus, 0), (number, 1));
        while next.0 != 0 {
            (last, next) = (next, (last.0 % next.0, last.1 - last.0 / next.0 * next.1));
        }
        Multiples { gcd: last.0, period: modulus / last.0, inverse: last.1 }
    }

    /// The least factor, from 0, that gives `target`, which must be a multiple of `gcd`.
    pub fn least_factor(&self, target: i64) -> i64 {
        (target / self.gcd % self.period * self.inverse).rem_euclid(self.period)
    }
}

/// The least of `(start + k * step) % modulus` for k in `0..=steps`, with `start` and `step`
/// in `0..modulus`. The modulus at least halves with each level of recursion.
pub fn lowest_residue(start: i64, step: i64, steps: i64, modulus: i64) -> i64 {
    let end = start + steps * step;
    if 2 * step > modulus {
        // Read backwards, the same values rise by less than half the modulus.
        return lowest_residue(end % modulus, modulus - step, steps, modulus);
    }
    if end < modulus {
        return start;
    }
    // Values rise until they wrap, so the least is the first or one just after a wrap.
    // After the w-th wrap comes (start - w * modulus) mod step: the same question again.
    let after_wrap = (start - modulus).rem_euclid(step);
    start.min(lowest_residue(after_wrap, (-modulus).rem_euclid(step), end / modulus - 1, step))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn least_factor_is_the_first_that_works() {
        for modulus in 1..=24 {
            for number in 1..=2 * modulus {
                let multiples = Multiples::new(number, modulus);
                for target in -modulus..=modulus {
                    let first = (0..modulus).find(|k| (k * number - target) % modulus == 0);
                    let is_multiple = target % multiples.gcd == 0;
                    assert_eq!(is_multiple.then(|| multiples.least_factor(target)), first);
                }
            }
        }
    }

    #[test]
    fn lowest_residue_is_the_least_of_all() {
        for modulus in 1..=24 {
            for (start, step) in (0..modulus * modulus).map(|n| (n / modulus, n % modulus)) {
                let mut least = start;
                for steps in 0..=2 * modulus {
                    least = least.min((start + steps * step) % modulus);
                    assert_eq!(lowest_residue(start, step, steps, modulus), least);
                }
            }
        }
    }
}
