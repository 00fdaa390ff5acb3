//! The rules' tests: what each rule means, and that every search gives the reference's answers under any mix of them.

mod agreement;
#[expect(dead_code, reason = "routes are compared by their keys, not their states")]
#[path = "../../../tests/common/mod.rs"]
mod common;
mod meanings;
mod random;

use crate::{Maze, Options, Result, Source};

/// Loads a map, whose rows may be apart by `/`, with options as they are typed on the command line.
fn load(map: &str, arguments: &str) -> Result<Maze> {
    let mut options = Options::new();
    for argument in arguments.split("--").map(str::trim).filter(|argument| !argument.is_empty()) {
        let (name, value) = argument.split_once(' ').unwrap_or((argument, "true"));
        options = options.with(name, value)?;
    }
    Maze::load(&Source::bytes(map.replace('/', "\n") + "\n"), &options)
}
