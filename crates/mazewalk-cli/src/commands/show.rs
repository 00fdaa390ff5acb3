//! `show`: the map as it was read.

use std::io::Write;

use mazewalk::{Maze, Result};
use serde_json::{Value, json};

use super::{Command, is_output};
use crate::arguments::{file, json};
use crate::job::Job;
use crate::{Status, drawing};

pub(super) static COMMAND: Command = Command {
    name: "show",
    about: "Print the map as it was read",
    examples: &["dump.c", "memory.bin --from raw --stride 1100 --width 31 --height 31"],
    arguments: || vec![file(), json(), drawing::argument()],
    takes: |info| !is_output(info),
    run,
};

fn run(job: &mut Job) -> Result<Status> {
    let mut gap = "";
    job.each_maze(|job, maze| {
        if job.flag("json") {
            job.print_json(maze, describe(maze))?;
        } else {
            write!(job.out, "{gap}{maze}")?;
            gap = "\n";
        }
        job.draw(|_| Ok(maze.picture()))?;
        Ok(Status::Found)
    })
}

fn describe(maze: &Maze) -> Value {
    let (shape, map) = (maze.shape(), maze.to_string());
    json!({
        "layers": shape.layers,
        "height": shape.height,
        "width": shape.width,
        "rows": map.lines().filter(|row| !row.is_empty()).collect::<Vec<_>>(),
        "start": maze.name(maze.start()),
        "goals": maze.goals().map(|goal| maze.name(goal)).collect::<Vec<_>>(),
    })
}
