//! Listing and counting the routes of any puzzle.

use num_bigint::BigUint;

use super::Selection;
use super::best::{is_constrained, tighten};
use super::bounded::Bounded;
use super::cheapest::{cheapest, count_acyclic};
use super::every::Every;
use super::graph::Graph;
use super::lister::{Lister, Nothing, Poll};
use super::space::{Cost, Explorer, exact};
use crate::diagnostic::{Result, refuse};
use crate::limits::Meter;
use crate::rules::Puzzle;

/// The lister that suits a puzzle.
pub(crate) struct Listing<P: Puzzle>(Method<P>);

enum Method<P: Puzzle> {
    Nothing(Nothing),
    Every(Every<Explorer<P>>),
    Cheapest(Every<Graph>),
    Bounded(Box<Bounded<P>>),
}

impl<P: Puzzle + Clone> Listing<P> {
    pub fn new(puzzle: P, selection: Selection, meter: &mut Meter) -> Result<Self> {
        Ok(Self(match selection {
            Selection::All if !is_constrained(&puzzle) => Method::Every(Every::new(Explorer::new(puzzle)?)),
            Selection::Shortest if !is_constrained(&puzzle) => match cheapest(&mut Explorer::new(puzzle)?, meter)? {
                Some(graph) => Method::Cheapest(Every::new(graph)),
                None => Method::Nothing(Nothing),
            },
            Selection::Shortest => {
                let mut search = Box::new(Bounded::new(puzzle.clone(), meter)?);
                let Some(best) = tighten(&mut search, meter)? else { return Ok(Self(Method::Nothing(Nothing))) };
                search.restart();
                search.costs = 0..=replay(&puzzle, &best.moves, |_| {})?;
                Method::Bounded(search)
            }
            Selection::All | Selection::Improving => {
                let mut search = Box::new(Bounded::new(puzzle, meter)?);
                search.improving = selection == Selection::Improving;
                Method::Bounded(search)
            }
        }))
    }
}

impl<P: Puzzle> Lister for Listing<P> {
    fn poll(&mut self, meter: &mut Meter) -> Result<Poll> {
        match &mut self.0 {
            Method::Nothing(lister) => lister.poll(meter),
            Method::Every(lister) => lister.poll(meter),
            Method::Cheapest(lister) => lister.poll(meter),
            Method::Bounded(lister) => lister.poll(meter),
        }
    }

    fn moves(&self) -> &[u8] {
        match &self.0 {
            Method::Nothing(lister) => lister.moves(),
            Method::Every(lister) => lister.moves(),
            Method::Cheapest(lister) => lister.moves(),
            Method::Bounded(lister) => lister.moves(),
        }
    }
}

pub(super) fn count<P: Puzzle>(puzzle: &P, selection: Selection, meter: &mut Meter) -> Result<BigUint> {
    if selection == Selection::Shortest
        && !is_constrained(puzzle)
        && let Some(graph) = cheapest(&mut Explorer::new(puzzle)?, meter)?
        && let Some(count) = count_acyclic(&graph, meter)?
    {
        return Ok(count);
    }
    let (mut listing, mut count) = (Listing::new(puzzle, selection, meter)?, 0_u64);
    while listing.advance(meter)? {
        count += 1;
    }
    Ok(count.into())
}

/// Walks a route, shows `visit` each state from the start on, and returns the cost.
pub(super) fn replay<P: Puzzle>(puzzle: &P, moves: &[u8], mut visit: impl FnMut(&P::State)) -> Result<Cost> {
    let (mut state, mut cost) = (puzzle.start(), 0);
    visit(&state);
    for mv in moves.iter().map(|&mv| &puzzle.moves()[usize::from(mv)]) {
        let Some(next) = puzzle.step(&state, mv) else {
            refuse!(Invalid, "the puzzle's step function gave two answers for one state and move");
        };
        cost += exact(puzzle.cost(&state, mv, &next))?;
        state = next;
        visit(&state);
    }
    Ok(cost)
}
