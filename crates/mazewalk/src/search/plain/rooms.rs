//! Mazes of rooms and doors, as generators draw them: breadth-first search over the rooms alone, at four bits a room.
//!
//! Where every second cell of every second row is wall, each open cell is a room, diagonal to those posts, or a door
//! between two posts. A door leads only straight on, so a route goes from room to room, two moves at a time, and a
//! quarter of the cells are all that need be searched. [`doors`] first fills most of the dead ends among them. The search
//! begins at the start: a carver begins there too and winds away from it, so fewer rooms lie near it than near the goal.
//!
//! A room's four bits are its exits until it is entered, and after that the sides that lead back towards the start. The
//! first of those is the one by which it was entered, so a later arrival, which comes by another, finds its own side shut.
//! As on a chessboard, no two neighbours are equally far from the start. Either the room that this arrival comes from is
//! the farther of the two, and then it already says so, or that side is one more that leads back.
//!
//! If there is just one way back from the goal, that is the route. Otherwise all the ways back are turned round, and the
//! walk from the start takes the first move each time.

use super::exits::Exits;
use super::{Plain, afford, beside, doors, firsts};
use crate::diagnostic::Result;
use crate::grid::{Delta, Pos, SIDES, Side};
use crate::limits::{Meter, Progress, held};
use crate::search::Best;

const EVEN: u64 = 0x5555_5555_5555_5555;
/// The rooms of so wide a ring are first read in a loop of their own, in which the cache fetches many at once.
const WIDE: usize = 8;

/// Beside the sides that lead on from a room: this arrival is to be looked at again, once its ring is done.
const AGAIN: u8 = 16;

/// For the bit by which a room is reached, and the byte that holds it: the byte afterwards, and the sides that lead on, or
/// just [`AGAIN`] if the room was entered before.
static ENTRIES: [[[u8; 2]; 256]; 8] = {
    let (mut entries, mut at) = ([[[0; 2]; 256]; 8], 0);
    while at < 8 * 256 {
        let (bit, pair) = (at >> 8, at as u8);
        let onward = pair & 15 << (bit & 4) & !(1 << bit);
        entries[bit][pair as usize] =
            if pair >> bit & 1 == 1 { [pair ^ onward, onward >> (bit & 4)] } else { [pair, AGAIN] };
        at += 1;
    }
    entries
};

/// A maze's rooms, and how its ends lie among them.
#[derive(Clone, Copy)]
pub(super) struct Lattice {
    /// The row and column of the first room, each 0 or 1.
    first: Pos,
    /// For the start and the goal: its room, and the move into that room if it stands in a door.
    ends: [(Pos, Option<usize>); 2],
}

impl Lattice {
    /// `None` also if an end stands in a door that does not lead to just one room, as a gap in the border does.
    pub fn of(maze: &Plain) -> Option<Self> {
        let (open, shape) = (maze.open, maze.open.shape());
        let has_posts = |first: &Pos| {
            let mut rows = (1 - first.row..shape.height).step_by(2);
            rows.all(|row| open.line(row).iter().fold(0, |all, word| all | word) & EVEN << (1 - first.col) == 0)
        };
        let first =
            [(1, 1), (0, 0), (0, 1), (1, 0)].into_iter().map(|(row, col)| Pos::new(row, col)).find(has_posts)?;
        let is_room = |pos: Pos| Pos::new(pos.row % 2, pos.col % 2) == first && shape.contains(pos) && open.get(pos);
        let room_of = |end: Pos| {
            let near = (0..4).map(|mv| (beside(end, maze.sides[mv].delta()), Some(mv))).chain([(end, None)]);
            let mut rooms = near.filter(|&(pos, _)| is_room(pos));
            rooms.next().filter(|_| rooms.next().is_none())
        };
        Some(Self { first, ends: [room_of(maze.start)?, room_of(maze.goal)?] })
    }
}

/// Two rooms to a byte. A room is named by the number of its first bit, and an arrival by that of the side that it comes by.
struct Rooms {
    bytes: Vec<u8>,
    /// What to add to a room's name for the arrival at its neighbour on each side.
    steps: [u32; 4],
}

/// Clears a room's sides, and returns them.
#[inline(always)]
fn take(bytes: &mut [u8], room: u32) -> u8 {
    let pair = &mut bytes[room as usize / 8];
    let sides = *pair >> (room % 8) & 15;
    *pair ^= sides << (room % 8);
    sides
}

impl Rooms {
    /// Goes out from one room, which is left with no sides, a ring at a time. It stops after the ring that has the other,
    /// and tells whether there was one. `enter` gives the sides that lead on from an arrival, and may ask for `again`.
    #[inline(never)]
    fn spread(
        &mut self,
        [from, to]: [u32; 2],
        enter: impl Fn(&mut [u8], u32) -> u8,
        again: impl Fn(&mut [u8], u32),
        meter: &mut Meter,
    ) -> Result<bool> {
        let (exits, bytes) = (Exits::new(SIDES.map(Side::bit), self.steps), &mut self.bytes[..]);
        let (mut listed, mut next, mut done, mut has_met) = (vec![0; 4], Vec::new(), 0, from == to);
        let mut len = exits.list(from, take(bytes, from).into(), &mut listed);
        while len > 0 && !has_met {
            if next.len() < 4 * len {
                next.resize(4 * len, 0);
            }
            if len >= WIDE {
                std::hint::black_box(listed[..len].iter().fold(0, |all, &arrival| all | bytes[arrival as usize / 8]));
            }
            // Those for `again` gather at the front of the ring, so that no branch depends on the map.
            let (ring, places, mut kept, mut end) = (&mut listed[..len], &mut next[..], 0, 0);
            for at in 0..len {
                let arrival = ring[at];
                let sides = usize::from(enter(bytes, arrival));
                end += exits.list(arrival & !3, sides, &mut places[end..]);
                (ring[kept], kept) = (arrival, kept + sides / usize::from(AGAIN));
                if arrival & !3 == to {
                    std::hint::cold_path();
                    has_met = true;
                }
            }
            ring[..kept].iter().for_each(|&arrival| again(bytes, arrival));
            done += len;
            if meter.due(len / 8 + 1) {
                meter.check(Progress::new(done, "cells tried"), bytes.len() + held(&listed) + held(&next))?;
            }
            std::mem::swap(&mut listed, &mut next);
            len = end;
        }
        Ok(has_met)
    }

    /// Turns exits into the sides that lead back to the start, and tells whether that came as far as the goal.
    fn search(&mut self, ends: [u32; 2], meter: &mut Meter) -> Result<bool> {
        let enter = |bytes: &mut [u8], arrival: u32| {
            let pair = &mut bytes[arrival as usize / 8];
            let [entered, onward] = ENTRIES[arrival as usize % 8][usize::from(*pair)];
            *pair = entered;
            onward
        };
        let steps = self.steps;
        let again = |bytes: &mut [u8], arrival: u32| {
            let back = (arrival & !3).wrapping_add(steps[arrival as usize % 4]);
            bytes[arrival as usize / 8] |= (!bytes[back as usize / 8] >> (back % 8) & 1) << (arrival % 8);
        };
        self.spread(ends, enter, again, meter)
    }

    /// Gives the rooms on the ways back from the goal the sides that lead towards it instead.
    fn turn_round(&mut self, [start, goal]: [u32; 2], meter: &mut Meter) -> Result<()> {
        let again = |bytes: &mut [u8], arrival: u32| bytes[arrival as usize / 8] |= 1 << (arrival % 8);
        self.spread([goal, start], |bytes, arrival| take(bytes, arrival & !3) | AGAIN, again, meter).map(drop)
    }

    /// Goes from room to room by the first move, until one has no sides. `order` has the side for each move.
    #[inline(never)]
    fn walk(&self, mut room: u32, order: [Side; 4]) -> Best {
        let firsts = firsts(order);
        let jumps = firsts.map(|mv| self.steps[order[usize::from(mv)] as usize] & !3);
        let (mut moves, mut others) = (Vec::new(), 0);
        while let sides @ 1.. = usize::from(self.bytes[room as usize / 8] >> (room % 8) & 15) {
            others |= sides & (sides - 1);
            room = room.wrapping_add(jumps[sides]);
            moves.push(firsts[sides]);
        }
        Best { moves, unique: Some(others == 0) }
    }
}

/// The start and the goal must differ.
pub(super) fn shortest(maze: &Plain, lattice: Lattice, meter: &mut Meter) -> Result<Option<Best>> {
    let (open, [(start, out_of_start), (goal, out_of_goal)]) = (maze.open, lattice.ends);
    let stride = doors::stride(open);
    afford(open.shape().height.div_ceil(2) * stride, meter)?;
    let ends = [start, goal].map(|end| Pos::new(end.row / 2, end.col / 2));
    let name = |room: Delta| (8 * stride as i64 * room.row + 4 * room.col) as u32;
    let steps = SIDES.map(|side| name(side.delta()) + side.opposite() as u32);
    let mut rooms = Rooms { bytes: doors::of(open, lattice.first, ends), steps };
    let ends @ [start, goal] = ends.map(|end| name(end.into()));
    if !rooms.search(ends, meter)? {
        return Ok(None);
    }
    let mut best = rooms.walk(goal, maze.sides.map(Side::opposite));
    if best.unique == Some(true) {
        best.moves.reverse();
    } else {
        rooms.turn_round(ends, meter)?;
        best.moves = rooms.walk(start, maze.sides).moves;
    }
    // The moves are doubled only now, so that they and the rooms are not held together.
    drop(rooms);
    let (lead, length) = (usize::from(out_of_start.is_some()), best.moves.len());
    best.moves.resize(lead + 2 * length, 0);
    let moves = &mut best.moves[..];
    for at in (0..length).rev() {
        let mv = moves[at];
        moves[lead + 2 * at..][..2].fill(mv);
    }
    moves[..lead].fill(out_of_start.unwrap_or(0) as u8);
    let into_goal = out_of_goal.and_then(|out| maze.sides.iter().position(|side| side.opposite() == maze.sides[out]));
    best.moves.extend(into_goal.map(|mv| mv as u8));
    Ok(Some(best))
}
