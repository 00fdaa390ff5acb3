//! Where the bytes come from.

use std::borrow::Cow;
use std::io::Read;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Breaks, Sheet};
use crate::error::{Result, invalid, past_limit, refuse};
use crate::grid::{Shape, Values};
use crate::options::{Form, Options};

/// The most bytes that are read into memory: a maze at the limit on cells, with its line ends.
const MAX_BYTES: usize = 1 << 31;

/// An input: a file, bytes in memory, or an array of numbers. Its form is recognised from its content, never from its name.
#[derive(Clone, Debug)]
pub struct Source(pub(super) Kind);

#[derive(Clone, Debug)]
pub(super) enum Kind {
    Bytes(Arc<Vec<u8>>),
    File(PathBuf),
    Numbers(Box<Sheet>),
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

    /// An array of cells in reading order. `sizes` is its length, its height and width, or its layers, height and
    /// width; with only a length, the shape is guessed.
    ///
    /// # Errors
    /// If the array is empty, is past the limit of 2^30 cells, or does not have these sizes.
    pub fn numbers(values: impl IntoIterator<Item = i64>, sizes: &[usize]) -> Result<Self> {
        let shape = match *sizes {
            _ if sizes.contains(&0) => refuse!("the array is empty"),
            [length] => Shape::new(1, 1, length)?,
            [height, width] => Shape::new(1, height, width)?,
            [layers, height, width] => Shape::new(layers, height, width)?,
            _ => refuse!("the array has {} dimensions, and a maze has at most layers, rows and columns", sizes.len()),
        };
        let values: Values = values.into_iter().take(shape.cells() + 1).collect();
        if values.len() != shape.cells() {
            refuse!("the array does not hold the {} values that its sizes call for", shape.cells());
        }
        let mut sheet = Sheet::new(Form::Values, values);
        if sizes.len() > 1 {
            (sheet.rows, sheet.breaks) = (vec![shape.width; shape.lines()], Breaks::Firm);
        }
        if shape.layers > 1 {
            sheet.blocks = vec![shape.height; shape.layers];
        }
        Ok(Self(Kind::Numbers(Box::new(sheet))))
    }

    /// The sheet of an array, which needs no reader.
    pub(crate) fn given_numbers(&self, options: &Options) -> Result<Option<Sheet>> {
        let Kind::Numbers(sheet) = &self.0 else { return Ok(None) };
        let is_idle =
            |&name: &&str| options.is_told(name) && (name != "from" || options.cut.form != Some(Form::Values));
        match ["from", "layout", "symbol", "address"].into_iter().find(is_idle) {
            Some(name) => refuse!("--{name} has no meaning for an array of numbers; leave it out"),
            None => Ok(Some(Sheet::clone(sheet))),
        }
    }

    /// The first bytes of a file that has more than `size`.
    pub(crate) fn head_if_over(&self, size: usize) -> Option<[u8; 64]> {
        let (Kind::File(path), mut head) = (&self.0, [0; 64]) else { return None };
        path.metadata().ok().filter(|metadata| metadata.len() > size as u64)?;
        std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut head)).ok().map(|()| head)
    }

    pub(crate) fn content(&self) -> Result<Cow<'_, [u8]>> {
        match &self.0 {
            Kind::Bytes(bytes) => Ok(Cow::Borrowed(bytes)),
            Kind::Numbers(_) => refuse!("an array of numbers cannot be scanned; give bytes or a file"),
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
