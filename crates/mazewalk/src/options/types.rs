//! The kinds of value that options take.

use std::fmt;

use crate::grid::Symbol;

/// A form of input that can be named to skip recognition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Rows,
    Values,
    Hex,
    Base64,
    Listing,
    Raw,
    Program,
    Drawing,
    Picture,
    MovingAi,
}

impl Form {
    pub const NAMES: [(&str, Self); 10] = [
        ("rows", Self::Rows),
        ("values", Self::Values),
        ("hex", Self::Hex),
        ("base64", Self::Base64),
        ("listing", Self::Listing),
        ("raw", Self::Raw),
        ("program", Self::Program),
        ("drawing", Self::Drawing),
        ("picture", Self::Picture),
        ("movingai", Self::MovingAi),
    ];

    pub fn name(self) -> &'static str {
        name_in(&Self::NAMES, self)
    }
}

fn name_in<T: PartialEq>(names: &[(&'static str, T)], value: T) -> &'static str {
    names.iter().find(|(_, named)| *named == value).map_or("", |(name, _)| name)
}

/// An integer type in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CellType {
    pub size: usize,
    pub signed: bool,
    pub big_endian: bool,
}

impl CellType {
    pub const fn unsigned(size: usize) -> Self {
        Self { size, signed: false, big_endian: false }
    }

    /// The value in the first `size` bytes.
    #[inline]
    pub fn read(self, bytes: &[u8]) -> i64 {
        let (bytes, append) = (bytes[..self.size].iter(), |value: i64, &byte: &u8| value << 8 | i64::from(byte));
        let value = if self.big_endian { bytes.fold(0, append) } else { bytes.rev().fold(0, append) };
        let spare = 64 - 8 * self.size as u32;
        if self.signed { value << spare >> spare } else { value }
    }
}

impl fmt::Display for CellType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", if self.signed { 'i' } else { 'u' }, self.size * 8, if self.big_endian { "be" } else { "" })
    }
}

/// One item in a judge's input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LayoutWord {
    Height,
    Width,
    Layers,
    Size,
    Steps,
    Count,
    Skip,
    Start,
    Goal,
    Grid,
    Walls,
}

impl LayoutWord {
    pub const NAMES: [(&str, Self); 11] = [
        ("height", Self::Height),
        ("width", Self::Width),
        ("layers", Self::Layers),
        ("size", Self::Size),
        ("steps", Self::Steps),
        ("count", Self::Count),
        ("skip", Self::Skip),
        ("start", Self::Start),
        ("goal", Self::Goal),
        ("grid", Self::Grid),
        ("walls", Self::Walls),
    ];

    pub fn name(self) -> &'static str {
        name_in(&Self::NAMES, self)
    }
}

/// Cells named by position or by what stands in them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    /// Two or three numbers, in the user's notation.
    At(Vec<i64>),
    Marked(Symbol),
}

impl Place {
    pub fn symbol(&self) -> Option<&Symbol> {
        match self {
            Self::Marked(symbol) => Some(symbol),
            Self::At(_) => None,
        }
    }
}

/// How many of the two cells beside a diagonal step must be open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Diagonal {
    Any = 0,
    Loose = 1,
    Strict = 2,
}

/// What lies off the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Edge {
    #[default]
    Wall,
    Lose,
    Wrap,
    Flat,
}
