//! What the user says about a maze. One table serves the command line, Python and Rust.

mod parse;
mod table;
mod types;

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::error::{Result, excerpt, invalid, refuse};
use crate::grid::{Delta, Notation, Side, Symbol, Value};
use crate::limits::Limits;
pub(crate) use parse::{KEY_PRESETS, integer};
pub use table::{OptionGroup, OptionInfo};
pub(crate) use types::{CellType, Diagonal, Edge, Form, LayoutWord, Place};

/// Everything that is told rather than guessed, by the names and values of the command line.
///
/// ```
/// let options = mazewalk::Options::new().with("wall", '#')?.with("start", "1,1")?.with("slide", true)?;
/// assert!(options.with("width", "wide").is_err());
/// # Ok::<(), mazewalk::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(crate) cut: CutOptions,
    pub(crate) legend: LegendOptions,
    pub(crate) rules: RuleOptions,
    pub(crate) output: OutputOptions,
    /// The file of queries that gives the ends.
    pub(crate) scenario: Option<PathBuf>,
    timeout: Option<Duration>,
    max_memory: Option<usize>,
    limits: Option<Limits>,
    /// The options that shape the answer, as they were typed.
    pub(crate) told: Vec<(&'static OptionInfo, String)>,
}

/// From bytes to cells.
#[derive(Clone, Debug, Default)]
pub(crate) struct CutOptions {
    pub form: Option<Form>,
    pub offset: Option<usize>,
    pub address: Option<u64>,
    pub symbol: Option<String>,
    pub cell_stride: Option<usize>,
    pub stride: Option<usize>,
    pub cell: Option<CellType>,
    pub bits: Option<usize>,
    pub low_bit_first: bool,
    pub xor: Option<i64>,
    pub width: Option<usize>,
    pub height: Option<usize>,
    pub layers: Option<usize>,
    pub levels: Option<usize>,
    pub layout: Option<Vec<LayoutWord>>,
    pub exits: Option<[Side; 4]>,
    pub wall_bits: Option<[i64; 4]>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct LegendOptions {
    pub walls: Vec<Symbol>,
    pub open: Vec<Symbol>,
    pub open_if: Option<OpenTest>,
    pub start: Option<Place>,
    pub goal: Option<Place>,
    pub any_goal: bool,
    pub base: Option<i64>,
    pub column_first: bool,
}

#[derive(Clone)]
pub(crate) struct OpenTest(pub Arc<dyn Fn(Value) -> bool + Send + Sync>);

impl fmt::Debug for OpenTest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("OpenTest")
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct RuleOptions {
    /// Keys by move name, later ones over earlier ones.
    pub keys: Vec<(&'static str, String)>,
    pub order: Option<String>,
    pub moves: Vec<(String, Delta)>,
    pub diagonal: Option<Diagonal>,
    pub diagonal_cost: Option<f64>,
    pub pace: Option<usize>,
    pub slide: bool,
    pub catch: bool,
    pub edge: Edge,
    pub arrows: bool,
    pub portals: Vec<Symbol>,
    pub doors: bool,
    pub via: Vec<Place>,
    pub breaks: Option<usize>,
    pub costs: Vec<(Symbol, f64)>,
    pub turn_cost: Option<f64>,
    pub facing: Option<Side>,
    pub steps: Option<usize>,
    pub max_steps: Option<usize>,
    pub cover: bool,
    pub closed_loop: bool,
    pub white_pearls: Vec<Symbol>,
    pub black_pearls: Vec<Symbol>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct OutputOptions {
    pub format: Option<String>,
    pub join: String,
    pub cell_format: Option<String>,
    pub cell_join: Option<String>,
}

impl Options {
    /// No options: everything is guessed.
    pub fn new() -> Self {
        Self::default()
    }

    /// Every option that [`with`](Self::with) takes.
    pub fn all() -> &'static [OptionInfo] {
        table::OPTIONS
    }

    /// Sets an option by its command-line name, without the hyphens in front. A switch takes `true` or `false`.
    /// A repeatable option gains the value; any other has it replaced.
    ///
    /// # Errors
    /// If there is no such option, or the value is not one that it takes.
    pub fn with(mut self, name: &str, value: impl fmt::Display) -> Result<Self> {
        let Some(info) = Self::all().iter().find(|info| info.name() == name) else {
            refuse!("there is no option named {}; see mazewalk --help", excerpt(name));
        };
        let value = value.to_string();
        (info.apply)(&mut self, &value).map_err(|wanted| invalid!("--{name} {}: {wanted}", excerpt(&value)))?;
        self.told.retain(|(told, old)| told.name() != name || (info.repeats() && *old != value));
        if info.shapes_answer() && (info.value_name().is_some() || value == "true") {
            self.told.push((info, value));
        }
        Ok(self)
    }

    /// Makes a cell open exactly where `test` is true of its value. It is asked about each different value, not
    /// about each cell, and may be asked again.
    #[must_use]
    pub fn open_if(mut self, test: impl Fn(Value) -> bool + Send + Sync + 'static) -> Self {
        self.legend.open_if = Some(OpenTest(Arc::new(test)));
        self
    }

    /// Holds loading to these limits, in place of those that `timeout` and `max-memory` set.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits: Some(limits), ..self }
    }

    /// The limits that were given, or else those that `timeout` and `max-memory` set, with the time running from now.
    pub fn limits(&self) -> Limits {
        if let Some(limits) = &self.limits {
            return limits.clone();
        }
        let limits = self.max_memory.map_or_else(Limits::default, |bytes| Limits::default().max_memory(bytes));
        match self.timeout {
            Some(timeout) => limits.timeout(timeout),
            None => limits,
        }
    }

    pub(crate) fn notation(&self) -> Notation {
        Notation { base: self.legend.base.unwrap_or(0), column_first: self.legend.column_first }
    }

    /// Whether any option names a symbol, which an XOR would change.
    pub(crate) fn names_symbols(&self) -> bool {
        let legend = &self.legend;
        let mut ends =
            [&legend.start, &legend.goal].into_iter().flatten().filter_map(Place::symbol).chain(self.rules.symbols());
        legend.tells_walls() || ends.next().is_some()
    }

    pub(crate) fn is_told(&self, name: &str) -> bool {
        self.told.iter().any(|(info, _)| info.name() == name)
    }
}

impl LegendOptions {
    /// Whether it says which cells are walls.
    pub fn tells_walls(&self) -> bool {
        !self.walls.is_empty() || !self.open.is_empty() || self.open_if.is_some()
    }
}

impl CutOptions {
    /// Whether the values say which sides of a cell are walled, rather than whether it is a wall.
    pub fn has_sides(&self) -> bool {
        self.exits.is_some() || self.wall_bits.is_some()
    }
}

impl RuleOptions {
    /// Whether plain four-way walking says little about where these rules lead.
    pub fn alter_movement(&self) -> bool {
        !self.moves.is_empty()
            || !self.portals.is_empty()
            || self.diagonal.is_some()
            || self.slide
            || self.breaks.is_some_and(|breaks| breaks > 0)
            || matches!(self.edge, Edge::Wrap | Edge::Flat)
    }

    /// The symbols that the user gave to a rule.
    pub fn symbols(&self) -> impl Iterator<Item = &Symbol> {
        let stops = self.via.iter().filter_map(Place::symbol);
        let priced = self.costs.iter().map(|(symbol, _)| symbol);
        self.portals.iter().chain(stops).chain(priced).chain(&self.white_pearls).chain(&self.black_pearls)
    }

    /// Whether a rule gives this value a meaning of its own accord.
    pub fn imply(&self, value: i64) -> bool {
        u8::try_from(value)
            .is_ok_and(|byte| (self.doors && byte.is_ascii_alphabetic()) || (self.arrows && b"^>v<".contains(&byte)))
    }
}
