//! What every reader makes: cell values, and what the source says about them.

use std::sync::Arc;

use crate::grid::{Cells, Values};
use crate::options::Form;

/// The most values that a paste may hold, after `dup` and repetition.
pub(crate) const MAX_VALUES: usize = 1 << 26;

/// One way to read an input as values. It has no notion of wall.
#[derive(Clone, Debug)]
pub(crate) struct Sheet {
    /// In a program: the option that names the first value's place, and that place. Offsets are given from there.
    pub base: Option<(&'static str, u64)>,
    pub form: Form,
    /// Every value in reading order, with no filling for short rows.
    pub cells: Cells,
    /// Whether the values are Unicode characters rather than numbers or bytes.
    pub text: bool,
    /// The bytes in a value, where the source says.
    pub word: Option<usize>,
    /// The length of each row or line; they add up to all the values. Empty if the source has no breaks.
    pub rows: Vec<usize>,
    /// How many rows each block has; they add up to all the rows. Empty unless there are several blocks.
    pub blocks: Vec<usize>,
    pub breaks: Breaks,
    /// The sizes in a declaration, outermost first.
    pub declared: Vec<usize>,
    /// Where walls stand between cells: for each cell, the bits of the sides by which it may be left.
    pub exits: Option<Arc<Vec<u8>>>,
    /// How much likelier this reading is than others of the same input, before its maze is looked at. It is in the
    /// scorer's units: 1 settles a tie, 3 is a clear preference, 8 yields only to a far better maze.
    pub weight: f64,
    /// The options that this reading stands for.
    pub settings: Vec<Setting>,
    /// What the user should know if this reading is taken, such as which lines were left out.
    pub warnings: Vec<String>,
}

/// What the ends of a sheet's rows mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Breaks {
    /// They are the maze's rows, as with nested brackets or a judge's sizes.
    Firm,
    /// They are lines of text, which are usually the maze's rows but may be a flat list that was wrapped.
    Lines,
}

/// An option that the input itself supplies. It yields to the same option from the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Setting {
    /// As [`Options::with`](crate::Options::with) takes them.
    pub option: &'static str,
    pub value: String,
    pub origin: Origin,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// One of several ways to read the input. The `read as:` line shows it as a guess.
    Guessed,
    /// Stated by the input, as a judge's start is. The `read as:` line leaves it out.
    Stated,
    /// Shown by the instruction at this address.
    Code(u64),
}

/// What speaks for sheets from a program, besides the look of their data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Support {
    /// The user pointed at it.
    Told,
    /// Code that takes keys reads it.
    Walked,
    /// The program takes keys somewhere.
    Keys,
    None,
}

impl Sheet {
    /// Numbers with no row breaks.
    pub fn new(form: Form, values: Values) -> Self {
        Self {
            base: None,
            form,
            cells: Cells::Listed(Arc::new(values)),
            text: false,
            word: None,
            rows: Vec::new(),
            blocks: Vec::new(),
            breaks: Breaks::Lines,
            declared: Vec::new(),
            exits: None,
            weight: 0.0,
            settings: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Bytes with no row breaks.
    pub fn bytes(form: Form, bytes: Vec<u8>) -> Self {
        Self { word: Some(1), ..Self::new(form, Values::Bytes(bytes)) }
    }

    /// Adds an option that this reading stands for.
    pub fn with(mut self, option: &'static str, value: impl ToString, origin: Origin) -> Self {
        self.settings.push(Setting { option, value: value.to_string(), origin });
        self
    }
}
