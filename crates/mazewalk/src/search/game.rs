//! Chooses the search for a built-in game. Every choice gives the same answer as the general search.

use num_bigint::BigUint;

use super::listing::{self, Listing};
use super::octile::{Atlas, Octile};
use super::plain::Plain;
use super::space::{Explorer, Space};
use super::{Best, Lister, Selection, best, frontier};
use crate::error::Result;
use crate::grid::Plane;
use crate::limits::{Meter, Progress};
use crate::options::RuleOptions;
use crate::rules::{Game, Puzzle};

pub(crate) fn shortest(game: &Game, meter: &mut Meter) -> Result<Option<Best>> {
    shortest_with(game, &Atlas::default(), meter)
}

/// `atlas` may be shared by games that differ only in their ends.
pub(crate) fn shortest_with(game: &Game, atlas: &Atlas, meter: &mut Meter) -> Result<Option<Best>> {
    if let Some(octile) = Octile::of(game) {
        return octile.shortest(atlas, meter);
    }
    if game.is_priced() || *game.lengths().start() > 0 || game.referee().is_some() {
        return best::shortest(game, meter);
    }
    // Where every move costs the same, a limit on moves leaves either all of the shortest routes or none.
    let best = match Plain::of(game) {
        Some(plain) => plain.shortest(meter)?,
        None => best::first_cheapest(game, meter)?,
    };
    Ok(best.filter(|best| game.lengths().contains(&best.moves.len())))
}

pub(crate) fn longest(game: &Game, meter: &mut Meter) -> Result<Option<Best>> {
    frontier::longest(game, meter)?.map_or_else(|| best::longest(game, meter), Ok)
}

/// The game without its limit on moves, where the shortest routes are asked for and all of them keep to it.
fn without_idle_limit(game: &Game, selection: Selection, meter: &mut Meter) -> Result<Game> {
    let options = game.options();
    let is_only_limit = options.max_steps.is_some() && options.steps.is_none() && game.referee().is_none();
    if selection == Selection::Shortest && is_only_limit && !game.is_priced() && shortest(game, meter)?.is_some() {
        return Game::new(game.board().clone(), &RuleOptions { max_steps: None, ..options.clone() });
    }
    Ok(game.clone())
}

pub(crate) fn list(game: &Game, selection: Selection, meter: &mut Meter) -> Result<Box<dyn Lister + Send>> {
    let game = &without_idle_limit(game, selection, meter)?;
    if selection == Selection::All
        && let Some(lister) = super::endings::lister(game, meter)?
    {
        return Ok(lister);
    }
    Ok(Box::new(Listing::new(game.clone(), selection, meter)?))
}

pub(crate) fn count(game: &Game, selection: Selection, meter: &mut Meter) -> Result<BigUint> {
    let game = &without_idle_limit(game, selection, meter)?;
    match game.separate_levels()?.filter(|_| selection != Selection::Improving) {
        Some(levels) => levels.iter().map(|level| count(level, selection, meter)).product(),
        None if selection == Selection::All
            && let Some(count) = frontier::count(game, meter)? =>
        {
            Ok(count)
        }
        None => listing::count(game, selection, meter),
    }
}

/// The cells in which a walker from the start can come to rest.
pub(crate) fn reach(game: &Game, meter: &mut Meter) -> Result<Plane> {
    if let Some(plain) = Plain::of(game) {
        return plain.reach(meter);
    }
    if let Some(octile) = Octile::of(game) {
        return octile.reach(meter);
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
    Ok(reached)
}
