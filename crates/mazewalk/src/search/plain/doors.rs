//! The doors between a maze's rooms, with most dead ends filled, 64 rooms at a time.
//!
//! It works as [`dead_ends`](super::dead_ends) says. The doors from one band to the next stay as they are, so the rooms on
//! both sides of a door agree about it.

use fearless_simd::dispatch;

use super::dead_ends::{ROUNDS, in_bands, two_of};
use crate::grid::{Plane, Pos};
use crate::host::vectors;

/// The bytes from one row of rooms to the next. An odd multiple of 16 spreads a column over the cache.
pub(super) fn stride(open: &Plane) -> usize {
    32 * open.line(0).len().div_ceil(2) + 16
}

/// Four bits for each room: the sides that lead on. `first` is the cell of the first room; `ends` count in rooms.
pub(super) fn of(open: &Plane, first: Pos, ends: [Pos; 2]) -> Vec<u8> {
    let (stride, rows) = (stride(open), open.shape().height.div_ceil(2));
    let mut bytes = vec![0; rows * stride];
    in_bands(&mut bytes, stride, |band: &mut Band, top, bytes| {
        dispatch!(vectors(), _ => {
            band.read(open, first, top..top + bytes.len() / stride, ends);
            band.fill();
            for (row, bytes) in bytes.chunks_mut(stride).enumerate() {
                band.write(row + 1, bytes);
            }
        });
    });
    bytes
}

/// A bit for each room. A blank word comes before each row, and the row above the band comes first.
#[derive(Default)]
struct Band {
    width: usize,
    right: Vec<u64>,
    down: Vec<u64>,
    /// The rooms that may be filled.
    spare: Vec<u64>,
    dead: Vec<u64>,
}

impl Band {
    #[inline(always)]
    fn read(&mut self, open: &Plane, first: Pos, rows: std::ops::Range<usize>, ends: [Pos; 2]) {
        self.width = stride(open) / 32 + 1;
        let (width, size) = (self.width, (rows.len() + 1) * self.width + 1);
        for (words, bits) in [(&mut self.right, 0), (&mut self.down, 0), (&mut self.spare, !0), (&mut self.dead, 0)] {
            words.clear();
            words.resize(size, bits);
        }
        let line = |row: usize| if row < open.shape().height { open.line(row) } else { &[] };
        // At a bit a cell: a row with a blank word after it, and its rooms that have a door to the right and below.
        let [mut here, mut right, mut down] = [1, 0, 0].map(|more| vec![0; 2 * (width - 1) + more]);
        for row in usize::from(rows.start == 0)..=rows.len() {
            let [rooms, near, far] = [0, 1, 2].map(|by| line(2 * (rows.start + row - 1) + first.row + by));
            if far.is_empty() {
                here.fill(0);
                down.fill(0);
            }
            here[..rooms.len()].copy_from_slice(rooms);
            for (right, (rooms, after)) in right.iter_mut().zip(here.iter().zip(&here[1..])) {
                *right = rooms & (rooms >> 1 | after << 63) & (rooms >> 2 | after << 62);
            }
            for (down, (rooms, (near, far))) in down.iter_mut().zip(rooms.iter().zip(near.iter().zip(far))) {
                *down = rooms & near & far;
            }
            for (doors, spread) in [(&mut self.right, &right), (&mut self.down, &down)] {
                for (doors, [low, high]) in doors[row * width + 1..].iter_mut().zip(spread.as_chunks().0) {
                    *doors = even_bits(low >> first.col) | even_bits(high >> first.col) << 32;
                }
            }
        }
        for end in ends.into_iter().filter(|end| rows.contains(&end.row)) {
            self.spare[(end.row - rows.start + 1) * width + 1 + end.col / 64] &= !(1 << (end.col % 64));
        }
    }

    #[inline(always)]
    fn fill(&mut self) {
        let Self { width, right, down, spare, dead } = self;
        let (width, len) = (*width, right.len() - 1 - *width);
        for _ in 0..ROUNDS {
            let (ups, downs, spare) = (&down[..len], &down[width..][..len], &spare[width..][..len]);
            let (rights, befores, found) = (&right[width..][..len], &right[width - 1..][..len], &mut dead[..len]);
            for at in 0..len {
                found[at] = spare[at] & !two_of([ups[at], rights[at], downs[at], rights[at] << 1 | befores[at] >> 63]);
            }
            let (here, after) = (&dead[..len], &dead[1..][..len]);
            for (at, right) in right[width..][..len].iter_mut().enumerate() {
                *right &= !(here[at] | here[at] >> 1 | after[at] << 63);
            }
            for ((down, here), below) in down[width..].iter_mut().zip(here).zip(&here[width..]) {
                *down &= !(here | below);
            }
        }
    }

    #[inline(always)]
    fn write(&self, row: usize, bytes: &mut [u8]) {
        let (first, len) = (row * self.width + 1, self.width - 1);
        let all = &mut bytes.as_chunks_mut::<32>().0[..len];
        let [ups, downs] = [first - self.width, first].map(|first| &self.down[first..][..len]);
        let [befores, rights] = [first - 1, first].map(|first| &self.right[first..][..len]);
        for at in 0..len {
            let sides = [ups[at], rights[at], downs[at], rights[at] << 1 | befores[at] >> 63];
            for (quarter, bytes) in all[at].as_chunks_mut().0.iter_mut().enumerate() {
                let spread = |side: usize| four_apart(sides[side] >> (16 * quarter)) << side;
                *bytes = (spread(0) | spread(1) | spread(2) | spread(3)).to_le_bytes();
            }
        }
    }
}

/// The lowest 16 bits, four places apart.
#[inline(always)]
fn four_apart(word: u64) -> u64 {
    const MASKS: [u64; 4] = [0xff_0000_00ff, 0x000f_000f_000f_000f, 0x0303_0303_0303_0303, 0x1111_1111_1111_1111];
    (0..4).fold(word & 0xffff, |bits, stage| (bits | bits << (24 >> stage)) & MASKS[stage])
}

/// Every second bit, moved together.
#[inline(always)]
fn even_bits(word: u64) -> u64 {
    const MASKS: [u64; 5] =
        [0x3333_3333_3333_3333, 0x0f0f_0f0f_0f0f_0f0f, 0x00ff_00ff_00ff_00ff, 0x0000_ffff_0000_ffff, 0xffff_ffff];
    (0..5).fold(word & 0x5555_5555_5555_5555, |bits, stage| (bits | bits >> (1 << stage)) & MASKS[stage])
}
