//! Open ground in layers, with the six usual moves and no rules: [`detours`] finds the distances.

use super::detours::{self, Outcome, Patience};
use crate::diagnostic::Result;
use crate::grid::{Delta, Pos};
use crate::limits::Meter;
use crate::rules::{Game, Puzzle};
use crate::search::Best;

/// The outer `None` is for a game that is not of this kind, or whose ways wind too much.
pub(in crate::search) fn shortest(game: &Game, meter: &mut Meter) -> Result<Option<Option<Best>>> {
    let (board, shape) = (game.board(), game.board().shape);
    let deltas: Vec<Delta> = game.moves().iter().map(|mv| mv.delta).collect();
    let (&[start], &[goal], 6) = (&board.starts[..], &board.goals[..], deltas.len()) else { return Ok(None) };
    let ends @ [start, goal] = [start, goal].map(|end| shape.pos(end));
    if !game.has_no_rules() || !ends.iter().all(|&end| board.open.get(end)) {
        return Ok(None);
    }
    let levels = match detours::search::<true>(&board.open, ends, Patience::WHILE_GAINING, meter)? {
        Outcome::Settled(Some(levels)) => levels,
        Outcome::Settled(None) => return Ok(Some(None)),
        Outcome::TooWinding | Outcome::TooLong => return Ok(None),
    };
    let (mut pos, mut moves, mut is_tied): (Pos, _, _) = (start, Vec::new(), false);
    for left in (0..levels.length()).rev() {
        let ends = deltas.iter().enumerate().filter_map(|(mv, delta)| Some((mv, shape.locate(delta.beyond(pos))?)));
        let mut choices = ends.filter(|&(_, next)| levels.is_at(next, left));
        let (mv, next) = choices.next().expect("some move leads nearer");
        is_tied |= choices.next().is_some();
        moves.push(mv as u8);
        pos = next;
    }
    debug_assert_eq!(pos, goal);
    Ok(Some(Some(Best { moves, unique: Some(!is_tied) })))
}
