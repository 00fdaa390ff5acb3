//! Where the bytes come from.

use std::borrow::Cow;
use std::io::Read;
use std::path::PathBuf;
use std::sync::Arc;

use crate::error::{Result, invalid, past_limit};

/// The most bytes that are read into memory: a maze at the limit on cells, with its line ends.
const MAX_BYTES: usize = 1 << 31;

/// An input: a file, or bytes in memory. Its form is recognised from its content, never from its name.
#[derive(Clone, Debug)]
pub struct Source(pub(super) Kind);

#[derive(Clone, Debug)]
pub(super) enum Kind {
    Bytes(Arc<Vec<u8>>),
    File(PathBuf),
}

impl Source {
    /// Text or bytes in memory.
    pub fn bytes(bytes: impl Into<Vec<u8>>) -> Self {
        Self(Kind::Bytes(Arc::new(bytes.into())))
    }

    /// A file, which is opened when a maze is loaded from it.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self(Kind::File(path.into()))
    }

    /// All that a reader gives, such as standard input.
    ///
    /// # Errors
    /// If reading fails, or there is more than the limit of 2 GiB.
    pub fn reader(reader: impl Read) -> Result<Self> {
        read_all(reader, 0, "the input").map(Self::bytes)
    }

    pub(crate) fn content(&self) -> Result<Cow<'_, [u8]>> {
        match &self.0 {
            Kind::Bytes(bytes) => Ok(Cow::Borrowed(bytes)),
            Kind::File(path) => {
                let name = path.to_string_lossy();
                let name = format!("'{}'", name.escape_debug());
                let file = std::fs::File::open(path).map_err(|error| invalid!("cannot open {name}: {error}"))?;
                let size = file.metadata().map_or(0, |metadata| metadata.len());
                read_all(file, size.try_into().unwrap_or(usize::MAX), &name).map(Cow::Owned)
            }
        }
    }
}

fn read_all(reader: impl Read, expected: usize, name: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if expected <= MAX_BYTES {
        bytes.reserve_exact(expected);
        let outcome = reader.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes);
        outcome.map_err(|error| invalid!("cannot read {name}: {error}"))?;
    }
    if expected.max(bytes.len()) > MAX_BYTES { Err(past_limit(name, MAX_BYTES, "bytes")) } else { Ok(bytes) }
}
