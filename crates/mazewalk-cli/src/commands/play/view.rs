//! The screen: the reading, the maze, the keys typed, a message and the controls.

use mazewalk::Screen;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Paragraph, Wrap};

use super::session::Session;
use crate::console::escaped;
use crate::drawing::{has_colour, indexed};

const CONTROLS: [&str; 2] = [
    "Backspace undo   Home restart   Tab hint   Esc quit and print the keys",
    "Shift-arrows scroll   = whole maze   [ ] width   ! swap wall and floor",
];

pub(super) fn draw(session: &Session, frame: &mut Frame) {
    let (maze, walk) = (&session.maze, &session.walk);
    let reading = escaped(&format!("read as: {}", maze.reading().command_line()));
    let reading_rows = if reading.len() > frame.area().width.into() { 2 } else { 1 };
    let parts = [Constraint::Length(reading_rows), Constraint::Fill(1), Constraint::Length(3), Constraint::Length(2)];
    let [top, middle, status, bottom] = Layout::vertical(parts).areas(frame.area());
    frame.render_widget(Paragraph::new(reading).wrap(Wrap::default()), top);

    let screen = Screen::new(middle.width.into(), middle.height.into()).colour(has_colour());
    let screen = session.scroll.map_or(screen, |[down, right]| screen.scrolled(down, right));
    let lines = walk.picture().lines(&screen).into_iter().map(|line| Line::from_iter(line.into_iter().map(styled)));
    frame.render_widget(Text::from_iter(lines), middle);

    let place = format!("at {}, move {}: ", maze.name(walk.position()), walk.steps());
    let typed: Vec<char> = escaped(&(walk.moves() + &session.letters)).chars().collect();
    let cut = (typed.len() + place.len() + 1).saturating_sub(status.width.into()).min(typed.len());
    let typed = format!("{place}{}{}", if cut > 0 { "…" } else { "" }, String::from_iter(&typed[cut..]));
    let message = match &session.message[..] {
        "" if walk.route().is_ok() => "The goal is reached. Enter prints the answer.".into(),
        "" => format!("Move with the arrows, or with {}", maze.keys().collect::<Vec<_>>().join(" ")),
        message => message.into(),
    };
    let [keys, note] = Layout::vertical([Constraint::Length(1), Constraint::Fill(1)]).areas(status);
    frame.render_widget(Line::from(typed), keys);
    frame.render_widget(Paragraph::new(escaped(&message)).bold().wrap(Wrap::default()), note);
    frame.render_widget(Text::from_iter(CONTROLS).dim(), bottom);
}

fn styled(span: mazewalk::Span) -> Span<'static> {
    let [fg, bg] = [span.ink, span.paper].map(|colour| colour.map(|colour| Color::Indexed(indexed(colour).0)));
    Span::styled(span.text, Style { fg, bg, ..Style::new() })
}
