//! The widest vectors that the processor has.

use fearless_simd::Level;

#[cfg(not(test))]
pub(crate) fn vectors() -> Level {
    Level::new()
}

/// The tests take the portable ones too, by turns.
#[cfg(test)]
pub(crate) fn vectors() -> Level {
    thread_local!(static TURN: std::cell::Cell<usize> = const { std::cell::Cell::new(0) });
    if TURN.replace((TURN.get() + 1) % 7) < 3 { Level::baseline() } else { Level::new() }
}
