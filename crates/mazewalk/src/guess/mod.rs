//! From [`Sheet`]s to a board: whatever is told is held fixed, and the rest is guessed around it.
//!
//! A reading is a lane (which values are cells), a frame (where the rows are), a legend and the ends. Each part
//! offers its likely choices with a weight, and [`score`] judges the maze that each combination makes.

mod candidate;
mod contest;
mod cutter;
mod describe;
mod doubts;
mod ends;
mod frame;
mod lane;
mod legend;
mod markers;
mod proof;
mod reading;
mod score;
mod texture;

use std::sync::Arc;

use contest::Contest;
pub(crate) use proof::proof;
pub use reading::{Choice, Reading};
use score::Measures;

use crate::error::{Error, Result, invalid, refuse};
use crate::grid::{Board, Census};
use crate::limits::Limits;
use crate::options::{Form, Options};
use crate::read::{Sheet, refuse_symbol};

/// A board, how it was read, and the options in force once the input has added its own.
pub(crate) struct Interpretation {
    pub board: Board,
    pub reading: Reading,
    pub options: Options,
    pub measures: Measures,
    pub score: f64,
    /// Whether both ends are told or marked.
    marked: bool,
    walls: Vec<i64>,
    floors: Vec<i64>,
}

/// What the guesses about one frame's symbols have to go on.
struct Context<'a> {
    options: &'a Options,
    census: Arc<Census>,
    /// Whether the rows are the source's own.
    own_rows: bool,
    /// Whether some cells are missing, to be filled with floor.
    has_fill: bool,
}

/// The best reading of each maze in an input.
pub(crate) fn interpret(cases: &[Vec<Sheet>], options: &Options, limits: &Limits) -> Result<Vec<Interpretation>> {
    let cut = &options.cut;
    let clashes = [
        (cut.layers.is_some() && cut.levels.is_some(), "--layers cannot be combined with --levels"),
        (cut.exits.is_some() && cut.wall_bits.is_some(), "--exits cannot be combined with --wall-bits"),
    ];
    if let Some((_, clash)) = clashes.into_iter().find(|(found, _)| *found) {
        refuse!("{clash}; leave one of them out");
    }
    if cases.iter().flatten().all(|sheet| !matches!(sheet.form, Form::Values | Form::Listing)) {
        refuse_symbol(options)?;
    }
    let read_all = |options: &Options| -> Result<Vec<Interpretation>> {
        let read = |(at, sheets): (usize, &Vec<Sheet>)| {
            best(sheets, options, limits, cases.len() > 1).map_err(|error| match error {
                Error::Invalid(message) if cases.len() > 1 => invalid!("maze {} of {}: {message}", at + 1, cases.len()),
                other => other,
            })
        };
        cases.iter().enumerate().map(read).collect()
    };
    let found = read_all(options)?;
    // The mazes of one file share a legend. Where the guesses disagree, the largest maze knows best, unless it
    // takes a dot or a space for a wall.
    let trust =
        |one: &&Interpretation| (!one.walls.iter().any(|&wall| legend::is_floor(wall)), one.board.shape.cells());
    let Some(largest) = found.iter().filter(|one| !one.walls.is_empty()).max_by_key(trust) else {
        return Ok(found);
    };
    let disagrees = |one: &Interpretation| {
        one.floors.iter().any(|floor| largest.walls.contains(floor))
            || one.walls.iter().any(|wall| largest.floors.contains(wall))
    };
    if !found.iter().any(disagrees) || options.legend.tells_walls() {
        return Ok(found);
    }
    let shared = largest
        .walls
        .iter()
        .try_fold(options.clone(), |options, &wall| options.with("wall", largest.board.script.name(wall)))?;
    let mut found = read_all(&shared)?;
    for one in &mut found {
        one.reading
            .choices
            .iter_mut()
            .filter(|choice| choice.option == "wall")
            .for_each(|choice| choice.guessed = true);
        one.reading.warnings.push("the mazes do not agree on which symbol is the wall; say which with --wall".into());
    }
    Ok(found)
}

/// The best reading of any of these sheets.
pub(crate) fn best(sheets: &[Sheet], options: &Options, limits: &Limits, several: bool) -> Result<Interpretation> {
    let mut contest = Contest::new(options, limits, several);
    sheets.iter().try_for_each(|sheet| contest.enter(sheet, sheets.len() == 1))?;
    contest.finish()
}
