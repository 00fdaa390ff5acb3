//! Searches over any [`Puzzle`]: the cheapest route, the dearest, every route, and the count.
//!
//! All of them agree with the plain backtracking in [`reference`](mod@reference), which is the place to start reading.

mod atlas;
mod best;
mod bounded;
mod cheapest;
mod corridors;
mod dense;
mod distance;
mod endings;
mod every;
mod free_end;
mod frontier;
pub(crate) mod game;
mod graph;
mod lister;
mod listing;
mod octile;
mod one_way;
mod plain;
mod queue;
pub mod reference;
mod room;
mod space;
mod steps;
mod usable;
pub(crate) mod walker;

use std::fmt;

use num_bigint::BigUint;

pub(crate) use atlas::Atlas;
pub(crate) use best::Best;
pub(crate) use distance::straight_distances;
pub(crate) use lister::{Lister, Poll};
use listing::{Listing, replay};
pub(crate) use space::approximate;

use crate::error::Result;
use crate::limits::{Limits, Meter};
use crate::rules::Puzzle;

/// Which routes to list or count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Selection {
    /// Every route.
    #[default]
    All,
    /// Each route that is cheaper than all that come before it in depth-first order.
    Improving,
    /// The cheapest routes.
    Shortest,
}

/// An exact number of routes, of any size. It prints in decimal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Count(pub(crate) BigUint);

impl Count {
    /// The number, if it fits.
    pub fn to_u128(&self) -> Option<u128> {
        (&self.0).try_into().ok()
    }

    /// The number in base 256, the lowest digit first.
    pub fn to_bytes_le(&self) -> Vec<u8> {
        self.0.to_bytes_le()
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A route through a [`Puzzle`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solution<State, Move> {
    /// The moves, in order.
    pub moves: Vec<Move>,
    /// The states passed, from the start to the goal.
    pub states: Vec<State>,
    /// The sum of the moves' costs.
    pub cost: f64,
}

type SolutionOf<P> = Solution<<P as Puzzle>::State, <P as Puzzle>::Move>;

fn solution<P: Puzzle>(puzzle: &P, moves: &[u8]) -> Result<SolutionOf<P>> {
    let mut states = Vec::with_capacity(moves.len() + 1);
    let cost = approximate(replay(puzzle, moves, |state| states.push(state.clone()))?);
    Ok(Solution { moves: moves.iter().map(|&mv| puzzle.moves()[usize::from(mv)].clone()).collect(), states, cost })
}

/// The cheapest route; among equals, the first in move order. See [`Puzzle`] for an example.
///
/// # Errors
/// If the limits are reached, or the puzzle has a negative cost or too many moves.
pub fn shortest<P: Puzzle>(puzzle: &P, limits: &Limits) -> Result<Option<Solution<P::State, P::Move>>> {
    best::shortest(puzzle, &mut Meter::new(limits))?.map(|best| solution(puzzle, &best.moves)).transpose()
}

/// The dearest route; among equals, the first in move order. This can take exponential time.
///
/// # Errors
/// As for [`shortest`].
pub fn longest<P: Puzzle>(puzzle: &P, limits: &Limits) -> Result<Option<Solution<P::State, P::Move>>> {
    best::longest(puzzle, &mut Meter::new(limits))?.map(|best| solution(puzzle, &best.moves)).transpose()
}

/// The number of routes that [`routes`] would give.
///
/// # Errors
/// As for [`shortest`].
pub fn count<P: Puzzle>(puzzle: &P, selection: Selection, limits: &Limits) -> Result<Count> {
    Ok(Count(listing::count(puzzle, selection, &mut Meter::new(limits))?))
}

/// Routes one at a time, in the order in which a depth-first search finds them. Pass a reference as the puzzle, or
/// something else that is cheap to clone.
///
/// # Errors
/// As for [`shortest`]; an error while listing is the iterator's last item.
pub fn routes<P: Puzzle + Clone>(puzzle: P, selection: Selection, limits: &Limits) -> Result<Solutions<P>> {
    let mut meter = Meter::new(limits);
    Ok(Solutions { listing: Some(Listing::new(puzzle.clone(), selection, &mut meter)?), puzzle, meter })
}

/// The iterator that [`routes`] returns.
pub struct Solutions<P: Puzzle> {
    puzzle: P,
    listing: Option<Listing<P>>,
    meter: Meter,
}

impl<P: Puzzle> Iterator for Solutions<P> {
    type Item = Result<Solution<P::State, P::Move>>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut listing = self.listing.take()?;
        let found = listing.advance(&mut self.meter).map(|found| found.then_some(())).transpose()?;
        let solution = found.map_err(Into::into).and_then(|()| solution(&self.puzzle, listing.moves()));
        self.listing = solution.is_ok().then_some(listing);
        Some(solution)
    }
}

impl<P: Puzzle> fmt::Debug for Solutions<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solutions").finish_non_exhaustive()
    }
}
