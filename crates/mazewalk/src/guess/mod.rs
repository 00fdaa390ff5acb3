//! From [`Sheet`]s to a maze.

mod reading;

pub use reading::{Choice, Reading};

use crate::error::{Result, refuse};
use crate::grid::Board;
use crate::limits::Limits;
use crate::options::Options;
use crate::read::Sheet;

/// A board, how it was read, and the options in force once the input has added its own.
pub(crate) struct Interpretation {
    pub board: Board,
    pub reading: Reading,
    pub options: Options,
}

pub(crate) fn interpret(_cases: &[Vec<Sheet>], _options: &Options, _limits: &Limits) -> Result<Vec<Interpretation>> {
    refuse!("guessing is not built yet")
}
