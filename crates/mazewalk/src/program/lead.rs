//! A place that may hold a maze, and the sheets that it could be read as.

use super::findings::{Findings, Spot, Walk};
use super::image::Image;
use super::stretch::{Lane, Stretch};
use super::{tables, xor};
use crate::error::excerpt;
use crate::grid::{Pos, Shape};
use crate::options::{CellType, Form, Options};
use crate::read::{Breaks, Origin, Sheet};

/// What speaks for a lead besides the look of its data.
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

#[derive(Clone, Debug)]
pub(crate) struct Lead {
    pub sheets: Vec<Sheet>,
    /// Where it is, in words.
    pub place: String,
    pub evidence: Vec<String>,
    pub support: Support,
}

/// What leads are made from.
pub(super) struct Leads<'a> {
    pub image: &'a Image<'a>,
    pub findings: &'a Findings,
    pub options: &'a Options,
}

/// The most bytes that are taken for one map.
const MOST_BYTES: usize = 1 << 24;

impl Leads<'_> {
    fn bytes(&self, spot: Spot) -> &[u8] {
        match spot {
            Spot::Built { index, offset } => &self.findings.built[index].bytes[offset..],
            Spot::Address(address) => {
                let bytes = self.image.bytes_at(address).unwrap_or(&[]);
                let size = self.image.label_at(address).map_or(0, |label| label.size as usize);
                &bytes[..bytes.len().min(if size >= 16 { size } else { MOST_BYTES })]
            }
        }
    }

    /// A sheet of bytes that begin at a spot, with the options that select it. Unless `anchored`, the maze may begin
    /// further in.
    fn sheet(&self, spot: Spot, bytes: &[u8], anchored: bool) -> Sheet {
        let mut sheet = Sheet::bytes(Form::Program, bytes.to_vec());
        let mut offset = 0;
        match spot {
            Spot::Address(address) => sheet.base = Some((if self.image.raw { "offset" } else { "address" }, address)),
            Spot::Built { index, offset: skipped } => {
                let built = &self.findings.built[index];
                offset = skipped;
                sheet = Sheet::bytes(Form::Program, built.bytes[..skipped + bytes.len()].to_vec()).with(
                    "address",
                    format!("{:#x}", built.at),
                    Origin::Guessed,
                );
            }
        }
        match () {
            () if anchored || offset > 0 => sheet.with(
                "offset",
                offset,
                if matches!(spot, Spot::Built { .. }) { Origin::Guessed } else { Origin::Stated },
            ),
            () => sheet,
        }
    }

    pub fn lead(&self, spot: Spot, sheets: Vec<Sheet>, evidence: &str, support: Support) -> Lead {
        let (mut evidence, walk) = (vec![evidence.to_string()], self.findings.walks.first());
        let place = match spot {
            Spot::Built { index, .. } => format!("written by the code at {:#x}", self.findings.built[index].at),
            Spot::Address(address) => match self.image.region(address).filter(|_| !self.image.raw) {
                None => format!("at offset {address:#x}"),
                Some(region) => {
                    evidence.extend(
                        self.image
                            .label_at(address)
                            .map(|label| format!("the symbol {} names it", excerpt(&label.name))),
                    );
                    evidence.extend(
                        self.findings.references.binary_search(&address).is_ok().then(|| "code refers to it".into()),
                    );
                    let offset = region
                        .file_offset
                        .map(|offset| format!(" (file offset {:#x})", offset.wrapping_add(address - region.address)));
                    format!("at {address:#x} in {}{}", region.name, offset.unwrap_or_default())
                }
            },
        };
        let finish = |mut sheet: Sheet| {
            let own_keys = self.options.is_told("keys") || self.options.is_told("move");
            match walk.filter(|_| !own_keys) {
                Some(walk) => sheet = sheet.with("keys", &walk.keys, Origin::Code(walk.at)),
                None if own_keys => {}
                None => sheet.warnings.push(
                    "the program's keys were not found, so wasd is only the default; set them with --keys".into(),
                ),
            }
            sheet
        };
        let support = if support == Support::None && walk.is_some() { Support::Keys } else { support };
        Lead { sheets: sheets.into_iter().map(finish).collect(), place, evidence, support }
    }

    /// The sheet with the type of its cells, and again with an XOR if that makes it readable.
    fn typed(&self, sheet: Sheet, lane: Lane, origin: &Origin) -> Sheet {
        let cut = &self.options.cut;
        let sheet = if lane.cell.size > 1 && cut.cell_stride.is_none() {
            sheet.with("cell", lane.cell, origin.clone())
        } else {
            sheet
        };
        match xor::key(lane).filter(|_| cut.bits.is_none() && !self.options.names_symbols()) {
            Some(key) => sheet.with("xor", format!("{key:#04x}"), Origin::Guessed),
            None => sheet,
        }
    }

    /// A stretch of data. Its array begins where a symbol or the code says, or else wherever the cells do.
    pub fn stretch(&self, base: Spot, stretch: &Stretch) -> Lead {
        let (size, range) = (stretch.cell.size, stretch.range.clone());
        let all = match base {
            Spot::Address(address) => self.image.bytes_at(address).unwrap_or(&[]),
            built => self.bytes(built),
        };
        // Zeros at either end may be cells, and so may a marker.
        let zeros = |bytes: &mut dyn Iterator<Item = &u8>| {
            bytes.take(128 * size).take_while(|&&byte| byte == 0).count() / size * size
        };
        let first = (range.start - zeros(&mut all[..range.start].iter().rev())).saturating_sub(4 * size);
        let end = (range.end + 4 * size + zeros(&mut all.iter().skip(range.end + 4 * size)))
            .min(all.len())
            .min(first + MOST_BYTES);
        let lane = Lane { bytes: &all[range.start..range.end.min(all.len())], cell: stretch.cell, step: size };
        let whole = self.sheet(base.after(first), &all[first..end], false);
        let (mut sheets, mut spot) = (vec![whole], base.after(range.start));
        if let Spot::Address(address) = base {
            let near =
                address + first as u64..=address + (range.start + range.len() / 2).min(range.start + 64 * size) as u64;
            let named = self
                .image
                .labels
                .iter()
                .map(|label| label.address)
                .chain(self.findings.references.iter().copied())
                .filter(|start| near.contains(start));
            let mut starts: Vec<usize> =
                named.map(|start| (start - address) as usize).filter(|&start| start < end).collect();
            starts.sort_by_key(|&start| (start.abs_diff(range.start), start));
            starts.dedup();
            spot = starts.first().map_or(spot, |&start| base.after(start));
            for start in starts.into_iter().take(2) {
                let bytes = self.bytes(base.after(start));
                sheets.push(Sheet {
                    weight: 3.0,
                    ..self.sheet(base.after(start), &bytes[..bytes.len().min(end - start)], true)
                });
            }
        }
        let mut sheets: Vec<Sheet> =
            sheets.into_iter().map(|sheet| self.typed(sheet, lane, &Origin::Guessed)).collect();
        let hinted = self
            .findings
            .walks
            .first()
            .into_iter()
            .flat_map(|walk| sheets.iter().flat_map(|sheet| self.hinted(sheet.clone(), walk, range.len())));
        sheets.extend(hinted.collect::<Vec<_>>());
        self.lead(spot, sheets, "a few values, often repeated", Support::None)
    }

    /// Rows that a table of pointers leads to.
    pub fn rows(&self, spot: Spot, joined: Vec<u8>, width: usize) -> Sheet {
        let mut sheet = Sheet {
            rows: vec![width; joined.len() / width],
            breaks: Breaks::Firm,
            ..Sheet::bytes(Form::Program, joined)
        };
        sheet.text = true;
        let address = match spot {
            Spot::Address(address) => address,
            Spot::Built { index, .. } => self.findings.built[index].at,
        };
        sheet.with("address", format!("{address:#x}"), Origin::Guessed)
    }

    /// The sheet with what a walk shows of its shape and ends: with each goal, and with none. `len` is the map's bytes.
    fn hinted(&self, mut sheet: Sheet, walk: &Walk, len: usize) -> Vec<Sheet> {
        let code = Origin::Code(walk.at);
        let layers = walk.layer_stride.map(|layer| (len + layer / 4) / layer).filter(|&layers| layers > 1);
        let values = [
            ("stride", walk.stride),
            ("cell-stride", walk.cell_stride.filter(|&stride| Some(stride) != walk.cell_size)),
            ("height", walk.layer_stride.zip(walk.stride).map(|(layer, row)| layer / row).filter(|_| layers.is_some())),
            ("layers", layers.filter(|_| !self.options.is_told("levels"))),
            ("pace", Some(walk.pace).filter(|&pace| pace > 1)),
        ];
        if walk.stride.is_none() && walk.start.is_none() {
            return Vec::new();
        }
        for (option, value) in values.into_iter().filter_map(|(option, value)| Some((option, value?))) {
            sheet = sheet.with(option, value, code.clone());
        }
        let name =
            |pos: Pos| self.options.notation().write(pos, Shape { layers: layers.unwrap_or(1), height: 1, width: 1 });
        let started = walk.start.map(|start| {
            Sheet { weight: sheet.weight + 10.0, ..sheet.clone() }.with("start", name(start), code.clone())
        });
        let plain = Sheet { weight: sheet.weight + 4.0, ..sheet };
        let goals = walk.goals.iter().filter(|(goal, _)| Some(*goal) != walk.start && !self.options.legend.any_goal);
        let ended = goals.zip([6.0, 3.0, 2.0, 2.0]).map(|(&(goal, at), weight)| {
            let sheet = started.as_ref().unwrap_or(&plain);
            Sheet { weight: sheet.weight + weight, ..sheet.clone() }.with("goal", name(goal), Origin::Code(at))
        });
        ended.collect::<Vec<_>>().into_iter().chain(started).chain([plain]).collect()
    }

    /// The map that a walk reads, if the code shows where it is.
    pub fn walked(&self, walk: &Walk) -> Option<Lead> {
        let (size, code) = (walk.cell_size.filter(|size| [1, 2, 4, 8].contains(size))?, Origin::Code(walk.at));
        let (spot, mut sheets) = (walk.map.or(walk.start_spot)?, Vec::new());
        let evidence = format!("the code at {:#x} takes keys and steps through it", walk.at);
        let Some((step, stride)) = walk.cell_stride.zip(walk.stride) else {
            let (cell, bytes) = (CellType::unsigned(size), self.bytes(spot));
            let rows = match spot {
                Spot::Address(address) => tables::rows(self.image, tables::pointers_at(self.image, address)),
                Spot::Built { .. } => {
                    tables::rows(self.image, bytes.chunks_exact(size).map(|word| cell.read(word) as u64))
                }
            };
            let least = walk
                .start
                .iter()
                .chain(walk.goals.first().map(|(goal, _)| goal))
                .map(|pos| pos.row + 1)
                .max()
                .unwrap_or(0);
            for (bits, rows) in tables::bit_shapes(bytes, cell, least).into_iter().filter(|_| rows.is_none()) {
                let sheet = self.sheet(spot, &bytes[..rows * size], true).with("cell", cell, code.clone()).with(
                    "bits",
                    bits,
                    Origin::Guessed,
                );
                let sheet = Sheet { weight: rows as f64 / 50.0, ..sheet }.with("width", bits, Origin::Guessed).with(
                    "height",
                    rows,
                    Origin::Guessed,
                );
                sheets.extend([sheet.clone().with("low-bit-first", true, Origin::Guessed), sheet]);
            }
            sheets.extend(rows.map(|(joined, width)| self.rows(spot, joined, width)));
            let sheets = sheets
                .into_iter()
                .flat_map(|sheet| [self.hinted(sheet.clone(), walk, 0), vec![sheet]].concat())
                .collect();
            return Some(self.lead(spot, sheets, &evidence, Support::Walked));
        };
        let cell = CellType { signed: size > 1, ..CellType::unsigned(size) };
        for first in if walk.map.is_some() { vec![spot] } else { self.beginnings(spot, cell, step, stride) } {
            let lane = Lane { bytes: self.bytes(first), cell, step };
            let rows = |count: usize| (count * stride).div_ceil(step).min(lane.len());
            let needed = walk
                .start
                .iter()
                .chain(walk.goals.first().map(|(goal, _)| goal))
                .map(|pos| pos.row + 1)
                .max()
                .unwrap_or(0);
            let cells = lane
                .reach(0..lane.len(), &[lane.alphabet(0..rows(5)), lane.alphabet(rows(1)..rows(3)), vec![0]].concat());
            // The last row may end in zeros or a marker.
            let len = (cells * step + step).max(needed * stride).next_multiple_of(stride).min(lane.bytes.len());
            let sheet = self.typed(
                self.sheet(first, &lane.bytes[..len], true),
                Lane { bytes: &lane.bytes[..(cells * step).min(len)], ..lane },
                &code,
            );
            let start = walk.start_spot.map(|start| {
                let offset = start.offset() - first.offset();
                let (layer, inside) = walk
                    .layer_stride
                    .map_or((0, offset as usize), |layer| (offset as usize / layer, offset as usize % layer));
                Pos::new(inside / stride, inside % stride / step).in_layer(layer)
            });
            sheets.extend(self.hinted(sheet, &Walk { start: walk.start.or(start), ..walk.clone() }, cells * step));
        }
        Some(self.lead(spot, sheets, &evidence, Support::Walked))
    }

    /// Where a map may begin, when the code holds only a pointer to its start cell.
    fn beginnings(&self, start: Spot, cell: CellType, step: usize, stride: usize) -> Vec<Spot> {
        let (whole, offset) = match start {
            Spot::Built { index, offset } => (Spot::Built { index, offset: offset % step }, offset / step),
            Spot::Address(address) => {
                let before = self
                    .image
                    .region(address)
                    .map_or(0, |region| (address - region.address).min(1 << 20) as usize / step);
                (Spot::Address(address - (before * step) as u64), before)
            }
        };
        let bytes = if let Spot::Address(address) = whole {
            self.image.bytes_at(address).unwrap_or(&[])
        } else {
            self.bytes(whole)
        };
        let lane = Lane { bytes, cell, step };
        let (offset, row) = (offset.min(lane.len()), stride / step);
        let alphabet = lane.alphabet(offset..(offset + 4 * row).min(lane.len()));
        let first = offset - lane.reach((0..offset).rev(), &alphabet);
        // Leading zeros are cells too if the floor or wall is zero, and then any column could be the first.
        let slack = if alphabet.contains(&0) { row.min(64) } else { 2 };
        (0..slack).filter_map(|back| first.checked_sub(back)).map(|first| whole.after(first * step)).collect()
    }

    /// The bytes that the user pointed at.
    pub fn told(&self, spot: Spot) -> Lead {
        let bytes = self.bytes(spot);
        let lane = Lane { bytes, cell: CellType::unsigned(1), step: 1 };
        let cut = &self.options.cut;
        let len = match cut.height {
            Some(_) => bytes.len(),
            None => (lane.reach(0..bytes.len(), &[lane.alphabet(0..bytes.len().min(256)), vec![0]].concat()) + 8)
                .max(256)
                .min(bytes.len()),
        };
        let sheet = self.sheet(spot, &bytes[..len], matches!(spot, Spot::Address(_)));
        self.lead(spot, vec![sheet], "it was named in the options", Support::Told)
    }
}
