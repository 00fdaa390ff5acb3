//! Reads a grid maze in whatever form it comes, and finds, lists, counts or checks its routes.
//!
//! ```
//! use mazewalk::{Limits, Maze, Options, Source};
//!
//! let source = Source::bytes("char map[] = \"S.##.##.T\";");
//! let maze = Maze::load(&source, &Options::new().with("keys", "UDLR")?)?;
//! let route = maze.solve(&Limits::default())?.expect("there is a route");
//! assert_eq!(route.moves(), "RDDR");
//! println!("read as: {}", maze.reading());
//! # Ok::<(), mazewalk::Error>(())
//! ```
//!
//! Whatever the [`Options`] leave open is guessed, and the [`Reading`] shows every guess. For a rule that no option
//! covers, implement [`Puzzle`] and use the functions in [`search`].

// The rules' tests share a file with those in `tests/`, which calls this crate by its name.
#[cfg(test)]
extern crate self as mazewalk;

mod draw;
mod error;
mod generate;
mod grid;
mod guess;
mod limits;
mod maze;
mod options;
mod program;
mod read;
mod rules;
pub mod search;
mod threads;
mod trace;
mod write;

pub use draw::{Picture, PictureFormat, Screen, Span};
pub use error::{Error, Result};
pub use generate::{Algorithm, Generator};
pub use grid::{Pos, Shape, Value};
pub use guess::{Choice, Reading};
pub use limits::{Limits, Progress};
pub use maze::{Find, Maze, Route, Routes, Step, Verdict, Walk};
pub use options::{OptionGroup, OptionInfo, Options};
pub use read::Source;
pub use rules::Puzzle;
pub use search::{Count, Selection};
pub use trace::{Trace, TraceEvent, TraceKind};
