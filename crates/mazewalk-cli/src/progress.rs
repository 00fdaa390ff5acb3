//! The progress line on a terminal. It shows only when nothing else has happened for half a second.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use mazewalk::{Limits, Progress};

const PATIENCE: Duration = Duration::from_millis(500);
const BETWEEN_DRAWS: Duration = Duration::from_millis(100);

/// A handle on the progress line, which is cleared when the last handle is dropped.
#[derive(Clone)]
pub(crate) struct Indicator(Arc<Mutex<Line>>);

struct Line {
    bar: Option<ProgressBar>,
    next_draw: Instant,
}

impl Indicator {
    /// `None` unless standard error is a terminal.
    pub fn on_terminal() -> Option<Self> {
        let line = || Line { bar: None, next_draw: Instant::now() + PATIENCE };
        io::stderr().is_terminal().then(|| Self(Arc::new(Mutex::new(line()))))
    }

    /// The same limits, with the work under them shown here.
    pub fn watching(&self, limits: Limits) -> Limits {
        let indicator = self.clone();
        limits.watch(move |progress| {
            indicator.draw(progress);
            ControlFlow::Continue(())
        })
    }

    /// Takes the line off the screen, to make room for other text.
    pub fn clear(&self) {
        if let Ok(mut line) = self.0.lock() {
            *line = Line { bar: None, next_draw: Instant::now() + PATIENCE };
        }
    }

    fn draw(&self, progress: &Progress) {
        let (Ok(mut line), now) = (self.0.lock(), Instant::now()) else { return };
        if now < line.next_draw {
            return;
        }
        line.next_draw = now + BETWEEN_DRAWS;
        let bar = line.bar.get_or_insert_with(|| ProgressBar::no_length().with_finish(ProgressFinish::AndClear));
        let template = if progress.total.is_some() { "{bar:30} {wide_msg}" } else { "{spinner} {wide_msg}" };
        if let Ok(style) = ProgressStyle::with_template(template) {
            bar.set_style(style);
        }
        bar.update(|state| {
            state.set_len(progress.total.unwrap_or(u64::MAX));
            state.set_pos(progress.done);
        });
        bar.set_message(progress.to_string());
    }
}
