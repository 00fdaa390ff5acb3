//! The characters and colours of a dot. A terminal's characters are about twice as high as wide, so a square takes
//! two of them, or half of one.

use unicode_width::UnicodeWidthStr;

use super::dots::Dot;
use super::scene::{Mark, Scene};
use super::text::Span;
use crate::grid::Side;
use crate::grid::palette::{self, Colour};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    /// Two characters a dot, with no colour.
    Plain,
    /// Two characters a dot.
    Large,
    /// Two dots a character.
    Small,
}

impl Style {
    pub fn columns(self) -> usize {
        if self == Self::Small { 1 } else { 2 }
    }

    pub fn dots_in_a_row(self) -> usize {
        if self == Self::Small { 2 } else { 1 }
    }
}

/// The route, by the bits of the sides that it crosses.
const LINES: [char; 16] = ['•', '╹', '╺', '┗', '╻', '┃', '┏', '┣', '╸', '┛', '━', '┻', '┓', '┫', '┳', '╋'];

/// `below` is the dot that shares a small character.
pub(super) fn of(scene: &Scene, style: Style, dot: Dot, below: Option<Dot>) -> Span {
    let span = |text: String, [paper, ink]: [Colour; 2]| match style {
        Style::Plain => Span::plain(text),
        _ => Span { text, ink: Some(ink.0), paper: Some(paper.0) },
    };
    let onward = if dot.route.is_some_and(|sides| sides & Side::Right.bit() != 0) { '━' } else { ' ' };
    let padded = |text: String| if text.width() < style.columns() { format!("{text}{onward}") } else { text };
    if let Some(mark) = dot.mark.or(below.and_then(|below| below.mark)) {
        let letter = match mark {
            Mark::Start => "S",
            Mark::Goal => "G",
            Mark::Walker => "@",
            Mark::Fault => "X",
        };
        let [paper, _] = mark.colours();
        let ink = if matches!(mark, Mark::Start | Mark::Fault) { palette::WALL } else { palette::FLOOR };
        return span(padded(letter.into()), [paper, ink]);
    }
    if style == Style::Small {
        let colour = |dot: Dot| if dot.route.is_some() { palette::ROUTE.0 } else { dot.ground.0 };
        return Span { text: "▀".into(), ink: Some(colour(dot)), paper: below.map(colour) };
    }
    let paper = if dot.route.is_some() && dot.wall < 1.0 { palette::REACHED } else { dot.ground };
    match (dot.cell.and_then(|cell| scene.label(cell)).filter(|label| label.width() <= 2), dot.route) {
        (Some(label), _) => span(padded(label), [paper, palette::WALL]),
        (None, Some(sides)) if dot.wall == 0.0 || dot.wall == 1.0 => {
            span(padded(LINES[usize::from(sides)].into()), [paper, palette::ROUTE])
        }
        (None, Some(_)) => span("••".into(), [paper, palette::ROUTE]),
        (None, None) if style == Style::Large => span("  ".into(), [paper, palette::WALL]),
        (None, None) if dot.wall < 1.0 && dot.is_reached => Span::plain("··"),
        (None, None) if dot.ground == palette::FAINT => Span::plain("▒▒"),
        (None, None) => Span::plain(["  ", "░░", "▒▒", "██"][(3.0 * dot.wall).round() as usize]),
    }
}
