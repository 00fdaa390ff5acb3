//! The evenly spaced lines on which a drawing's walls stand, and which of those walls are there.
//!
//! Each upright stroke stands on a column of the lattice and each level stroke on a row, so the spacing divides all
//! their distances. It is the widest such spacing at which every wall is whole or absent. Whatever does not fit is no
//! drawing, which is how block maps, tables and banners are told apart.

use std::ops::Range;

use super::canvas::{Canvas, is_box, is_level, is_post, is_stroke, is_stub, is_upright, reaches};
use crate::grid::{Pos, SIDES, Shape, Side};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    /// `+--+` over `|  |`.
    Posts,
    /// `|_`: a room's last line holds its floor too.
    Underscores,
    Boxes,
}

/// The lattice's lines in one direction.
#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    pub first: usize,
    pub pitch: usize,
    pub rooms: usize,
}

impl Axis {
    pub fn line(self, at: usize) -> usize {
        self.first + at * self.pitch
    }

    pub fn last(self) -> usize {
        self.line(self.rooms)
    }

    /// The places between a room's two lines.
    pub fn inside(self, room: usize) -> Range<usize> {
        self.line(room) + 1..self.line(room + 1)
    }

    /// The axes that have a line at each of these places, the widest spacing first; with `told`, of so many rooms.
    fn through(places: impl Iterator<Item = usize> + Clone, told: Option<usize>) -> impl Iterator<Item = Self> + Clone {
        let (first, last) = (places.clone().min().unwrap_or(0), places.clone().max().unwrap_or(0));
        let widest = places.fold(0, |so_far, place| num_integer::gcd(place - first, so_far));
        let pitches = (1..=widest).rev().filter(move |&pitch| widest.is_multiple_of(pitch));
        let axes = pitches.map(move |pitch| Self { first, pitch, rooms: (last - first) / pitch });
        axes.filter(move |axis| told.is_none_or(|rooms| rooms == axis.rooms))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Lattice<'a> {
    pub canvas: Canvas<'a>,
    pub style: Style,
    pub down: Axis,
    pub across: Axis,
    /// What draws an upright wall besides a stroke: the `I` of programs written for teleprinters.
    letter: Option<char>,
}

impl<'a> Lattice<'a> {
    /// The lattice whose top and bottom are the canvas's first and last line. `told` is its height and width in rooms.
    pub fn fit(canvas: Canvas<'a>, told: [Option<usize>; 2]) -> Option<Self> {
        let count = |test: fn(char) -> bool| canvas.ink().filter(|&(.., c)| test(c)).count();
        let style = match (count(is_box) * 2, count(|c| c == '_') * 2) {
            (boxes, _) if boxes > count(is_stroke) => Style::Boxes,
            (_, underscores) if underscores > count(is_level) => Style::Underscores,
            _ => Style::Posts,
        };
        let holds =
            |y: usize, test: fn(char) -> bool| canvas.0.get(y).is_some_and(|line| line.iter().any(|&c| test(c)));
        // A top line in other strokes than the rest only underlines a title.
        let is_underlining = match style {
            Style::Boxes => !holds(0, is_box),
            Style::Underscores => !holds(0, |c| c == '_') && !holds(1, is_upright),
            Style::Posts => false,
        };
        if is_underlining {
            return None;
        }
        let letter = (style == Style::Posts && count(is_upright) == 0).then_some('I');
        let joins_a_wall = |y: usize, x: usize| is_level(canvas.at(y, x + 1)) || is_level(canvas.at(y, x.max(1) - 1));
        let columns = canvas.ink().filter(|&(y, x, c)| {
            is_upright(c) || Some(c) == letter || (style == Style::Posts && is_post(c) && joins_a_wall(y, x))
        });
        let columns = columns.map(|(_, x, _)| x);
        let (left, right) = (columns.clone().min()?, columns.clone().max()?);
        let rows = canvas.ink().filter(|&(_, x, c)| {
            ((left..=right).contains(&x) && is_level(c)) || (style == Style::Posts && x == left && c == '+')
        });
        let rows = rows.map(|(y, ..)| y).chain([0, canvas.0.len() - 1]);
        let posted_rows = (0..canvas.0.len())
            .filter(|&y| style == Style::Posts && is_post(canvas.at(y, left)) && is_post(canvas.at(y, right)));
        // Lines that are mostly far shorter than the longest frame nothing.
        if canvas.0.len() * (right - left) > 4 * canvas.0.iter().map(Vec::len).sum::<usize>() {
            return None;
        }
        let with = |down, across| Self { canvas, style, down, across, letter };
        let downs: Vec<Axis> = Axis::through(rows.chain(posted_rows), told[0]).collect();
        let widest = *downs.first()?;
        let across = Axis::through(columns, told[1]).find(|&across| with(widest, across).are_whole(Side::Up))?;
        downs.into_iter().map(|down| with(down, across)).find(|fit| fit.are_whole(Side::Left) && fit.is_sound())
    }

    pub fn shape(&self) -> Shape {
        Shape { layers: 1, height: self.down.rooms, width: self.across.rooms }
    }

    /// The character at the top left corner of a room, which may be one past the last.
    pub fn crossing(&self, row: usize, col: usize) -> char {
        self.canvas.at(self.down.line(row), self.across.line(col))
    }

    pub fn crossings(&self) -> impl Iterator<Item = char> + Clone {
        (0..=self.down.rooms).flat_map(move |row| (0..=self.across.rooms).map(move |col| self.crossing(row, col)))
    }

    /// The characters that draw the wall above (`Up`) or to the left of a room, which may be one past the last.
    fn stretch(&self, row: usize, col: usize, side: Side) -> impl DoubleEndedIterator<Item = char> + Clone {
        let (y, x, canvas) = (self.down.line(row), self.across.line(col), self.canvas);
        let places = match side {
            Side::Up => self.across.inside(col),
            _ => y + 1..y + self.down.pitch + usize::from(self.style == Style::Underscores),
        };
        places.map(move |at| if side == Side::Up { canvas.at(y, at) } else { canvas.at(at, x) })
    }

    pub fn draws(&self, c: char) -> bool {
        is_stroke(c) || Some(c) == self.letter
    }

    fn draws_wall(&self, c: char, side: Side) -> bool {
        if side == Side::Up { is_level(c) } else { is_upright(c) || Some(c) == self.letter }
    }

    /// Whether each wall on this side of a room is drawn all along or not at all. Between two posts it may also be
    /// drawn at its middle only, or have a door there.
    fn are_whole(&self, side: Side) -> bool {
        let (rows, cols) = (self.down.rooms + usize::from(side == Side::Up), self.across.rooms);
        let is_posted = self.style == Style::Posts && cols > 1 && self.crossings().all(is_post);
        let is_whole = |row: usize, col: usize| {
            let stretch = self.stretch(row, col, side);
            let drawn = stretch.clone().map(|c| self.draws_wall(c, side));
            !(drawn.clone().any(|drawn| drawn) && stretch.clone().any(|c| c == ' ' || c == '.' || is_stub(c)))
                || (is_posted && drawn.clone().eq(drawn.rev()))
        };
        (0..rows).all(|row| (0..cols + usize::from(side == Side::Left)).all(|col| is_whole(row, col)))
    }

    /// Whether there is room for walls and rooms, and nothing but posts and strokes stands at the crossings.
    fn is_sound(&self) -> bool {
        let (down, across) = (self.down.pitch, self.across.pitch);
        let is_roomy = match self.style {
            Style::Posts => down > 1 && across > 1,
            Style::Underscores => across > 1,
            // With no line between two rows of crossings, only joined strokes show that this is no block map.
            Style::Boxes if down.min(across) == 1 => {
                down <= across && self.crossings().filter(|&c| c == ' ').count() * 8 <= self.crossings().count()
            }
            Style::Boxes => true,
        };
        let is_rim = |at: usize| {
            let (row, col) = (at / (self.across.rooms + 1), at % (self.across.rooms + 1));
            row % self.down.rooms == 0 || col % self.across.rooms == 0
        };
        is_roomy && self.crossings().enumerate().all(|(at, c)| c == ' ' || is_post(c) || self.draws(c) || is_rim(at))
    }

    /// Whether a wall is drawn on one side of a room.
    pub fn is_walled(&self, pos: Pos, side: Side) -> bool {
        let (row, col) = (pos.row + usize::from(side == Side::Down), pos.col + usize::from(side == Side::Right));
        let (side, onward, next) = match side {
            Side::Up | Side::Down => (Side::Up, Side::Right, self.crossing(row, col + 1)),
            Side::Left | Side::Right => (Side::Left, Side::Down, self.crossing(row + 1, col)),
        };
        let mut clear = self.stretch(row, col, side).filter(|&c| c == ' ' || self.draws_wall(c, side));
        match (clear.clone().count(), self.stretch(row, col, side).next()) {
            (_, None) => reaches(self.crossing(row, col), onward) && reaches(next, onward.opposite()),
            // A mark in a doorway stands in its middle, where the wall would be.
            _ if self.style == Style::Posts => {
                let length = self.stretch(row, col, side).count();
                self.stretch(row, col, side).nth(length / 2).is_some_and(|c| self.draws_wall(c, side))
            }
            (count, _) => clear.nth(count / 2).is_some_and(|c| c != ' '),
        }
    }

    /// For each room, the bits of the sides that have no wall.
    pub fn exits(&self) -> Vec<u8> {
        let shape = self.shape();
        let exits = |pos: Pos| SIDES.into_iter().filter(|&side| !self.is_walled(pos, side)).map(Side::bit).sum();
        (0..shape.cells()).map(|cell| exits(Pos::new(cell / shape.width, cell % shape.width))).collect()
    }
}
