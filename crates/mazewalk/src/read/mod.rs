//! From bytes to [`Sheet`]s: one file for each form.

mod literal;
mod sheet;
mod source;

pub(crate) use sheet::{Breaks, MAX_VALUES, Origin, Setting, Sheet};
pub use source::Source;

use crate::error::Result;
use crate::limits::Limits;
use crate::options::{Form, Options};

/// The mazes in an input, each with the ways in which it might be read. No list is empty.
pub(crate) fn read(bytes: &[u8], _options: &Options, _limits: &Limits) -> Result<Vec<Vec<Sheet>>> {
    Ok(vec![vec![Sheet::bytes(Form::Raw, bytes.to_vec())]])
}
