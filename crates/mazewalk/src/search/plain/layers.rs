//! Open ground in layers, with the six usual moves and no rules: [`detours`] finds the distances.

use super::detours::{self, Outcome, Patience};
use crate::diagnostic::Result;
use crate::limits::Meter;
use crate::rules::{Game, Puzzle};
use crate::search::Best;

/// The outer `None` is for a game that is not of this kind, or whose ways wind too much.
pub(in crate::search) fn shortest(game: &Game, meter: &mut Meter) -> Result<Option<Option<Best>>> {
    let (board, shape, steps) = (game.board(), game.board().shape, game.moves());
    let (&[start], &[goal], 6) = (&board.starts[..], &board.goals[..], steps.len()) else { return Ok(None) };
    let ends @ [start, goal] = [start, goal].map(|end| shape.pos(end));
    if !game.has_no_rules() || !ends.iter().all(|&end| board.open.get(end)) {
        return Ok(None);
    }
    let levels = match detours::search::<true>(&board.open, ends, Patience::WHILE_GAINING, meter)? {
        Outcome::Settled(Some(levels)) => levels,
        Outcome::Settled(None) => return Ok(Some(None)),
        Outcome::TooWinding | Outcome::TooLong => return Ok(None),
    };
    let (mut pos, mut moves, mut is_tied) = (start, Vec::new(), false);
    for left in (0..levels.length()).rev() {
        let near = steps.iter().enumerate().filter_map(|(mv, step)| Some((mv, shape.locate(step.delta.beyond(pos))?)));
        let mut choices = near.filter(|&(_, next)| levels.is_at(next, left));
        let (mv, next) = choices.next().expect("some move leads nearer");
        is_tied |= choices.next().is_some();
        moves.push(mv as u8);
        pos = next;
    }
    debug_assert_eq!(pos, goal);
    Ok(Some(Some(Best { moves, unique: Some(!is_tied) })))
}
