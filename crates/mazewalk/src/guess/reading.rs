//! The record of each choice made in reading a maze.

use std::fmt;

use crate::error::is_visible;

/// How an input was read: options that give the same maze with nothing left to guess, and any doubts.
///
/// It prints as those options, quoted for a shell, followed by which of them were guesses.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reading {
    pub(super) choices: Vec<Choice>,
    pub(crate) warnings: Vec<String>,
}

/// One option of a [`Reading`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// The option's name, as [`Options::with`](crate::Options::with) takes it.
    pub option: &'static str,
    /// Its value; `true` for a switch.
    pub value: String,
    /// Whether it was worked out rather than told.
    pub guessed: bool,
    /// What shows it, such as the address of an instruction.
    pub evidence: Option<String>,
}

impl Reading {
    /// The options, in the order of the command line's help.
    pub fn choices(&self) -> &[Choice] {
        &self.choices
    }

    /// What may be wrong with this reading, each with what to try.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The options as they would be typed in a shell.
    pub fn command_line(&self) -> String {
        command_line(&self.choices)
    }
}

pub(super) fn command_line<'a>(choices: impl IntoIterator<Item = &'a Choice>) -> String {
    let is_switch = |name| crate::Options::all().iter().any(|info| info.name() == name && info.value_name().is_none());
    let typed = |choice: &Choice| match is_switch(choice.option) {
        true => format!("--{}", choice.option),
        false => format!("--{} {}", choice.option, quoted(&choice.value)),
    };
    choices.into_iter().map(typed).collect::<Vec<_>>().join(" ")
}

/// One shell word that stands for exactly this text, with nothing in it that a terminal would act on.
fn quoted(text: &str) -> String {
    if !text.is_empty()
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || ",.-_+:/@%".contains(c) || (c == '=' && !text.starts_with(c)))
    {
        return text.into();
    }
    let text = text.replace('\n', "\\n").replace('\t', "\\t");
    if text.chars().all(is_visible) {
        return format!("'{}'", text.replace('\'', r"'\''"));
    }
    format!("$'{}'", text.bytes().map(|byte| format!("\\x{byte:02x}")).collect::<String>())
}

impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let guesses = self.choices.iter().filter(|choice| choice.guessed && choice.evidence.is_none());
        let mut guessed: Vec<&str> = guesses.clone().map(|choice| choice.option).collect();
        guessed.dedup();
        let guessed = match guesses.count() {
            0 => "nothing".into(),
            all if all == self.choices.len() => "all".into(),
            _ => guessed.join(", "),
        };
        write!(f, "{}   (guessed: {guessed}", self.command_line())?;
        let mut shown: Vec<&Choice> = self.choices.iter().filter(|choice| choice.evidence.is_some()).collect();
        shown.sort_by_key(|choice| &choice.evidence);
        for group in shown.chunk_by(|a, b| a.evidence == b.evidence) {
            let options: Vec<&str> = group.iter().map(|choice| choice.option).collect();
            write!(f, "; {} from {}", options.join(", "), group[0].evidence.as_deref().unwrap_or_default())?;
        }
        f.write_str(")")
    }
}

impl Reading {
    /// A JSON object with `options` (one string for a shell), `guessed` (option names) and `warnings`.
    pub fn to_json(&self) -> String {
        self.json().to_string()
    }

    pub(crate) fn json(&self) -> serde_json::Value {
        let mut guessed: Vec<&str> =
            self.choices.iter().filter(|choice| choice.guessed).map(|choice| choice.option).collect();
        guessed.dedup();
        serde_json::json!({ "options": self.command_line(), "guessed": guessed, "warnings": self.warnings })
    }
}
