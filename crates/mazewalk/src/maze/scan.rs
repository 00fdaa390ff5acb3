//! The mazes in a program or memory dump.

use std::fmt;

use super::Maze;
use crate::error::{Error, Result};
use crate::guess::{self, Choice};
use crate::limits::Meter;
use crate::options::{Options, integer};
use crate::program;
use crate::read::{Source, Support};

/// A maze that [`Maze::scan`] found. It prints as a few lines with its place, shape, evidence and options.
#[derive(Clone, Debug)]
pub struct Find {
    maze: Maze,
    place: String,
    evidence: Vec<String>,
}

impl Find {
    /// The maze; its reading has the options that select it.
    pub fn maze(&self) -> &Maze {
        &self.maze
    }

    /// Where it is, in words.
    pub fn place(&self) -> &str {
        &self.place
    }

    /// Why it is taken for a maze.
    pub fn evidence(&self) -> &[String] {
        &self.evidence
    }

    /// One line of JSON with `place`, `layers`, `height`, `width`, `evidence` and `reading`.
    pub fn to_json(&self) -> String {
        let (shape, reading) = (self.maze.shape(), self.maze.reading().json());
        serde_json::json!({ "place": self.place, "layers": shape.layers, "height": shape.height, "width": shape.width, "evidence": self.evidence, "reading": reading }).to_string()
    }
}

impl fmt::Display for Find {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (shape, options) = (self.maze.shape(), self.maze.reading().command_line());
        write!(f, "{shape}, {}\n  evidence: {}\n  options:  {options}", self.place, self.evidence.join("; "))
    }
}

impl Maze {
    /// The mazes in a program or memory dump, the best first. The file is only read, never run.
    ///
    /// # Errors
    /// [`Error::NoMaze`] if there is none, and [`Error::Invalid`] if the program is damaged or an option is wrong.
    pub fn scan(source: &Source, options: &Options) -> Result<Vec<Find>> {
        program::refuse_large(source, options)?;
        scan(&source.content()?, options, false)
    }
}

/// At least one find. With `first_only`, a map that the code is seen to walk ends the search.
fn scan(file: &[u8], options: &Options, first_only: bool) -> Result<Vec<Find>> {
    if file.is_empty() {
        crate::error::refuse!("the input is empty; give a program or a memory dump");
    }
    let (limits, mut found, mut fault) = (options.limits(), Vec::new(), None);
    for lead in program::leads(file, options, &mut Meter::new(&limits))? {
        let read = match guess::best(&lead.sheets, options, &limits, false) {
            Ok(read) => read,
            Err(Error::Invalid(message)) => {
                fault = fault
                    .or((lead.support <= Support::Walked && !options.told.is_empty())
                        .then_some(Error::Invalid(message)));
                continue;
            }
            Err(error) => return Err(error),
        };
        let Some(proof) = guess::proof(&read, lead.support) else { continue };
        // A map that is copied to the stack is found twice.
        let (rank, answer) = ((lead.support, -read.score), read.measures.answer);
        let is_place = |choice: &&Choice| choice.guessed && matches!(choice.option, "address" | "offset");
        let begins = read.reading.choices().iter().find(is_place).and_then(|choice| integer(&choice.value));
        let (support, (place, evidence)) = (lead.support, lead.describe(begins.map(|address| address as u64)));
        let find = Find { maze: Maze::new(read)?, place, evidence: [evidence, proof].concat() };
        found.push((rank, answer, find));
        if first_only && support <= Support::Walked {
            break;
        }
    }
    found.sort_by(|(a, ..), (b, ..)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let mut answers = hashbrown::HashSet::new();
    found.retain(|(_, answer, _)| answers.insert(*answer));
    if found.is_empty() {
        return Err(fault.unwrap_or(Error::NoMaze(
            "no maze was found. If the program makes its map at run time, dump the memory then (gdb's gcore, or x/ on the array) \
             and pass that; if you know where the map is, give --address or --offset, and --width"
                .into(),
        )));
    }
    Ok(found.into_iter().map(|(.., find)| find).collect())
}

/// The best maze in a program, with a warning if there are others.
pub(super) fn best(file: &[u8], options: &Options) -> Result<Maze> {
    let mut finds = scan(file, options, true)?;
    let mut best = finds.remove(0).maze;
    if let (Some(Find { maze: other, .. }), Some(parts)) = (finds.first(), std::sync::Arc::get_mut(&mut best.0)) {
        let warning =
            format!("the file holds another maze, which 'scan' describes: {}", other.reading().command_line());
        parts.reading.warnings.push(warning);
    }
    Ok(best)
}
