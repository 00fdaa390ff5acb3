//! Chooses the search for a built-in game. Every choice gives the same answer as the general search.

use std::num::NonZeroU64;
use std::sync::Arc;

use num_bigint::BigUint;

use super::free_end::FreeEnd;
use super::listing::{self, Listing};
use super::octile::Octile;
use super::plain::{Plain, layers};
use super::space::{Cost, Explorer, Space, UNIT, exact};
use super::{Atlas, Best, Lister, Selection, best, dense, frontier, one_way, steps};
use crate::diagnostic::Result;
use crate::grid::{Cell, Plane};
use crate::limits::{Meter, Progress};
use crate::rules::{Game, Puzzle};

/// `atlas` may be shared by games that differ only in their ends.
pub(crate) fn shortest(game: &Game, atlas: &Atlas, meter: &mut Meter) -> Result<Option<Best>> {
    let is_limited = *game.lengths().end() < usize::MAX;
    if !game.is_any_walk() || (game.is_priced() && is_limited && game.deadlines().is_none()) {
        return best::shortest(game, meter);
    }
    if is_limited && !game.is_priced() {
        return fewest_moves(game, atlas, meter);
    }
    if let Some(plain) = Plain::of(game) {
        return plain.shortest(atlas, meter);
    }
    if let Some(outcome) = layers::shortest(game, meter)? {
        return Ok(outcome);
    }
    if let Some(outcome) = steps::shortest(game, meter)? {
        return Ok(outcome);
    }
    if let Some(octile) = Octile::of(game) {
        return octile.shortest(&atlas.survey, meter);
    }
    dense::shortest(game, meter)?.map_or_else(|| best::shortest(game, meter), Ok)
}

/// Where every move costs the same, a limit on moves leaves either all of the shortest routes or none. This is the first
/// of them, if it leaves them.
fn fewest_moves(game: &Game, atlas: &Atlas, meter: &mut Meter) -> Result<Option<Best>> {
    // Without the limit, a game that remembers may have far too many states.
    let best = match game.remembers() && game.is_any_walk() && !game.has_only(&["steps", "breaking"]) {
        true => dense::shortest(game, meter)?.flatten(),
        false => shortest(&game.unlimited()?, atlas, meter)?,
    };
    Ok(best.filter(|best| game.lengths().contains(&best.moves.len())))
}

/// What some legal moves from the start cost.
pub(crate) fn cost(game: &Game, moves: &[u8]) -> Result<Cost> {
    game.landings(moves).map(|landing| if game.is_priced() { exact(landing.cost) } else { Ok(UNIT) }).sum()
}

/// Of several starts, the first two from which the cheapest route is as cheap as any. One start is not looked at.
pub(crate) fn best_starts(game: &Game, starts: &[Cell], meter: &mut Meter) -> Result<Vec<Cell>> {
    if starts.len() < 2 {
        return Ok(starts.to_vec());
    }
    if game.is_any_walk()
        && let Some(best) = dense::best_starts(game, starts, meter)?
    {
        return Ok(best);
    }
    let mut found = Vec::new();
    for &start in starts {
        let game = game.starting_at(start)?;
        if let Some(best) = shortest(&game, &Atlas::default(), meter)? {
            found.push((cost(&game, &best.moves)?, start));
        }
    }
    let least = found.iter().map(|&(cost, _)| cost).min();
    Ok(found.into_iter().filter(|&(cost, _)| Some(cost) == least).map(|(_, start)| start).take(2).collect())
}

/// For each cell, the least cost of a walk from one of the starts that ends there, or infinity.
pub(crate) fn costs(game: &Game, starts: &[Cell], meter: &mut Meter) -> Result<Vec<f64>> {
    dense::costs(game, starts, meter)
}

pub(crate) fn longest(game: &Game, meter: &mut Meter) -> Result<Option<Best>> {
    let has_free_end = game.board().goals.is_empty() && !game.board().levels;
    if !has_free_end && let Some((free, Selection::All)) = without_limits(game, Selection::All, meter)? {
        return longest(&free, meter);
    }
    if has_free_end {
        return Ok(dearest(&FreeEnd::new(game)?, !game.remembers(), meter)?.map(FreeEnd::route));
    }
    frontier::longest(game, meter)?.map_or_else(|| dearest(game, one_way::is_worth_a_graph(game), meter), Ok)
}

fn dearest<P: Puzzle>(puzzle: &P, may_be_one_way: bool, meter: &mut Meter) -> Result<Option<Best>> {
    let known = if may_be_one_way { one_way::longest(puzzle, meter)? } else { None };
    known.map_or_else(|| best::longest(puzzle, meter), Ok)
}

/// The same question with no limit on moves, which the fast searches cannot keep, if there is such a question.
fn without_limits(game: &Game, selection: Selection, meter: &mut Meter) -> Result<Option<(Game, Selection)>> {
    let lengths = game.lengths();
    if lengths == (0..=usize::MAX) || game.referee().is_some() {
        return Ok(None);
    }
    let free = game.unlimited()?;
    // A route that remembers nothing enters each cell at most once.
    if *lengths.start() == 0 && !game.remembers() && *lengths.end() >= game.board().open.count() {
        return Ok(Some((free, selection)));
    }
    if game.is_priced() || selection == Selection::Improving {
        return Ok(None);
    }
    // A game that remembers keeps every limit but one that allows the shortest routes, when those are asked for.
    if game.remembers() && (*lengths.start() > 0 || selection == Selection::All) {
        return Ok(None);
    }
    let fewest = fewest_moves(game, &Atlas::default(), meter)?;
    let are_shortest = |steps: usize| selection == Selection::Shortest || steps == *lengths.end();
    Ok(fewest.filter(|best| are_shortest(best.moves.len())).map(|_| (free, Selection::Shortest)))
}

pub(crate) fn list(game: &Game, selection: Selection, meter: &mut Meter) -> Result<Box<dyn Lister + Send>> {
    if let Some((free, selection)) = without_limits(game, selection, meter)? {
        return list(&free, selection, meter);
    }
    if selection == Selection::All
        && let Some(lister) = super::endings::lister(game, meter)?
    {
        return Ok(lister);
    }
    Ok(Box::new(Listing::new(game.clone(), selection, meter)?))
}

pub(crate) fn count(game: &Game, selection: Selection, meter: &mut Meter) -> Result<BigUint> {
    if let Some((free, selection)) = without_limits(game, selection, meter)? {
        return count(&free, selection, meter);
    }
    match game.separate_levels()?.filter(|_| selection != Selection::Improving) {
        Some(levels) => levels.iter().map(|level| count(level, selection, meter)).product(),
        None if selection != Selection::All => listing::count(game, selection, meter),
        None if let Some(count) = one_way::sweep(game, |sum: &mut BigUint, more| *sum += more, meter)? => {
            Ok(count.unwrap_or_default())
        }
        None if let Some(count) = frontier::count(game, meter)? => Ok(count),
        None if one_way::is_worth_a_graph(game)
            && let Some(count) = one_way::count(game, meter)? =>
        {
            Ok(count)
        }
        None => listing::count(game, selection, meter),
    }
}

/// The count's remainder, if there is a route.
pub(crate) fn remainder(
    game: &Game,
    selection: Selection,
    modulus: NonZeroU64,
    meter: &mut Meter,
) -> Result<Option<u64>> {
    // Neither is more than the modulus.
    let add =
        |sum: &mut u128, more: &u128| *sum = (*sum + more).checked_sub(modulus.get().into()).unwrap_or(*sum + more);
    if selection == Selection::All
        && let Some(count) = one_way::sweep(game, add, meter)?
    {
        return Ok(count.map(|count| count as u64 % modulus));
    }
    let count = Some(count(game, selection, meter)?).filter(|count| *count != BigUint::ZERO);
    Ok(count.map(|count| (count % modulus.get()).iter_u64_digits().next().unwrap_or(0)))
}

/// The cells in which a walker from the start can come to rest.
pub(crate) fn reach(game: &Game, atlas: &Atlas, meter: &mut Meter) -> Result<Arc<Plane>> {
    // A limit on moves has no say in this, and would keep the fast searches away.
    let game = &game.unlimited()?;
    if let Some(plain) = Plain::of(game) {
        return plain.reach(atlas, meter);
    }
    if let Some(octile) = Octile::of(game) {
        return octile.reach(meter).map(Arc::new);
    }
    let (mut explorer, mut reached, mut node) = (Explorer::new(game)?, Plane::empty(game.board().shape), 0);
    while let Some(&state) = explorer.states.get(node as usize) {
        reached.set(game.pos(state), true);
        (0..explorer.slots(node)).for_each(|slot| _ = explorer.follow(node, slot));
        node += 1;
        if meter.due(4) {
            meter.check(Progress::new(explorer.states.len(), "states reached"), explorer.bytes())?;
        }
    }
    Ok(Arc::new(reached))
}
