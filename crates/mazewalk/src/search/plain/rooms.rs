//! Mazes of rooms and doors, as generators draw them: breadth-first search over the rooms alone.
//!
//! Where every second cell of every second row is wall, each open cell is a room, diagonal to those posts, or a door
//! between two posts. A door leads only straight on, so a route goes from room to room, two moves at a time, and a
//! quarter of the cells are all that need be searched. An end that stands in a door is one move from the rooms on
//! either side. Rooms side by side differ in distance by at most one, so the distance modulo 3 tells which is nearer.

use super::rings::{self, Ground};
use super::{Plain, afford, walk};
use crate::error::Result;
use crate::grid::{Plane, Pos, SIDES};
use crate::limits::Meter;
use crate::search::Best;

const EVEN: u64 = 0x5555_5555_5555_5555;

/// The row and column of the first room, each 0 or 1.
#[derive(Clone, Copy)]
pub(super) struct Lattice(Pos);

impl Lattice {
    pub fn of(open: &Plane) -> Option<Self> {
        let has_posts = |first: &Pos| {
            let mut rows = (1 - first.row..open.shape().height).step_by(2);
            rows.all(|row| open.line(row).iter().fold(0, |all, word| all | word) & EVEN << (1 - first.col) == 0)
        };
        [(1, 1), (0, 0), (0, 1), (1, 0)].into_iter().map(|(row, col)| Pos::new(row, col)).find(has_posts).map(Self)
    }

    fn is_room(self, pos: Pos) -> bool {
        pos.row % 2 == self.0.row && pos.col % 2 == self.0.col
    }

    /// Writes a byte for each room of a row, with a bit for each side that leads to another room.
    fn describe(self, open: &Plane, row: usize, bytes: &mut [u8]) {
        /// The four pairs of bits in a byte, each in a byte of its own.
        const SPREAD: [u32; 256] = {
            let (mut table, mut byte) = ([0; 256], 0);
            while byte < 256 {
                table[byte as usize] = (byte | byte << 6 | byte << 12 | byte << 18) & 0x0303_0303;
                byte += 1;
            }
            table
        };
        let line = |row: usize| if row < open.shape().height { open.line(row) } else { &[] };
        let word = |line: &[u64], at: usize| line.get(at).copied().unwrap_or(0);
        let [far_up, near_up, here, near_down, far_down] =
            [-2, -1, 0, 1, 2].map(|by| line(row.wrapping_add_signed(by)));
        for (at, (&rooms, bytes)) in here.iter().zip(bytes.as_chunks_mut::<32>().0).enumerate() {
            let (before, after) = (word(here, at.wrapping_sub(1)), word(here, at + 1));
            let [up, right, down, left] = [
                word(near_up, at) & word(far_up, at),
                (rooms >> 1 | after << 63) & (rooms >> 2 | after << 62),
                word(near_down, at) & word(far_down, at),
                (rooms << 1 | before >> 63) & (rooms << 2 | before >> 62),
            ]
            .map(|way| (way & rooms) >> self.0.col & EVEN);
            let pairs = (up | right << 1).to_le_bytes().into_iter().zip((down | left << 1).to_le_bytes());
            for (four, (low, high)) in bytes.as_chunks_mut::<4>().0.iter_mut().zip(pairs) {
                *four = (SPREAD[usize::from(low)] | SPREAD[usize::from(high)] << 2).to_le_bytes();
            }
        }
    }
}

/// A byte a room: its exits, and above them its [`stamp`] once it is entered. A room is listed as eight times its
/// number plus the side by which it was reached, so that the search does not turn back.
struct Rooms<'a> {
    bytes: &'a mut [u8],
    /// The start's room, twice, or the two beside its door.
    starts: [u32; 2],
}

const NO_SIDE: u32 = 7;

#[inline]
fn stamp(ring: usize) -> u8 {
    16 << (ring % 3)
}

impl Ground for Rooms<'_> {
    #[inline]
    fn enter(&mut self, listed: u32, ring: usize) -> u8 {
        let room = &mut self.bytes[listed as usize / 8];
        let (byte, fresh) = (*room, u8::from(*room < 16).wrapping_neg());
        *room = byte | stamp(ring) & fresh;
        byte & fresh & !(1 << (listed % 8))
    }

    #[inline]
    fn origin(listed: u32) -> u32 {
        listed & !7
    }

    fn has_met_start(&self) -> bool {
        self.starts.iter().any(|&room| self.bytes[room as usize] >= 16)
    }

    fn bytes(&self) -> usize {
        self.bytes.len()
    }
}

/// The start and the goal must differ.
pub(super) fn shortest(maze: &Plain, lattice: Lattice, meter: &mut Meter) -> Result<Option<Best>> {
    let (open, shape) = (maze.open, maze.open.shape());
    let stride = 32 * (open.line(0).len() | 1);
    let number = |pos: Pos| ((pos.row / 2 + 1) * stride + pos.col / 2) as u32;
    // The room that an end is in, or those beside its door with the move to each.
    let rooms_of = |end: Pos| -> Vec<(u32, Option<usize>)> {
        let beside = (0..4).filter_map(|mv| Some((shape.locate(maze.sides[mv].delta().beyond(end))?, Some(mv))));
        let rooms = beside.chain([(end, None)]).filter(|&(pos, _)| lattice.is_room(pos) && open.get(pos));
        rooms.map(|(pos, mv)| (number(pos), mv)).collect()
    };
    let (starts, goals) = (rooms_of(maze.start), rooms_of(maze.goal));
    let (Some(first), Some(last)) = (starts.first(), starts.last()) else { return Ok(None) };

    let size = (shape.height.div_ceil(2) + 2) * stride;
    afford(size, meter)?;
    let mut bytes = vec![0; size];
    for (row, bytes) in (lattice.0.row..shape.height).step_by(2).zip(bytes[stride..].chunks_mut(stride)) {
        lattice.describe(open, row, bytes);
    }
    let clockwise = Plain { sides: SIDES, ..*maze }.steps(stride);
    let listing = SIDES.map(|side| clockwise[side as usize] << 3 | side.opposite() as u32);
    let seeds = goals.iter().map(|&(room, _)| 8 * room + NO_SIDE).collect();
    let mut rooms = Rooms { bytes: &mut bytes, starts: [first.0, last.0] };
    let Some(length) = rings::spread(&mut rooms, seeds, listing, meter)? else { return Ok(None) };

    let met: Vec<_> = starts.into_iter().filter(|&(room, _)| bytes[room as usize] >= 16).collect();
    let (from, first_move) = met[0];
    let mut best = Best { moves: first_move.iter().map(|&mv| mv as u8).collect(), unique: Some(met.len() == 1) };
    let (steps, exits) = (maze.steps(stride), maze.sides.map(|side| side.bit()));
    let end = walk::<2>(&mut best, from, length, steps, |room, mv, left| {
        (bytes[room as usize] & exits[mv] != 0) & (bytes[room.wrapping_add(steps[mv]) as usize] & stamp(left) != 0)
    });
    let out_of_goal = goals.iter().find(|&&(room, _)| room == end).and_then(|&(_, mv)| mv);
    best.moves.extend(
        (0..4).find(|&mv| out_of_goal.is_some_and(|out| maze.sides[out].opposite() == maze.sides[usize::from(mv)])),
    );
    Ok(Some(best))
}
