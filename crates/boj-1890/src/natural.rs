//! Just enough long arithmetic to count routes: adding and printing.

use std::fmt;
use std::ops::AddAssign;

use itertools::Itertools;

// A power of ten, so that printing needs no division.
const BASE: u64 = 10_u64.pow(18);

/// A whole number of any size; the default is 0.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Natural {
    /// Digits in `BASE`, lowest first, with no leading zero.
    limbs: Vec<u64>,
}

impl From<u128> for Natural {
    fn from(mut value: u128) -> Self {
        let mut limbs = Vec::new();
        while value > 0 {
            limbs.push((value % u128::from(BASE)) as u64);
            value /= u128::from(BASE);
        }
        Natural { limbs }
    }
}

impl Clone for Natural {
    fn clone(&self) -> Self {
        Natural { limbs: self.limbs.clone() }
    }

    // Unlike the derived one, this keeps the allocation when the sweep clears a row.
    fn clone_from(&mut self, source: &Self) {
        self.limbs.clone_from(&source.limbs);
    }
}

impl AddAssign<&Natural> for Natural {
    fn add_assign(&mut self, other: &Natural) {
        let (shared, higher) = other.limbs.split_at(other.limbs.len().min(self.limbs.len()));
        let mut carry = false;
        for (limb, &more) in self.limbs.iter_mut().zip(shared) {
            let sum = *limb + more + u64::from(carry);
            carry = sum >= BASE;
            *limb = if carry { sum - BASE } else { sum };
        }
        self.limbs.extend_from_slice(higher);
        if carry {
            for limb in &mut self.limbs[shared.len()..] {
                *limb += 1;
                if *limb < BASE {
                    return;
                }
                *limb = 0;
            }
            self.limbs.push(1);
        }
    }
}

impl fmt::Display for Natural {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (top, lower) = self.limbs.split_last().unwrap_or((&0, &[]));
        write!(f, "{top}{}", lower.iter().rev().map(|limb| format!("{limb:018}")).join(""))
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    const BASE: u128 = super::BASE as u128;

    #[rstest]
    fn adds_and_prints_as_u128_does(
        #[values(0, 1, BASE - 1, BASE, BASE * BASE - 1, u128::MAX / 2)] a: u128,
        #[values(0, 1, BASE - 1, BASE * BASE - 1, u128::MAX / 2)] b: u128,
    ) {
        let mut sum = Natural::from(a);
        sum += &Natural::from(b);
        assert_eq!(sum.to_string(), (a + b).to_string());
    }
}
