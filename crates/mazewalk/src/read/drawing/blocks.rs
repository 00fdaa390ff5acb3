//! Where in a text a drawing might be.

use std::ops::Range;

use memchr::{memchr2, memmem};

use super::canvas::{is_level, is_post, is_stroke};

/// How many lines of a title or a caption may touch a drawing and have strokes in them.
const MOST_STRAYS: usize = 3;
/// An indent, or the sign of a comment.
const MARGIN: &str = " /;%!";

/// A quick test that spares nearly every other input a closer look.
pub(super) fn may_hold_one(text: &str) -> bool {
    let has = |needle: &[u8]| memmem::find(text.as_bytes(), needle).is_some();
    let is_ruled = || memchr2(b'-', b'_', text.as_bytes()).is_some() || has(b"==") || has("—".as_bytes());
    // The box-drawing characters all begin with one of two pairs of bytes.
    has(b"\xe2\x94") || has(b"\xe2\x95") || ((has(b"|") || has(b"+-") || has(b"I  ")) && is_ruled())
}

fn past_margin(line: &[char]) -> impl Iterator<Item = char> + Clone {
    line.iter().copied().skip_while(|&c| MARGIN.contains(c))
}

fn ink(line: &[char]) -> impl Iterator<Item = char> + Clone {
    past_margin(line).filter(|&c| c != ' ')
}

fn is_drawn(line: &[char]) -> bool {
    ink(line).any(|c| is_stroke(c) || c == 'I') || ink(line).filter(|&c| is_post(c)).count() > 1
}

/// Whether a line could be the top or the bottom of a drawing.
fn is_edge(line: &[char]) -> bool {
    ink(line).any(|c| is_level(c) || c == '+')
        && ink(line).filter(|&c| is_stroke(c) || is_post(c)).count() * 2 >= ink(line).count()
}

/// The runs of drawn lines. A row of rooms with a gap at each end and no wall between has no stroke at all, so the runs
/// on either side of such lines come joined as well as apart.
fn runs(lines: &[Vec<char>]) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for at in (0..lines.len()).filter(|&at| is_drawn(&lines[at])) {
        match runs.last_mut() {
            Some(run) if run.end == at => run.end += 1,
            _ => runs.push(at..at + 1),
        }
    }
    let has_gap = |line: &[char]| past_margin(line).any(|c| c == ' ');
    let joins = |above: &Range<usize>, below: &Range<usize>| {
        let (last, next) = (&lines[above.end - 1], &lines[below.start]);
        let is_bare = lines[above.end..below.start].iter().all(|line| ink(line).count() <= 2);
        let mut edges = lines[above.start..below.end].iter().filter(|line| is_edge(line));
        let is_shut = [edges.next(), edges.next_back()].into_iter().flatten().all(|edge| !has_gap(edge));
        let has_door = has_gap(last) || has_gap(next) || above.len() + below.len() == 2;
        is_bare && is_shut && has_door && last.len().abs_diff(next.len()) <= 1
    };
    let joined = runs.windows(2).filter(|pair| joins(&pair[0], &pair[1])).map(|pair| pair[0].start..pair[1].end);
    joined.chain(runs.iter().cloned()).collect()
}

/// The ranges of lines that begin and end as a drawing does, the longest first.
pub(super) fn candidates(lines: &[Vec<char>]) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for run in runs(lines) {
        let edges = || run.clone().filter(|&at| is_edge(&lines[at]));
        for top in edges().take_while(|&top| top <= run.start + MOST_STRAYS) {
            let bottoms = edges().rev().take_while(|&bottom| bottom > top && bottom + 1 + MOST_STRAYS >= run.end);
            found.extend(bottoms.map(|bottom| top..bottom + 1));
        }
    }
    found.sort_by_key(|range| std::cmp::Reverse(range.len()));
    found
}
