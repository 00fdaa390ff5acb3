//! Positions, shapes, cell values, the bit plane of open cells, and the colours that stand for them.

mod backdrop;
mod board;
mod cells;
mod pack;
pub(crate) mod palette;
mod plane;
mod pos;
mod symbol;
mod values;

#[cfg(feature = "pictures")]
pub(crate) use backdrop::is_upright;
pub(crate) use backdrop::{Backdrop, Dot, Placement};
pub(crate) use board::Board;
pub(crate) use cells::{Cells, Census, Tally, TwoTone};
pub(crate) use pack::pack;
pub(crate) use plane::Plane;
pub(crate) use pos::{Cell, Delta, MAX_CELLS, Notation, SIDES, Side};
pub use pos::{Pos, Shape};
pub use symbol::Value;
pub(crate) use symbol::{GOAL_SIGNS, START_SIGNS, Script, Symbol, integer, is_floor, is_solid};
pub(crate) use values::Values;
