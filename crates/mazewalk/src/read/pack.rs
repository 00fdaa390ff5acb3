//! Turns a row of two symbols into bits. AVX2 is used where the processor has it, and a portable twin elsewhere.

/// Sets a bit for each byte that is not `tones[0]`, and tells whether every byte is one of the tones.
pub(super) fn pack(row: &[u8], tones: [u8; 2], words: &mut [u64]) -> bool {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[allow(unsafe_code)]
        // SAFETY: the function needs nothing but AVX2, which has just been detected.
        return unsafe { with_avx2(row, tones, words) };
    }
    portable(row, tones, words)
}

/// `compare` gives a word's bits and whether it holds a stranger. The last word is filled out with `tones[0]`.
#[inline(always)]
fn by_words(row: &[u8], tones: [u8; 2], words: &mut [u64], compare: impl Fn(&[u8; 64]) -> (u64, bool)) -> bool {
    let ((whole, rest), mut last, mut strange) = (row.as_chunks::<64>(), [tones[0]; 64], false);
    last[..rest.len()].copy_from_slice(rest);
    for (at, word) in words.iter_mut().enumerate() {
        let (bits, stranger) = compare(whole.get(at).unwrap_or(&last));
        (*word, strange) = (bits, strange | stranger);
    }
    !strange
}

fn portable(row: &[u8], tones: [u8; 2], words: &mut [u64]) -> bool {
    by_words(row, tones, words, |bytes| {
        let flags = bytes.map(|byte| u8::from(byte != tones[0]));
        // The product brings the lowest bits of eight bytes together in its top byte.
        let gather = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        let bits = flags.as_chunks::<8>().0.iter().rfold(0, |bits, eight| bits << 8 | gather(eight));
        (bits, bytes.iter().fold(false, |strange, &byte| strange | (byte != tones[0]) & (byte != tones[1])))
    })
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn with_avx2(row: &[u8], tones: [u8; 2], words: &mut [u64]) -> bool {
    use std::arch::x86_64::{_mm256_cmpeq_epi8, _mm256_movemask_epi8, _mm256_set1_epi8, _mm256_setr_epi64x};
    by_words(row, tones, words, |bytes| {
        let part = |at: usize| i64::from_le_bytes(bytes.as_chunks::<8>().0[at]);
        let half = |at: usize, tone: u8| {
            let half = _mm256_setr_epi64x(part(at), part(at + 1), part(at + 2), part(at + 3));
            u64::from(_mm256_movemask_epi8(_mm256_cmpeq_epi8(half, _mm256_set1_epi8(tone as i8))) as u32)
        };
        let (clear, set) = (half(0, tones[0]) | half(4, tones[0]) << 32, half(0, tones[1]) | half(4, tones[1]) << 32);
        (!clear, clear | set != !0)
    })
}

#[test]
fn both_ways_pack_each_byte_into_its_own_bit() {
    for (len, stranger) in (1..200_usize).flat_map(|len| [(len, None), (len, Some(len * 7 / 9)), (len, Some(len - 1))])
    {
        let symbol = |at: usize| if Some(at) == stranger { 0xa3 } else { b"#."[(at * at + len) % 7 % 2] };
        let row: Vec<u8> = (0..len).map(symbol).collect();
        let mut expected = vec![0; len.div_ceil(64)];
        (0..len).for_each(|at| expected[at / 64] |= u64::from(row[at] != b'#') << (at % 64));
        for way in [pack, portable] {
            let mut words = vec![!0; expected.len()];
            assert_eq!(way(&row, *b"#.", &mut words), stranger.is_none());
            assert_eq!(words, expected);
        }
    }
}
