//! Any plain maze: breadth-first search over its cells, at one bit a cell.
//!
//! Colour the cells like a chessboard, with the goal black. Only black cells are marked, each with its number of double
//! steps from the goal modulo 3, in the two bits that it shares with a white cell. A white cell passes the search on
//! each time that it is listed, which is at most once by each black neighbour. The black cells around a white one are
//! at most a double step apart, so the marks show which are nearest, and so how far the white cell is.

use std::hint::select_unpredictable;

use super::rings::{self, Ground};
use super::{Plain, afford, beside, walk};
use crate::error::Result;
use crate::grid::{Plane, Pos, SIDES};
use crate::limits::Meter;
use crate::search::Best;

/// A cell is listed as its row, then `shift` bits for its column, then two for the side by which it is reached.
struct Cells<'a> {
    open: &'a Plane,
    marks: &'a mut [u64],
    shift: u32,
    start: u32,
    length: Option<usize>,
}

/// The mark of a black cell at this distance.
#[inline]
fn mark(distance: usize) -> u64 {
    (distance / 2 % 3 + 1) as u64
}

/// The word and the shift of a black cell's mark. Words run down the columns, so that a cache line holds eight rows.
#[inline]
fn place(open: &Plane, pos: Pos) -> (usize, usize) {
    (pos.col / 64 * open.shape().height + pos.row, pos.col & 62)
}

impl Ground for Cells<'_> {
    #[inline(always)]
    fn enter(&mut self, listed: u32, ring: usize) -> u8 {
        let pos = Pos::new((listed >> 2 >> self.shift) as usize, (listed as usize >> 2) & ((1 << self.shift) - 1));
        if listed & !3 == self.start {
            std::hint::cold_path();
            self.length.get_or_insert(ring);
        }
        let exits = self.open.around(pos) & !(1 << (listed % 4));
        if ring % 2 == 1 {
            return exits;
        }
        let (word, shift) = place(self.open, pos);
        let is_new = self.marks[word] >> shift & 3 == 0;
        self.marks[word] |= select_unpredictable(is_new, mark(ring) << shift, 0);
        select_unpredictable(is_new, exits, 0)
    }

    fn is_done(&self, _: usize) -> bool {
        self.length.is_some()
    }

    fn bytes(&self) -> usize {
        size_of_val(self.marks)
    }
}

/// The start and the goal must differ.
pub(super) fn shortest(maze: &Plain, meter: &mut Meter) -> Result<Option<Best>> {
    let (open, shape) = (maze.open, maze.open.shape());
    afford(Plane::size(shape), meter)?;
    let (mut marks, shift) = (vec![0; Plane::size(shape) / 8], shape.width.next_power_of_two().ilog2());
    let number = |pos: Pos| ((pos.row << shift | pos.col) << 2) as u32;
    let steps = rings::steps(1 << shift);
    let exits = (0..4).filter(|side| open.around(maze.goal) >> side & 1 == 1);
    let seeds = exits.map(|side| number(maze.goal).wrapping_add(steps[side])).collect();
    let (word, by) = place(open, maze.goal);
    marks[word] = mark(0) << by;
    let mut cells = Cells { open, marks: &mut marks, shift, start: number(maze.start), length: None };
    rings::spread(&mut cells, seeds, steps, meter)?;
    let Some(length) = cells.length else { return Ok(None) };

    let is_at = |black: Pos, distance: usize| {
        let (word, shift) = place(open, black);
        marks[word] >> shift & 3 == mark(distance)
    };
    let mut best = Best { moves: Vec::new(), unique: Some(true) };
    walk::<1>(maze, &mut best, maze.start, length, |_, next, left| {
        let mut beyond = SIDES.into_iter().map(|side| beside(next, side.delta())).filter(|&pos| shape.contains(pos));
        (shape.contains(next) && open.get(next))
            && if left % 2 == 0 { is_at(next, left) } else { beyond.any(|black| is_at(black, left - 1)) }
    });
    Ok(Some(best))
}
