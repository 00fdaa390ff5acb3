//! What reading a program's code shows about its maze.

use crate::grid::Pos;

#[derive(Clone, Debug, Default)]
pub(super) struct Findings {
    /// The addresses in the image that instructions name, in rising order.
    pub references: Vec<u64>,
    pub built: Vec<Built>,
    /// The likeliest first.
    pub walks: Vec<Walk>,
    /// The changes to the program's data that are made before the walk.
    pub patches: Vec<Store>,
    /// The constants that any instruction stores at a fixed address, whether or not it is run.
    pub stores: Vec<Store>,
}

/// A byte that the instruction `at` an address writes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Store {
    pub address: u64,
    pub byte: u8,
    pub at: u64,
}

/// Bytes that the code writes side by side, on the stack, the heap or in its own data.
#[derive(Clone, Debug)]
pub(super) struct Built {
    /// The address of an instruction that writes them; no two have the same.
    pub at: u64,
    pub bytes: Vec<u8>,
}

/// Where a map begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Spot {
    Address(u64),
    /// In one of [`Findings::built`].
    Built {
        index: usize,
        offset: usize,
    },
}

/// Which bit of a row's word is its first cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum BitOrder {
    LowFirst,
    /// The highest of this many.
    HighFirst(usize),
}

/// Code that turns keys into steps.
#[derive(Clone, Debug, Default)]
pub(super) struct Walk {
    /// The address of the instruction that takes the key.
    pub at: u64,
    /// As `--keys` takes them.
    pub keys: String,
    /// The same keys as the program compares them.
    pub moving: Vec<u8>,
    /// The bytes that are read for one cell, and the bytes to the next cell, row and layer.
    pub cell_size: Option<usize>,
    pub cell_stride: Option<usize>,
    pub stride: Option<usize>,
    pub layer_stride: Option<usize>,
    pub bit_order: Option<BitOrder>,
    /// How many cells one key walks.
    pub pace: usize,
    /// The first cell; for a table of row pointers or of bit rows, the table.
    pub map: Option<Spot>,
    /// The start, by position where the code keeps coordinates, or by place where it keeps a pointer.
    pub start: Option<Pos>,
    pub start_spot: Option<Spot>,
    /// Positions that the code compares the walker's with, the likeliest goal first, each with the comparison's address.
    pub goals: Vec<(Pos, u64)>,
    /// The same where the code keeps a pointer: in bytes from the start.
    pub goal_offsets: Vec<(i64, u64)>,
}

impl Spot {
    /// The place this many bytes on.
    pub fn after(self, bytes: usize) -> Self {
        match self {
            Self::Address(address) => Self::Address(address + bytes as u64),
            Self::Built { index, offset } => Self::Built { index, offset: offset + bytes },
        }
    }

    /// The address, or the offset in what is built.
    pub fn offset(self) -> u64 {
        match self {
            Self::Address(address) => address,
            Self::Built { offset, .. } => offset as u64,
        }
    }
}

impl Walk {
    /// The fewest rows that hold the start and the likeliest goal.
    pub fn rows_needed(&self) -> usize {
        self.start.iter().chain(self.goals.first().map(|(goal, _)| goal)).map(|pos| pos.row + 1).max().unwrap_or(0)
    }
}
