//! Reads x86 and x86-64 code, without running it.

use super::findings::Findings;
use super::image::Image;

pub(super) fn analyse(_image: &Image) -> Findings {
    Findings::default()
}
