//! From bytes to [`Sheet`]s: one file for each form, and one line for it in [`READERS`].

mod base64;
mod clean;
mod colour;
mod drawing;
mod encoded;
mod hex;
mod layout;
mod lines;
mod listing;
mod literal;
pub(crate) mod movingai;
mod numbers;
mod pack;
pub(crate) mod picture;
mod rows;
mod sheet;
mod source;
mod stream;
#[cfg(test)]
mod tests;

pub(crate) use sheet::{Breaks, MAX_VALUES, Origin, Sheet, Support};
pub use source::Source;
pub(crate) use stream::stream;

use crate::error::{Result, refuse};
use crate::limits::Limits;
use crate::options::{Form, Options};
use drawing::Found;

/// A form of text.
struct Reader {
    form: Form,
    /// The ways to read the text; none if it is not in this form, and an error if it is but is faulty.
    read: fn(&str, &Options) -> Result<Vec<Sheet>>,
    /// Whether it is worth trying on a text that an earlier reader has claimed.
    contests: fn(&str) -> bool,
    /// Added to its sheets' weight where several forms yield some.
    weight: f64,
}

/// The most particular form comes first. Any text at all can be read as rows.
const READERS: &[Reader] = &[
    Reader { form: Form::Listing, read: listing::read, contests: |_| false, weight: 3.0 },
    Reader { form: Form::Hex, read: hex::read, contests: |_| false, weight: 3.0 },
    Reader { form: Form::Base64, read: base64::read, contests: |_| false, weight: 3.0 },
    Reader { form: Form::Values, read: read_source, contests: |_| false, weight: 3.0 },
    Reader { form: Form::Values, read: numbers::read, contests: |_| false, weight: 3.0 },
    Reader { form: Form::Rows, read: rows::read, contests: rows::is_plain, weight: 0.0 },
];

/// The mazes in an input, each with the ways in which it might be read. No list is empty.
pub(crate) fn read(bytes: &[u8], options: &Options, limits: &Limits) -> Result<Vec<Vec<Sheet>>> {
    let cut = &options.cut;
    let raw = || Ok(vec![vec![Sheet::bytes(Form::Raw, bytes.to_vec())]]);
    if bytes.is_empty() {
        refuse!("the input is empty; give a file that holds a maze, or - to read standard input");
    }
    if cut.form == Some(Form::Raw) {
        if cut.layout.is_some() {
            refuse!("--layout reads text and --from raw reads bytes; give one of them");
        }
        return raw();
    }
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    if cut.form.is_none() && cut.layout.is_none() && clean::is_binary(&text) {
        return raw();
    }
    let (text, warning) = clean::clean(&text)?;
    if text.trim_start().is_empty() {
        refuse!("the input is empty but for blanks; if those are the cells, add --from raw");
    }
    let mut cases = read_clean(&text, options, limits)?;
    cases.iter_mut().flatten().for_each(|sheet| sheet.warnings.extend(warning.clone()));
    Ok(cases)
}

/// Tries the forms that claim a whole text, and then the [`READERS`].
fn read_clean(text: &str, options: &Options, limits: &Limits) -> Result<Vec<Vec<Sheet>>> {
    let cut = &options.cut;
    if let Some(words) = &cut.layout {
        return layout::read(text, words, options, limits);
    }
    let may_be = |form| cut.form.is_none_or(|told| told == form);
    if may_be(Form::MovingAi)
        && let Some(sheet) = movingai::read(text, options)?
    {
        return Ok(vec![vec![sheet]]);
    }
    match if may_be(Form::Drawing) { drawing::read(text, options, limits)? } else { Found::Nothing } {
        Found::Drawing(sheet) => return Ok(vec![vec![*sheet]]),
        Found::BlockMap(walls) => {
            let sheets = read_text(text, options)?.into_iter();
            return Ok(vec![sheets.map(|sheet| drawing::as_block_map(sheet, &walls)).collect()]);
        }
        Found::Nothing => {}
    }
    if cut.form.is_none()
        && let Some(cases) = layout::recognise(text, options, limits)?
    {
        return Ok(cases);
    }
    Ok(vec![read_text(text, options)?])
}

/// Literals, unless the quotes are only those that a spreadsheet puts round each cell.
fn read_source(text: &str, options: &Options) -> Result<Vec<Sheet>> {
    let is_cell =
        |item: &str| item.starts_with('"') && (item.len() == 3 || lines::number(item).is_some() && item.len() <= 5);
    let is_row = |line: &str| line.split([',', ';', '\t']).take(3).filter(|item| is_cell(item.trim())).count() == 3;
    let mut rows = text.lines().filter(|line| !line.trim().is_empty());
    if rows.clone().nth(1).is_some() && rows.all(is_row) { Ok(Vec::new()) } else { literal::read(text, options) }
}

/// For a form that has no named arrays.
pub(crate) fn refuse_symbol(options: &Options) -> Result<()> {
    if options.cut.symbol.is_some() {
        refuse!(
            "--symbol chooses among the arrays of a program, a listing or source code, and this input is none of them"
        );
    }
    Ok(())
}

/// Whether a file is data rather than text, to judge by its start.
pub(crate) fn is_binary(bytes: &[u8]) -> bool {
    clean::is_binary(&encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(1 << 16)]).0)
}

/// The sheets of the first reader that claims the text, and of those that contest it.
fn read_text(text: &str, options: &Options) -> Result<Vec<Sheet>> {
    let told = options.cut.form;
    let (mut found, mut fault) = (Vec::new(), None);
    for reader in READERS.iter().filter(|reader| told.is_none_or(|form| form == reader.form)) {
        if (fault.is_some() || !found.is_empty()) && !(reader.contests)(text) {
            continue;
        }
        match (reader.read)(text, options) {
            Ok(sheets) if sheets.is_empty() => {}
            Ok(sheets) => found.push((reader, sheets)),
            Err(error) => fault = fault.or(Some(error)),
        }
    }
    let Some(first) = found.first().map(|(reader, _)| reader.form) else {
        let name = told.unwrap_or(Form::Rows).name();
        return match fault {
            Some(error) => Err(error),
            None => refuse!("the input cannot be read as {name}; try another --from, or none"),
        };
    };
    let contested = found.iter().any(|(reader, _)| reader.form != first);
    let mut all = Vec::new();
    for (reader, sheets) in found {
        all.extend(sheets.into_iter().map(|sheet| match contested {
            true => Sheet { weight: sheet.weight + reader.weight, ..sheet }.with(
                "from",
                reader.form.name(),
                Origin::Guessed,
            ),
            false => sheet,
        }));
    }
    Ok(all)
}
