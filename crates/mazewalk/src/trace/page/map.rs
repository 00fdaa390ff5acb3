//! What the page is told about the maze.

use serde_json::{Value, json};

use crate::grid::{Cell, Census, Values};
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
    let floor = floor(maze);
    let marked = board.open.members().filter(|&pos| Some(board.value(pos)) != floor);
    marked.map(|pos| (shape.cell(pos), board.script.show(board.value(pos)))).collect()
}

/// The commonest open value, unless it stands only once, or a rule may give it a meaning and it does not look blank.
fn floor(maze: &Maze) -> Option<i64> {
    let (board, rules) = (maze.board(), maze.game().options());
    let values = Values::Wide(board.open.members().map(|pos| board.value(pos)).collect());
    let commonest = *Census::of(&values).0.first()?;
    let named = [&rules.portals, &rules.white_pearls, &rules.black_pearls].iter().any(|symbols| !symbols.is_empty());
    let meant = named || rules.arrows || rules.doors || !rules.costs.is_empty() || !rules.via.is_empty();
    let blank = matches!(&board.script.show(commonest.value)[..], "." | " ");
    (blank || (commonest.count > 1 && !meant)).then_some(commonest.value)
}
