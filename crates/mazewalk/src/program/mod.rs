//! Mazes in programs and memory dumps. The file is read, never run.
//!
//! The data is searched for stretches that look like maps, and x86 code for maps that it builds and for the loop that
//! takes keys. Each find is a [`Lead`]; whether it is a maze is for the scorer to say.

mod code;
mod findings;
mod image;
mod lead;
mod load;
mod stretch;
mod tables;
mod upx;
mod walked;
mod xor;

use findings::{Findings, Spot};
use image::Image;
pub(crate) use lead::Lead;
use lead::Leads;
use stretch::{Lane, Stretch};

use crate::error::{Error, Result, excerpt, past_limit, refuse};
use crate::limits::Meter;
use crate::options::{Form, Options};
use crate::read::{Source, Support};

/// The most bytes in a program, or in what it unpacks to.
const MAX_BYTES: usize = 1 << 30;

/// How many of the most promising stretches are looked at closely.
const MOST_STRETCHES: usize = 12;

/// Refuses a program that is past the limit, without reading it.
pub(crate) fn refuse_large(source: &Source, options: &Options) -> Result<()> {
    match source.head_if_over(MAX_BYTES) {
        Some(head) if load::is_program(&head) && options.cut.form != Some(Form::Raw) => Err(too_large()),
        _ => Ok(()),
    }
}

fn too_large() -> Error {
    past_limit("the program", MAX_BYTES, "bytes")
}

/// Whether a binary file is to be searched for a maze, rather than read as one.
pub(crate) fn needs_scan(file: &[u8], options: &Options) -> bool {
    let cut = &options.cut;
    if cut.form.is_some() || load::is_program(file) {
        return matches!(cut.form, Some(Form::Program) | None);
    }
    let is_cut = [cut.offset, cut.stride, cut.width, cut.height, cut.bits].iter().any(Option::is_some);
    let lane = Lane::of_bytes(file);
    let is_all_map = || {
        file.len() < 1 << 18
            && lane.counts(0..file.len()).iter().take(4).map(|(_, count)| count).sum::<usize>() * 100
                >= file.len().min(1 << 16) * 92
    };
    !is_cut && cut.layout.is_none() && crate::read::is_binary(file) && !is_all_map()
}

/// The places that may hold a maze, the likeliest first.
pub(crate) fn leads(file: &[u8], options: &Options, meter: &mut Meter) -> Result<Vec<Lead>> {
    if file.len() > MAX_BYTES {
        return Err(too_large());
    }
    if options.cut.form == Some(Form::Raw) || !load::is_program(file) {
        return search(&load::raw(file), options, meter);
    }
    match upx::unpack(file, meter)? {
        None => search(&load::load(file)?, options, meter),
        Some(upx::Unpacked::File(file)) => search(&load::load(&file)?.unpacked(), options, meter),
        Some(upx::Unpacked::Memory { address, bytes }) => {
            let (name, size) = ("the unpacked image".into(), bytes.len() as u64);
            let region = image::Region {
                name,
                address,
                size,
                bytes: bytes.into(),
                file_offset: None,
                executable: true,
                writable: true,
            };
            search(&Image { regions: vec![region], labels: Vec::new(), ..load::load(file)? }, options, meter)
        }
    }
}

fn search(image: &Image, options: &Options, meter: &mut Meter) -> Result<Vec<Lead>> {
    let mut stretches: Vec<(Spot, Stretch)> = Vec::new();
    // Code is searched for data only where there may be some among it.
    let has_data = |region: &&image::Region| region.holds_data() || region.bytes.len() < 1 << 20;
    for region in image.regions.iter().filter(has_data) {
        stretches.extend(
            stretch::find(&region.bytes, image.big_endian, meter)?
                .into_iter()
                .map(|found| (Spot::Address(region.address), found)),
        );
    }
    let maps: Vec<_> = stretches
        .iter()
        .map(|(base, found)| base.after(found.range.start).offset()..base.after(found.range.end).offset())
        .collect();
    let findings = code::analyse(image, &maps, meter)?;
    for (index, built) in findings.built.iter().enumerate() {
        stretches.extend(
            stretch::find(&built.bytes, false, meter)?
                .into_iter()
                .map(|found| (Spot::Built { index, offset: 0 }, found)),
        );
    }
    let patched = (!findings.patches.is_empty()).then(|| image.patched(&findings.patches));
    let image = patched.as_ref().unwrap_or(image);
    let leads = Leads { image, findings: &findings, options };
    let walked: Vec<(Spot, Lead)> =
        findings.walks.iter().filter_map(|walk| Some((walk.map.or(walk.start_spot)?, leads.walked(walk)?))).collect();
    let mut tables = tables::row_tables(image);
    tables.retain(|(_, joined, _)| Lane::of_bytes(joined).promise(0..joined.len()) > 0.0);
    let table = |(address, joined, width): (u64, Vec<u8>, usize), support| {
        let spot = Spot::Address(address);
        leads.lead(spot, vec![leads.rows(spot, joined, width)], "a table of pointers to rows of one length", support)
    };
    if let Some(spot) = told_spot(image, &findings, options)? {
        let same = |other: &Spot| {
            *other == spot
                || matches!((other, spot), (Spot::Built { index, .. }, Spot::Built { index: told, .. }) if *index == told)
        };
        // What the code shows helps, unless the user describes the cells some other way.
        let mut lead = leads.told(spot);
        match tables.into_iter().find(|(address, ..)| Spot::Address(*address) == spot) {
            Some(found) => lead = table(found, Support::Told),
            None if options.is_told("width")
                && walked.iter().all(|(_, lead)| lead.sheets.iter().all(|sheet| !sheet.text)) =>
            {
                return Ok(vec![lead]);
            }
            None => {}
        }
        lead.sheets.extend(walked.into_iter().filter(|(other, _)| same(other)).flat_map(|(_, walked)| walked.sheets));
        return Ok(vec![lead]);
    }
    let is_named = |(base, found): &(Spot, Stretch)| {
        let start = base.after(found.range.start).offset();
        let next = findings.references.get(findings.references.partition_point(|&address| address + 64 < start));
        matches!(base, Spot::Built { .. }) || next.is_some_and(|&address| address <= start + 8)
    };
    let merit = |found: &(Spot, Stretch)| found.1.promise + if is_named(found) { 2.0 } else { 0.0 };
    stretches.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
    let tables = tables.into_iter().take(MOST_STRETCHES).map(|found| table(found, Support::None));
    let stretches = stretches.iter().take(MOST_STRETCHES).map(|(base, found)| leads.stretch(*base, found));
    Ok(walked.into_iter().map(|(_, lead)| lead).chain(tables).chain(stretches).collect())
}

/// The place that `--symbol`, `--address` or `--offset` names.
fn told_spot(image: &Image, findings: &Findings, options: &Options) -> Result<Option<Spot>> {
    let cut = &options.cut;
    let address = match (&cut.symbol, cut.address, cut.offset) {
        (Some(name), ..) => {
            match image.labels.iter().find(|label| label.name == *name || label.name.strip_prefix('_') == Some(name)) {
                Some(label) => label.address,
                None => {
                    refuse!("the program has no symbol {}; 'scan' lists its mazes with their addresses", excerpt(name))
                }
            }
        }
        (None, Some(address), _) => match findings.built.iter().position(|built| built.at == address) {
            Some(index) => return Ok(Some(Spot::Built { index, offset: 0 })),
            None => address,
        },
        (None, None, Some(offset)) => {
            let inside = |region: &image::Region| {
                (offset as u64)
                    .checked_sub(region.file_offset?)
                    .filter(|&at| at < region.bytes.len() as u64)
                    .map(|at| region.address + at)
            };
            match image.regions.iter().find_map(inside) {
                Some(address) => address,
                None => refuse!(
                    "--offset {offset:#x} is outside the program's sections; for bytes anywhere in the file, add --from raw"
                ),
            }
        }
        (None, None, None) => return Ok(None),
    };
    let address = address
        .saturating_add(cut.offset.filter(|_| cut.symbol.is_some() || cut.address.is_some()).unwrap_or(0) as u64);
    if image.bytes_at(address).is_none_or(<[u8]>::is_empty) {
        refuse!(
            "the file holds no data for address {address:#x}; if the map is made at run time, dump the memory then and pass that"
        );
    }
    Ok(Some(Spot::Address(address)))
}
