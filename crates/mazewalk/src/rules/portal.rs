//! `--portal`: entering one of a symbol's two cells lands on the other.

use std::collections::{BTreeMap, BTreeSet};

use hashbrown::HashMap;

use super::Built;
use super::rule::{Rule, Setup};
use crate::error::refuse;
use crate::grid::Cell;

struct Portals(HashMap<Cell, Cell>);

pub(super) fn build(setup: &mut Setup) -> Built {
    let (board, mut groups) = (setup.board, BTreeMap::<_, BTreeSet<Cell>>::new());
    for cell in setup.options.portals.iter().flat_map(|symbol| board.find(symbol)) {
        groups.entry((board.level(cell), board.cells.get(cell))).or_default().insert(cell);
    }
    let mut twins = HashMap::new();
    for ((_, value), cells) in groups {
        let cells = Vec::from_iter(cells);
        let [one, other] = cells[..] else {
            let (symbol, first) = (board.script.name(value), board.name(board.shape.pos(cells[0])));
            refuse!(
                "a portal needs two cells, but '{symbol}' stands in {}, the first at {first}; check --portal",
                cells.len()
            );
        };
        twins.extend([(one, other), (other, one)]);
    }
    Ok((!twins.is_empty()).then(|| Box::new(Portals(twins)) as _))
}

impl Rule for Portals {
    fn redirect(&self, cell: Cell) -> Option<Cell> {
        self.0.get(&cell).copied()
    }
}
