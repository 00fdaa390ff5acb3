//! What the page is told about the maze.

use serde_json::{Value, json};

use crate::grid::{Cell, Census, Pos, Values};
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

/// The open cells whose symbol says something: not the usual floor, and not a mask that is drawn as walls.
fn symbols(maze: &Maze) -> Vec<(Cell, String)> {
    let (board, shape) = (maze.board(), maze.shape());
    if maze.reading().choices().iter().any(|choice| matches!(choice.option, "wall-bits" | "exits")) {
        return Vec::new();
    }
    let values = Values::Wide(board.open.members().map(|pos| board.value(pos)).collect());
    // A symbol that stands once is a mark, even on a board with no floor.
    let floor = Census::of(&values).0.first().filter(|tally| tally.count > 1).map(|tally| tally.value);
    let is_telling = |&pos: &Pos| maze.game().is_priced() || Some(board.value(pos)) != floor;
    board.open.members().filter(is_telling).map(|pos| (shape.cell(pos), board.script.show(board.value(pos)))).collect()
}
