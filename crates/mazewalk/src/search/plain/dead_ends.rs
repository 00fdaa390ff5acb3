//! Dead ends, filled 64 at a time: the cells of any plain maze here, and rooms in [`doors`](super::doors).
//!
//! A route leaves a place by another side than it came in by, so one with a single way out is on no route, unless it is an
//! end. Filling it changes no route and no distance between the others, and may leave the next with a single way out. It
//! is right to stop at any point. So the map is filled in bands that stay in the cache, each for a few rounds.

use fearless_simd::dispatch;

use crate::grid::{Plane, Pos};
use crate::host::{on_both, vectors};

/// The rows that are filled together.
const BAND: usize = if cfg!(test) { 7 } else { 96 };
/// Each round gains less than the one before. After so many, it costs about what it saves.
pub(super) const ROUNDS: usize = 32;
/// So many bytes take far longer to write than a thread does to start.
const LARGE: usize = 1 << 17;

/// The bits that are set in at least two of these.
#[inline(always)]
pub(super) fn two_of([up, right, down, left]: [u64; 4]) -> u64 {
    up & down | left & right | (up | down) & (left | right)
}

/// Gives `work` each band of `bytes`, whose rows are `stride` apart, with its first row and some memory to work in.
pub(super) fn in_bands<M: Default>(bytes: &mut [u8], stride: usize, work: impl Fn(&mut M, usize, &mut [u8]) + Sync) {
    let (middle, is_large) = (bytes.len() / stride / 2, bytes.len() > LARGE);
    let (upper, lower) = bytes.split_at_mut(middle * stride);
    on_both([(0, upper), (middle, lower)], is_large, |(top, bytes)| {
        let mut memory = M::default();
        for (top, bytes) in (top..).step_by(BAND).zip(bytes.chunks_mut(BAND * stride)) {
            work(&mut memory, top, bytes);
        }
    });
}

/// The bytes from one row of [`unfilled`] to the next.
pub(super) fn stride(open: &Plane) -> usize {
    size_of_val(open.line(0)) + 2
}

/// A bit for each open cell that is left. There is a blank row above and below, and a blank byte at each end of a row.
pub(super) fn unfilled(open: &Plane, ends: [Pos; 2]) -> Vec<u8> {
    let (stride, height, width) = (stride(open), open.shape().height, open.line(0).len() + 1);
    let mut bytes = vec![0; stride * (height + 2)];
    // A band has the rows above and below it as they are in the map, and a blank word after each row.
    in_bands(&mut bytes[stride..][..stride * height], stride, |[old, new]: &mut [Vec<u64>; 2], top, bytes| {
        let rows = top..top + bytes.len() / stride;
        old.clear();
        old.resize((rows.len() + 2) * width, 0);
        for row in top.saturating_sub(1)..height.min(rows.end + 1) {
            old[(row + 1 - top) * width..][..width - 1].copy_from_slice(open.line(row));
        }
        new.clone_from(old);
        for _ in 0..ROUNDS {
            dispatch!(vectors(), _ => fill(old, &mut new[width..][..rows.len() * width], width));
            for end in ends.into_iter().filter(|end| rows.contains(&end.row)) {
                new[(end.row + 1 - top) * width + end.col / 64] |= 1 << (end.col % 64);
            }
            std::mem::swap(old, new);
        }
        for (bytes, words) in bytes.chunks_mut(stride).zip(old.chunks(width).skip(1)) {
            bytes[1..].as_chunks_mut().0.iter_mut().zip(words).for_each(|(bytes, word)| *bytes = word.to_le_bytes());
        }
    });
    bytes
}

/// One round. `kept` begins at the second row of `old`.
#[inline(always)]
fn fill(old: &[u64], kept: &mut [u64], width: usize) {
    let from = |first: usize| &old[first..][..kept.len()];
    let (ups, befores, own, afters, downs) = (from(0), from(width - 1), from(width), from(width + 1), from(2 * width));
    for (at, kept) in kept.iter_mut().enumerate() {
        let (right, left) = (own[at] >> 1 | afters[at] << 63, own[at] << 1 | befores[at] >> 63);
        *kept = own[at] & two_of([ups[at], right, downs[at], left]);
    }
}
