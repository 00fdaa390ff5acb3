//! Small whole costs on a flat map with the four usual moves, 256 cells at a time.
//!
//! Picture a fire that is lit at the goals. A cell burns for as many ticks as its price, and then lights its neighbours. So
//! a cell catches at the tick that equals its least cost to a goal, and from just the sides that its cheapest routes leave
//! by. The walk from the start takes the first of those sides, and the route is the only one unless some cell had two.
//!
//! The map is cut into square tiles, with a vector for each bit of what the cells hold. Only the tiles at the fire's edge
//! are awake and take part in a tick. Of the others, three bits a cell are kept. In corridors a tile has few cells alight
//! at a time, and there this search soon gives way to the one in [`field`](super::field).

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u16x16};

use super::field::Terrain;
use crate::diagnostic::Result;
use crate::grid::{Board, Pos, SIDES, Side};
use crate::host::vectors;
use crate::limits::{Meter, Progress, held};
use crate::rules::Game;
use crate::search::Best;

/// The bits of a cell's clock.
const CLOCK: usize = 4;
const HIGHEST_PRICE: u8 = 1 << CLOCK;

/// The time that each takes, roughly: a tick of one tile, waking a tile, and one cell in the other search.
const TICK: usize = 2;
const WAKING: usize = 128;
const CELL: usize = 3;
/// How far this search may fall behind the other.
const PATIENCE: usize = 1 << 16;

const SIDE: usize = 16;
/// A bit for each cell of a tile, row by row, with column 0 lowest.
type Bits = [u16; SIDE];
const NONE: Bits = [0; SIDE];

/// For each set of sides, the cells along them.
static RIMS: [Bits; 16] = {
    let (mut rims, mut at) = ([NONE; 16], 0);
    while at < 16 * SIDE {
        let (sides, row) = (at as u16 / SIDE as u16, at % SIDE);
        let is_whole = row == 0 && sides & 1 != 0 || row == SIDE - 1 && sides & 4 != 0;
        rims[sides as usize][row] = if is_whole { !0 } else { (sides >> 1 & 1) << (SIDE - 1) | sides >> 3 };
        at += 1;
    }
    rims
};

#[inline(always)]
fn is_any<S: Simd>(cells: u16x16<S>) -> bool {
    cells.simd_eq(0).any_false()
}

/// A tile that is awake.
struct Tile<S: Simd> {
    at: usize,
    /// The open cells that have not caught.
    fresh: u16x16<S>,
    burning: u16x16<S>,
    /// Each cell's clock starts its price short of overflowing, and runs while the cell burns.
    clock: [u16x16<S>; CLOCK],
    /// For each side, the cells that have caught from there since the tile woke.
    caught: [u16x16<S>; 4],
}

/// How a cell caught, as a number of three bits: the first move that leads there, and whether another does too. The last
/// move has none after it, which leaves 0 for a cell that has not caught.
const fn code(mv: usize, is_tied: bool) -> usize {
    1 + mv + 4 * is_tied as usize
}

struct Fire<'a, S: Simd> {
    simd: S,
    board: &'a Board,
    values: &'a [u8],
    /// The clock that each value starts with, its bits a row's length apart.
    clocks: [u64; 256],
    /// The side that each move crosses.
    sides: [Side; 4],
    /// Tiles are numbered down the columns, so many to each. There is a blank column on either side, and a blank tile
    /// after each column.
    stride: usize,
    awake: Vec<Tile<S>>,
    /// The cells that burnt out in the last tick: none, which stands for any sleeping tile, and then those of each awake.
    sparks: Vec<Bits>,
    /// For each tile: its place among the sparks,
    slots: Vec<u32>,
    /// the sides on which a tile sleeps that may yet catch along that edge,
    watched: Vec<u8>,
    /// and the bits of its cells' codes.
    codes: Vec<[Bits; 3]>,
    /// The work so far, and the cells of the sleeping tiles that have caught.
    work: usize,
    gained: usize,
}

impl<S: Simd> Fire<'_, S> {
    fn tile_of(&self, pos: Pos) -> usize {
        (pos.col / SIDE + 1) * self.stride + pos.row / SIDE
    }

    fn sparks_of(&self, at: usize) -> &Bits {
        &self.sparks[self.slots[at] as usize]
    }

    fn around(&self, at: usize) -> [usize; 4] {
        [at - 1, at + self.stride, at + 1, at - self.stride]
    }

    #[inline(always)]
    fn wake(&mut self, at: usize) -> &mut Tile<S> {
        let (shape, top, left) = (self.board.shape, at % self.stride * SIDE, (at / self.stride - 1) * SIDE);
        let (mut fresh, mut clock, mut values) = (NONE, [NONE; CLOCK], [[0; SIDE]; SIDE]);
        // The rows are fetched in a loop of their own, so that none waits for the one before it.
        for (row, line) in (top..shape.height).take(SIDE).enumerate() {
            fresh[row] = (self.board.open.line(line)[left / 64] >> (left % 64)) as u16;
            // What lies past the row's end is not open, so its price does not matter.
            match &self.values[line * shape.width + left..] {
                rest if let Some(whole) = rest.first_chunk() => values[row] = *whole,
                rest => values[row][..rest.len()].copy_from_slice(rest),
            }
        }
        for (row, values) in values.iter().enumerate() {
            let bits = values.iter().rfold(0, |bits, &value| 2 * bits + self.clocks[usize::from(value)]);
            (0..CLOCK).for_each(|bit| clock[bit][row] = (bits >> (SIDE * bit)) as u16);
        }
        for (side, near) in SIDES.into_iter().zip(self.around(at)) {
            self.watched[near] &= !side.opposite().bit();
        }
        let (simd, [low, middle, high]) = (self.simd, &self.codes[at]);
        let fresh = load(simd, &fresh) & !(load(simd, low) | load(simd, middle) | load(simd, high));
        let (none, clock) = (load(simd, &NONE), clock.each_ref().map(|bits| load(simd, bits)));
        self.slots[at] = self.sparks.len() as u32;
        self.sparks.push(NONE);
        self.work += WAKING;
        self.awake.push_mut(Tile { at, fresh, burning: none, clock, caught: [none; 4] })
    }

    #[inline(always)]
    fn put_to_sleep(&mut self, number: usize) {
        let (simd, Tile { at, fresh, caught, .. }) = (self.simd, self.awake.swap_remove(number));
        // Going through the moves from the last, each takes over the cells that it leads from.
        let (mut later, mut codes) = (load(simd, &NONE), [load(simd, &NONE); 3]);
        for mv in (0..4).rev() {
            let cells = caught[self.sides[mv] as usize];
            for (bit, codes) in codes.iter_mut().enumerate() {
                let has_bit = |is_tied: bool| if code(mv, is_tied) >> bit & 1 == 1 { u16::MAX } else { 0 };
                *codes = *codes & !cells | cells & (later & has_bit(true) | !later & has_bit(false));
            }
            later |= cells;
        }
        self.gained += usize::from(later.count_ones().reduce_sum());
        for (kept, new) in self.codes[at].iter_mut().zip(codes) {
            *kept = (load(simd, kept) | new).to_array();
        }
        // The sparks are spent, so they need not follow the tile that has moved.
        self.sparks.pop();
        self.awake.get(number).into_iter().for_each(|moved| self.slots[moved.at] = number as u32 + 1);
        self.slots[at] = 0;
        for (side, near) in SIDES.into_iter().zip(self.around(at)) {
            self.watched[near] |= side.opposite().bit() * u8::from(is_along(fresh, side.bit()));
        }
    }

    /// Runs the clocks for a tick, and lists the tiles whose sparks lie beside one that sleeps.
    #[inline(always)]
    fn burn<'b>(&mut self, list: &'b mut [usize]) -> &'b [usize] {
        let (watched, mut count) = (&self.watched[..], 0);
        for (tile, sparks) in self.awake.iter_mut().zip(&mut self.sparks[1..]) {
            let (at, mut carry) = (tile.at, tile.burning);
            for bits in &mut tile.clock {
                (*bits, carry) = (*bits ^ carry, *bits & carry);
            }
            (tile.burning, *sparks, list[count]) = (tile.burning ^ carry, carry.to_array(), at);
            count += usize::from(is_along(carry, watched[at]));
        }
        &list[..count]
    }

    /// Lights the cells beside the sparks, and lists the places in `awake` of the tiles in which nothing then burns.
    #[inline(always)]
    fn catch<'b>(&mut self, list: &'b mut [usize]) -> &'b [usize] {
        let (simd, stride, slots, sparks, mut count) = (self.simd, self.stride, &self.slots[..], &self.sparks[..], 0);
        for (number, (tile, own)) in self.awake.iter_mut().zip(&sparks[1..]).enumerate() {
            let of = |at: usize| &sparks[slots[at] as usize];
            let (up, down) = (load(simd, of(tile.at - 1)), load(simd, of(tile.at + 1)));
            let (left, right) = (load(simd, of(tile.at - stride)), load(simd, of(tile.at + stride)));
            let (own, across) = (load(simd, own), SIDE as u32 - 1);
            let (above, below) = (up.slide::<{ SIDE - 1 }>(own), own.slide::<1>(down));
            let from = [above, own >> 1 | right << across, below, own << 1 | left >> across];
            let lit = (from[0] | from[1] | from[2] | from[3]) & tile.fresh;
            for (caught, from) in tile.caught.iter_mut().zip(from) {
                *caught |= from & lit;
            }
            (tile.fresh, tile.burning, list[count]) = (tile.fresh ^ lit, tile.burning | lit, number);
            count += usize::from(!is_any(tile.burning));
        }
        &list[..count]
    }

    /// Lets the fire run until `start` has burnt, and tells whether it did, unless it gives up. `memory` is what the
    /// sleeping tiles take.
    #[inline(always)]
    fn spread(&mut self, start: Pos, memory: usize, meter: &mut Meter) -> Result<Option<bool>> {
        let (mut list, mut ticks) = (vec![0; self.awake.len()], 0);
        while !self.awake.is_empty() {
            for &at in self.burn(&mut list) {
                for (side, near) in SIDES.into_iter().zip(self.around(at)) {
                    if is_along(load(self.simd, self.sparks_of(at)), self.watched[at] & side.bit()) {
                        self.wake(near);
                    }
                }
            }
            let is_over = holds(self.sparks_of(self.tile_of(start)), start);
            list.resize(list.len().max(self.awake.len()), 0);
            for &idle in self.catch(&mut list).iter().rev() {
                self.put_to_sleep(idle);
            }
            if is_over {
                (0..self.awake.len()).rev().for_each(|number| self.put_to_sleep(number));
                return Ok(Some(true));
            }
            (ticks, self.work) = (ticks + 1, self.work + TICK * self.awake.len());
            if self.work > CELL * (self.gained + SIDE * SIDE * self.awake.len()) + PATIENCE {
                return Ok(None);
            }
            if meter.due(self.awake.len() / 2 + 1) {
                meter.check(Progress::new(ticks, "units of cost"), memory + held(&self.awake))?;
            }
        }
        Ok(Some(false))
    }

    fn light_goals(&mut self) {
        let mut goals: Vec<Pos> = self.board.goals.iter().map(|&goal| self.board.shape.pos(goal)).collect();
        goals.sort_unstable_by_key(|&goal| self.tile_of(goal));
        for goals in goals.chunk_by(|a, b| [a.row / SIDE, a.col / SIDE] == [b.row / SIDE, b.col / SIDE]) {
            let tile = self.wake(self.tile_of(goals[0]));
            goals.iter().for_each(|goal| tile.burning[goal.row % SIDE] |= 1 << (goal.col % SIDE));
            // Any side will do, to show that they have caught.
            (tile.fresh, tile.caught[0]) = (tile.fresh & !tile.burning, tile.burning);
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, bits: &Bits) -> u16x16<S> {
    u16x16::load_array_ref(simd, bits)
}

/// Whether any of the cells lies along one of these sides.
#[inline(always)]
fn is_along<S: Simd>(cells: u16x16<S>, sides: u8) -> bool {
    is_any(cells & load(cells.simd, &RIMS[usize::from(sides & 15)]))
}

/// Whether a cell of a tile is among these.
fn holds(bits: &Bits, pos: Pos) -> bool {
    bits[pos.row % SIDE] >> (pos.col % SIDE) & 1 == 1
}

/// The outer `None` is for a game that is not of this kind, or whose ways wind too much.
pub(super) fn shortest(game: &Game, terrain: &Terrain, meter: &mut Meter) -> Result<Option<Option<Best>>> {
    let (board, sides) = (game.board(), game.sides());
    let (Some((values, prices)), Some(sides)) = (&terrain.prices, sides) else { return Ok(None) };
    if board.shape.layers > 1 || board.goals.is_empty() || prices.iter().any(|&price| price > HIGHEST_PRICE) {
        return Ok(None);
    }
    dispatch!(vectors(), simd => search(simd, board, values, prices, sides, meter))
}

#[inline(always)]
fn search<S: Simd>(
    simd: S,
    board: &Board,
    values: &[u8],
    prices: &[u8; 256],
    sides: [Side; 4],
    meter: &mut Meter,
) -> Result<Option<Option<Best>>> {
    let (shape, mut pos) = (board.shape, board.shape.pos(board.starts[0]));
    let (columns, stride) = (shape.width.div_ceil(SIDE), shape.height.div_ceil(SIDE) + 1);
    let tiles = (columns + 2) * stride;
    let memory = tiles * (size_of::<[Bits; 3]>() + size_of::<u32>() + 1);
    meter.check(Progress::new(0, "units of cost"), memory)?;
    let clock = |price: u8| (0..CLOCK).map(|bit| u64::from(price.wrapping_neg() >> bit & 1) << (SIDE * bit)).sum();
    let (slots, watched, codes) = (vec![0; tiles], vec![0; tiles], vec![[NONE; 3]; tiles]);
    let (clocks, awake, sparks) = (prices.map(clock), Vec::new(), vec![NONE]);
    let mut fire =
        Fire { simd, board, values, clocks, sides, stride, awake, sparks, slots, watched, codes, work: 0, gained: 0 };
    for at in (1..=columns).flat_map(|column| column * stride..(column + 1) * stride - 1) {
        SIDES.into_iter().zip(fire.around(at)).for_each(|(side, near)| fire.watched[near] |= side.opposite().bit());
    }
    fire.light_goals();
    let has_route = fire.spread(pos, memory, meter)?;
    if has_route != Some(true) {
        return Ok(has_route.map(|_| None));
    }
    let (mut moves, mut is_tied) = (Vec::new(), false);
    while !board.is_goal(shape.cell(pos)) {
        let found =
            fire.codes[fire.tile_of(pos)].iter().rfold(0, |code, bits| 2 * code + usize::from(holds(bits, pos)));
        let mv = (found - code(0, false)) % 4;
        is_tied |= found == code(mv, true);
        pos = shape.locate(sides[mv].delta().beyond(pos)).expect("the fire came from a cell");
        moves.push(mv as u8);
    }
    Ok(Some(Some(Best { moves, unique: Some(!is_tied) })))
}
