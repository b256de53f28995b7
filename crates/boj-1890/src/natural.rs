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

impl From<u64> for Natural {
    fn from(value: u64) -> Self {
        let mut limbs = vec![value % BASE, value / BASE];
        while limbs.last() == Some(&0) {
            limbs.pop();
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
