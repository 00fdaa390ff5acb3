//! One bit a cell.

use super::{Pos, Shape};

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

    /// The sides of `pos` on which its neighbour is a member, as [`Side::bit`](super::Side::bit) numbers them. The
    /// plane must have one layer.
    #[inline(always)]
    pub fn around(&self, pos: Pos) -> u8 {
        let (at, shift) = (pos.row * self.stride + pos.col / 64, pos.col % 64);
        let word = |at: usize| self.words.get(at).copied().unwrap_or(0);
        let (up, down) = (word(at.wrapping_sub(self.stride)) >> shift & 1, word(at + self.stride) >> shift & 1);
        let right = if pos.col + 1 < self.shape.width { word(at + (shift + 1) / 64) >> ((shift + 1) % 64) } else { 0 };
        let left = if pos.col > 0 { word(at - usize::from(shift == 0)) >> ((shift + 63) % 64) } else { 0 };
        (up | (right & 1) << 1 | down << 2 | (left & 1) << 3) as u8
    }

    #[inline]
    pub fn set(&mut self, pos: Pos, member: bool) {
        let at = self.word_at(pos);
        self.words[at] = self.words[at] & !(1 << (pos.col % 64)) | u64::from(member) << (pos.col % 64);
    }

    pub fn count(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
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
