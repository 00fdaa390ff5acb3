//! What the page is told about the maze.

use serde_json::{Value, json};

use crate::draw::Scene;
use crate::grid::Cell;
use crate::maze::Maze;
use crate::trace::event::Visible;

/// The `MazeMap` of `types.d.ts`.
pub(super) fn describe(maze: &Maze) -> Value {
    let (board, shape) = (maze.board(), maze.shape());
    let cells = (0..shape.cells() as Cell).map(|cell| shape.pos(cell));
    json!({
        "layers": shape.layers,
        "height": shape.height,
        "width": shape.width,
        "levels": board.levels,
        "base": board.notation.base,
        "columnFirst": board.notation.column_first,
        "open": cells.map(|pos| if maze.is_open(pos) { '1' } else { '0' }).collect::<String>(),
        "exits": board.exits.as_deref(),
        "symbols": symbols(maze),
        "starts": board.starts,
        "goals": board.goals,
        "keys": maze.keys().map(|key| Visible(key).to_string()).collect::<Vec<_>>(),
        "reading": Visible(&maze.reading().command_line()).to_string(),
        "warnings": maze.reading().warnings(),
    })
}

/// The open cells that are not plain floor, with their symbols.
fn symbols(maze: &Maze) -> Vec<(Cell, String)> {
    let (board, scene) = (maze.board(), Scene::new(maze.game()));
    board.open.members().filter_map(|pos| Some((board.shape.cell(pos), scene.label(pos)?))).collect()
}
