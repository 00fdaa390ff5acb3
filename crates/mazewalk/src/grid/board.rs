//! A map once it has been read: which cells are open, and where the ends are.

use std::ops::Range;
use std::sync::Arc;

use super::{Cell, Cells, Delta, Notation, Plane, Pos, Script, Shape, Side, Symbol};

#[derive(Clone, Debug)]
pub(crate) struct Board {
    pub shape: Shape,
    pub cells: Cells,
    pub script: Script,
    pub notation: Notation,
    pub open: Arc<Plane>,
    /// Where walls stand between cells: for each cell, the bits of the sides by which it may be left.
    pub exits: Option<Arc<Vec<u8>>>,
    /// Whether the layers are separate mazes that are walked in turn.
    pub levels: bool,
    /// One for each level.
    pub starts: Vec<Cell>,
    /// In reading order. Empty where any cell will do.
    pub goals: Vec<Cell>,
}

impl Board {
    /// The groups of layers that each have ends of their own.
    pub fn stages(shape: Shape, levels: bool) -> impl Iterator<Item = Range<usize>> {
        let each = if levels { 1 } else { shape.layers };
        (0..shape.layers).step_by(each).map(move |first| first..first + each)
    }

    /// The level that a cell is in; 0 where there are no levels.
    pub fn level(&self, cell: Cell) -> usize {
        if self.levels { cell as usize / self.shape.area() } else { 0 }
    }

    #[inline]
    pub fn is_goal(&self, cell: Cell) -> bool {
        self.goals.binary_search(&cell).is_ok()
    }

    /// Whether a wall between cells bars leaving `cell` by `side`.
    #[inline]
    pub fn bars(&self, cell: Cell, side: Side) -> bool {
        self.exits.as_ref().is_some_and(|exits| exits[cell as usize] & side.bit() == 0)
    }

    pub fn find(&self, symbol: &Symbol) -> Vec<Cell> {
        self.cells.find(self.shape, |value| self.script.matches(symbol, value))
    }

    pub fn value(&self, pos: Pos) -> i64 {
        self.cells.get(self.shape.cell(pos))
    }

    /// A position as the user writes it.
    pub fn name(&self, place: impl Into<Delta>) -> String {
        self.notation.write(place, self.shape)
    }
}
