//! A place that may hold a maze, and the sheets that it could be read as.

use super::findings::{Findings, Spot};
use super::image::Image;
use super::stretch::{Lane, Stretch};
use super::xor;
use crate::error::excerpt;
use crate::options::{Form, Options};
use crate::read::{Breaks, Origin, Sheet, Support};

#[derive(Clone, Debug)]
pub(crate) struct Lead {
    pub sheets: Vec<Sheet>,
    /// The address of its data, unless code writes it.
    address: Option<u64>,
    /// Where that data or code is, in words.
    place: String,
    /// Why it was noticed.
    reason: String,
    /// What speaks for that very address.
    references: Vec<String>,
    pub support: Support,
}

impl Lead {
    /// The place in words, and the evidence. The maze may `begin` a little way from where its data was noticed.
    pub fn describe(self, begins: Option<u64>) -> (String, Vec<String>) {
        match self.address {
            None => (format!("written by the code at {}", self.place), vec![self.reason]),
            Some(noticed) if begins.is_some_and(|begins| begins != noticed) => {
                (format!("near {}", self.place), vec![self.reason])
            }
            Some(_) => (format!("at {}", self.place), [vec![self.reason], self.references].concat()),
        }
    }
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
    pub fn bytes(&self, spot: Spot) -> &[u8] {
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
    pub fn sheet(&self, spot: Spot, bytes: &[u8], anchored: bool) -> Sheet {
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

    pub fn lead(&self, spot: Spot, sheets: Vec<Sheet>, reason: &str, support: Support) -> Lead {
        let (mut references, walk) = (Vec::new(), self.findings.walks.first());
        let place = match spot {
            Spot::Built { index, .. } => format!("{:#x}", self.findings.built[index].at),
            Spot::Address(address) => match self.image.region(address).filter(|_| !self.image.raw) {
                None => format!("offset {address:#x}"),
                Some(region) => {
                    references.extend(
                        self.image
                            .label_at(address)
                            .map(|label| format!("the symbol {} names it", excerpt(&label.name))),
                    );
                    references.extend(
                        self.findings.references.binary_search(&address).is_ok().then(|| "code refers to it".into()),
                    );
                    let offset = region
                        .file_offset
                        .map(|offset| format!(" (file offset {:#x})", offset.wrapping_add(address - region.address)));
                    format!("{address:#x} in {}{}", region.name, offset.unwrap_or_default())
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
        let address = matches!(spot, Spot::Address(_)).then(|| spot.offset());
        Lead {
            sheets: sheets.into_iter().map(finish).collect(),
            address,
            place,
            reason: reason.into(),
            references,
            support,
        }
    }

    /// The sheet with the type of its cells, and with an XOR if that makes it readable.
    pub fn typed(&self, sheet: Sheet, lane: Lane, origin: &Origin) -> Sheet {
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

    /// The bytes that the user pointed at.
    pub fn told(&self, spot: Spot) -> Lead {
        let bytes = self.bytes(spot);
        let lane = Lane::of_bytes(bytes);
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
