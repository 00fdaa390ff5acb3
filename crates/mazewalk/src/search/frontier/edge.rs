//! What the swept part of a route looks like from the edge of the sweep.
//!
//! The swept part is some pieces of path. To finish it, one need know only this of each junction on the edge: that it
//! is unused, that it is passed through, or that a piece ends there and where that piece's other end is. Partial
//! routes with the same pattern can be finished in exactly the same ways, so one number stands for them all.
//!
//! The entry and the exit each begin as the end of a piece that comes from outside. No piece may close on itself, and
//! no junction is swept with a piece ending at it. So when all are swept, the pieces are one path between those two.

use crate::limits::held;

/// How many junctions a pattern has room for.
pub(super) const SLOTS: usize = 25;

/// A junction's place in a pattern, from 1. As a mark, it is where the piece's other end is.
pub(super) type Slot = u8;
pub(super) const UNUSED: u8 = 0;
const OUTSIDE: u8 = 30;
pub(super) const PASSED: u8 = 31;

/// For each mark, the bits of the slot that it names, if any; and the mark repeated in every slot.
static BITS: [(u128, u128); 32] = {
    let (mut bits, ones, mut mark) = ([(0, 0); 32], ((1 << (5 * SLOTS)) - 1) / 31, 1);
    while mark < 32 {
        bits[mark] = (if mark <= SLOTS { 31 << (5 * (mark - 1)) } else { 0 }, ones * mark as u128);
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

    /// Lays a path between two junctions, unless one is already passed or that would close a loop.
    #[inline]
    pub fn join(self, [one, other]: [Slot; 2]) -> Option<Self> {
        let marks = [self.get(one), self.get(other)];
        if marks[0] == PASSED || marks[1] == PASSED || marks[0] == other {
            return None;
        }
        let far = |slot, mark| if mark == UNUSED { slot } else { mark };
        let ends = [far(one, marks[0]), far(other, marks[1])];
        Some(self.with(one, PASSED).with(other, PASSED).with(ends[0], ends[1]).with(ends[1], ends[0]))
    }
}

/// Numbers the patterns of one step, in the order in which they come.
#[derive(Default)]
pub(super) struct Patterns {
    pub list: Vec<Pattern>,
    /// A hash table of numbers, at most a quarter full.
    numbers: Vec<u32>,
}

impl Patterns {
    const VACANT: u32 = u32::MAX;

    /// Hands over the patterns in exchange for a spare list, and begins again.
    pub fn turn(&mut self, list: &mut Vec<Pattern>) {
        std::mem::swap(&mut self.list, list);
        self.list.clear();
        self.rebuild(list.len());
    }

    /// A pattern's number. A new pattern gets the next one.
    #[inline]
    pub fn number(&mut self, pattern: Pattern) -> usize {
        if 4 * self.list.len() >= self.numbers.len() {
            self.rebuild(self.list.len());
        }
        let place = self.place(pattern);
        if self.numbers[place] == Self::VACANT {
            self.numbers[place] = self.list.len() as u32;
            self.list.push(pattern);
        }
        self.numbers[place] as usize
    }

    #[inline]
    fn place(&self, pattern: Pattern) -> usize {
        let [low, high] = [pattern.0 as u64 ^ 0x9e37_79b9_7f4a_7c15, (pattern.0 >> 64) as u64 ^ 0xd1b5_4a32_d192_ed03];
        let (product, mask) = (u128::from(low) * u128::from(high), self.numbers.len() - 1);
        let mut place = (product as u64 ^ (product >> 64) as u64) as usize & mask;
        while self.list.get(self.numbers[place] as usize).is_some_and(|&other| other != pattern) {
            place = (place + 1) & mask;
        }
        place
    }

    #[cold]
    fn rebuild(&mut self, expected: usize) {
        self.numbers.clear();
        self.numbers.resize((4 * expected + 16).next_power_of_two(), Self::VACANT);
        for number in 0..self.list.len() {
            let place = self.place(self.list[number]);
            self.numbers[place] = number as u32;
        }
    }

    pub fn bytes(&self) -> usize {
        // The numbers must not run out, however much memory is allowed.
        if self.list.len() > 1 << 31 { usize::MAX / 2 } else { held(&self.list) + held(&self.numbers) }
    }
}
