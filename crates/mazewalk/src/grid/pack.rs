//! Maps of few symbols, looked at 64 bytes at a time: to turn them into bits, and to count them.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x64};

use crate::host::vectors;

/// Sets a bit for each byte that is not `tones[0]`, and tells whether every byte is one of the tones.
pub(crate) fn pack(row: &[u8], tones: [u8; 2], words: &mut [u64]) -> bool {
    dispatch!(vectors(), simd => pack_with(simd, row, tones, words))
}

#[inline(always)]
fn pack_with<S: Simd>(simd: S, row: &[u8], tones: [u8; 2], words: &mut [u64]) -> bool {
    // The last word is filled out with `tones[0]`.
    let ((whole, rest), mut last, mut known) = (row.as_chunks::<64>(), [tones[0]; 64], !0);
    last[..rest.len()].copy_from_slice(rest);
    for (at, word) in words.iter_mut().enumerate() {
        let bytes = u8x64::load_array_ref(simd, whole.get(at).unwrap_or(&last));
        let (clear, set) = (bytes.simd_eq(tones[0]).to_bitmask(), bytes.simd_eq(tones[1]).to_bitmask());
        (*word, known) = (!clear, known & (clear | set));
    }
    known == !0
}

/// How often each byte stands.
pub(super) fn count_each(bytes: &[u8]) -> [usize; 256] {
    /// With more symbols than this, a pass for each is slower than a look at each byte.
    const FEW: usize = 16;
    let (mut counts, mut symbols) = ([0; 256], Vec::new());
    let (blocks, rest) = bytes.as_chunks::<4096>();
    for block in blocks {
        let mut found = [0; FEW];
        if symbols.len() <= FEW {
            dispatch!(vectors(), simd => count_with(simd, block, &symbols, &mut found));
        }
        if found.iter().sum::<usize>() == block.len() {
            symbols.iter().zip(found).for_each(|(&symbol, found)| counts[usize::from(symbol)] += found);
        } else {
            block.iter().for_each(|&byte| counts[usize::from(byte)] += 1);
            symbols = (0..=u8::MAX).filter(|&byte| counts[usize::from(byte)] > 0).take(FEW + 1).collect();
        }
    }
    rest.iter().for_each(|&byte| counts[usize::from(byte)] += 1);
    counts
}

#[inline(always)]
fn count_with<S: Simd>(simd: S, block: &[u8], symbols: &[u8], found: &mut [usize]) {
    for bytes in block.as_chunks::<64>().0 {
        let bytes = u8x64::load_array_ref(simd, bytes);
        for (&symbol, found) in symbols.iter().zip(&mut *found) {
            *found += bytes.simd_eq(symbol).to_bitmask().count_ones() as usize;
        }
    }
}

#[test]
fn symbols_are_counted_however_many_there_are_and_wherever_they_first_stand() {
    for kinds in [1, 2, 16, 17, 256] {
        let symbol = |at: usize| if at == 30_000 { 255 } else { (at * 7 % (1 + at / 2000 * 4).min(kinds)) as u8 };
        let bytes: Vec<u8> = (0..150_000).map(symbol).collect();
        let expected = std::array::from_fn(|byte| bytes.iter().filter(|&&other| usize::from(other) == byte).count());
        assert_eq!(count_each(&bytes), expected, "{kinds}");
    }
}

#[test]
fn each_byte_is_packed_into_its_own_bit() {
    for (len, stranger) in (1..200_usize).flat_map(|len| [(len, None), (len, Some(len * 7 / 9)), (len, Some(len - 1))])
    {
        let symbol = |at: usize| if Some(at) == stranger { 0xa3 } else { b"#."[(at * at + len) % 7 % 2] };
        let row: Vec<u8> = (0..len).map(symbol).collect();
        let mut expected = vec![0; len.div_ceil(64)];
        (0..len).for_each(|at| expected[at / 64] |= u64::from(row[at] != b'#') << (at % 64));
        let mut words = vec![!0; expected.len()];
        assert_eq!(pack(&row, *b"#.", &mut words), stranger.is_none());
        assert_eq!(words, expected);
    }
}
