//! The map as it was read.

use std::fmt;

use super::Maze;
use crate::grid::Pos;

/// A row a line, with an empty line between layers. Cells are characters where all are printable, and otherwise
/// decimal numbers with a space between.
impl fmt::Display for Maze {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (board, shape) = (self.board(), self.shape());
        for line in 0..shape.lines() {
            let (layer, row) = (line / shape.height, line % shape.height);
            f.write_str(if layer > 0 && row == 0 { "\n" } else { "" })?;
            for col in 0..shape.width {
                let value = board.value(Pos::new(row, col).in_layer(layer));
                match char::from_u32(value as u32).filter(|_| board.script.characters) {
                    Some(c) => fmt::Write::write_char(f, c)?,
                    None => write!(f, "{}{value}", if col > 0 { " " } else { "" })?,
                }
            }
            f.write_str("\n")?;
        }
        Ok(())
    }
}
