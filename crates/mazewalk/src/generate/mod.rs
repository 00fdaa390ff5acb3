//! Seeded mazes.

/// Makes a maze from a seed.
pub struct Generator;
