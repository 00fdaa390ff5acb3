//! How a cell's value is written, and which values the user's symbol names.

use std::ops::RangeInclusive;

use crate::error::is_visible;

/// What a cell holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Value {
    /// In a map that came as text.
    Character(char),
    /// In a map that came as numbers or bytes.
    Number(i64),
}

impl Value {
    /// The number, or the character's code.
    pub fn number(self) -> i64 {
        match self {
            Self::Character(character) => u32::from(character).into(),
            Self::Number(number) => number,
        }
    }
}

/// A symbol or a range of symbols, as the user typed it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Symbol {
    /// Raw values, which is what characters are too.
    Raw(RangeInclusive<i64>),
    /// Single digits: characters in a map of characters, and numbers in a map of numbers.
    Digits(RangeInclusive<i64>),
}

/// How the values of one map are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Script {
    /// Whether the map came as text, rather than as numbers or bytes.
    pub text: bool,
    /// Whether every cell is shown as a character.
    pub characters: bool,
    /// Whether digits in the map are characters, which they can be beside an unprintable value.
    pub digit_characters: bool,
    /// The bytes in a value, so that `-1` and `0xff` can name the same one.
    pub word: usize,
}

impl Script {
    /// The script for a map of these values, the commonest first. Outside text, only ASCII counts as characters.
    pub fn of(values: impl Iterator<Item = i64> + Clone, text: bool, word: usize) -> Self {
        let printable = |value: i64| (text || value < 127) && Self::character(value).is_some();
        let characters = values.clone().all(printable);
        Self {
            text,
            characters,
            digit_characters: characters || values.take(2).filter(|&value| printable(value)).count() == 2,
            word,
        }
    }

    pub fn character(value: i64) -> Option<char> {
        u32::try_from(value).ok().and_then(char::from_u32).filter(|&c| is_visible(c))
    }

    /// A value as the library's user sees it.
    pub fn value(self, value: i64) -> Value {
        let character = u32::try_from(value).ok().and_then(char::from_u32).filter(|_| self.text);
        character.map_or(Value::Number(value), Value::Character)
    }

    /// A value as `show` prints it.
    pub fn show(self, value: i64) -> String {
        Self::character(value).filter(|_| self.characters).map_or_else(|| value.to_string(), String::from)
    }

    /// A value as an option names it without ambiguity.
    pub fn name(self, value: i64) -> String {
        match value {
            0..=9 if self.digit_characters => format!("{value:#04x}"),
            _ => self.show(value),
        }
    }

    pub fn matches(self, symbol: &Symbol, value: i64) -> bool {
        match symbol {
            Symbol::Digits(digits) if self.digit_characters => digits.contains(&value.wrapping_sub(48)),
            Symbol::Digits(digits) => digits.contains(&value),
            Symbol::Raw(range) => {
                let spare = 64 - 8 * self.word.clamp(1, 8) as u32;
                let (signed, unsigned) = (value << spare >> spare, ((value as u64) << spare >> spare) as i64);
                range.contains(&value)
                    || (value == unsigned && range.contains(&signed))
                    || (value == signed && range.contains(&unsigned))
            }
        }
    }
}

impl std::fmt::Display for Symbol {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (Self::Raw(range) | Self::Digits(range)) = self;
        let one = |value: i64| match Script::character(value) {
            Some(c) => format!("'{c}' ({value})"),
            None => value.to_string(),
        };
        f.write_str(&one(*range.start()))?;
        if range.start() == range.end() { Ok(()) } else { write!(f, " to {}", one(*range.end())) }
    }
}
