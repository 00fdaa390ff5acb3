//! The [`Puzzle`] trait, and the built-in rules: one file each, listed in [`RULES`].

mod arrows;
mod breaking;
mod closed_loop;
mod combine;
mod cost;
mod cover;
mod diagonal;
mod doors;
mod edge;
mod game;
mod moves;
mod pearls;
mod portal;
mod puzzle;
mod rule;
mod state;
mod steps;
#[cfg(test)]
mod tests;
mod trail;
mod turning;
mod via;

pub(crate) use game::{Game, Refusal};
pub(crate) use moves::{MAX_MOVES, Move, idle_key, spell};
pub use puzzle::Puzzle;
pub(crate) use puzzle::Referee;
use rule::{Rule, Setup};
pub(crate) use state::State;

use crate::error::Result;
use crate::grid::Board;
use crate::options::RuleOptions;

/// A rule, or `None` if the options do not ask for it.
type Built = Result<Option<Box<dyn Rule>>>;

/// Every rule. Those that multiply a cost come before those that add to it.
const RULES: &[fn(&mut Setup) -> Built] = &[
    diagonal::build,
    arrows::build,
    portal::build,
    doors::build,
    via::build,
    breaking::build,
    cost::build,
    turning::build,
    steps::build,
    cover::build,
    closed_loop::build,
    pearls::build_white,
    pearls::build_black,
];

/// Whether a move passes no cell but the one that it ends in.
fn moves_one_cell(options: &RuleOptions, board: &Board) -> bool {
    !options.slide && options.pace.unwrap_or(1) == 1 && options.portals.is_empty() && !board.levels
}
