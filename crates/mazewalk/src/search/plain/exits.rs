//! Lists a node's neighbours with no branch that depends on the map.
//!
//! A table gives the steps behind any set of exits, packed to the front. All four places are written, and the end of the
//! list moves on by the true number.

/// The steps for each number of five bits.
pub(super) struct Exits {
    packed: [[u32; 4]; 32],
    counts: [u8; 32],
}

impl Exits {
    /// Each step is taken where a number has all the bits of its mask.
    pub fn new(masks: [u8; 4], steps: [u32; 4]) -> Self {
        let (mut packed, mut counts) = ([[0; 4]; 32], [0; 32]);
        for (exits, side) in (0..32).flat_map(|exits| (0..4).map(move |side| (exits, side))) {
            packed[exits][usize::from(counts[exits])] = steps[side];
            counts[exits] += u8::from(exits as u8 & masks[side] == masks[side]);
        }
        Self { packed, counts }
    }

    /// Writes the first four `places`, and tells how many of them count.
    #[inline(always)]
    pub fn list(&self, from: u32, exits: usize, places: &mut [u32]) -> usize {
        // Spelt out, since `map` and `copy_from_slice` become calls in some builds, and those double the time.
        let [a, b, c, d] = self.packed[exits % 32];
        let Some(places) = places.first_chunk_mut::<4>() else { unreachable!("there is room for four") };
        *places = [from.wrapping_add(a), from.wrapping_add(b), from.wrapping_add(c), from.wrapping_add(d)];
        self.counts[exits % 32].into()
    }
}
