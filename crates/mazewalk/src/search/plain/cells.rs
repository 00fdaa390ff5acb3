//! Any plain maze: breadth-first search over its cells, at two bits a cell.
//!
//! A grid is coloured like a chessboard, so the neighbours of a cell at distance `d` are at `d - 1` or `d + 1`. Those
//! two numbers differ in their second bit, and that bit is all that is kept.

use super::rings::{self, Ground};
use super::{Padded, Plain, afford, bit, walk};
use crate::error::Result;
use crate::grid::SIDES;
use crate::limits::Meter;
use crate::search::Best;

/// Two planes in one, a word of each side by side. A wall has neither bit, and a cell not yet entered has both. An
/// entered cell keeps the one that the second bit of its distance names.
struct Cells<'a> {
    words: &'a mut [[u64; 2]],
    stride: usize,
    start: u32,
}

impl Cells<'_> {
    #[inline]
    fn fresh(&self, word: usize) -> u64 {
        self.words[word][0] & self.words[word][1]
    }

    #[inline]
    fn is_fresh(&self, node: u32) -> bool {
        bit(&[self.fresh(node as usize / 64)], node % 64)
    }
}

impl Ground for Cells<'_> {
    #[inline]
    fn enter(&mut self, node: u32, ring: usize) -> u8 {
        let (word, mask) = (node as usize / 64, 1 << (node % 64));
        let entered = self.fresh(word) & mask;
        let [up, down] = [word - self.stride, word + self.stride].map(|near| self.fresh(near) & mask != 0);
        let [right, left] = [node + 1, node - 1].map(|near| self.is_fresh(near));
        self.words[word][!ring / 2 % 2] ^= entered;
        (u8::from(up) | u8::from(right) << 1 | u8::from(down) << 2 | u8::from(left) << 3) * u8::from(entered != 0)
    }

    #[inline]
    fn origin(node: u32) -> u32 {
        node
    }

    fn has_met_start(&self) -> bool {
        !self.is_fresh(self.start)
    }

    fn bytes(&self) -> usize {
        size_of_val(self.words)
    }
}

pub(super) fn shortest(maze: &Plain, meter: &mut Meter) -> Result<Option<Best>> {
    let layout = Padded::of(maze.open);
    afford(16 * layout.words(), meter)?;
    let mut words = vec![[0; 2]; layout.words()];
    for row in 0..layout.height {
        words[layout.row(row)..].iter_mut().zip(maze.open.line(row)).for_each(|(pair, &open)| *pair = [open; 2]);
    }
    let (start, steps) = (layout.node(maze.start), maze.steps(64 * layout.stride));
    let mut cells = Cells { words: &mut words, stride: layout.stride, start };
    let clockwise = Plain { sides: SIDES, ..*maze }.steps(64 * layout.stride);
    let Some(length) = rings::spread(&mut cells, vec![layout.node(maze.goal)], clockwise, meter)? else {
        return Ok(None);
    };
    let mut best = Best { moves: Vec::new(), unique: Some(true) };
    walk::<1>(&mut best, start, length, steps, |node, mv, left| {
        let next = node.wrapping_add(steps[mv]);
        let pair = words[next as usize / 64];
        bit(&[pair[left / 2 % 2] & !pair[!left / 2 % 2]], next % 64)
    });
    Ok(Some(best))
}
