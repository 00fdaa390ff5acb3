//! The value in each cell of a maze.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use hashbrown::HashMap;

use super::pack::{count_each, pack};
use super::{Cell, Plane, Shape, Values};

#[derive(Clone, Debug)]
pub(crate) enum Cells {
    Listed(Arc<Values>),
    TwoTone(TwoTone),
}

/// A large map of two symbols and a few marks, kept at one bit a cell.
#[derive(Clone, Debug)]
pub(crate) struct TwoTone {
    pub plane: Arc<Plane>,
    /// The value where the plane is clear, and where it is set.
    pub tones: [i64; 2],
    /// The cells that hold neither tone. The plane is set there.
    pub marks: BTreeMap<Cell, i64>,
}

/// How often a value stands, and where first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tally {
    pub value: i64,
    pub count: usize,
    pub first: usize,
}

/// Every value that stands somewhere, the commonest first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Census(pub Vec<Tally>);

impl Census {
    pub fn of(values: &Values) -> Self {
        match values {
            Values::Bytes(bytes) => {
                let counts = count_each(bytes);
                let tally = |byte: u8| {
                    let count = Some(counts[usize::from(byte)]).filter(|&count| count > 0)?;
                    Some(Tally { value: byte.into(), count, first: memchr::memchr(byte, bytes)? })
                };
                Self::sorted((0..=u8::MAX).filter_map(tally).collect())
            }
            Values::Wide(values) => Self::sorted(tally(values.iter().copied().enumerate())),
        }
    }

    fn sorted(mut tallies: Vec<Tally>) -> Self {
        tallies.sort_unstable_by_key(|tally| (Reverse(tally.count), tally.first));
        Self(tallies)
    }

    pub fn count(&self, value: i64) -> usize {
        self.0.iter().find(|tally| tally.value == value).map_or(0, |tally| tally.count)
    }

    pub fn values(&self) -> impl Iterator<Item = i64> + Clone + '_ {
        self.0.iter().map(|tally| tally.value)
    }
}

fn tally(placed: impl Iterator<Item = (usize, i64)>) -> Vec<Tally> {
    let mut tallies: HashMap<i64, Tally> = HashMap::new();
    for (first, value) in placed {
        tallies.entry(value).or_insert(Tally { value, count: 0, first }).count += 1;
    }
    tallies.into_values().collect()
}

impl Cells {
    #[inline]
    pub fn get(&self, cell: Cell) -> i64 {
        match self {
            Self::Listed(values) => values.get(cell as usize),
            Self::TwoTone(map) => match map.marks.get(&cell) {
                Some(&mark) => mark,
                None => map.tones[usize::from(map.plane.get(map.plane.shape().pos(cell)))],
            },
        }
    }

    pub fn census(&self) -> Census {
        let map = match self {
            Self::Listed(values) => return Census::of(values),
            Self::TwoTone(map) => map,
        };
        let mut tallies = tally(map.marks.iter().map(|(&cell, &value)| (cell as usize, value)));
        let (set, cells) = (map.plane.count(), map.plane.shape().cells());
        for (value, count) in map.tones.into_iter().zip([cells - set, set - map.marks.len()]) {
            if count > 0 {
                let first = (0..cells).find(|&cell| self.get(cell as Cell) == value).unwrap_or(0);
                tallies.push(Tally { value, count, first });
            }
        }
        Census::sorted(tallies)
    }

    /// The cells whose value passes `test`.
    pub fn plane(&self, shape: Shape, test: impl Fn(i64) -> bool) -> Arc<Plane> {
        match self {
            Self::Listed(values) => Arc::new(match &**values {
                Values::Bytes(bytes) => {
                    let passes: [bool; 256] = std::array::from_fn(|byte| test(byte as i64));
                    let rows = bytes[..shape.cells()].chunks(shape.width);
                    let mut failing = (0..=u8::MAX).filter(|&byte| !passes[usize::from(byte)]);
                    if let (Some(wall), None, 64..) = (failing.next(), failing.next(), shape.width) {
                        let mut words = vec![0; Plane::size(shape) / 8];
                        let lines = words.chunks_mut(shape.width.div_ceil(64));
                        rows.zip(lines).for_each(|(row, words)| _ = pack(row, [wall; 2], words));
                        return Arc::new(Plane::from_words(shape, words));
                    }
                    let word = |cells: &[u8]| {
                        cells.iter().rfold(0, |bits, &byte| bits << 1 | u64::from(passes[usize::from(byte)]))
                    };
                    Plane::from_words(shape, rows.flat_map(|row| row.chunks(64).map(word)).collect())
                }
                Values::Wide(values) => Plane::from_fn(shape, |cell| test(values[cell])),
            }),
            Self::TwoTone(map) => {
                let [clear, set] = map.tones.map(&test);
                let mut plane = if clear == set { Arc::new(Plane::empty(shape)) } else { Arc::clone(&map.plane) };
                if clear {
                    Arc::make_mut(&mut plane).invert();
                }
                for (&cell, _) in map.marks.iter().filter(|&(_, &mark)| test(mark) != set) {
                    Arc::make_mut(&mut plane).set(shape.pos(cell), !set);
                }
                plane
            }
        }
    }

    /// The cells that hold one value, in reading order.
    pub fn find_value(&self, shape: Shape, value: i64) -> Vec<Cell> {
        match (self, u8::try_from(value)) {
            (Self::Listed(values), Ok(byte)) if let Values::Bytes(bytes) = &**values => {
                memchr::memchr_iter(byte, bytes).map(|cell| cell as Cell).collect()
            }
            _ => self.find(shape, |other| other == value),
        }
    }

    /// The cells whose value passes `test`, in reading order.
    pub fn find(&self, shape: Shape, test: impl Fn(i64) -> bool) -> Vec<Cell> {
        match self {
            Self::TwoTone(map) if !map.tones.into_iter().any(&test) => {
                map.marks.iter().filter(|&(_, &mark)| test(mark)).map(|(&cell, _)| cell).collect()
            }
            _ => (0..shape.cells() as Cell).filter(|&cell| test(self.get(cell))).collect(),
        }
    }
}
