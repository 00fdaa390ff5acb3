//! Tells blanks that are floor from blanks that are only margin.

use std::collections::BTreeMap;

use crate::read::lines::Line;

/// Whether there are spaces between cells, or else nothing but one kind of wall and some markers.
pub(super) fn floor_is_space(map: &[Line]) -> bool {
    if map.iter().any(|line| line.text.trim().contains(' ')) {
        return true;
    }
    let (mut counts, mut wall) = (BTreeMap::new(), None);
    for c in map.iter().flat_map(|line| line.text.trim().chars()) {
        if wall == Some(c) {
            continue;
        }
        let count = counts.entry(c).or_insert(0);
        *count += 1;
        if ".0o_-·⬜".contains(c) || (*count > 1 && wall.replace(c).is_some()) {
            return false;
        }
    }
    wall.is_some()
}

/// Whether all rows but two, which may be the way in and the way out, reach an edge.
fn is_walled(map: &[Line], reaches: impl Fn(&str) -> bool) -> bool {
    let rows = || map.iter().filter(|line| !line.is_blank());
    let (all, reaching) = (rows().count(), rows().filter(|line| reaches(&line.text)).count());
    all >= 3 && reaching + 2 >= all && reaching * 2 > all
}

/// Takes off the indentation that all rows share, unless it may be an open column.
pub(super) fn strip_indent(map: &mut [Line]) {
    let indent = |row: &str| row.bytes().take_while(|byte| b" \t".contains(byte)).count();
    let shared = map.iter().filter(|line| !line.is_blank()).map(|line| indent(&line.text)).min().unwrap_or(0);
    if shared > 0 && (is_walled(map, |row| indent(row) == shared) || !floor_is_space(map) || is_spaced(map)) {
        map.iter_mut().for_each(|line| line.keep(shared.min(indent(&line.text))..line.text.len()));
    }
}

/// Whether the spaces only part the cells: no two characters touch, and none are further apart than one space.
fn is_spaced(map: &[Line]) -> bool {
    map.iter().all(|line| line.is_blank() || line.text.trim().split(' ').all(|cell| cell.chars().count() == 1))
}

/// Takes off trailing blanks; where they may be floor, only those outside the right wall.
pub(super) fn strip_trailing(map: &mut [Line], space_floor: bool) {
    let length = |row: &str| row.trim_end().chars().count();
    let edge = if space_floor { map.iter().map(|line| length(&line.text)).max().unwrap_or(0) } else { 0 };
    if space_floor && !is_walled(map, |row| length(row) == edge) {
        return;
    }
    for line in map.iter_mut().filter(|line| line.text.ends_with(char::is_whitespace)) {
        let inside = line.text.char_indices().nth(edge).map_or(line.text.len(), |(at, _)| at);
        line.keep(0..inside.max(line.text.trim_end().len()));
    }
}
