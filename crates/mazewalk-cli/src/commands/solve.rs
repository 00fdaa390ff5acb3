//! `solve`: the cheapest route, or the longest.

use mazewalk::Result;

use super::Command;
use crate::Status;
use crate::arguments::{file, json, no_route, switch};
use crate::job::Job;

pub(super) static COMMAND: Command = Command {
    name: "solve",
    about: "Print the shortest route (the default command)",
    examples: &["maze.txt", "dump.c --keys hjkl --format 'flag{{md5}}'", "maze.txt --format '{steps}' --no-route -1"],
    arguments: || vec![file(), switch("longest", "Print the longest route instead"), no_route(), json()],
    takes: |_| true,
    run,
};

fn run(job: &mut Job) -> Result<Status> {
    job.refuse_idle_styles()?;
    let longest = job.flag("longest");
    job.each_maze(|job, maze| {
        let route = if longest { maze.longest(&job.limits) } else { maze.solve(&job.limits) }?;
        let Some(route) = route else { return job.no_route(maze) };
        if let Some(warning) = route.tie_warning().filter(|_| !longest) {
            job.note(&format!("warning: {warning}"))?;
        }
        job.print_route(&route)?;
        Ok(Status::Found)
    })
}
