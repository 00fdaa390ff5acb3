//! The order in which to sweep a block's junctions. Any order gives the right answer; a good one gives it soon.
//!
//! The edge of the sweep is the junctions not yet swept that have a swept neighbour. One with a single such way is
//! unused or one of a path's two ends; one with more can also be passed through. So an edge has about 3 or 4 patterns
//! for each of its junctions, and their product, summed over the steps, rates an order.
//!
//! Open rooms are best swept by rows or by columns, and winding mazes by always taking the junction that widens the
//! edge least. Both are tried, the second from more and more places for as long as that is cheap beside the sweep.

use super::block::{Block, EXIT};
use super::edge::SLOTS;
use crate::error::Result;
use crate::grid::Pos;
use crate::limits::{Meter, Progress};

/// Trying an order takes about as long as this much rating, for each junction.
const TRIAL: f64 = 2000.0;
const MOST_TRIALS: usize = 2000;
/// How many junctions to look at, in all, before a block is called too wide.
const PATIENCE: usize = 1 << 18;

/// The best order found, or `None` if each has too wide an edge.
pub(super) fn choose(block: &Block, meter: &mut Meter) -> Result<Option<Vec<usize>>> {
    let (mut best, mut least, size) = (None, f64::INFINITY, block.len());
    for trial in 0..MOST_TRIALS {
        let enough = if best.is_some() { (trial * size) as f64 * TRIAL > least } else { trial * size > PATIENCE };
        if enough && (trial > 5 || least < 100.0 * size as f64) {
            break;
        }
        let guide = match trial {
            0 | 1 => vec![trial],
            2..6 => by_lines(block, trial % 2 == 0, trial > 3),
            _ => vec![trial * 7919 % size],
        };
        if let Some((order, rating)) = Sweep::new(block).run(&guide, trial, least, meter)? {
            (best, least) = (Some(order), rating);
        }
    }
    Ok(best)
}

fn by_lines(block: &Block, rows: bool, backwards: bool) -> Vec<usize> {
    let key = |pos: Pos| if rows { [pos.row, pos.col, pos.layer] } else { [pos.col, pos.row, pos.layer] };
    let mut guide: Vec<usize> = (0..block.len()).filter(|&junction| block.places[junction].is_some()).collect();
    guide.sort_unstable_by_key(|&junction| block.places[junction].map(key));
    if backwards {
        guide.reverse();
    }
    guide
}

struct Sweep<'a> {
    block: &'a Block,
    swept: Vec<bool>,
    /// How many ways lead to each junction from swept ones.
    touches: Vec<u32>,
    edge: Vec<usize>,
}

impl<'a> Sweep<'a> {
    fn new(block: &'a Block) -> Self {
        Self { block, swept: vec![false; block.len()], touches: vec![0; block.len()], edge: Vec::new() }
    }

    /// Ten times the binary logarithm of a junction's patterns, after `more` further touches.
    fn weight(&self, junction: usize, more: u32) -> i32 {
        match self.touches[junction] + more {
            0 => 0,
            _ if junction <= EXIT => 10,
            1 => 16,
            _ => 20,
        }
    }

    /// What sweeping a junction would add to the weight of the edge.
    fn growth(&self, junction: usize) -> i32 {
        let ways = self.block.ways(junction);
        if ways.len() > 2 * SLOTS {
            return i32::MAX;
        }
        let onward = ways.iter().filter(|way| !self.swept[way.to]);
        onward.map(|way| self.weight(way.to, 1) - self.weight(way.to, 0)).sum::<i32>() - self.weight(junction, 0)
    }

    /// Follows `guide` while it lasts, but takes first whatever narrows the edge. Gives up at a rating of `bound`.
    fn run(
        mut self,
        guide: &[usize],
        trial: usize,
        bound: f64,
        meter: &mut Meter,
    ) -> Result<Option<(Vec<usize>, f64)>> {
        let (block, mut guide) = (self.block, guide.iter().copied());
        let (mut order, mut rating) = (Vec::new(), 0.0);
        loop {
            // Ties go to the oldest on the edge or to the newest, by turns.
            let age = |at: usize| if trial % 4 < 2 { at } else { SLOTS - at };
            let greedy = self.edge.iter().enumerate().map(|(at, &next)| (self.growth(next), age(at), next)).min();
            let next = match greedy {
                Some((..0, _, next)) => Some(next),
                _ => guide.find(|&next| !self.swept[next]).or(greedy.map(|(.., next)| next)),
            };
            let Some(next) = next else { return Ok(Some((order, rating))) };
            order.push(next);
            self.swept[next] = true;
            self.edge.retain(|&other| other != next);
            for way in block.ways(next).iter().filter(|way| !self.swept[way.to]) {
                self.touches[way.to] += 1;
                if self.touches[way.to] == 1 {
                    self.edge.push(way.to);
                }
            }
            rating += (f64::from(self.edge.iter().map(|&other| self.weight(other, 0)).sum::<i32>()) / 10.0).exp2();
            if self.edge.len() >= SLOTS || rating >= bound {
                return Ok(None);
            }
            if meter.due(self.edge.len()) {
                meter.check(Progress::new(trial, "orders tried"), block.bytes)?;
            }
        }
    }
}
