//! A flood from some cells, at one byte a cell.
//!
//! Every move can be taken back, and costs the price of the cell that it enters. So a cell's *toll*, its own price and
//! the least cost from it to a seed, is final when the flood first comes to it. Until then its byte holds its price, and
//! afterwards its toll modulo 128. Neighbours' tolls differ by at most a price, so that is enough to compare them.

use std::hint::select_unpredictable;

use super::Frame;
use crate::diagnostic::Result;
use crate::grid::{Cell, Cells, Delta, Values};
use crate::limits::{Meter, Progress, held};
use crate::rules::{Game, Puzzle};

const HIGHEST_PRICE: u8 = 63;
const FLOODED: u8 = 128;

/// What floods of one game share.
pub(super) struct Terrain<'a> {
    pub frame: &'a Frame<'a>,
    /// The price of each value, where the game has prices.
    pub prices: Option<(&'a [u8], [u8; 256])>,
    /// For each move, the steps to the two cells beside it, and how many of those must be open.
    corners: Vec<([u32; 2], u8)>,
}

impl<'a> Terrain<'a> {
    /// `None` unless every move can be taken back, and prices are small whole numbers from 1.
    pub fn of(game: &'a Game, frame: &'a Frame) -> Option<Self> {
        let (board, options, moves) = (game.board(), game.options(), game.moves());
        let is_even = moves.iter().all(|mv| moves.iter().any(|other| other.delta == mv.delta.reversed()));
        (is_even && options.diagonal_cost.is_none_or(|cost| cost == 1.0)).then_some(())?;
        let mut prices = None;
        if game.is_priced() {
            let Cells::Listed(values) = &board.cells else { return None };
            let (Values::Bytes(bytes), mut table) = (&**values, [0; 256]) else { return None };
            for (value, exact) in game.prices() {
                let price = &mut table[value as usize];
                *price = Some(exact as u8)
                    .filter(|&whole| f64::from(whole) == exact && (1..=HIGHEST_PRICE).contains(&whole))?;
            }
            prices = Some((&bytes[..], table));
        }
        let corner = |by: Delta| {
            let needed = options.diagonal.filter(|_| by.row * by.col != 0).map_or(0, |rule| rule as u8);
            ([Delta::flat(by.row, 0), Delta::flat(0, by.col)].map(|side| frame.step(side)), needed)
        };
        Some(Self { frame, prices, corners: moves.iter().map(|mv| corner(mv.delta)).collect() })
    }

    pub fn price(&self, cell: Cell) -> i64 {
        self.prices.as_ref().map_or(1, |(bytes, table)| table[usize::from(bytes[cell as usize])].into())
    }

    /// Floods until `until` has its toll, or to the end. `others` is the memory of other floods.
    pub fn flood(&self, seeds: &[Cell], until: Option<Cell>, others: usize, meter: &mut Meter) -> Result<Field> {
        let frame = self.frame;
        meter.check(Progress::new(0, "cells reached"), others + frame.len)?;
        let mut bytes = frame.fill([0, 1]);
        if let Some((values, table)) = &self.prices {
            for (row, values) in frame.rows(&mut bytes).zip(values.chunks(frame.board.shape.width)) {
                row.iter_mut().zip(values).for_each(|(byte, &value)| *byte *= table[usize::from(value)]);
            }
        }
        let at = |cell: Cell| frame.at(frame.board.shape.pos(cell));
        // The cells whose neighbours are still to be looked at, by their tolls. `fresh` has those found in one step.
        let highest = self.prices.as_ref().map_or(1, |(_, table)| table.iter().copied().max().unwrap_or(1));
        let mut buckets = vec![Vec::new(); usize::from(highest + 1).next_power_of_two()];
        let (mut fresh, mask): (Vec<u32>, _) = (seeds.iter().map(|&seed| at(seed)).collect(), buckets.len() - 1);
        fresh.iter().for_each(|&seed| bytes[seed as usize] |= FLOODED);
        let has_corners = self.corners.iter().any(|&(_, needed)| needed > 0);
        let advance: Advance = match (frame.steps.len(), self.prices.is_some(), has_corners) {
            (4, false, false) => advance::<4, false, false>,
            (4, true, false) => advance::<4, true, false>,
            (6, false, false) => advance::<6, false, false>,
            (8, false, false) => advance::<8, false, false>,
            (8, false, true) if self.corners[..].iter().all(|&(_, needed)| needed != 1) && frame.row > 2 => {
                advance_strictly
            }
            _ => advance::<0, true, true>,
        };
        let (until, mut count, mut waiting, mut toll, mut done) = (until.map(at), fresh.len(), 0, 0, 0);
        while waiting + count > 0 && until.is_none_or(|cell| bytes[cell as usize] < FLOODED) {
            match self.prices {
                Some(_) => {
                    fresh[..count].iter().for_each(|&cell| buckets[usize::from(bytes[cell as usize]) & mask].push(cell))
                }
                None => buckets[(toll + 1) & mask].extend_from_slice(&fresh[..count]),
            }
            toll += 1;
            let ring = &mut buckets[toll & mask];
            (waiting, done) = (waiting + count - ring.len(), done + ring.len());
            if fresh.len() < ring.len() * frame.steps.len() {
                fresh.resize(ring.len() * frame.steps.len(), 0);
            }
            count = if ring.is_empty() { 0 } else { advance(&mut bytes, ring, &mut fresh, toll as u8, self) };
            ring.clear();
            if meter.due(count / 4 + 1) {
                let lists = buckets.iter().chain([&fresh]).map(held).sum::<usize>();
                meter.check(Progress::new(done, "cells reached"), others + frame.len + lists)?;
            }
        }
        Ok(Field(bytes))
    }
}

/// Looks round each cell of a ring, which all have one toll, and lists the new cells. Returns their number.
type Advance = fn(bytes: &mut [u8], ring: &[u32], fresh: &mut [u32], toll: u8, terrain: &Terrain) -> usize;

/// Gives a cell its toll if it has none and `may`, and tells whether it was new.
#[inline(always)]
fn enter(byte: &mut u8, may: bool, toll: u8) -> usize {
    let is_new = (*byte as i8 > 0) & may;
    *byte = select_unpredictable(is_new, FLOODED | toll, *byte);
    usize::from(is_new)
}

/// For `MOVES` moves, or with 0 any number.
fn advance<const MOVES: usize, const PRICED: bool, const CORNERS: bool>(
    bytes: &mut [u8],
    ring: &[u32],
    fresh: &mut [u32],
    toll: u8,
    terrain: &Terrain,
) -> usize {
    let fixed: [u32; MOVES] = std::array::from_fn(|mv| terrain.frame.steps[mv]);
    let (steps, mut end) = (if MOVES > 0 { &fixed[..] } else { &terrain.frame.steps }, 0);
    for &cell in ring {
        for (mv, step) in steps.iter().enumerate() {
            let next = cell.wrapping_add(*step);
            let may = !CORNERS || passes(bytes, cell, terrain.corners[mv]);
            let byte = &mut bytes[next as usize];
            fresh[end] = next;
            end += enter(byte, may, toll.wrapping_add(if PRICED { *byte } else { 1 }));
        }
    }
    end
}

/// For the eight moves of a flat map with no prices, where a diagonal needs both cells beside it.
fn advance_strictly(bytes: &mut [u8], ring: &[u32], fresh: &mut [u32], toll: u8, terrain: &Terrain) -> usize {
    let (row, mark, mut end) = (terrain.frame.row, toll.wrapping_add(1), 0);
    for &cell in ring {
        let (corner, out) = (cell as usize - row - 1, &mut fresh[end..end + 8]);
        let (above, rest) = bytes[corner..corner + 2 * row + 3].split_at_mut(row);
        let (level, below) = rest.split_at_mut(row);
        let [up, left, right, down] = [above[1] != 0, level[0] != 0, level[2] != 0, below[1] != 0];
        let mut count = 0;
        let mut visit = |byte: &mut u8, may: bool, offset: usize| {
            out[count & 7] = (corner + offset) as u32;
            count += enter(byte, may, mark);
        };
        visit(&mut above[0], up & left, 0);
        visit(&mut above[1], true, 1);
        visit(&mut above[2], up & right, 2);
        visit(&mut level[0], true, row);
        visit(&mut level[2], true, row + 2);
        visit(&mut below[0], down & left, 2 * row);
        visit(&mut below[1], true, 2 * row + 1);
        visit(&mut below[2], down & right, 2 * row + 2);
        end += count;
    }
    end
}

/// Whether enough of the cells beside a move are open.
#[inline(always)]
fn passes(bytes: &[u8], from: u32, (sides, needed): ([u32; 2], u8)) -> bool {
    let is_open = |side: u32| u8::from(bytes[from.wrapping_add(side) as usize] != 0);
    needed == 0 || is_open(sides[0]) + is_open(sides[1]) >= needed
}

/// A flood that has been made.
pub(super) struct Field(Vec<u8>);

impl Field {
    pub fn has(&self, at: u32) -> bool {
        self.0[at as usize] >= FLOODED
    }

    /// How much more the toll is after a move, if that is legal and the flood has come there.
    pub fn rise(&self, terrain: &Terrain, from: u32, mv: usize) -> Option<i64> {
        let to = from.wrapping_add(terrain.frame.steps[mv]);
        let rise = (self.0[to as usize].wrapping_sub(self.0[from as usize]) << 1) as i8 >> 1;
        (self.has(to) && passes(&self.0, from, terrain.corners[mv])).then_some(rise.into())
    }
}
