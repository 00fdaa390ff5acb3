//! One answer, and the ways to write it.

use std::fmt;
use std::sync::LazyLock;

use serde_json::json;

use super::Maze;
use crate::diagnostic::{Diagnostic, Result, diagnostic};
use crate::grid::Pos;
use crate::search::{self, Best};
use crate::write::{Reply, RouteView, Style};

/// A route through a [`Maze`]. It prints as the `format` option says, which by default is its keys.
#[derive(Clone)]
pub struct Route {
    maze: Maze,
    pub(super) moves: Vec<u8>,
    cost: f64,
    pub(super) number: u64,
    pub(super) unique: Option<bool>,
    pub(super) reply: Option<Reply>,
}

impl Route {
    pub(super) fn new(maze: &Maze, moves: Vec<u8>, number: u64) -> Result<Self> {
        Ok(Self { cost: cost(maze, &moves)?, maze: maze.clone(), moves, number, unique: None, reply: None })
    }

    pub(super) fn best(maze: &Maze, best: Best) -> Result<Self> {
        Ok(Self { unique: best.unique, ..Self::new(maze, best.moves, 1)? })
    }

    pub(crate) fn subject(&self) -> RouteView<'_> {
        RouteView {
            game: self.maze.game(),
            moves: &self.moves,
            number: self.number,
            case: self.maze.0.case,
            reached: None,
            cost: self.cost,
            reply: self.reply.as_ref(),
        }
    }

    /// The maze that it goes through.
    pub fn maze(&self) -> &Maze {
        &self.maze
    }

    /// The keys, with the `join` option's text between them.
    pub fn moves(&self) -> String {
        text(self.maze.0.style.keys(self.subject()))
    }

    /// The number of moves.
    pub fn steps(&self) -> usize {
        self.moves.len()
    }

    /// The cost, which is the number of moves unless a rule sets costs.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// The start, and the cell after each move. With levels, each goal is followed by the next start. In a picture with
    /// no grid, only the corners of the route.
    pub fn cells(&self) -> Vec<Pos> {
        self.subject().shown_cells().collect()
    }

    /// For a route from [`Maze::solve`], whether it is the only cheapest one. `None` where that was not settled.
    pub fn is_unique(&self) -> Option<bool> {
        self.unique
    }

    /// For a route from [`Maze::solve`]: what to tell someone who is about to hash it, unless it is the only one.
    pub fn tie_warning(&self) -> Option<&'static str> {
        static WORDS: LazyLock<[String; 2]> = LazyLock::new(|| [false, true].map(|is_sure| tie(is_sure).to_string()));
        self.may_tie().then(|| &WORDS[usize::from(self.unique.is_some())][..])
    }

    /// The same as a diagnostic.
    pub fn tie(&self) -> Option<Diagnostic> {
        let doubt = || if self.reply.is_some() { super::moves::rivals() } else { tie(self.unique.is_some()) };
        self.may_tie().then(doubt)
    }

    /// Routes over pixels that differ by a pixel are one route to the eye.
    fn may_tie(&self) -> bool {
        self.unique != Some(true) && !self.maze.board().is_gridless()
    }

    /// For a route from [`Maze::solve`] that a program has accepted: what it said.
    pub fn reply(&self) -> Option<&Reply> {
        self.reply.as_ref()
    }

    /// The route in a template such as `flag{{md5}}`.
    ///
    /// # Errors
    /// If the template has an unknown field.
    pub fn format(&self, template: &str) -> crate::Result<String> {
        self.written(template, None)
    }

    pub(super) fn written(&self, template: &str, reached: Option<usize>) -> crate::Result<String> {
        let (template, mut out) =
            (Style::template(template, self.maze.game(), self.maze.0.style.examiner.is_some())?, Vec::new());
        template.check_reach(reached.is_some())?;
        self.maze.0.style.write(&template, RouteView { reached, ..self.subject() }, &mut out)?;
        Ok(text(out))
    }

    /// What to tell someone whose template has lost its braces, as `flag{md5}` has.
    pub fn format_warning(&self, template: &str) -> Option<String> {
        self.format_doubt(template).as_ref().map(Diagnostic::to_string)
    }

    /// The same as a diagnostic.
    pub fn format_doubt(&self, template: &str) -> Option<Diagnostic> {
        Style::lost_braces(&Style::template(template, self.maze.game(), self.maze.0.style.examiner.is_some()).ok()?)
    }

    /// One line of JSON with `moves`, `steps`, `cost`, `cells`, `text` (as the `format` option says), `unique`,
    /// `tie` (a diagnostic, if other routes are known to be as cheap), `reply` (from a program that has accepted it)
    /// and `reading`.
    pub fn to_json(&self) -> String {
        // A tree of values for the cells would take hundreds of bytes a move.
        let cell = |(at, pos)| format!("{}[{}]", if at > 0 { "," } else { "" }, self.maze.name(pos));
        let cells: String = self.subject().shown_cells().enumerate().map(cell).collect();
        let cost =
            if self.cost.fract() == 0.0 && self.cost < 1e18 { json!(self.cost as u64) } else { json!(self.cost) };
        format!(
            r#"{{"moves":{},"steps":{},"cost":{cost},"cells":[{cells}],"text":{},"unique":{},"tie":{},"reply":{},"reading":{}}}"#,
            json!(self.moves()),
            self.steps(),
            json!(self.to_string()),
            json!(self.unique),
            json!(self.tie().filter(|_| self.unique.is_some()).as_ref().map(Diagnostic::json)),
            json!(self.reply.as_ref().map(Reply::json)),
            self.maze.reading().json()
        )
    }
}

fn tie(is_sure: bool) -> Diagnostic {
    match is_sure {
        true => diagnostic!(
            Tie,
            at = "order",
            "this is not the only shortest route, and a hashed flag depends on which is taken",
            "'all --shortest' lists them, and --order changes which comes first"
        ),
        false => diagnostic!(Tie, "there may be other shortest routes", "'all --shortest' looks for them"),
    }
}

pub(super) fn cost(maze: &Maze, moves: &[u8]) -> Result<f64> {
    if !maze.game().is_priced() {
        return Ok(moves.len() as f64);
    }
    search::game::cost(maze.game(), moves).map(search::approximate)
}

/// What a style wrote, which is always UTF-8.
fn text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_default()
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (style, mut out) = (&self.maze.0.style, Vec::new());
        style.write(&style.line, self.subject(), &mut out).map_err(|_| fmt::Error)?;
        f.write_str(&text(out))
    }
}

impl fmt::Debug for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Route").field("moves", &self.moves()).field("cost", &self.cost).finish_non_exhaustive()
    }
}
