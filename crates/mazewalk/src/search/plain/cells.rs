//! Any plain maze: breadth-first search from the goal, in one copy of the map at a bit a cell.
//!
//! Most [`dead_ends`] are filled in that copy. A cell's bit is cleared when the cell is entered, so one that is listed
//! twice goes on only once. As on a chessboard, the cells beside one at distance `d` are at `d - 1` or `d + 1`. Once the
//! ring after its own is done, nothing looks at its bit again. It is then set if the second bit of `d` is, and that tells
//! a nearer neighbour from a farther one.

use fearless_simd::dispatch;

use super::exits::Exits;
use super::{Plain, afford, beside, dead_ends, walk};
use crate::diagnostic::Result;
use crate::grid::{Pos, SIDES};
use crate::host::vectors;
use crate::limits::{Meter, Progress, held};
use crate::search::Best;

fn is_marked(distance: usize) -> bool {
    distance & 2 != 0
}

/// A cell is named by the number of the bit above it and to its left, which is where a look round it begins.
struct Cells {
    bytes: Vec<u8>,
    stride: usize,
}

impl Cells {
    fn name(&self, pos: Pos) -> u32 {
        (8 * self.stride * pos.row + pos.col + 7) as u32
    }

    /// The byte that holds a cell, and its bit there.
    #[inline(always)]
    fn place(&self, cell: u32) -> (usize, u8) {
        ((cell as usize + 1) / 8 + self.stride, 1 << ((cell + 1) % 8))
    }

    fn is_set(&self, cell: u32) -> bool {
        let (at, bit) = self.place(cell);
        self.bytes[at] & bit != 0
    }

    /// Enters the cells of a ring and lists the next in `next`, which has four places for each. Returns its length.
    #[inline(always)]
    fn enter(&mut self, ring: &[u32], exits: &Exits, next: &mut [u32]) -> usize {
        let (bytes, stride, mut end) = (&mut self.bytes[..], self.stride, 0);
        for &cell in ring {
            let (window, shift) = (&mut bytes[cell as usize / 8..][..2 * stride + 2], cell % 8);
            let row = |at: usize| u32::from(u16::from_le_bytes([window[at], window[at + 1]]));
            let (up, level, down) = (row(0), row(stride), row(2 * stride));
            let around = level >> shift & 7 | (up >> shift & 2) << 2 | (down >> shift & 2) << 3;
            window[stride..stride + 2].copy_from_slice(&((level & !(2 << shift)) as u16).to_le_bytes());
            end += exits.list(cell, around as usize, &mut next[end..]);
        }
        end
    }

    /// The start's distance from the goal. The search goes on until the start's farther neighbours have their marks too.
    #[inline(always)]
    fn spread(&mut self, [start, goal]: [u32; 2], meter: &mut Meter) -> Result<Option<usize>> {
        let row = 8 * self.stride as u32;
        // Each of the four sides, with the cell's own bit.
        let exits = Exits::new([8 | 2, 4 | 2, 16 | 2, 1 | 2], [row.wrapping_neg(), 1, row, u32::MAX]);
        let (mut before, mut listed, mut next) = (Vec::new(), vec![goal], Vec::new());
        let (mut had, mut len, mut ring, mut done, mut length) = (0, 1, 0, 0, None);
        while had + len > 0 && length.is_none_or(|length| ring <= length + 2) {
            if next.len() < 4 * len {
                next.resize(4 * len, 0);
            }
            let end = self.enter(&listed[..len], &exits, &mut next);
            length = length.or((!self.is_set(start)).then_some(ring));
            if ring > 0 && is_marked(ring - 1) {
                for &cell in &before[..had] {
                    let (at, bit) = self.place(cell);
                    self.bytes[at] |= bit;
                }
            }
            done += len;
            if meter.due(len / 8 + 1) {
                meter.check(Progress::new(done, "cells tried"), self.bytes.len() + 3 * held(&next))?;
            }
            (before, listed, next) = (listed, next, before);
            (had, len, ring) = (len, end, ring + 1);
        }
        Ok(length)
    }

    /// Whether a move from a cell of the route ends `left` moves from the goal. A dead end that was filled has no mark
    /// either, but the way on from it meets none, as a true way does within two moves unless it ends at the goal.
    fn leads(&self, maze: &Plain, from: Pos, to: Pos, left: usize) -> bool {
        let mut onward = SIDES.into_iter().map(|side| beside(to, side.delta())).filter(|&next| next != from);
        (maze.open.shape().contains(to) && maze.open.get(to) && self.is_set(self.name(to)) == is_marked(left))
            && match left {
                0 => to == maze.goal,
                _ => is_marked(left) || onward.any(|next| self.leads(maze, to, next, left - 1)),
            }
    }
}

/// The start and the goal must differ.
pub(super) fn shortest(maze: &Plain, meter: &mut Meter) -> Result<Option<Best>> {
    let (stride, ends) = (dead_ends::stride(maze.open), [maze.start, maze.goal]);
    afford(stride * maze.open.shape().height, meter)?;
    let mut cells = Cells { bytes: dead_ends::unfilled(maze.open, ends), stride };
    let ends = ends.map(|end| cells.name(end));
    let length = dispatch!(vectors(), _ => cells.spread(ends, meter))?;
    Ok(length.map(|length| walk(maze, length, |from, to, left| cells.leads(maze, from, to, left))))
}
