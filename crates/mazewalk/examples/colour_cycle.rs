//! A rule that no option covers: cells must be entered in the repeating order b, c, s.
//!
//! ```text
//! cargo run -p mazewalk --example colour_cycle [FILE]
//! ```
//!
//! In a map, `*` is a wall, `.` the start and `#` the goal, which may be entered at any time.

use std::process::ExitCode;

use mazewalk::{Limits, Maze, Options, Pos, Puzzle, Result, Source, Value, search};

const MAP: &str = "\
.bcsb*
c*b*cs
sbcbs*
b*sc*c
cbbsb#
";

const COLOURS: [char; 3] = ['b', 'c', 's'];

struct ColourCycle(Maze);

impl Puzzle for ColourCycle {
    /// The cell, and which colour is due next. A route may cross a cell again when another colour is due.
    type State = (Pos, usize);
    /// The key, and how far it goes down and across.
    type Move = (char, isize, isize);

    fn start(&self) -> Self::State {
        (self.0.start(), 0)
    }

    fn moves(&self) -> &[Self::Move] {
        &[('w', -1, 0), ('d', 0, 1), ('s', 1, 0), ('a', 0, -1)]
    }

    fn step(&self, &(from, due): &Self::State, &(_, down, across): &Self::Move) -> Option<Self::State> {
        let to = Pos::new(from.row.checked_add_signed(down)?, from.col.checked_add_signed(across)?);
        let next = (to, (due + 1) % COLOURS.len());
        (self.0.value(to)? == Value::Character(COLOURS[due]) || self.is_goal(&next)).then_some(next)
    }

    fn is_goal(&self, &(pos, _): &Self::State) -> bool {
        self.0.goals().any(|goal| goal == pos)
    }
}

/// The keys of the shortest route, if there is one.
fn solve(source: &Source) -> Result<Option<String>> {
    let options = Options::new().with("wall", '*')?.with("start", '.')?.with("goal", '#')?;
    let puzzle = ColourCycle(Maze::load(source, &options)?);
    let route = search::shortest(&puzzle, &Limits::default())?;
    Ok(route.map(|route| route.moves.iter().map(|&(key, ..)| key).collect()))
}

fn main() -> ExitCode {
    let source = std::env::args_os().nth(1).map_or_else(|| Source::bytes(MAP), Source::file);
    let (message, status) = match solve(&source) {
        Ok(Some(keys)) => {
            println!("{keys}");
            return ExitCode::SUCCESS;
        }
        Ok(None) => ("no route".into(), 1),
        Err(error) => (error.to_string(), 2),
    };
    eprintln!("{message}");
    ExitCode::from(status)
}

#[test]
fn the_route_keeps_to_the_colours() -> Result<()> {
    assert_eq!(solve(&Source::bytes(MAP))?.as_deref(), Some("ddddssassdd"));
    assert_eq!(solve(&Source::bytes(".bs#\n****\n"))?, None);
    Ok(())
}
