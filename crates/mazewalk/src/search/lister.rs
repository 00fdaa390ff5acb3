//! What every way of listing routes has in common.

use crate::error::Result;
use crate::limits::Meter;

/// What a lister has to say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Poll {
    /// It stands on a route.
    Route,
    /// It has worked for a while with no new route: a good time to flush what was written.
    Working,
    Done,
}

/// Gives routes one at a time, in the order in which the reference search finds them.
pub(crate) trait Lister {
    fn poll(&mut self, meter: &mut Meter) -> Result<Poll>;

    /// The moves of the route last found.
    fn moves(&self) -> &[u8];

    /// Moves on to the next route, and tells whether there is one.
    fn advance(&mut self, meter: &mut Meter) -> Result<bool> {
        loop {
            match self.poll(meter)? {
                Poll::Working => {}
                poll => return Ok(poll == Poll::Route),
            }
        }
    }
}

/// No routes.
pub(super) struct Nothing;

impl Lister for Nothing {
    fn poll(&mut self, _: &mut Meter) -> Result<Poll> {
        Ok(Poll::Done)
    }

    fn moves(&self) -> &[u8] {
        &[]
    }
}
