//! `--arrows`: `^ > v <` may be left only the way they point.

use super::Built;
use super::rule::{Hop, Rule, Setup};
use crate::grid::{Board, SIDES};

struct Arrows;

pub(super) fn build(setup: &mut Setup) -> Built {
    Ok(setup.options.arrows.then(|| Box::new(Arrows) as _))
}

impl Rule for Arrows {
    fn admit(&self, board: &Board, hop: &Hop) -> Result<(), &'static str> {
        let value = board.cells.get(hop.state.cell());
        match b"^>v<".iter().position(|&arrow| i64::from(arrow) == value) {
            Some(side) if SIDES[side].delta() != hop.delta => Err("the arrow points another way (--arrows)"),
            _ => Ok(()),
        }
    }
}
