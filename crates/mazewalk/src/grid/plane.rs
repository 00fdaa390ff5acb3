//! One bit a cell.

use std::hint::cold_path;

use fearless_simd::dispatch;

use super::{Pos, Shape};
use crate::host::vectors;

/// A set of cells. Each row starts a new word, column 0 in the lowest bit, and bits past the row's end are clear.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Plane {
    shape: Shape,
    stride: usize,
    words: Vec<u64>,
}

impl Plane {
    /// The bytes that a plane of this shape takes.
    pub fn size(shape: Shape) -> usize {
        shape.lines() * shape.width.div_ceil(64) * 8
    }

    pub fn empty(shape: Shape) -> Self {
        Self::from_words(shape, vec![0; Self::size(shape) / 8])
    }

    pub fn from_words(shape: Shape, words: Vec<u64>) -> Self {
        debug_assert_eq!(words.len() * 8, Self::size(shape));
        Self { shape, stride: shape.width.div_ceil(64), words }
    }

    /// The cells for whose number `member` is true.
    pub fn from_fn(shape: Shape, member: impl Fn(usize) -> bool) -> Self {
        let mut plane = Self::empty(shape);
        for (line, words) in plane.words.chunks_mut(plane.stride).enumerate() {
            for (at, word) in words.iter_mut().enumerate() {
                let (first, len) = (line * shape.width + at * 64, (shape.width - at * 64).min(64));
                *word = (0..len).fold(0, |bits, bit| bits | u64::from(member(first + bit)) << bit);
            }
        }
        plane
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The words of one row, counting rows through all layers.
    #[inline]
    pub fn line(&self, line: usize) -> &[u64] {
        &self.words[line * self.stride..][..self.stride]
    }

    #[inline]
    fn word_at(&self, pos: Pos) -> usize {
        (pos.layer * self.shape.height + pos.row) * self.stride + pos.col / 64
    }

    #[inline]
    pub fn get(&self, pos: Pos) -> bool {
        self.words[self.word_at(pos)] >> (pos.col % 64) & 1 == 1
    }

    /// The number of a cell's bit, counting through all the words. The plane must have one layer.
    #[inline]
    pub fn bit_at(&self, pos: Pos) -> usize {
        pos.row * self.stride * 64 + pos.col
    }

    /// From the number of a cell's bit to the sides on which its neighbour is a member, as
    /// [`Side::bit`](super::Side::bit) numbers them. It holds the plane's fields, so a loop need not fetch them again.
    #[inline]
    pub fn around(&self) -> impl Fn(usize) -> u8 {
        let (words, stride) = (&self.words[..], self.stride);
        let word = move |at: usize| {
            words.get(at).copied().unwrap_or_else(|| {
                cold_path();
                0
            })
        };
        move |bit| {
            let (at, mask) = (bit / 64, 1_u64 << (bit % 64));
            let (up, down) = (word(at.wrapping_sub(stride)), word(at + stride));
            let (mut right, mut left) = (words[at] >> 1, words[at] << 1);
            // The first or last bit of a word has a neighbour in the next word, unless the row ends there.
            if (bit + 1) % 64 < 2 {
                cold_path();
                let in_row = (at as u32 % stride as u32) as usize;
                right |= if in_row + 1 < stride { word(at + 1) << 63 } else { 0 };
                left |= if in_row > 0 { word(at - 1) >> 63 } else { 0 };
            }
            let moved = |word: u64, side: u32| (word & mask).rotate_left(side);
            (moved(up, 0) | moved(right, 1) | moved(down, 2) | moved(left, 3)).rotate_right(bit as u32) as u8
        }
    }

    #[inline]
    pub fn set(&mut self, pos: Pos, member: bool) {
        let at = self.word_at(pos);
        self.words[at] = self.words[at] & !(1 << (pos.col % 64)) | u64::from(member) << (pos.col % 64);
    }

    pub fn count(&self) -> usize {
        dispatch!(vectors(), _ => self.words.iter().map(|word| word.count_ones() as usize).sum())
    }

    pub fn invert(&mut self) {
        let last = u64::MAX >> (self.stride * 64 - self.shape.width);
        for words in self.words.chunks_mut(self.stride) {
            words.iter_mut().for_each(|word| *word = !*word);
            words[self.stride - 1] &= last;
        }
    }

    fn pos_of(&self, word: usize, bit: u32) -> Pos {
        let line = word / self.stride;
        Pos::new(line % self.shape.height, word % self.stride * 64 + bit as usize).in_layer(line / self.shape.height)
    }

    /// The members in reading order.
    pub fn members(&self) -> impl Iterator<Item = Pos> + '_ {
        self.words.iter().enumerate().flat_map(move |(at, &word)| {
            let rest = std::iter::successors(Some(word), |&bits| Some(bits & bits.wrapping_sub(1)));
            rest.take_while(|&bits| bits != 0).map(move |bits| self.pos_of(at, bits.trailing_zeros()))
        })
    }

    /// The first and the last member, in reading order, of a range of layers.
    pub fn extremes(&self, layers: std::ops::Range<usize>) -> Option<[Pos; 2]> {
        let layer = self.shape.height * self.stride;
        let range = layers.start * layer..layers.end * layer;
        let first = range.clone().find(|&at| self.words[at] != 0)?;
        let last = range.rev().find(|&at| self.words[at] != 0)?;
        Some([self.pos_of(first, self.words[first].trailing_zeros()), self.pos_of(last, self.words[last].ilog2())])
    }

    /// The member with the fewest straight steps to `target`, walls aside; the first in reading order among equals.
    pub fn nearest(&self, target: Pos) -> Option<Pos> {
        let (middle, up_to) = (target.col / 64, u64::MAX >> (63 - target.col % 64));
        let in_line = |line: usize| {
            let words = self.line(line);
            let part = move |at: usize, mask: u64| if at == middle { words[at] & mask } else { words[at] };
            let left = (0..=middle).rev().find(|&at| part(at, up_to) != 0).map(|at| (at, part(at, up_to).ilog2()));
            let right = (middle..self.stride).find(|&at| part(at, !up_to) != 0);
            let right = right.map(|at| (at, part(at, !up_to).trailing_zeros()));
            left.into_iter().chain(right).map(move |(at, bit)| self.pos_of(line * self.stride + at, bit))
        };
        (0..self.shape.lines()).flat_map(in_line).min_by_key(|pos| pos.distance(target))
    }
}
