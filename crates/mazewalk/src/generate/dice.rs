//! Random choices that never change.
//!
//! ChaCha8's words are fixed by its specification, but a library may change how it turns them into a range or a
//! shuffle. So only the words are taken from it, and all else is done here.

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};

pub(super) struct Dice(ChaCha8Rng);

impl Dice {
    /// The cipher's key is the seed, low byte first, and then zeros.
    pub fn new(seed: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        Self(ChaCha8Rng::from_seed(key))
    }

    /// A number below `bound`, which is from 1 to 2^32 - 1, each equally likely.
    ///
    /// It is the high half of a word times the bound. The 2^32 mod `bound` words that would favour some results show
    /// in the low half, and are drawn again (Lemire's method).
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        let bound = bound as u32;
        loop {
            let product = u64::from(self.0.next_u32()) * u64::from(bound);
            if product as u32 >= bound || product as u32 >= bound.wrapping_neg() % bound {
                return (product >> 32) as usize;
            }
        }
    }
}

/// A share of a count, to the nearest whole number.
pub(super) fn portion(count: usize, share: f64) -> usize {
    (count as f64 * share).round() as usize
}

/// Takes an exact number of things as they go by, with every such set equally likely (selection sampling).
pub(super) struct Sample {
    wanted: usize,
    left: usize,
}

impl Sample {
    /// If more are wanted than there are, it takes all.
    pub fn new(wanted: usize, among: usize) -> Self {
        Self { wanted, left: among }
    }

    pub fn takes_next(&mut self, dice: &mut Dice) -> bool {
        let taken = dice.below(self.left) < self.wanted;
        self.wanted -= usize::from(taken);
        self.left -= 1;
        taken
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_words_are_those_of_chacha8() {
        // The key stream of the all-zero key and nonce.
        let mut dice = Dice::new(0);
        let bytes: Vec<u8> = (0..4).flat_map(|_| dice.0.next_u32().to_le_bytes()).collect();
        assert_eq!(hex::encode(bytes), "3e00ef2f895f40d67f5bb8e81f09a5a1");
    }

    #[test]
    fn a_large_bound_favours_no_result() {
        // Without the second draw, half of these would be multiples of three.
        let mut dice = Dice::new(1);
        let multiples = (0..30_000).filter(|_| dice.below(3 << 30).is_multiple_of(3)).count();
        assert!((9_600..10_400).contains(&multiples), "{multiples}");
    }
}
