//! All that the library asks of the machine: a clock, files, vectors and a second thread. No other module names these.
//!
//! A caller who has none of them, as in a browser, gives [`Limits::clock`](crate::Limits::clock) and
//! [`Source::bytes`](crate::Source::bytes), writes pictures into memory, and turns off the feature `threads`.

pub(crate) mod files;
mod threads;
mod vectors;

use std::sync::LazyLock;
use std::time::{Duration, Instant};

pub(crate) use threads::on_both;
pub(crate) use vectors::vectors;

/// The time since it was first asked for.
pub(crate) fn now() -> Duration {
    static FIRST: LazyLock<Instant> = LazyLock::new(Instant::now);
    FIRST.elapsed()
}
