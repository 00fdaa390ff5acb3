//! Single characters apart by spaces, tabs, commas or semicolons.

use crate::read::lines::{Line, is_single, unquoted};

/// Removes the separators, if every row has them between all its cells.
pub(super) fn close_up(map: &mut [Line]) {
    let delimited = |separator| every_row(map, |row| delimited(row, separator)).filter(|rows| is_even(rows));
    let closed = [',', ';', '\t']
        .into_iter()
        .find_map(delimited)
        .or_else(|| every_row(map, words).filter(|rows| is_even(rows)))
        .or_else(|| every_row(map, alternate).filter(|rows| rows.iter().any(|row| row.trim().chars().count() > 1)));
    for (line, row) in map.iter_mut().zip(closed.into_iter().flatten()) {
        line.text = row.into();
    }
}

fn every_row(map: &[Line], close: impl Fn(&str) -> Option<String>) -> Option<Vec<String>> {
    map.iter().map(|line| if line.is_blank() { Some(String::new()) } else { close(&line.text) }).collect()
}

/// Whether the rows have several cells, and as many as each other but for trailing floor.
fn is_even(rows: &[String]) -> bool {
    let rows = || rows.iter().filter(|row| !row.trim().is_empty());
    let width = rows().map(|row| row.trim_end().chars().count()).max().unwrap_or(0);
    width > 1 && rows().all(|row| row.chars().count() >= width)
}

/// An empty cell is a space. Those after the last full column go later, as trailing blanks.
fn delimited(row: &str, separator: char) -> Option<String> {
    let cell =
        |field: &str| Some(unquoted(field.trim())).filter(|cell| is_single(cell)).map(|cell| cell.chars().next());
    row.split(separator).map(|field| cell(field).map(|c| c.unwrap_or(' '))).collect()
}

fn words(row: &str) -> Option<String> {
    row.split_whitespace().map(|word| Some(unquoted(word)).filter(|cell| is_single(cell))).collect()
}

/// Every second character, where all those between are spaces. The floor may be a space too.
fn alternate(row: &str) -> Option<String> {
    row.chars().skip(1).step_by(2).all(|c| c == ' ').then(|| row.chars().step_by(2).collect())
}
