//! How a call into the library ends: with a value, an exception of ours, or one that Python raised on the way.

use std::ffi::CString;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use mazewalk::{Error, Limits};
use pyo3::create_exception;
use pyo3::exceptions::{PyRuntimeError, PyUserWarning, PyValueError};
use pyo3::prelude::*;

create_exception!(mazewalk, MazeError, PyValueError, "The input or an option is wrong.");
create_exception!(mazewalk, NoMazeError, MazeError, "A program or memory dump holds no maze.");
create_exception!(mazewalk, LimitError, PyRuntimeError, "The work ran into timeout or max_memory.");
create_exception!(mazewalk, GuessWarning, PyUserWarning, "A guess is in doubt, or the route is not the only shortest.");

/// Taking the interpreter's lock can mean a wait, so Ctrl-C is looked for only this often.
const BETWEEN_LOOKS: Duration = Duration::from_millis(50);

pub(crate) fn exception(error: Error) -> PyErr {
    match error {
        Error::NoMaze(message) => NoMazeError::new_err(message),
        Error::Stopped(message) => LimitError::new_err(message),
        Error::Io(error) => error.into(),
        other => MazeError::new_err(other.to_string()),
    }
}

pub(crate) fn warn(py: Python<'_>, message: &str) -> PyResult<()> {
    PyErr::warn(py, &py.get_type::<GuessWarning>(), &CString::new(message)?, 1)
}

/// Holds the first exception that is raised where the library cannot pass it on: in a callback, or by a signal.
#[derive(Clone, Default)]
pub(crate) struct Raised(Arc<Mutex<Option<PyErr>>>);

impl Raised {
    fn slot(&self) -> MutexGuard<'_, Option<PyErr>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs some Python, unless an exception is already waiting.
    pub fn attempt<T>(&self, call: impl FnOnce(Python<'_>) -> PyResult<T>) -> Option<T> {
        if self.slot().is_some() {
            return None;
        }
        Python::attach(call).map_err(|error| *self.slot() = Some(error)).ok()
    }

    /// The same limits, which also stop the work once there is an exception.
    pub fn watching(&self, limits: Limits) -> Limits {
        let (raised, last_look) = (self.clone(), Mutex::new(Instant::now()));
        limits.watch(move |_| {
            let is_due = |last: &MutexGuard<Instant>| last.elapsed() >= BETWEEN_LOOKS;
            if let Some(mut last) = last_look.try_lock().ok().filter(is_due) {
                raised.attempt(|py| py.check_signals());
                *last = Instant::now();
            }
            if raised.slot().is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })
    }

    /// The outcome of some work, unless an exception was raised during it.
    pub fn or<T>(&self, outcome: mazewalk::Result<T>) -> PyResult<T> {
        let raised = self.slot().take();
        raised.map_or_else(|| outcome.map_err(exception), Err)
    }
}
