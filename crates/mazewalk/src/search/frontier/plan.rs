//! The steps of a sweep: for each junction, the choices that a route has there.
//!
//! A corridor is decided when the first of its two junctions is swept. A route uses two of a junction's corridors or
//! none, so it takes one more if a piece ends there, none if it has passed already, and otherwise two or none.

use super::block::{Block, EXIT, Way};
use super::edge::{PASSED, Pattern, SLOTS, Slot};
use crate::limits::Progress;
use crate::search::space::Cost;

/// Some corridors to take.
pub(super) struct Choice {
    pub names: [Option<u32>; 2],
    pub cost: Cost,
    /// The two junctions that they join.
    pub joins: Option<[Slot; 2]>,
}

pub(super) struct Step {
    pub choices: Vec<Choice>,
    pub progress: Progress,
    /// The slots of the junction and of those that it leads on to, marked as passed.
    pub touched: Pattern,
    /// How many junctions are on the edge afterwards.
    pub width: u32,
    /// The choices for a junction that is passed, unused, or the end of a piece.
    pub ranges: [(usize, usize); 3],
    pub slot: Slot,
    /// The entry or the exit, if it comes to the edge in this step.
    pub ends: Pattern,
}

/// The steps that sweep a block in this order.
pub(super) fn steps(block: &Block, order: &[usize]) -> impl Iterator<Item = Step> {
    let (mut slots, mut swept) = (vec![None; block.len()], vec![false; block.len()]);
    let mut free: Vec<Slot> = (1..=SLOTS as Slot).rev().collect();
    order.iter().enumerate().map(move |(done, &junction)| {
        let mut ends = Pattern::default();
        let mut slot_of = |junction: usize| {
            *slots[junction].get_or_insert_with(|| {
                let slot = free.pop().expect("the order keeps the edge narrower than a pattern");
                if junction <= EXIT {
                    ends = ends.with_end(slot);
                }
                slot
            })
        };
        let slot = slot_of(junction);
        let onward = block.ways(junction).iter().filter(|way| !swept[way.to]);
        let onward: Vec<(&Way, Slot)> = onward.map(|way| (way, slot_of(way.to))).collect();
        swept[junction] = true;
        free.push(slot);
        let (choices, ranges) = choices(slot, &onward, block.cover);
        let progress = Progress { total: Some(order.len() as u64), ..Progress::new(done, "junctions swept") };
        let touched = onward.iter().fold(Pattern::default(), |touched, &(_, far)| touched.with(far, PASSED));
        let (touched, width) = (touched.with(slot, PASSED), (SLOTS - free.len()) as u32);
        Step { choices, progress, touched, width, ranges, slot, ends }
    })
}

fn choices(slot: Slot, onward: &[(&Way, Slot)], cover: bool) -> (Vec<Choice>, [(usize, usize); 3]) {
    let (mut choices, forced) = (Vec::new(), onward.iter().filter(|(way, _)| way.forced).count());
    if forced == 0 {
        choices.push(Choice { names: [None; 2], cost: 0, joins: None });
    }
    let none = choices.len();
    for (at, &(one, near)) in onward.iter().enumerate() {
        for &(other, far) in &onward[..at] {
            if near != far && usize::from(one.forced) + usize::from(other.forced) == forced {
                let names = [Some(one.name), Some(other.name)];
                choices.push(Choice { names, cost: one.cost + other.cost, joins: Some([near, far]) });
            }
        }
    }
    let two = choices.len();
    for &(way, far) in onward.iter().filter(|(way, _)| usize::from(way.forced) == forced) {
        choices.push(Choice { names: [Some(way.name), None], cost: way.cost, joins: Some([slot, far]) });
    }
    let ranges = [(0, none), (if cover { none } else { 0 }, two), (two, choices.len())];
    (choices, ranges)
}
