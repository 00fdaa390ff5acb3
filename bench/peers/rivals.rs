//! The same jobs done without mazewalk. Each gives its routes as keys, as mazewalk does.

use std::io::{self, Write};

use petgraph::algo::all_simple_paths;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::mazes::Grid;

/// Breadth-first search over flat arrays, as one would write it by hand.
pub fn flat_bfs(grid: &Grid) -> Option<String> {
    let (mut came_from, mut queue) = (vec![0_u32; grid.open.len()], Vec::with_capacity(grid.open.len()));
    came_from[grid.start()] = grid.start() as u32;
    queue.push(grid.start() as u32);
    let mut head = 0;
    while came_from[grid.goal()] == 0 {
        let cell = *queue.get(head)?;
        head += 1;
        grid.neighbours(cell as usize).for_each(|next| {
            if came_from[next] == 0 {
                came_from[next] = cell;
                queue.push(next as u32);
            }
        });
    }
    let back = |&cell: &usize| (cell != grid.start()).then(|| came_from[cell] as usize);
    let mut cells: Vec<usize> = std::iter::successors(Some(grid.goal()), back).collect();
    cells.reverse();
    Some(grid.keys(&cells).collect())
}

pub fn pathfinding_bfs(grid: &Grid) -> Option<String> {
    let cells = pathfinding::prelude::bfs(&grid.start(), |&cell| grid.neighbours(cell), |&cell| cell == grid.goal())?;
    Some(grid.keys(&cells).collect())
}

pub fn pathfinding_astar(grid: &Grid) -> Option<String> {
    let (cells, _) = pathfinding::prelude::astar(
        &grid.start(),
        |&cell| grid.neighbours(cell).map(|next| (next, 1)),
        |&cell| 2 * (grid.side - 2) - cell / grid.side - cell % grid.side,
        |&cell| cell == grid.goal(),
    )?;
    Some(grid.keys(&cells).collect())
}

/// A node for each cell. Petgraph tries the newest edge first, so they are added in reverse.
pub fn graph(grid: &Grid) -> DiGraph<(), ()> {
    let cells = (0..grid.open.len()).filter(|&cell| grid.open[cell]);
    let edges: Vec<_> = cells.flat_map(|cell| grid.neighbours(cell).map(move |to| (cell as u32, to as u32))).collect();
    DiGraph::from_edges(edges.iter().rev())
}

/// Writes every route, a line each.
pub fn petgraph_all(grid: &Grid, graph: &DiGraph<(), ()>, out: &mut dyn Write) -> io::Result<()> {
    let [start, goal] = [grid.start(), grid.goal()].map(NodeIndex::new);
    let (mut cells, mut line) = (Vec::new(), String::new());
    for nodes in all_simple_paths::<Vec<_>, _, hashbrown::DefaultHashBuilder>(graph, start, goal, 0, None) {
        cells.clear();
        cells.extend(nodes.into_iter().map(NodeIndex::index));
        line.clear();
        line.extend(grid.keys(&cells).chain(['\n']));
        out.write_all(line.as_bytes())?;
    }
    Ok(())
}
