//! What the swept part of a route looks like from the edge of the sweep.
//!
//! The swept part is some pieces of path. To finish it, one need know only this of each junction on the edge: that it
//! is unused, that it is passed through, or that a piece ends there and where that piece's other end is. Partial
//! routes with the same pattern can be finished in exactly the same ways, so one number stands for them all.
//!
//! The entry and the exit each begin as the end of a piece that comes from outside. No piece may close on itself, and
//! no junction is swept with a piece ending at it. So when all are swept, the pieces are one path between those two.

use std::hint::select_unpredictable;

/// How many junctions a pattern has room for.
pub(super) const SLOTS: usize = 25;

/// A junction's place in a pattern, from 1. As a mark, it is where the piece's other end is.
pub(super) type Slot = u8;
pub(super) const UNUSED: u8 = 0;
const OUTSIDE: u8 = 30;
pub(super) const PASSED: u8 = 31;

/// The lowest bit of every slot.
const ONES: u128 = ((1 << (5 * SLOTS)) - 1) / 31;

/// For each mark, the bits of the slot that it names, if any; and the mark repeated in every slot.
static BITS: [(u128, u128); 32] = {
    let (mut bits, mut mark) = ([(0, 0); 32], 1);
    while mark < 32 {
        bits[mark] = (if mark <= SLOTS { 31 << (5 * (mark - 1)) } else { 0 }, ONES * mark as u128);
        mark += 1;
    }
    bits
};

/// A mark of five bits for each slot.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Pattern(u128);

impl Pattern {
    #[inline]
    pub fn get(self, slot: Slot) -> u8 {
        (self.0 >> (5 * (slot - 1))) as u8 & 31
    }

    #[inline]
    pub fn with(self, slot: Slot, mark: u8) -> Self {
        Self(self.0 ^ (self.0 ^ BITS[usize::from(mark & 31)].1) & BITS[usize::from(slot & 31)].0)
    }

    /// With a piece from outside ending at `slot`.
    pub fn with_end(self, slot: Slot) -> Self {
        self.with(slot, OUTSIDE)
    }

    #[inline]
    pub fn merge(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Lays a path between two junctions. That is not allowed if one is already passed or it would close a loop.
    #[inline]
    pub fn join(self, [one, other]: [Slot; 2]) -> (Self, bool) {
        let marks = [self.get(one), self.get(other)];
        let allowed = (marks[0] != PASSED) & (marks[1] != PASSED) & (marks[0] != other);
        let far = |slot, mark| select_unpredictable(mark == UNUSED, slot, mark);
        let ends = [far(one, marks[0]), far(other, marks[1])];
        (self.with(one, PASSED).with(other, PASSED).with(ends[0], ends[1]).with(ends[1], ends[0]), allowed)
    }

    /// Which slots are in use, apart from those that are passed in `ignored`.
    #[inline]
    pub fn outline(self, ignored: Self) -> Self {
        let bits = self.0 & !ignored.0;
        Self((bits | bits >> 1 | bits >> 2 | bits >> 3 | bits >> 4) & ONES)
    }

    /// How many slots are passed, where the others are unused.
    pub fn passed(self) -> u32 {
        (self.0 & ONES).count_ones()
    }

    /// A hash of so many bits, from 0 to 32.
    #[inline]
    pub fn hash(self, bits: u32) -> usize {
        let mixed = self.0 as u64 ^ ((self.0 >> 64) as u64).wrapping_mul(0xd1b5_4a32_d192_ed03);
        ((mixed ^ mixed >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32 >> (32 - bits)) as usize
    }
}
