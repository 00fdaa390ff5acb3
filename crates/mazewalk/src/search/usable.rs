//! Which junctions a route can still use, found by a flood over bit sets.
//!
//! The rest of a route runs through free junctions, each of which reaches the goal through free junctions and has a
//! neighbour before it and another after it. The flood keeps all that are so, and hence every way to finish. A corridor
//! from the route's end into one that it keeps always leads to a route, since the flood came by such a way.

use super::corridors::Corridors;

/// Junctions, a bit each.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Set<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Set<WORDS> {
    pub const EMPTY: Self = Self([0; WORDS]);
    pub const FULL: Self = Self([u64::MAX; WORDS]);

    pub fn has(&self, junction: usize) -> bool {
        self.0[junction / 64 % WORDS] >> (junction % 64) & 1 == 1
    }

    pub fn with(mut self, junction: usize, present: bool) -> Self {
        let word = &mut self.0[junction / 64 % WORDS];
        *word = *word & !(1 << (junction % 64)) | u64::from(present) << (junction % 64);
        self
    }

    pub fn zip(self, other: Self, join: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|word| join(self.0[word], other.0[word])))
    }

    pub fn first(&self) -> Option<usize> {
        self.0.iter().position(|&word| word != 0).map(|word| word * 64 + self.0[word].trailing_zeros() as usize)
    }
}

/// For each junction, those with a corridor to it, and those with one to it or from it.
pub(super) struct Links<const WORDS: usize>(Vec<[Set<WORDS>; 2]>);

impl<const WORDS: usize> Links<WORDS> {
    pub fn of(corridors: &Corridors) -> Self {
        let mut links = vec![[Set::EMPTY; 2]; corridors.junctions()];
        for from in 0..corridors.junctions() {
            for to in corridors.from(from).map(|way| corridors.all[way].to) {
                links[to] = links[to].map(|set| set.with(from, true));
                links[from][1] = links[from][1].with(to, true);
            }
        }
        Self(links)
    }

    /// The goal, and the junctions of `free` that reach it without passing `here`. Those with only one neighbour
    /// are dead ends, and leaving them out lets more beginnings share their endings.
    pub fn usable(&self, here: usize, free: Set<WORDS>) -> Set<WORDS> {
        let free = free.with(here, false);
        let (mut once, mut twice) = (self.0[here][1], Set::EMPTY);
        let mut reached = Set::EMPTY.with(Corridors::GOAL, true);
        let mut fresh = reached;
        while fresh != Set::EMPTY {
            let mut next = Set::EMPTY;
            while let Some(junction) = fresh.first() {
                fresh = fresh.with(junction, false);
                let [before, beside] = self.0[junction];
                next = next.zip(before, |a, b| a | b);
                twice = twice.zip(once.zip(beside, |a, b| a & b), |a, b| a | b);
                once = once.zip(beside, |a, b| a | b);
            }
            fresh = next.zip(free, |a, b| a & b).zip(reached, |a, b| a & !b);
            reached = reached.zip(fresh, |a, b| a | b);
        }
        reached.zip(twice, |a, b| a & b).with(Corridors::GOAL, true)
    }
}
