//! Breadth-first search, a ring of equal distance at a time, with no branch that depends on the map.
//!
//! A node is listed without a look at it, and is tested only when its turn comes. If it was entered before, it has no
//! exits, so it is entered just once, in the first ring that lists it. A table gives the neighbours behind any set of
//! exits, packed to the front: all four places are written, and the end of the list moves on by the true number.

use crate::error::Result;
use crate::limits::{Meter, Progress, held};

/// Something to search.
pub(super) trait Ground {
    /// Marks a listed node as lying in `ring` and returns its exits, a bit a move; none if it was entered before.
    fn enter(&mut self, listed: u32, ring: usize) -> u8;

    /// The number to which a step is added to give the listed node's neighbour.
    fn origin(listed: u32) -> u32;

    fn has_met_start(&self) -> bool;

    fn bytes(&self) -> usize;
}

/// Spreads from `seeds`, and returns the number of the ring that meets the start.
pub(super) fn spread<G: Ground>(
    ground: &mut G,
    seeds: Vec<u32>,
    steps: [u32; 4],
    meter: &mut Meter,
) -> Result<Option<usize>> {
    let (mut packed, mut counts) = ([[0; 4]; 16], [0; 16]);
    for (exits, mv) in (0..16).flat_map(|exits| (0..4).map(move |mv| (exits, mv))) {
        packed[exits][counts[exits]] = steps[mv];
        counts[exits] += exits >> mv & 1;
    }
    let (mut len, mut listed, mut next, mut ring, mut done) = (seeds.len(), seeds, Vec::new(), 0, 0);
    while len > 0 {
        if next.len() < 4 * len {
            next.resize(4 * len, 0);
        }
        let (mut end, room) = (0, &mut next[..]);
        for &node in &listed[..len] {
            let exits = usize::from(ground.enter(node, ring) & 15);
            room[end..end + 4].copy_from_slice(&packed[exits].map(|step| G::origin(node).wrapping_add(step)));
            end += counts[exits];
        }
        if ground.has_met_start() {
            return Ok(Some(ring));
        }
        done += len;
        if meter.due(len / 8 + 1) {
            meter.check(Progress::new(done, "cells tried"), ground.bytes() + held(&listed) + held(&next))?;
        }
        std::mem::swap(&mut listed, &mut next);
        (len, ring) = (end, ring + 1);
    }
    Ok(None)
}
