//! Counts the routes through a block: each pattern carries the number of partial routes that have it.
//!
//! A route makes exactly one choice at each step, so it is counted once. The numbers are exact: they lie side by
//! side in one array, and all gain a digit when one of them needs it.

use num_bigint::BigUint;

use super::block::Block;
use super::edge::{Pattern, Patterns};
use super::plan;
use crate::error::Result;
use crate::limits::{Meter, held};

pub(super) fn count(block: &Block, order: &[usize], meter: &mut Meter) -> Result<BigUint> {
    let (mut patterns, mut before) = (Patterns::default(), Vec::new());
    let (mut sums, mut counts) = (Numbers { digits: vec![1], width: 1 }, Numbers { digits: Vec::new(), width: 1 });
    patterns.number(Pattern::default());
    for step in plan::steps(block, order) {
        patterns.turn(&mut before);
        std::mem::swap(&mut sums, &mut counts);
        sums.digits.clear();
        sums.width = counts.width;
        for (&pattern, count) in before.iter().zip(counts.digits.chunks_exact(counts.width)) {
            step.apply(pattern, |_, next| sums.add(patterns.number(next), count));
            if meter.due(count.len()) {
                let bytes = patterns.bytes() + held(&before) + held(&sums.digits) + held(&counts.digits);
                meter.check(step.progress, block.bytes + bytes)?;
            }
        }
    }
    // The edge is now empty, so there is one pattern at most.
    Ok(BigUint::from_bytes_le(&Vec::from_iter(sums.digits.iter().flat_map(|digit| digit.to_le_bytes()))))
}

/// Numbers of `width` digits in base 2^64, the lowest digit first.
struct Numbers {
    digits: Vec<u64>,
    width: usize,
}

impl Numbers {
    /// Adds to a number, or to a new one just past the last.
    #[inline]
    fn add(&mut self, number: usize, amount: &[u64]) {
        let first = number * self.width;
        if first == self.digits.len() {
            self.digits.extend((0..self.width).map(|at| amount.get(at).copied().unwrap_or(0)));
            return;
        }
        let mut carry = false;
        for (at, digit) in self.digits[first..first + self.width].iter_mut().enumerate() {
            (*digit, carry) = digit.carrying_add(amount.get(at).copied().unwrap_or(0), carry);
        }
        if carry {
            self.widen();
            self.digits[(number + 1) * self.width - 1] = 1;
        }
    }

    #[cold]
    fn widen(&mut self) {
        let (numbers, old) = (self.digits.len() / self.width, self.width);
        self.width += 1;
        self.digits.resize(numbers * self.width, 0);
        for number in (0..numbers).rev() {
            self.digits.copy_within(number * old..(number + 1) * old, number * self.width);
            self.digits[number * self.width + old] = 0;
        }
    }
}
