//! The cheapest route of an eight-way walk on one flat map: A* over flat arrays.
//!
//! Every move can be taken back at the same cost, so the search runs from the goal. It goes on until no cell is left
//! that could lie on a cheapest route, and each cell that does then holds its exact cost to the goal. The walk from the
//! start takes the first move that keeps to those costs, again and again. That is the first cheapest route in move
//! order, and it is the only one unless some step had a choice. Costs are the general search's own whole numbers.

mod ground;
mod landmarks;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

use super::Best;
use super::space::{UNIT, exact};
use crate::diagnostic::Result;
use crate::grid::{Cell, Plane};
use crate::limits::Meter;
use crate::rules::Game;
use ground::Ground;
use landmarks::Landmarks;

/// With fewer queries, landmarks cost more than they save.
const QUERIES_FOR_LANDMARKS: usize = 32;

/// This search's part of an [`Atlas`](super::Atlas).
#[derive(Default)]
pub(crate) struct Survey {
    wants_landmarks: bool,
    known: OnceLock<(Ground, Option<Landmarks>)>,
}

impl Survey {
    pub fn for_queries(count: usize) -> Self {
        Self { wants_landmarks: count >= QUERIES_FOR_LANDMARKS, ..Self::default() }
    }

    fn known(&self, walk: &Octile, meter: &mut Meter) -> Result<&(Ground, Option<Landmarks>)> {
        if let Some(known) = self.known.get() {
            return Ok(known);
        }
        let mut ground = Ground::new(walk, meter)?;
        let landmarks = if self.wants_landmarks { Landmarks::place(&mut ground, meter)? } else { None };
        Ok(self.known.get_or_init(|| (ground, landmarks)))
    }
}

pub(super) struct Octile<'a> {
    game: &'a Game,
    /// The cost of a diagonal move.
    diagonal: u64,
}

impl<'a> Octile<'a> {
    /// The game as an eight-way walk between two open cells, if it is one and its costs fit in 64 bits.
    pub fn of(game: &'a Game) -> Option<Self> {
        let board = game.board();
        let ([start], [goal], true) = (&board.starts[..], &board.goals[..], game.is_eight_way()) else { return None };
        let diagonal = exact(game.options().diagonal_cost.unwrap_or(1.0)).ok()?;
        let fits = (UNIT..=2 * UNIT).contains(&diagonal) && board.shape.cells() as u128 * diagonal < 1 << 63;
        let are_open = [start, goal].into_iter().all(|&end| board.open.get(board.shape.pos(end)));
        (fits && are_open).then_some(Self { game, diagonal: diagonal as u64 })
    }

    /// The cells that the start reaches.
    pub fn reach(&self, meter: &mut Meter) -> Result<Plane> {
        let (board, ground) = (self.game.board(), Ground::new(self, meter)?);
        let spot = |cell| ground.spot(board.shape.pos(cell));
        let costs = ground.spread(spot(board.starts[0]), None, |_| 0, meter)?;
        Ok(Plane::from_fn(board.shape, |cell| costs.get(spot(cell as Cell)).is_some()))
    }

    pub fn shortest(&self, survey: &Survey, meter: &mut Meter) -> Result<Option<Best>> {
        let (ground, landmarks) = survey.known(self, meter)?;
        let board = self.game.board();
        let [start, goal] = [board.starts[0], board.goals[0]].map(|cell| ground.spot(board.shape.pos(cell)));
        let in_the_open = ground.in_the_open(start);
        let costs = match landmarks {
            Some(landmarks) => {
                let by_landmarks = landmarks.bound(start);
                ground.spread(goal, Some(start), |spot| in_the_open(spot).max(by_landmarks(spot)), meter)
            }
            None => ground.spread(goal, Some(start), in_the_open, meter),
        }?;
        Ok(costs.get(start).map(|_| {
            let (mut at, mut best) = (start, Best { moves: Vec::new(), unique: Some(true) });
            loop {
                let left = costs.get(at);
                let mut tight =
                    ground.moves(at).filter(|&(_, next, price)| costs.get(next).map(|cost| cost + price) == left);
                let Some((mv, next, _)) = tight.next() else { return best };
                best.unique = best.unique.map(|unique| unique && tight.next().is_none());
                best.moves.push(mv);
                at = next;
            }
        }))
    }
}
