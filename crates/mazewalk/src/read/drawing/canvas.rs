//! Lines of text as a screen shows them, and the strokes that their characters draw.

use unicode_width::UnicodeWidthChar;

use crate::grid::Side;

/// What may stand where two lines of a drawing cross, besides a stroke.
const POSTS: &str = "+oO0.:*#x'`,·•∙●○■█";

/// For each character from U+2500, the sides that its strokes reach as a hex digit: up 1, right 2, down 4, left 8.
const BOX_ARMS: &[u8; 128] = b"aa55aa55aa556666cccc3333999977777777ddddddddeeeeeeeebbbbbbbbffff\
                               ffffffffffffaa55a5666ccc333999777dddeeebbbfff6c9300081248124a5a5";

pub(super) fn is_box(c: char) -> bool {
    ('\u{2500}'..'\u{2580}').contains(&c)
}

/// The bits of the sides that a character's strokes reach.
fn arms(c: char) -> u8 {
    match c {
        '-' | '_' | '=' | '–' | '—' | '‾' => Side::Left.bit() | Side::Right.bit(),
        '|' | '¦' => Side::Up.bit() | Side::Down.bit(),
        _ if is_box(c) => char::from(BOX_ARMS[c as usize - 0x2500]).to_digit(16).unwrap_or(0) as u8,
        _ => 0,
    }
}

pub(super) fn reaches(c: char, side: Side) -> bool {
    arms(c) & side.bit() != 0
}

pub(super) fn is_stroke(c: char) -> bool {
    arms(c) != 0
}

/// Whether a line ends in the middle of the character.
pub(super) fn is_stub(c: char) -> bool {
    arms(c).count_ones() == 1
}

pub(super) fn is_level(c: char) -> bool {
    reaches(c, Side::Left) || reaches(c, Side::Right)
}

pub(super) fn is_upright(c: char) -> bool {
    reaches(c, Side::Up) || reaches(c, Side::Down)
}

pub(super) fn is_post(c: char) -> bool {
    POSTS.contains(c)
}

/// A line with a character for each column, out of its quotes if it is a string in source code.
pub(super) fn columns(line: &str) -> Vec<char> {
    let quoted = line.split_once('"').and_then(|(_, rest)| rest.rsplit_once('"')).map(|(inside, _)| inside);
    let line = quoted.map_or(line, |inside| inside.trim_end_matches("\\n").trim_end_matches("\\r"));
    let mut columns = Vec::with_capacity(line.len());
    for c in line.trim_end().chars() {
        match (c, c.width()) {
            ('\t', _) => columns.resize((columns.len() + 1).next_multiple_of(8), ' '),
            // A font with full-width spaces draws its boxes at full width too.
            _ if c.is_whitespace() => columns.push(' '),
            (_, Some(2)) => columns.extend([c, ' ']),
            (_, Some(1)) => columns.push(c),
            _ => {}
        }
    }
    columns
}

/// Consecutive lines, with blanks past their ends.
#[derive(Clone, Copy)]
pub(super) struct Canvas<'a>(pub &'a [Vec<char>]);

impl Canvas<'_> {
    pub fn at(self, y: usize, x: usize) -> char {
        self.0.get(y).and_then(|line| line.get(x)).copied().unwrap_or(' ')
    }

    /// Every character that is not blank, with its line and column.
    pub fn ink(self) -> impl Iterator<Item = (usize, usize, char)> + Clone {
        let placed = self.0.iter().enumerate().flat_map(|(y, line)| (0..).zip(line).map(move |(x, &c)| (y, x, c)));
        placed.filter(|&(.., c)| c != ' ')
    }
}
