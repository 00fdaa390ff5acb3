//! What each key does. The puzzle's own keys come first; with Alt, a key is always a command.

use std::time::Duration;

use mazewalk::{Limits, Maze, Result, Source, Walk};
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::rereading::Rereading;
use crate::job::Job;

/// The screen stands still while a hint is looked for.
const HINT_TIME: Duration = Duration::from_secs(3);
const SCROLL_STEP: isize = 4;

pub(super) struct Session {
    pub maze: Maze,
    pub walk: Walk,
    /// What the last key did, if that needs saying.
    pub message: String,
    /// The rows and columns from the walker to the middle of the view; `None` to show the whole maze.
    pub scroll: Option<[isize; 2]>,
    /// The letters so far of a key that is a word.
    pub letters: String,
    pub is_over: bool,
    rereading: Rereading,
    limits: Limits,
}

impl Session {
    pub fn new(maze: Maze, source: Source, job: &Job) -> Self {
        let (walk, rereading, limits) = (maze.walk(), Rereading::new(&maze, source, job), job.options.limits());
        let message = doubt(&maze);
        Self { maze, walk, message, scroll: Some([0, 0]), letters: String::new(), is_over: false, rereading, limits }
    }

    pub fn take(&mut self, key: KeyEvent) {
        self.message.clear();
        if let Err(error) = self.act(key) {
            self.message = error.to_string();
        }
    }

    fn act(&mut self, KeyEvent { code, modifiers, .. }: KeyEvent) -> Result<()> {
        let is_command = modifiers.intersects(KeyModifiers::ALT | KeyModifiers::CONTROL);
        if let KeyCode::Char(letter) = code
            && !is_command
            && self.spell(letter)?
        {
            return Ok(());
        }
        let letters = std::mem::take(&mut self.letters);
        match code {
            KeyCode::Char('c' | 'd') if modifiers.contains(KeyModifiers::CONTROL) => self.is_over = true,
            KeyCode::Enter | KeyCode::Char(' ') if !letters.is_empty() => self.press(&letters)?,
            KeyCode::Backspace if !letters.is_empty() => {}
            KeyCode::Esc | KeyCode::Char('q') => self.is_over = true,
            KeyCode::Enter => self.is_over = self.walk.route().map(|_| true)?,
            KeyCode::Backspace => _ = self.walk.undo(),
            KeyCode::Home => self.walk = self.maze.walk(),
            KeyCode::Tab | KeyCode::Char('?') => self.hint()?,
            KeyCode::Char('=') => self.scroll = self.scroll.xor(Some([0, 0])),
            KeyCode::Char('[') => self.reread(-1, false)?,
            KeyCode::Char(']') => self.reread(1, false)?,
            KeyCode::Char('!') if !self.rereading.has_legend() => self.message = "no symbol is a wall here".into(),
            KeyCode::Char('!') => self.reread(0, true)?,
            KeyCode::Char(letter) => self.press(&letter.to_string())?,
            _ => self.arrow(code, !modifiers.is_empty())?,
        }
        Ok(())
    }

    /// Takes a letter if it begins or goes on with one of the puzzle's keys. A key is pressed once no longer one can follow.
    fn spell(&mut self, letter: char) -> Result<bool> {
        let begins_key = |maze: &Maze, text: &str| maze.keys().filter(|key| key.starts_with(text)).count();
        let mut word = format!("{}{letter}", self.letters);
        if begins_key(&self.maze, &word) == 0 {
            word = letter.into();
            if begins_key(&self.maze, &word) == 0 {
                return Ok(false);
            }
            let earlier = std::mem::take(&mut self.letters);
            self.press(&earlier)?;
        }
        self.letters.clear();
        if begins_key(&self.maze, &word) == 1 && self.maze.keys().any(|key| key == word) {
            self.press(&word)?;
        } else {
            self.letters = word;
        }
        Ok(true)
    }

    fn press(&mut self, key: &str) -> Result<()> {
        self.scroll = self.scroll.and(Some([0, 0]));
        self.walk.press(key)
    }

    fn arrow(&mut self, code: KeyCode, scrolls: bool) -> Result<()> {
        let (layers, rows, columns) = match code {
            KeyCode::Up => (0, -1, 0),
            KeyCode::Right => (0, 0, 1),
            KeyCode::Down => (0, 1, 0),
            KeyCode::Left => (0, 0, -1),
            KeyCode::PageDown => (1, 0, 0),
            KeyCode::PageUp => (-1, 0, 0),
            _ => return Ok(()),
        };
        if scrolls {
            let ([down, right], pos, shape) =
                (self.scroll.unwrap_or_default(), self.walk.position(), self.maze.shape());
            let moved = |by: isize, step: i64, at: usize, size: usize| {
                (by + SCROLL_STEP * step as isize).clamp(-(at as isize), (size - at) as isize)
            };
            self.scroll = Some([moved(down, rows, pos.row, shape.height), moved(right, columns, pos.col, shape.width)]);
            return Ok(());
        }
        match self.walk.key_for(layers, rows, columns).map(String::from) {
            Some(key) => self.press(&key)?,
            None => self.message = "no move goes that way; use the puzzle's own keys".into(),
        }
        Ok(())
    }

    fn hint(&mut self) -> Result<()> {
        self.message = match self.walk.hint(&self.limits.clone().timeout(HINT_TIME)) {
            Ok(Some(key)) => format!("hint: {key}"),
            Ok(None) if self.walk.route().is_ok() => String::new(),
            Ok(None) if self.walk.steps() == 0 => {
                format!("no route: {}", self.maze.explain(&self.limits.clone().timeout(HINT_TIME))?)
            }
            Ok(None) => "there is no way to finish from here; undo some moves".into(),
            Err(_) => "no hint was found in time; 'mazewalk solve' searches for longer".into(),
        };
        Ok(())
    }

    /// A width that cannot be read is still counted, so that the next key goes past it.
    fn reread(&mut self, wider: isize, swap: bool) -> Result<()> {
        self.rereading.width = self.rereading.width.saturating_add_signed(wider).max(1);
        self.rereading.is_swapped ^= swap;
        self.maze = self.rereading.load()?;
        (self.walk, self.message) = (self.maze.walk(), doubt(&self.maze));
        Ok(())
    }
}

fn doubt(maze: &Maze) -> String {
    maze.reading().warnings().first().map(|warning| format!("warning: {warning}")).unwrap_or_default()
}
