//! Pictures of a board.

pub(crate) mod palette;
mod save;

pub(crate) use save::save;
