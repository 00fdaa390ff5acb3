//! Array and string literals in source code.

use super::Sheet;
use crate::error::Result;
use crate::options::Options;

/// The arrays in `text`; none if it is not source code.
pub(super) fn read(_text: &str, _options: &Options) -> Result<Vec<Sheet>> {
    Ok(Vec::new())
}
