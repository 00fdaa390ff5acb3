//! The value of an expression. Nested lists are kept flat, beside the lengths of their rows.

use crate::grid::Values;

#[derive(Clone, Debug)]
pub(super) enum Value {
    Number(i64),
    /// A string of one character, which is a cell among other cells and a string among strings.
    Char(i64),
    Array(Box<Array>),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Array {
    pub values: Values,
    /// 1 for a string or flat list, 2 for rows, 3 or more for blocks.
    pub depth: usize,
    /// The lengths of the innermost lists. At depth 1, those of a string's pieces or a list's source lines.
    pub rows: Vec<usize>,
    /// From depth 3, the rows in each block.
    pub blocks: Vec<usize>,
    /// Whether it is one string.
    pub quoted: bool,
    pub text: bool,
    pub word: Option<usize>,
    pub declared: Vec<usize>,
    /// How many values `rows` accounts for, at depth 1.
    pub ended: usize,
}

impl Value {
    pub fn number(&self) -> Option<i64> {
        match *self {
            Self::Number(value) | Self::Char(value) => Some(value),
            Self::Array(_) => None,
        }
    }

    pub fn is_string(&self) -> bool {
        matches!(self, Self::Char(_)) || matches!(self, Self::Array(array) if array.quoted)
    }

    pub fn into_array(self) -> Array {
        let quoted = self.is_string();
        match self {
            Self::Array(array) => *array,
            Self::Number(value) | Self::Char(value) => {
                let values = Values::from_iter([value]);
                Array { values, depth: 1, rows: vec![1], ended: 1, quoted, text: quoted, ..Array::default() }
            }
        }
    }
}

impl From<Array> for Value {
    fn from(array: Array) -> Self {
        Self::Array(Box::new(array))
    }
}

impl Array {
    /// What a copy of it costs, in values. Rows count, since they may be empty.
    pub fn size(&self) -> usize {
        self.values.len().max(self.rows.len()).max(self.blocks.len()).max(1)
    }

    /// Ends a piece of a string or a line of a flat list.
    pub fn end_piece(&mut self) {
        if self.values.len() > self.ended {
            self.rows.push(self.values.len() - self.ended);
            self.ended = self.values.len();
        }
    }

    /// Appends the elements of another of the same depth.
    pub fn join(&mut self, other: &Self) {
        self.values.append(&other.values, 0..other.values.len());
        self.rows.extend(&other.rows);
        self.blocks.extend(&other.blocks);
        self.ended = self.values.len();
    }

    pub fn repeated(&self, times: usize) -> Self {
        let values = match &self.values {
            Values::Bytes(bytes) => Values::Bytes(bytes.repeat(times)),
            Values::Wide(values) => Values::Wide(values.repeat(times)),
        };
        let rows = if self.depth == 1 { vec![values.len()] } else { self.rows.repeat(times) };
        Self { ended: values.len(), values, rows, blocks: self.blocks.repeat(times), declared: Vec::new(), ..*self }
    }

    /// Adds a list or string as one element. Fails if the elements before it are of another depth.
    pub fn nest(&mut self, inner: &Self) -> bool {
        if self.depth <= 1 && self.values.is_empty() {
            (self.depth, self.text, self.word) = (inner.depth + 1, inner.text, inner.word);
        }
        if self.depth != inner.depth + 1 {
            return false;
        }
        self.text |= inner.text;
        self.values.append(&inner.values, 0..inner.values.len());
        match inner.depth {
            1 => self.rows.push(inner.values.len()),
            _ => self.rows.extend(&inner.rows),
        }
        match inner.depth {
            2 => self.blocks.push(inner.rows.len()),
            _ => self.blocks.extend(&inner.blocks),
        }
        true
    }

    pub fn is_uniform(&self) -> bool {
        self.values.iter().all(|value| value == self.values.get(0))
    }
}

/// The one length that all have.
pub(super) fn common(lengths: &[usize]) -> Option<usize> {
    lengths.first().copied().filter(|first| lengths.iter().all(|length| length == first))
}
