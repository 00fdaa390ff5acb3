//! The cheapest route past some stops to a goal, from one flood for each stop and one for the goals.
//!
//! What is left to pay from a cell is the least, over the stops ahead, of the way to that stop and the cheapest order of
//! the rest. The walk takes the first move that keeps to that, again and again. That is the first cheapest route in move
//! order, and it is the only one unless some step had a choice.

use super::Frame;
use super::field::{Field, Terrain};
use crate::diagnostic::Result;
use crate::grid::{Cell, Pos};
use crate::limits::{Meter, Progress};
use crate::rules::{Game, Puzzle};
use crate::search::Best;

/// The orders of more stops than this are too many for a table.
const MOST_STOPS: usize = 20;

struct Walk<'a> {
    game: &'a Game,
    terrain: Terrain<'a>,
}

impl Walk<'_> {
    fn after(&self, pos: Pos, mv: usize) -> Option<Pos> {
        self.game.board().shape.locate(self.game.moves()[mv].delta.beyond(pos))
    }

    fn price(&self, pos: Pos) -> i64 {
        self.terrain.price(self.game.board().shape.cell(pos))
    }

    /// The first cheapest way to the seeds, from a cell that a flood has reached: each move, the cell that it ends on, and
    /// whether another move is as good.
    fn descend(&self, field: &Field, mut pos: Pos) -> impl Iterator<Item = (usize, Pos, bool)> {
        std::iter::from_fn(move || {
            let (at, fall) = (self.terrain.frame.at(pos), Some(-self.price(pos)));
            let mut downs = (0..self.game.moves().len()).filter(|&mv| field.rise(&self.terrain, at, mv) == fall);
            let mv = downs.next()?;
            pos = self.after(pos, mv)?;
            Some((mv, pos, downs.next().is_some()))
        })
    }
}

/// The outer `None` is for a game that is not of this kind.
pub(super) fn shortest(game: &Game, frame: &Frame, meter: &mut Meter) -> Result<Option<Option<Best>>> {
    let (board, shape) = (game.board(), game.board().shape);
    let mut stops =
        game.options().via.iter().map(|place| place.cells(board, "via", "--via")).collect::<Result<Vec<_>>>()?.concat();
    stops.sort_unstable();
    stops.dedup();
    stops.retain(|&stop| stop != board.starts[0]);
    let is_open = |&stop: &Cell| board.open.get(shape.pos(stop));
    // On a small map, few of the orders of many stops can come about.
    let is_fit = stops.len() <= MOST_STOPS && 1 << stops.len() <= shape.cells() << 8 && stops.iter().all(is_open);
    let Some(terrain) = Terrain::of(game, frame).filter(|_| is_fit) else { return Ok(None) };
    if stops.is_empty()
        && let Some(found) = super::tiles::shortest(game, &terrain, meter)?
    {
        return Ok(Some(found));
    }
    let (walk, start, mut fields) = (Walk { game, terrain }, shape.pos(board.starts[0]), Vec::new());
    for seeds in stops.chunks(1).chain((!board.goals.is_empty()).then_some(&board.goals[..])) {
        let field =
            walk.terrain.flood(seeds, stops.is_empty().then_some(board.starts[0]), fields.len() * frame.len, meter)?;
        if !field.has(frame.at(start)) {
            return Ok(Some(None));
        }
        fields.push(field);
    }
    if let ([], [field]) = (&stops[..], &fields[..]) {
        let mut is_tied = false;
        let steps = walk.descend(field, start).inspect(|&(.., has_rival)| is_tied |= has_rival);
        let moves = steps.map(|(mv, ..)| mv as u8).collect();
        return Ok(Some(Some(Best { moves, unique: Some(!is_tied) })));
    }
    let cost = |field: &Field, pos: Pos| walk.descend(field, pos).map(|(_, pos, _)| walk.price(pos)).sum();
    let costs_from = |pos: Pos| fields.iter().map(|field| cost(field, pos)).collect::<Vec<i64>>();
    let (count, between): (_, Vec<_>) = (stops.len(), stops.iter().map(|&stop| costs_from(shape.pos(stop))).collect());
    meter.check(Progress::new(0, "orders tried"), fields.len() * frame.len + ((count * size_of::<i64>()) << count))?;
    // For each set of stops ahead and each stop that the walker stands on, what is left to pay.
    let mut rest = vec![0; count << count];
    let left = |rest: &[i64], costs: &[i64], ahead: usize| {
        let by_stop = (0..count)
            .filter(|stop| ahead >> stop & 1 == 1)
            .map(|stop| costs[stop] + rest[(ahead ^ 1 << stop) * count + stop]);
        by_stop.min().unwrap_or_else(|| costs.get(count).copied().unwrap_or(0))
    };
    for at in 0..rest.len() {
        rest[at] = left(&rest, &between[at % count], at / count);
        if meter.due(1) {
            meter.check(Progress::new(at, "orders tried"), 0)?;
        }
    }
    let (mut pos, mut ahead, mut costs) = (start, (1_usize << count) - 1, costs_from(start));
    let (mut best, mut next_costs) = (Best { moves: Vec::new(), unique: Some(true) }, costs.clone());
    while let due @ 1.. = left(&rest, &costs, ahead) {
        // Fills in the costs after a move, and gives where it leads if it keeps to what is due.
        let mut tight = |mv: usize| {
            let next = walk.after(pos, mv)?;
            for ((field, old), new) in fields.iter().zip(&costs).zip(&mut next_costs) {
                *new = old + walk.price(pos) + field.rise(&walk.terrain, frame.at(pos), mv)? - walk.price(next);
            }
            let ahead = stops.binary_search(&shape.cell(next)).map_or(ahead, |stop| ahead & !(1 << stop));
            (walk.price(next) + left(&rest, &next_costs, ahead) == due).then_some((next, ahead))
        };
        let mut choices = (0..game.moves().len()).filter(|&mv| tight(mv).is_some());
        let (mv, has_rival) = (choices.next().expect("some move keeps to the least cost"), choices.next().is_some());
        (pos, ahead) = tight(mv).expect("it has just been tried");
        costs.copy_from_slice(&next_costs);
        best.moves.push(mv as u8);
        best.unique = best.unique.map(|unique| unique && !has_rival);
    }
    Ok(Some(Some(best)))
}
