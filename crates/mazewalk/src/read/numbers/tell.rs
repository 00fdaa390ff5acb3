//! Tells a list of numbers from prose, and from a map that is drawn in digits.

use std::collections::BTreeSet;

use crate::read::lines::{head, is_single, items, number};

/// A line without the row number in front, as in `3:`, `3 |` or `row 3:`.
pub(super) fn unlabelled(line: &str) -> &str {
    let Some(at) = line.bytes().take(24).position(|byte| byte == b':' || byte == b'|') else { return line };
    let (label, rest) = (line[..at].trim(), &line[at + 1..]);
    let label = ["row", "Row"].iter().find_map(|word| label.strip_prefix(word)).unwrap_or(label);
    let is_table = head(rest).trim_end().trim_end_matches('|').contains('|');
    if number(label.trim()).is_some() && !is_table { rest } else { line }
}

/// Whether a line is meant as a row of numbers, though it may hold a marker or a slip.
pub(super) fn is_list(line: &str) -> bool {
    let items = items(head(unlabelled(line))).map(|(_, item)| item);
    let (all, numbers) = (items.clone().count(), items.clone().filter_map(number).count());
    let is_word = |item: &str| item.chars().filter(|c| c.is_alphabetic()).count() > 1 && number(item).is_none();
    let titled = all <= 4 && items.clone().next().is_some_and(is_word);
    (numbers * 2 > all && !titled) || (numbers > 0 && items.clone().all(is_single))
}

/// Whether the start of the text is mostly lists of numbers.
pub(super) fn is_numbers(text: &str) -> bool {
    let sample: Vec<&str> = text.lines().filter(|line| !line.trim_start().is_empty()).take(64).collect();
    let split = |line| items(head(unlabelled(line))).map(|(_, item)| item).collect::<Vec<&str>>();
    let rows: Vec<Vec<&str>> = sample.iter().copied().filter(|line| is_list(line)).map(split).collect();
    let lists: Vec<&Vec<&str>> = rows.iter().filter(|row| row.len() > 1).collect();
    if lists.is_empty() {
        let is_value = |item: &str| item.len() <= 3 || item.contains(['x', '.']);
        let column: Vec<&str> = rows.iter().flatten().copied().collect();
        let is_ragged = column.iter().any(|item| item.len() != column[0].len() || item.starts_with("0x"));
        let has_commas = sample.iter().all(|line| line.trim_end().ends_with(','));
        return column.len() * 4 > sample.len() * 3
            && column.iter().all(|item| is_value(item))
            && (is_ragged || has_commas);
    }
    let is_numbered_map = lists.iter().skip(2).all(|row| row.len() == 2 && is_digits(row[1]) && row[1].len() >= 4);
    let enough = lists.len() * 2 > sample.len()
        || lists.len() >= 3
        || (sample.len() <= 4 && lists.iter().any(|row| row.len() >= 9));
    enough && !(lists.len() >= 3 && is_numbered_map) && !is_drawn(&sample, &lists)
}

fn is_digits(item: &str) -> bool {
    item.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether digits are walls and the spaces floor: runs of one digit, of many lengths, at uneven distances.
fn is_drawn(sample: &[&str], lists: &[&Vec<&str>]) -> bool {
    if sample.iter().any(|line| head(line).contains([',', ';', '\t'])) {
        return false;
    }
    let all = || sample.iter().flat_map(|line| head(line).split(' ')).filter(|item| !item.is_empty());
    let is_run = |item: &&str| is_digits(item) && item.bytes().all(|byte| byte == item.as_bytes()[0]);
    let Some(longest) = all().filter(is_run).max_by_key(|run| run.len()).filter(|run| run.len() >= 3) else {
        return false;
    };
    let wall = char::from(longest.as_bytes()[0]);
    let lengths: BTreeSet<usize> = all().filter(|item| is_run(item) && item.starts_with(wall)).map(str::len).collect();
    let uneven = lists.len() < sample.len() || lists.iter().any(|row| row.len() != lists[0].len());
    let walls = all().filter(|item| item.contains(wall)).count();
    lengths.len() >= 2 && (uneven || sample.len() == 1) && walls * 4 >= all().count() * 3
}
