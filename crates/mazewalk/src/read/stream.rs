//! A large, plain map, read a few rows at a time straight into one bit a cell.
//!
//! It takes equal rows of two ASCII symbols and a few marks. It declines whatever the ordinary readers might see in
//! another way, and any input that cannot be read, so the answer and the errors are always theirs.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{Read, Seek, SeekFrom};
use std::sync::Arc;

use super::lines::text_sheet;
use super::source::Kind;
use super::{Breaks, Reader, Reads, Sheet, Source};
use crate::diagnostic::Result;
use crate::grid::{Cell, Cells, Plane, Pos, Shape, TwoTone, Values, pack};
use crate::host::{files, on_both};
use crate::limits::{Limits, Meter, Progress};
use crate::spec::{CutSpec, Form, Spec};

pub(super) const READER: Reader = Reader { form: None, reads: Reads::Source(stream) };

/// Up to this size the guesser may doubt that the lines are the rows, and needs a byte a cell to try others.
pub(super) const FEWEST_CELLS: usize = 1 << 18;
/// The bytes read first. They must hold three rows. Each thread then reads a third as many at a time.
const BLOCK: usize = 1 << 17;
pub(super) const MOST_MARKS: usize = 64;
/// More could be a word of a caption.
const MOST_MARKS_IN_A_ROW: usize = 2;

/// The cells that hold neither tone.
type Marks = BTreeMap<Cell, u8>;

/// The input as a sheet, if it is a large plain map.
fn stream(source: &Source, spec: &Spec, limits: &Limits) -> Result<Option<Sheet>> {
    match &source.0 {
        Kind::Bytes(bytes) => read(|| Some(std::io::Cursor::new(&bytes[..])), spec, limits),
        // A pipe can be read only once, so it is not even opened.
        Kind::File(path) if files::size(path).is_none() => Ok(None),
        Kind::Numbers(_) => Ok(None),
        Kind::File(path) => read(|| files::open(path).ok(), spec, limits),
    }
}

/// What the beginning and the end of the input promise.
#[derive(Clone, Copy)]
struct Plan {
    shape: Shape,
    /// Where the first row begins.
    first: usize,
    ending: &'static [u8],
    /// The likely wall, and the likely floor.
    tones: [u8; 2],
}

impl Plan {
    fn of(mut input: impl Read + Seek) -> Option<Self> {
        let size = usize::try_from(input.seek(SeekFrom::End(0)).ok()?).ok().filter(|&size| size > FEWEST_CELLS)?;
        let mut tail = [0; 64];
        input.seek(SeekFrom::End(-64)).and_then(|_| input.read_exact(&mut tail)).ok()?;
        let mut block = vec![0; BLOCK];
        input.rewind().and_then(|()| input.read_exact(&mut block)).ok()?;
        let is_break = |byte: &&u8| b"\r\n".contains(byte);
        let head = block.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&block);
        let head = &head[head.iter().take_while(is_break).count()..];
        let (first, last) = (BLOCK - head.len(), size - tail.iter().rev().take_while(is_break).count());
        let line = memchr::memchr(b'\n', head).filter(|&end| end < BLOCK / 3)? + 1;
        let ending: &[u8] = if head[..line].ends_with(b"\r\n") { b"\r\n" } else { b"\n" };
        let length = last - first + ending.len();
        let shape = Shape::new(1, length / line, line - ending.len()).ok()?;
        let mut counts = [0; 256];
        // A prime step cannot keep time with the map's own pattern.
        head.iter().step_by(7).filter(|byte| !is_break(byte)).for_each(|&byte| counts[usize::from(byte)] += 1);
        let mut symbols: Vec<u8> = (0..=u8::MAX).filter(|&byte| counts[usize::from(byte)] > 0).collect();
        symbols.sort_by_key(|&byte| Reverse(counts[usize::from(byte)]));
        let mut tones = *symbols.first_chunk::<2>()?;
        tones.sort_by_key(|&tone| (tone != b'#', b". ".contains(&tone), tone != head[0]));
        let fits = length.is_multiple_of(line) && shape.cells() > FEWEST_CELLS && shape.width >= 8;
        (fits && tones.into_iter().all(is_symbol)).then_some(Self { shape, first, ending, tones })
    }

    fn suits(&self, cut: &CutSpec) -> bool {
        keeps_rows(cut)
            && cut.width.is_none_or(|width| width == self.shape.width)
            && cut.height.is_none_or(|height| height == self.shape.height)
    }

    /// Fills `words` with the rows from `row` on, and returns their marks; or `None` if they break the promise.
    fn read_rows(
        &self,
        mut input: impl Read + Seek,
        mut row: usize,
        words: &mut [u64],
        limits: &Limits,
    ) -> Result<Option<Marks>> {
        let Self { shape, first, ending, tones } = *self;
        let (line, stride) = (shape.width + ending.len(), shape.width.div_ceil(64));
        let (mut block, mut marks, mut meter) = (vec![0; BLOCK / 3 + 1], Marks::new(), Meter::new(limits));
        if input.seek(SeekFrom::Start((first + row * line) as u64)).is_err() {
            return Ok(None);
        }
        for words in words.chunks_mut(block.len() / line * stride) {
            let rows = words.len() / stride;
            // The last row need have no ending.
            let block = &mut block[..rows * line - if row + rows == shape.height { ending.len() } else { 0 }];
            if input.read_exact(block).is_err() {
                return Ok(None);
            }
            for (text, words) in block.chunks(line).zip(words.chunks_mut(stride)) {
                let (cells, end) = text.split_at(shape.width);
                let before = marks.len();
                if !pack(cells, tones, words) {
                    let strangers =
                        cells.iter().zip(shape.cell(Pos::new(row, 0))..).filter(|(byte, _)| !tones.contains(byte));
                    marks.extend(strangers.take(MOST_MARKS_IN_A_ROW + 1).map(|(&byte, cell)| (cell, byte)));
                }
                if !ending.starts_with(end) || marks.len() > MOST_MARKS.min(before + MOST_MARKS_IN_A_ROW) {
                    return Ok(None);
                }
                row += 1;
            }
            if meter.due(block.len()) {
                meter.check(Progress::new(row, "rows read"), Plane::size(shape))?;
            }
        }
        Ok(Some(marks))
    }
}

/// Whether nothing but a size is asked that could cut the text's rows in another way.
pub(super) fn keeps_rows(cut: &CutSpec) -> bool {
    let numbers = [cut.offset, cut.cell_stride, cut.stride, cut.bits, cut.layers, cut.levels];
    let others = [cut.address.is_some(), cut.symbol.is_some(), cut.cell.is_some(), cut.xor.is_some()];
    numbers.iter().all(Option::is_none)
        && !(others.contains(&true) || cut.low_bit_first || cut.layout.is_some() || cut.has_sides())
        && cut.form.is_none_or(|form| form == Form::ROWS)
}

/// Whether a byte can only be a cell, and never a separator, a quote or a bracket.
pub(super) fn is_symbol(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b" #.*+-_@$%&=~!?".contains(&byte)
}

/// Each half of the rows is read through an input of its own, since copying from the file takes most of the time.
fn read<R: Read + Seek>(open: impl Fn() -> Option<R> + Sync, spec: &Spec, limits: &Limits) -> Result<Option<Sheet>> {
    let Some(plan) = open().and_then(Plan::of).filter(|plan| plan.suits(&spec.cut)) else { return Ok(None) };
    let (Plan { shape, tones, .. }, bytes) = (plan, Plane::size(plan.shape));
    limits.afford(bytes, || "before reading the map".into())?;
    let mut words = vec![0; bytes / 8];
    let (upper, lower) = words.split_at_mut(shape.height / 2 * shape.width.div_ceil(64));
    let read_half = |(row, words)| open().map_or(Ok(None), |input| plan.read_rows(input, row, words, limits));
    let [upper, lower] = on_both([(0, upper), (shape.height / 2, lower)], shape.cells() > 8 * BLOCK, read_half);
    let (Some(mut marks), Some(mut more)) = (upper?, lower?) else { return Ok(None) };
    marks.append(&mut more);
    let plane = Plane::from_words(shape, words);
    let are_marks = marks.len() <= MOST_MARKS && marks.values().all(|&mark| is_symbol(mark) && mark != b' ');
    if !are_marks || is_doubtful(&plane, tones, &marks) {
        return Ok(None);
    }
    let marks = marks.into_iter().map(|(cell, mark)| (cell, mark.into())).collect();
    let cells = Cells::TwoTone(TwoTone { plane: Arc::new(plane), tones: tones.map(i64::from), marks });
    let rows = vec![shape.width; shape.height];
    Ok(Some(Sheet { cells, rows, breaks: Breaks::Firm, ..text_sheet(Values::default()) }))
}

/// Whether the characters might not be one cell each: drawn in pairs, spaced out, hex digits, or set in a margin.
fn is_doubtful(plane: &Plane, tones: [u8; 2], marks: &Marks) -> bool {
    let shape = plane.shape();
    // The pairs of an even column and the next that go from wall to floor or back, and the walls and floors in each.
    let pairs = |test: fn(u64, u64) -> u64| {
        let in_row = |row: usize| {
            let whole =
                (0..shape.width / 2 * 2).step_by(64).map(|col| !0 >> (col + 64).saturating_sub(shape.width / 2 * 2));
            let found = plane.line(row).iter().zip(whole).map(|(&word, mask): (_, u64)| test(word, word >> 1) & mask);
            found.map(|bits| (bits & 0x5555_5555_5555_5555).count_ones() as usize).sum::<usize>()
        };
        (0..shape.height)
            .scan(0, |sum, row| Some(*sum + in_row(row)).inspect(|&new| *sum = new))
            .any(|sum| sum > 2 * MOST_MARKS)
    };
    let tests: [fn(u64, u64) -> u64; 5] = [|a, b| a ^ b, |a, _| a, |a, _| !a, |_, b| b, |_, b| !b];
    let is_blank = |pos: Pos| plane.get(pos) && !marks.contains_key(&shape.cell(pos));
    let blank_row = |row: usize| (0..shape.width).all(|col| is_blank(Pos::new(row, col)));
    let blank_column = |col: usize| (0..shape.height).all(|row| is_blank(Pos::new(row, col)));
    let has_margin = || blank_column(0) || blank_column(shape.width - 1) || (0..shape.height).any(blank_row);
    !tests.into_iter().all(pairs) || tones[0] == b' ' || (tones[1] == b' ' && has_margin())
}

#[cfg(test)]
mod tests;
