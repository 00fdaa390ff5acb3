//! The depth-first search, event by event.

/// The events of a search.
pub struct Trace;

/// One event.
pub struct TraceEvent;
