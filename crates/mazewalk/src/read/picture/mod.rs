//! Pictures.

use crate::error::Result;
use crate::limits::Limits;
use crate::options::Options;
use crate::read::Sheet;

/// The ways to read a picture; `None` if the bytes are not one and `--from` does not say so.
pub(crate) fn read(_bytes: &[u8], _options: &Options, _limits: &Limits) -> Result<Option<Vec<Sheet>>> {
    Ok(None)
}
