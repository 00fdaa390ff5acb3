//! Open ground: Hadlock's algorithm, 64 cells at a time.
//!
//! Searching from the goal, a step either comes closer to the start as the crow flies or is a detour. A way to a cell
//! is longer than the straight distance saved by two moves for each detour, so the shortest way has the fewest. Level
//! `k` is the cells that need `k` detours: those beside an earlier level, and all that they reach with none.
//!
//! One sweep finds a level. It takes layers, rows, and words within a row, from the outside towards the start, so a
//! word's outer neighbours already hold this level and its inner ones only the earlier levels: just the cells that may lead
//! into it. Only words beside a change are looked at. Neighbouring cells are at most one level apart, so one bit of
//! the level is enough to tell their distances apart.

use fearless_simd::dispatch;

use super::afford;
use super::flood::{fill_down, fill_up};
use crate::diagnostic::Result;
use crate::grid::{Plane, Pos};
use crate::host::vectors;
use crate::limits::{Meter, Progress};

/// The rows whose words are fetched together.
const AHEAD: usize = 16;

/// How far the search goes before it gives up, in words looked at.
#[derive(Clone, Copy)]
pub(super) struct Patience {
    /// Beyond one for each cell found.
    pub in_vain: usize,
    pub in_all: usize,
}

impl Patience {
    /// For as long as the words give more cells than another search would find in the time.
    pub const WHILE_GAINING: Self = Self { in_vain: 1 << 15, in_all: usize::MAX };
}

pub(super) enum Outcome<T> {
    /// `None` if there is no route.
    Settled(Option<T>),
    /// Each level gains so few cells that taking them one by one is faster.
    TooWinding,
    TooLong,
}

pub(super) struct Levels<'a, const LAYERED: bool> {
    open: &'a Plane,
    start: Pos,
    /// The moves from the start to the goal, walls aside.
    straight: usize,
    /// The words in a column of `seen` and `odd`. Those run down the columns, so that the pages far from the route
    /// are never touched, and have a blank word all round. Layers have a blank row between them.
    stride: usize,
    seen: Vec<u64>,
    /// The cells of the odd levels.
    odd: Vec<u64>,
    /// The words to look at in this level and in the next, a bit each, with `groups` numbers to a padded row.
    due: Vec<u64>,
    next: Vec<u64>,
    groups: usize,
    level: usize,
    /// The goal's bit, until the first word is looked at.
    seed: u64,
    looked: usize,
    found: usize,
}

/// A row that is swept: its number in the map and in the tables, and those that come next on the way to the start.
#[derive(Clone, Copy)]
struct Row {
    line: usize,
    padded: usize,
    inner: [usize; 2],
}

/// The places before `middle`, and those after it from the last, each with the next one inwards; then `middle` itself.
fn inwards(count: usize, middle: usize) -> impl Iterator<Item = (usize, usize)> {
    let (before, after) = ((0..middle).map(|at| (at, at + 1)), (middle + 1..count).rev().map(|at| (at, at - 1)));
    before.chain(after).chain([(middle, middle)])
}

impl<const LAYERED: bool> Levels<'_, LAYERED> {
    /// The padded rows from one layer to the next.
    #[inline(always)]
    fn layer(&self) -> usize {
        if LAYERED { self.open.shape().height + 1 } else { 0 }
    }

    #[inline(always)]
    fn padded(&self, layer: usize, row: usize) -> usize {
        (layer + 1) * self.layer() + row + 1
    }

    /// Makes the goal's word the only one that is due, so that it is the one to take the seed.
    fn begin(&mut self, goal: Pos) {
        let at = self.padded(goal.layer, goal.row) * self.groups + goal.col / 4096;
        (self.due[at], self.seed) = (1 << (goal.col / 64 % 64), 1 << (goal.col % 64));
    }

    #[inline(always)]
    fn sweep(&mut self) {
        let (start, shape, groups) = (self.start, self.open.shape(), self.groups);
        for (layer, inner_layer) in inwards(shape.layers, start.layer) {
            for (row, inner_row) in inwards(shape.height, start.row) {
                let padded = self.padded(layer, row);
                if self.due[padded * groups..][..groups].iter().any(|&due| due != 0) {
                    // The first padded row is blank, and stands in where nothing lies further in.
                    let inner = [self.padded(layer, inner_row), self.padded(inner_layer, row)];
                    let inner = inner.map(|inner| if inner == padded { 0 } else { inner });
                    if !LAYERED && row % AHEAD == 0 {
                        self.fetch_ahead(row, padded);
                    }
                    self.sweep_row(Row { line: layer * shape.height + row, padded, inner });
                }
            }
        }
        self.looked += self.due.len() / 8;
    }

    /// Reads the words that the next rows are likely to need. They lie far apart, and each would wait for the one before.
    #[inline(always)]
    fn fetch_ahead(&self, row: usize, padded: usize) {
        let rows =
            if row < self.start.row { row..self.start.row.min(row + AHEAD) } else { row.saturating_sub(AHEAD)..row };
        for (group, &due) in
            self.due[padded * self.groups..][..self.groups].iter().enumerate().filter(|(_, due)| **due != 0)
        {
            for col in [due.trailing_zeros(), due.ilog2()].map(|index| 64 * group + index as usize) {
                std::hint::black_box(rows.clone().fold(0, |all, row| all | self.open.line(row).get(col).unwrap_or(&0)));
            }
        }
    }

    #[inline(always)]
    fn sweep_row(&mut self, row: Row) {
        let (groups, middle) = (self.groups, self.start.col / 64);
        let (group, own) = (middle / 64, 1_u64 << (middle % 64));
        for at in 0..=group {
            self.sweep_words::<true>(row, at, if at == group { own - 1 } else { !0 }, fill_up);
        }
        for at in (group..groups).rev() {
            self.sweep_words::<false>(row, at, if at == group { !(own - 1) << 1 } else { !0 }, fill_down);
        }
        let column = 1_u64 << (self.start.col % 64);
        let (left, right) = (column | (column - 1), !(column - 1));
        let from_both = |seeds, free| fill_up(seeds & left, free & left) | fill_down(seeds & right, free & right);
        self.sweep_words::<true>(row, group, own, from_both);
    }

    /// Looks at the words of one group that are due and in `part`, from the left if `RISING`.
    #[inline(always)]
    fn sweep_words<const RISING: bool>(&mut self, row: Row, group: usize, part: u64, fill: impl Fn(u64, u64) -> u64) {
        let (groups, stride, here) = (self.groups, self.stride, row.padded * self.groups + group);
        let mut due = self.due[here] & part;
        if due == 0 {
            return;
        }
        let (open, first, layer) = (self.open.line(row.line), stride + row.padded, self.layer());
        let (seen, odd, is_odd) = (&mut self.seen[..], &mut self.odd[..], self.level % 2 == 1);
        let mut seed = std::mem::take(&mut self.seed);
        // The words that gained any cell, their lowest, and their highest.
        let (mut changed, mut lowest, mut highest, mut found, mut looked) = (0, 0, 0, 0, 0);
        while due != 0 {
            let index = if RISING { due.trailing_zeros() } else { due.ilog2() };
            let col = 64 * group + index as usize;
            due ^= 1 << index;
            let Some(&open) = open.get(col) else { continue };
            let (at, had) = (first + col * stride, seen[first + col * stride]);
            let beside = had << 1 | had >> 1 | seen[at - stride] >> 63 | seen[at + stride] << 63;
            let (beside, free) = (beside | if LAYERED { seen[at - layer] | seen[at + layer] } else { 0 }, open & !had);
            let seeds = (std::mem::take(&mut seed) | beside | seen[at - 1] | seen[at + 1]) & free;
            let gained = if seeds == u64::MAX { seeds } else { fill(seeds, free) };
            seen[at] = had | gained;
            if is_odd {
                odd[at] |= gained;
            }
            changed |= u64::from(gained != 0) << index;
            lowest |= (gained & 1) << index;
            highest |= gained >> 63 << index;
            let onward = if RISING { gained >> 63 << index << 1 } else { (gained & 1) << index >> 1 };
            if onward & part & !due != 0 {
                // As a branch, this lets the next word begin before this one is finished.
                std::hint::cold_path();
                due |= onward;
            }
            (found, looked) = (found + gained.count_ones() as usize, looked + 1);
        }
        (self.found, self.looked) = (self.found + found, self.looked + looked);
        row.inner.into_iter().for_each(|inner| self.due[inner * groups + group] |= changed);
        // Whatever a change touches is due in the next level, and in this one too if its turn is still to come.
        for due in [&mut self.due, &mut self.next] {
            due[here - 1] |= lowest << 63;
            due[here] |= lowest >> 1 | highest << 1;
            due[here + 1] |= highest >> 63;
        }
        [here - groups, here, here + groups].into_iter().for_each(|at| self.next[at] |= changed);
        if LAYERED {
            [here - layer * groups, here + layer * groups].into_iter().for_each(|at| self.next[at] |= changed);
        }
    }

    fn has(&self, words: &[u64], pos: Pos) -> bool {
        words[(pos.col / 64 + 1) * self.stride + self.padded(pos.layer, pos.row)] >> (pos.col % 64) & 1 == 1
    }

    /// The moves of a shortest route.
    pub fn length(&self) -> usize {
        self.straight + 2 * self.level
    }

    /// Whether a cell that is beside one `left + 1` moves from the goal is `left` moves from it.
    pub fn is_at(&self, pos: Pos, left: usize) -> bool {
        let is_odd = (left + pos.distance(self.start)).wrapping_sub(self.straight) & 2 != 0;
        self.has(&self.seen, pos) && self.has(&self.odd, pos) == is_odd
    }
}

/// Finds the levels as far as the start's. Both ends are open.
pub(super) fn search<'a, const LAYERED: bool>(
    open: &'a Plane,
    [start, goal]: [Pos; 2],
    patience: Patience,
    meter: &mut Meter,
) -> Result<Outcome<Levels<'a, LAYERED>>> {
    let (shape, width, straight) = (open.shape(), open.line(0).len(), start.distance(goal));
    let rows = (shape.height + 1) * if LAYERED { shape.layers + 2 } else { 1 } + 1;
    // An odd number of cache lines to a column spreads a row over the cache.
    let (stride, groups) = (8 * (rows.div_ceil(8) | 1), width.div_ceil(64));
    let (words, marks) = ((width + 2) * stride, rows * groups);
    let bytes = 16 * (words + marks);
    afford(bytes, meter)?;
    let [seen, odd, due, next] = [words, words, marks, marks].map(|len| vec![0; len]);
    let (level, seed, looked, found) = (0, 0, 0, 0);
    let mut levels = Levels { open, start, straight, stride, seen, odd, due, next, groups, level, seed, looked, found };
    levels.begin(goal);
    loop {
        let before = levels.looked;
        dispatch!(vectors(), _ => levels.sweep());
        if levels.has(&levels.seen, start) {
            return Ok(Outcome::Settled(Some(levels)));
        }
        if levels.next.iter().all(|&due| due == 0) {
            return Ok(Outcome::Settled(None));
        }
        if levels.looked.saturating_sub(levels.found) > patience.in_vain {
            return Ok(Outcome::TooWinding);
        }
        if levels.looked > patience.in_all {
            return Ok(Outcome::TooLong);
        }
        if meter.due(levels.looked - before) {
            meter.check(Progress::new(levels.found, "cells reached"), bytes)?;
        }
        std::mem::swap(&mut levels.due, &mut levels.next);
        levels.next.fill(0);
        levels.level += 1;
    }
}
