//! `--scenario`: one map, and a maze for each pair of ends on it. They share all but the ends.

use std::path::Path;
use std::sync::Arc;

use super::{Maze, Parts};
use crate::error::{Result, refuse};
use crate::grid::{Board, Cell, Pos};
use crate::guess::Reading;
use crate::limits::{Meter, Progress};
use crate::options::Options;
use crate::read::Source;
use crate::read::movingai::{self, Query};
use crate::search::Atlas;

/// About what a query's maze holds of its own.
const BYTES_A_QUERY: usize = 512;

pub(super) fn load(source: &Source, scenario: &Path, options: &Options) -> Result<Vec<Maze>> {
    if let Some(name) = ["start", "goal", "loop"].into_iter().find(|name| options.is_told(name)) {
        refuse!("--{name} cannot be combined with --scenario: each of its rows gives the ends");
    }
    let queries = movingai::queries(&Source::file(scenario))?;
    let with_moves = movingai::moves(options).try_fold(options.clone(), |all, (name, value)| all.with(name, value))?;
    let map = match &Maze::load_maps(source, &with_moves)?[..] {
        [map] if map.shape().layers == 1 => map.clone(),
        _ => refuse!("--scenario needs one flat map, and the input has several mazes or layers"),
    };
    let Parts { game, style, drawn, .. } = &*map.0;
    let atlas = Arc::new(Atlas::for_queries(queries.len()));
    // With `--cover`, each query keeps a list of the open cells.
    let (cells, mut meter) = (map.shape().cells(), Meter::new(&options.limits()));
    let bytes = queries.len() * (BYTES_A_QUERY + if options.rules.cover { cells * size_of::<Cell>() } else { 0 });
    let maze = |(done, query): (usize, &Query)| {
        meter.check(Progress::new(done, "queries read"), bytes)?;
        let [start, goal] = ends(query, map.board())?;
        let (game, style, atlas) = (game.between(start, goal)?, Arc::clone(style), Arc::clone(&atlas));
        Ok(Maze(Arc::new(Parts {
            game,
            reading: Reading::default(),
            map: Some(map.clone()),
            style,
            atlas,
            drawn: *drawn,
        })))
    };
    queries.iter().enumerate().map(maze).collect()
}

fn ends(&Query { line, size: [width, height], ends }: &Query, board: &Board) -> Result<[Cell; 2]> {
    let shape = board.shape;
    if [width, height] != [shape.width, shape.height] {
        refuse!(
            "line {line} of the scenario is for a map {width} wide and {height} high, but this one is {} wide and {} \
             high; give the map that the scenario names",
            shape.width,
            shape.height
        );
    }
    let cell = |name: &str, [x, y]: [usize; 2]| {
        let pos = Pos::new(y, x);
        if !shape.contains(pos) {
            refuse!("line {line} of the scenario: the {name} at x {x}, y {y} is outside the map; both count from 0");
        } else if !board.open.get(pos) {
            refuse!(
                "line {line} of the scenario: the {name} at x {x}, y {y} is in a wall ('{}'); give the map that the \
                 scenario names, or name the floor with --open",
                board.script.name(board.value(pos))
            );
        }
        Ok(shape.cell(pos))
    };
    Ok([cell("start", ends[0])?, cell("goal", ends[1])?])
}
