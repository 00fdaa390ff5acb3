//! Games in which a move is one fixed step through an array of bytes: layers, diagonals, leaps, small whole costs, stops
//! to pass, and walls to break.
//!
//! The array has a wall all round, so no step needs a test for the edge, and the inner loops have no branch that depends
//! on the map. [`field`] floods from the goal, [`tour`] walks down one or several such floods, and [`breaks`] goes
//! forward with the fewest broken walls for each cell. For costs alone, [`tiles`] needs no such array.

mod breaks;
mod field;
mod straight;
#[cfg(test)]
mod tests;
mod tiles;
mod tour;

use super::Best;
use crate::diagnostic::Result;
use crate::grid::{Board, Delta, Pos};
use crate::limits::Meter;
use crate::rules::{Game, Puzzle};
use crate::spec::Edge;

/// The longest step along an axis, and the most moves.
const LONGEST_STEP: u64 = 8;
const MOST_MOVES: usize = 16;

/// Where each cell is in the array.
struct Frame<'a> {
    board: &'a Board,
    /// The distances between rows and between layers, the place of the first cell, and the length of it all.
    row: usize,
    layer: usize,
    first: usize,
    len: usize,
    /// What each move adds to a place, with wrapping.
    steps: Vec<u32>,
}

impl<'a> Frame<'a> {
    fn of(game: &'a Game) -> Option<Self> {
        let (board, shape) = (game.board(), game.board().shape);
        let is_simple =
            game.moves_one_cell() && board.exits.is_none() && matches!(game.options().edge, Edge::Wall | Edge::Lose);
        let reach = |axis: fn(&Delta) -> i64| {
            let longest = game.moves().iter().map(|mv| axis(&mv.delta).unsigned_abs()).max();
            longest.filter(|&longest| longest <= LONGEST_STEP).map(|longest| longest as usize)
        };
        let (layers, rows, cols) = (reach(|by| by.layer)?, reach(|by| by.row)?, reach(|by| by.col)?);
        let row = shape.width + cols;
        let (layer, first) = (row * (shape.height + rows), row * (shape.height + rows) * layers + row * rows + cols);
        let mut frame = Self { board, row, layer, first, len: layer * shape.layers + 2 * first, steps: Vec::new() };
        frame.steps = game.moves().iter().map(|mv| frame.step(mv.delta)).collect();
        let are_open = board.starts.iter().chain(&board.goals).all(|&end| board.open.get(shape.pos(end)));
        (is_simple && are_open && frame.len < 1 << 31 && frame.steps.len() <= MOST_MOVES).then_some(frame)
    }

    fn step(&self, by: Delta) -> u32 {
        (by.layer * self.layer as i64 + by.row * self.row as i64 + by.col) as u32
    }

    fn at(&self, pos: Pos) -> u32 {
        (self.first + pos.layer * self.layer + pos.row * self.row + pos.col) as u32
    }

    /// The array, with one value for floor, another for wall, and zeros all round.
    fn fill<T: Copy + Default>(&self, [wall, floor]: [T; 2]) -> Vec<T> {
        let (shape, mut cells) = (self.board.shape, vec![T::default(); self.len]);
        let eights: [[T; 8]; 256] =
            std::array::from_fn(|byte| std::array::from_fn(|bit| [wall, floor][byte >> bit & 1]));
        for (line, row) in self.rows(&mut cells).enumerate() {
            let mut bytes = self.board.open.line(line).iter().flat_map(|word| word.to_le_bytes());
            let (whole, rest) = row.as_chunks_mut::<8>();
            whole.iter_mut().zip(&mut bytes).for_each(|(eight, byte)| *eight = eights[usize::from(byte)]);
            rest.copy_from_slice(&eights[usize::from(bytes.next().unwrap_or(0))][..shape.width % 8]);
        }
        cells
    }

    /// The rows of the map in such an array.
    fn rows<'b, T>(&self, cells: &'b mut [T]) -> impl Iterator<Item = &'b mut [T]> {
        let (shape, row) = (self.board.shape, self.row);
        let layers = cells[self.first..].chunks_mut(self.layer).take(shape.layers);
        layers.flat_map(move |layer| layer.chunks_mut(row).take(shape.height).map(move |row| &mut row[..shape.width]))
    }
}

/// The outer `None` is for a game that is not of this kind.
pub(super) fn shortest(game: &Game, meter: &mut Meter) -> Result<Option<Option<Best>>> {
    let Some(frame) = Frame::of(game) else { return Ok(None) };
    if game.has_only(&["diagonal", "cost", "via"]) {
        tour::shortest(game, &frame, meter)
    } else if game.has_only(&["breaking"]) {
        breaks::shortest(game, &frame, meter)
    } else {
        Ok(None)
    }
}
