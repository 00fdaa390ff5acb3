//! The colours of every picture. They differ in lightness as well as hue, and each mark also has a shape of its own,
//! so none depends on telling red from green.

use std::fmt;

/// Red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Colour(pub [u8; 3]);

pub(crate) const WALL: Colour = Colour([0x24, 0x29, 0x33]);
pub(crate) const FLOOR: Colour = Colour([0xff, 0xff, 0xff]);
pub(crate) const START: Colour = Colour([0x22, 0xd0, 0x6a]);
pub(crate) const GOAL: Colour = Colour([0xd9, 0x1e, 0x1e]);
pub(crate) const ROUTE: Colour = Colour([0x1a, 0x73, 0xe8]);
pub(crate) const REACHED: Colour = Colour([0xbf, 0xdc, 0xff]);
pub(crate) const FAULT: Colour = Colour([0xff, 0xb0, 0x00]);
/// A floor cell with a symbol of its own, such as a key.
pub(crate) const SPECIAL: Colour = Colour([0xff, 0xf4, 0xd6]);
/// Rulers, and walls that bar one way only.
pub(crate) const FAINT: Colour = Colour([0x6b, 0x72, 0x80]);

/// As CSS writes it.
impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", hex::encode(self.0))
    }
}

impl Colour {
    /// This colour with a share, from 0 to 1, of another.
    pub fn mixed(self, other: Self, share: f64) -> Self {
        Self([0, 1, 2].map(|at| (f64::from(self.0[at]) * (1.0 - share) + f64::from(other.0[at]) * share).round() as u8))
    }
}
