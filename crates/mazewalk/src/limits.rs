//! Bounds on time and memory, and the meter that searches use to keep to them.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::error::{Error, Result};

type Watcher = dyn Fn(&Progress) -> ControlFlow<()> + Send + Sync;

/// How much time and memory work may take. Past either, it ends with [`Error::Stopped`].
///
/// The default is no timeout and 2 GiB.
#[derive(Clone)]
pub struct Limits {
    deadline: Option<(Instant, Duration)>,
    memory: usize,
    watcher: Option<Arc<Watcher>>,
}

impl Default for Limits {
    fn default() -> Self {
        Self { deadline: None, memory: 2 << 30, watcher: None }
    }
}

impl fmt::Debug for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Limits").field("deadline", &self.deadline).field("memory", &self.memory).finish_non_exhaustive()
    }
}

impl Limits {
    /// Stops all work that is still running this long from now.
    #[must_use]
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.deadline = Instant::now().checked_add(timeout).map(|end| (end, timeout));
        self
    }

    /// Stops a search whose tables would pass this many bytes.
    #[must_use]
    pub fn max_memory(mut self, bytes: usize) -> Self {
        self.memory = bytes;
        self
    }

    /// Calls `watcher` many times a second during long work. It stops the work by returning `Break`.
    #[must_use]
    pub fn watch(mut self, watcher: impl Fn(&Progress) -> ControlFlow<()> + Send + Sync + 'static) -> Self {
        self.watcher = Some(Arc::new(watcher));
        self
    }

    /// Fails if `bytes` is more than may be held.
    pub(crate) fn afford(&self, bytes: usize, context: impl FnOnce() -> String) -> Result<()> {
        if bytes <= self.memory {
            return Ok(());
        }
        let allowed = match self.memory {
            small @ ..0x10_0000 => format!("{small} bytes"),
            large => format!("{} MiB", large >> 20),
        };
        Err(Error::Stopped(format!("stopped {}: the work needs more than {allowed}; raise --max-memory", context())))
    }
}

/// How far a search has got.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// How many units are done.
    pub done: u64,
    /// How many there are in all, where that is known.
    pub total: Option<u64>,
    /// What is counted, such as `states reached`.
    pub unit: &'static str,
}

impl Progress {
    pub(crate) fn new(done: usize, unit: &'static str) -> Self {
        Self { done: done as u64, total: None, unit }
    }
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.total {
            Some(total) => write!(f, "{} of {total} {}", self.done, self.unit),
            None => write!(f, "{} {}", self.done, self.unit),
        }
    }
}

/// Counts work, so that the clock is read only now and then.
pub(crate) struct Meter {
    limits: Limits,
    work: usize,
}

impl Meter {
    const WORK_BETWEEN_CHECKS: usize = 1 << 13;

    pub fn new(limits: &Limits) -> Self {
        Self { limits: limits.clone(), work: 0 }
    }

    /// How many bytes may be held.
    pub fn memory(&self) -> usize {
        self.limits.memory
    }

    /// Records `work` small steps, and tells whether it is time to call [`Self::check`].
    #[inline]
    pub fn due(&mut self, work: usize) -> bool {
        self.work += work;
        self.work >= Self::WORK_BETWEEN_CHECKS
    }

    /// Reports progress, and fails if time is up or `bytes` is too much to hold.
    #[cold]
    pub fn check(&mut self, progress: Progress, bytes: usize) -> Result<()> {
        self.work = 0;
        self.limits.afford(bytes, || format!("after {progress}"))?;
        if let Some((_, timeout)) = self.limits.deadline.filter(|&(end, _)| Instant::now() >= end) {
            let seconds = timeout.as_secs_f64();
            return Err(Error::Stopped(format!("stopped after {progress}: {seconds} s have passed; raise --timeout")));
        }
        match &self.limits.watcher {
            Some(watcher) if watcher(&progress).is_break() => {
                Err(Error::Stopped(format!("stopped after {progress}: interrupted")))
            }
            _ => Ok(()),
        }
    }
}

/// The bytes that a vector holds.
pub(crate) fn held<T>(items: &Vec<T>) -> usize {
    items.capacity() * size_of::<T>()
}
