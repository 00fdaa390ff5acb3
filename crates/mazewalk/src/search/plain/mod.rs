//! The shortest route through a plain maze: one layer, four moves, one goal and no rules.
//!
//! Each method searches from one end until it meets the other, and keeps just enough to tell which neighbours are nearer
//! the goal. The route then leaves the start by the first move that leads nearer, again and again. That is the first
//! shortest route in move order, and it is the only one unless some step had a choice. [`layers`] does the same for a
//! stack of such mazes.

mod cells;
mod dead_ends;
mod detours;
mod direct;
mod doors;
mod exits;
mod flood;
pub(super) mod layers;
mod rooms;
#[cfg(test)]
pub(super) mod tests;

use std::sync::Arc;

use super::{Atlas, Best};
use crate::diagnostic::Result;
use crate::grid::{Delta, Plane, Pos, SIDES, Side};
use crate::limits::{Meter, Progress};
use crate::rules::Game;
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
        let (open, start, goal) = (&*board.open, board.shape.pos(*start), board.shape.pos(*goal));
        // Cells are numbered in 30 bits, with the width rounded up, which only a board near the limit outgrows.
        let fits = Plane::size(board.shape) <= (1 << 30) / 8;
        (fits && open.get(start) && open.get(goal)).then_some(Self { open, start, goal, sides: game.sides()? })
    }

    pub fn shortest(&self, atlas: &Atlas, meter: &mut Meter) -> Result<Option<Best>> {
        if let Some(best) = direct::shortest(self) {
            return Ok(Some(best));
        }
        if let Some(lattice) = Lattice::of(self) {
            return rooms::shortest(self, lattice, meter);
        }
        let in_all = Plane::size(self.open.shape()) / 7 + (1 << 16);
        let mut patience = Patience { in_all, ..Patience::WHILE_GAINING };
        loop {
            match self.by_detours(patience, meter)? {
                Outcome::Settled(best) => return Ok(best),
                Outcome::TooWinding => return cells::shortest(self, meter),
                // A flood shows far sooner than the levels would that there is no route.
                Outcome::TooLong => match self.reach(atlas, meter)? {
                    reached if reached.get(self.goal) => patience = Patience::WHILE_GAINING,
                    island => {
                        atlas.island.get_or_init(|| island);
                        return Ok(None);
                    }
                },
            }
        }
    }

    fn by_detours(&self, patience: Patience, meter: &mut Meter) -> Result<Outcome<Best>> {
        Ok(match detours::search::<false>(self.open, [self.start, self.goal], patience, meter)? {
            Outcome::Settled(levels) => {
                Outcome::Settled(levels.map(|levels| walk(self, levels.length(), |_, to, left| levels.is_at(to, left))))
            }
            Outcome::TooWinding => Outcome::TooWinding,
            Outcome::TooLong => Outcome::TooLong,
        })
    }

    /// The cells that the start reaches.
    pub fn reach(&self, atlas: &Atlas, meter: &mut Meter) -> Result<Arc<Plane>> {
        match atlas.island.get().filter(|island| island.get(self.start)) {
            Some(island) => Ok(Arc::clone(island)),
            None => flood::reach(self.open, self.start, meter).map(Arc::new),
        }
    }
}

/// Fails if a search may not take this much memory, or has no time left.
fn afford(bytes: usize, meter: &mut Meter) -> Result<()> {
    if meter.due(bytes) { meter.check(Progress::new(0, "cells reached"), bytes) } else { Ok(()) }
}

/// The position one step away, which may be off the board.
#[inline]
fn beside(pos: Pos, delta: Delta) -> Pos {
    Pos::new(pos.row.wrapping_add(delta.row as usize), pos.col.wrapping_add(delta.col as usize))
}

/// Takes `length` moves from the start. `leads(from, to, left)` tells whether a move to an open cell ends `left`
/// moves from the goal.
#[inline(never)]
fn walk(maze: &Plain, length: usize, leads: impl Fn(Pos, Pos, usize) -> bool) -> Best {
    let (deltas, backs) = (maze.sides.map(Side::delta), maze.sides.map(|side| side.opposite().bit()));
    let (around, firsts) = (maze.open.around(), firsts(maze.sides));
    let (mut pos, mut moves, mut back, mut others) = (maze.start, Vec::with_capacity(length), 0, 0);
    for left in (0..length).rev() {
        // In a corridor the only way on must be right.
        let mut choices = usize::from(around(maze.open.bit_at(pos)) & !back);
        if choices & (choices - 1) != 0 {
            let is_nearer =
                |side: Side| choices >> side as usize & 1 == 1 && leads(pos, beside(pos, side.delta()), left);
            choices = SIDES.into_iter().fold(0, |all, side| all | usize::from(is_nearer(side)) << side as usize);
        }
        others |= choices & (choices - 1);
        let mv = firsts[choices];
        (pos, back) = (beside(pos, deltas[usize::from(mv)]), backs[usize::from(mv)]);
        moves.push(mv);
    }
    Best { moves, unique: Some(others == 0) }
}

/// For each set of sides, the first move that crosses one. `order` has the side for each move.
fn firsts(order: [Side; 4]) -> [u8; 16] {
    std::array::from_fn(|sides| order.iter().position(|side| sides as u8 & side.bit() != 0).unwrap_or(0) as u8)
}
