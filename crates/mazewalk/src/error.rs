//! What can go wrong, and how the user's text appears in a message.

use std::fmt::Display;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why there is no answer. A maze with no route is not an error.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input or an option is wrong. The message names the cause, the place and what to try.
    #[error("{0}")]
    Invalid(String),
    /// A program or memory dump was scanned and holds no maze.
    #[error("{0}")]
    NoMaze(String),
    /// The work ran into its [`Limits`](crate::Limits). The message says how far it got.
    #[error("{0}")]
    Stopped(String),
    /// The answer could not be written.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

/// Builds an [`Error::Invalid`] from a format string.
macro_rules! invalid {
    ($($message:tt)*) => { $crate::error::Error::Invalid(format!($($message)*)) };
}

/// Returns an [`Error::Invalid`] from the enclosing function.
macro_rules! refuse {
    ($($message:tt)*) => { return Err($crate::error::invalid!($($message)*)) };
}

pub(crate) use {invalid, refuse};

/// The error for going past one of the documented limits.
pub(crate) fn past_limit(what: impl Display, limit: usize, unit: &str) -> Error {
    invalid!("{what} is past the limit of {limit} {unit}")
}

/// Whether a character shows as itself, and can neither steer a terminal nor reorder text.
pub(crate) fn is_visible(c: char) -> bool {
    c != char::REPLACEMENT_CHARACTER && unicode_width::UnicodeWidthChar::width(c).is_some_and(|width| width > 0)
}

/// The start of the user's text, in quotes, fit to put in a message.
pub(crate) fn excerpt(text: &str) -> String {
    const SHOWN: usize = 40;
    let escape = |c: char| if is_visible(c) { c.to_string() } else { c.escape_default().to_string() };
    let shown: String = text.chars().take(SHOWN).map(escape).collect();
    format!("'{shown}{}'", if text.chars().nth(SHOWN).is_some() { "…" } else { "" })
}

/// `1 move`, `2 moves`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
