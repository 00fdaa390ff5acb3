//! The shortest route through a plain maze: one layer, four moves, one goal and no rules.
//!
//! Each method searches from the goal until it meets the start, and keeps just enough of each cell's distance to tell
//! a nearer neighbour from a farther one. [`walk`] then leaves the start by the first move that leads nearer, again and
//! again. That is the first shortest route in move order, and it is the only one unless some step had a choice.

mod cells;
mod detours;
mod flood;
mod rings;
mod rooms;
#[cfg(test)]
mod tests;

use super::Best;
use crate::error::Result;
use crate::grid::{Plane, Pos, Side};
use crate::limits::{Meter, Progress};
use crate::rules::{Game, Puzzle};
use detours::{Outcome, Patience};
use rooms::Lattice;

pub(super) struct Plain<'a> {
    open: &'a Plane,
    start: Pos,
    goal: Pos,
    /// The side that each move crosses, in move order.
    sides: [Side; 4],
}

impl<'a> Plain<'a> {
    /// The game as a plain maze, if it is one.
    pub fn of(game: &'a Game) -> Option<Self> {
        let board = game.board();
        let ([start], [goal], true) = (&board.starts[..], &board.goals[..], game.is_plain()) else { return None };
        let sides: Vec<Side> = game.moves().iter().map(|mv| mv.delta.side()).collect::<Option<_>>()?;
        let (open, start, goal) = (&*board.open, board.shape.pos(*start), board.shape.pos(*goal));
        // The methods number the bits of a padded plane in 31 bits, which only a very thin board can outgrow.
        let fits = Padded::of(open).words() < 1 << 25;
        (fits && open.get(start) && open.get(goal)).then_some(Self { open, start, goal, sides: sides.try_into().ok()? })
    }

    pub fn shortest(&self, meter: &mut Meter) -> Result<Option<Best>> {
        if self.start == self.goal {
            return Ok(Some(Best { moves: Vec::new(), unique: Some(true) }));
        }
        if let Some(lattice) = Lattice::of(self.open) {
            return rooms::shortest(self, lattice, meter);
        }
        let mut patience = Patience { in_vain: 1 << 15, in_all: 3 * Padded::of(self.open).words() + (1 << 16) };
        loop {
            match detours::shortest(self, patience, meter)? {
                Outcome::Settled(best) => return Ok(best),
                Outcome::TooWinding => return cells::shortest(self, meter),
                // A flood shows far sooner than the levels would that there is no route.
                Outcome::TooLong if !self.reach(meter)?.get(self.goal) => return Ok(None),
                Outcome::TooLong => patience.in_all = usize::MAX,
            }
        }
    }

    /// The cells that the start reaches.
    pub fn reach(&self, meter: &mut Meter) -> Result<Plane> {
        flood::reach(self.open, self.start, meter)
    }

    /// What each move adds to a node's number, where rows are `stride` apart.
    fn steps(&self, stride: usize) -> [u32; 4] {
        self.sides.map(|side| (side.delta().row * stride as i64 + side.delta().col) as u32)
    }
}

/// The layout of a plane with a blank row above and below and a blank word between rows, so that every cell has
/// four neighbours. The stride is odd, which spreads a column over the processor's cache.
#[derive(Clone, Copy)]
struct Padded {
    stride: usize,
    height: usize,
}

impl Padded {
    fn of(plane: &Plane) -> Self {
        Self { stride: (plane.line(0).len() + 1) | 1, height: plane.shape().height }
    }

    fn words(self) -> usize {
        (self.height + 2) * self.stride
    }

    /// The first word of a row.
    fn row(self, row: usize) -> usize {
        (row + 1) * self.stride
    }

    /// The number of a cell's bit.
    fn node(self, pos: Pos) -> u32 {
        (self.row(pos.row) * 64 + pos.col) as u32
    }
}

/// Fails if a search may not take this much memory, or has no time left.
fn afford(bytes: usize, meter: &mut Meter) -> Result<()> {
    if meter.due(bytes) { meter.check(Progress::new(0, "cells reached"), bytes) } else { Ok(()) }
}

#[inline]
fn bit(words: &[u64], node: u32) -> bool {
    words[node as usize / 64] >> (node % 64) & 1 == 1
}

/// Takes `length` steps from `from`, adds `PACE` moves to `best` for each, and returns the node reached.
/// `leads(node, move, left)` tells whether that move leads from the node to one that is `left` steps from the goal.
fn walk<const PACE: usize>(
    best: &mut Best,
    from: u32,
    length: usize,
    steps: [u32; 4],
    leads: impl Fn(u32, usize, usize) -> bool,
) -> u32 {
    let (mut node, mut others) = (from, 0);
    best.moves.reserve_exact(PACE * length + 1);
    for left in (0..length).rev() {
        let choices = (0..4).fold(0_u32, |choices, mv| choices | u32::from(leads(node, mv, left)) << mv);
        let mv = choices.trailing_zeros() as usize;
        others |= choices & (choices - 1);
        node = node.wrapping_add(steps[mv]);
        best.moves.extend([mv as u8; PACE]);
    }
    best.unique = best.unique.map(|unique| unique && others == 0);
    node
}
