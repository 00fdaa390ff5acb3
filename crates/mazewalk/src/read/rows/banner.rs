//! Finds the map among a title, a server's banner and its prompt.
//!
//! The lines of the commonest width that do not read as words are surely rows. They give the map's symbols, and the map
//! reaches up and down from them until a line is mostly made of other characters.

use std::collections::{BTreeMap, BTreeSet};

use crate::read::lines::{Line, head};

/// Whether a line reads as words. Keys and doors on a map stand among more walls and floor than this allows.
fn is_prose(line: &str) -> bool {
    const LONGEST_SENTENCE: usize = 400;
    let line = line.trim();
    if line.len() > LONGEST_SENTENCE || !line.chars().any(char::is_alphabetic) {
        return false;
    }
    let is_word = |run: &str| run.chars().nth(2).is_some() && run.chars().collect::<BTreeSet<_>>().len() >= 3;
    let letters = line.chars().filter(|c| c.is_alphanumeric()).count();
    letters * 2 >= line.chars().filter(|&c| c != ' ').count()
        && (line.contains(' ') || line.ends_with([':', '：', '!', '?']))
        && line.split(|c: char| !c.is_alphabetic()).any(is_word)
}

/// What the sure rows look like.
struct Pattern {
    width: usize,
    symbols: BTreeSet<char>,
    has_spaces: bool,
}

impl Pattern {
    fn is_foreign(&self, line: &str) -> bool {
        let marks = || head(line).chars().filter(|c| !c.is_whitespace());
        let (known, all) = (marks().filter(|c| self.symbols.contains(c)).count(), marks().count());
        if line.trim_end().chars().count() == self.width {
            let walled = [marks().next(), marks().next_back()].iter().flatten().all(|c| self.symbols.contains(c));
            return is_prose(line) && known * 2 < all && !walled;
        }
        let is_marker = all <= 2 && marks().all(|c| c.is_alphabetic() || c == '@' || self.symbols.contains(&c));
        let is_title = || {
            let mut words = head(line).split_whitespace();
            !self.has_spaces
                && words.any(|word| {
                    word.len() > 2
                        && word.chars().all(char::is_alphabetic)
                        && !word.chars().any(|c| self.symbols.contains(&c))
                })
        };
        (known * 2 < all && !is_marker && (known == 0 || marks().any(char::is_alphabetic))) || is_title()
    }
}

/// The map's lines, and the others that are not blank. A caption inside the map leaves an empty line.
pub(super) fn split(mut lines: Vec<Line>) -> (Vec<Line>, Vec<Line>) {
    const SAMPLE: usize = 32;
    let width_of = |line: &Line| if is_prose(&line.text) { 0 } else { line.text.trim_end().chars().count() };
    let mut widths: Vec<usize> = lines.iter().map(width_of).collect();
    if widths.iter().all(|&width| width == 0) {
        widths = lines.iter().map(|line| line.text.trim_end().chars().count()).collect();
    }
    let mut tally = BTreeMap::new();
    // A rule under a title may be longer than a small map is large, so it has a say only where there is nothing else.
    let is_rule = |line: &Line| ['=', '-', '~', '*'].iter().any(|&c| line.text.trim().chars().all(|other| other == c));
    let filled = || lines.iter().zip(&widths).filter(|&(_, &width)| width > 0);
    let only_rules = filled().all(|(line, _)| is_rule(line));
    for (_, &width) in filled().filter(|(line, _)| only_rules || !is_rule(line)) {
        *tally.entry(width).or_insert(0_usize) += 1;
    }
    // Squaring the count favours many short rows over a few long rules, and still lets one long string win.
    let size = |&(width, count): &(usize, usize)| count.saturating_pow(2).saturating_mul(width);
    let width = tally.into_iter().max_by_key(size).map_or(0, |(width, _)| width);
    let sure = || (0..lines.len()).filter(|&at| widths[at] == width);
    let sample = || sure().take(SAMPLE).chain(sure().rev().take(SAMPLE)).map(|at| head(&lines[at].text));
    let mut symbols = BTreeSet::new();
    symbols.extend(sample().flat_map(str::chars));
    let pattern = Pattern { width, symbols, has_spaces: sample().any(|row| row.trim().contains(' ')) };

    let (first, last) = (sure().next().unwrap_or(0), sure().next_back().unwrap_or(0));
    let mut from = (0..first).rfind(|&at| pattern.is_foreign(&lines[at].text)).map_or(0, |at| at + 1);
    let mut to = (last + 1..lines.len()).find(|&at| pattern.is_foreign(&lines[at].text)).unwrap_or(lines.len());
    // A full row of spaces may be floor.
    let is_margin = |line: &Line| line.is_blank() && !(pattern.symbols.contains(&' ') && line.text.len() >= width);
    from += lines[from..first].iter().take_while(|line| is_margin(line)).count();
    to -= lines[from..to].iter().rev().take_while(|line| is_margin(line)).count();

    let mut dropped = lines.split_off(to);
    dropped.extend(lines.drain(..from));
    for (line, &width) in lines.iter_mut().zip(&widths[from..]) {
        if width == 0 && is_prose(&line.text) && pattern.is_foreign(&line.text) {
            dropped.push(Line { number: line.number, text: std::mem::take(&mut line.text) });
        }
    }
    dropped.retain(|line| !line.is_blank());
    (lines, dropped)
}
