//! For x86-64. Each function is unsafe to call without the checks of its wrapper in `mod.rs`.

use std::arch::x86_64::*;

use super::Band;

/// Four bytes at each column. AVX2's own gather is slower than this on most processors.
#[target_feature(enable = "avx2")]
unsafe fn words(row: *const u8, starts: &[u32; 8]) -> __m256i {
    // SAFETY: the caller has four bytes at each column.
    let one =
        |i: usize| _mm256_set1_epi32(unsafe { row.add(starts[i] as usize).cast::<i32>().read_unaligned() });
    let two = |i: usize| _mm256_blend_epi32::<0xAA>(one(i), one(i + 1));
    let four = |i: usize| _mm256_blend_epi32::<0xCC>(two(i), two(i + 2));
    _mm256_blend_epi32::<0xF0>(four(0), four(4))
}

/// Writes eight bytes to each plane, from the first, second and third word of each half.
#[target_feature(enable = "avx2")]
unsafe fn store<const N: usize>(bytes: __m256i, out: &mut [&mut [u8]; N], at: usize) {
    let (low, high) = (_mm256_castsi256_si128(bytes), _mm256_extracti128_si256::<1>(bytes));
    let first_two = _mm_unpacklo_epi32(low, high);
    let planes = [first_two, _mm_unpackhi_epi64(first_two, first_two), _mm_unpackhi_epi32(low, high)];
    for (out, plane) in out.iter_mut().zip(planes) {
        // SAFETY: the caller has eight bytes from `at` in each.
        unsafe { _mm_storel_epi64(out.as_mut_ptr().add(at).cast(), plane) };
    }
}

/// The shuffle that gathers the bytes at these offsets of four words into a word each.
#[target_feature(enable = "avx2")]
fn by_channel<const N: usize>(offsets: [usize; N]) -> __m256i {
    let word = |i: usize| offsets.get(i).map_or(0, |&offset| 0x0C08_0400 + 0x0101_0101 * offset as i32);
    _mm256_broadcastsi128_si256(_mm_setr_epi32(word(0), word(1), word(2), 0))
}

#[target_feature(enable = "avx2")]
pub unsafe fn pick<const N: usize>(plane: &[u8], offsets: [usize; N], band: Band, mut out: [&mut [u8]; N]) {
    let order = by_channel(offsets);
    band.each_eight([plane], |[row], starts, at| {
        // SAFETY: the row has four bytes at each column, and each plane a byte for it.
        unsafe { store(_mm256_shuffle_epi8(words(row, starts), order), &mut out, at) };
    });
}

#[target_feature(enable = "avx2")]
pub unsafe fn pairs(planes: [&[u8]; 2], step: usize, band: Band, out: &mut [u8]) {
    let (counted, order) = (_mm256_set1_epi32(1 | 1 << (8 * step)), by_channel([0]));
    band.each_eight(planes, |rows, starts, at| {
        // SAFETY: both rows have four bytes at each column, and `out` a byte for it.
        unsafe {
            let row = |i: usize| _mm256_maddubs_epi16(words(rows[i], starts), counted);
            let sums = _mm256_madd_epi16(_mm256_add_epi16(row(0), row(1)), _mm256_set1_epi16(1));
            store(_mm256_shuffle_epi8(quarter(sums), order), &mut [&mut *out], at);
        }
    });
}

#[target_feature(enable = "avx2")]
pub unsafe fn pixel_pairs(planes: [&[u8]; 2], band: Band, mut out: [&mut [u8]; 3]) {
    let order = by_channel([0, 1, 2]);
    let pair_up =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 4, 1, 5, 2, 6, 3, 7, 8, 12, 9, 13, 10, 14, 11, 15));
    band.each_eight(planes, |rows, starts, at| {
        // SAFETY: both rows have eight bytes at each column, and each plane a byte for it.
        unsafe {
            // Outputs `i` and `i + 1` in the low half, and those four further on in the high.
            let sums = |row: *const u8, i: usize| {
                let one =
                    |i: usize| _mm256_set1_epi64x(row.add(starts[i] as usize).cast::<i64>().read_unaligned());
                let two = |i: usize| _mm256_blend_epi32::<0xCC>(one(i), one(i + 1));
                let bytes = _mm256_blend_epi32::<0xF0>(two(i), two(i + 4));
                _mm256_maddubs_epi16(_mm256_shuffle_epi8(bytes, pair_up), _mm256_set1_epi8(1))
            };
            let means = |i: usize| quarter(_mm256_add_epi16(sums(rows[0], i), sums(rows[1], i)));
            store(_mm256_shuffle_epi8(_mm256_packus_epi16(means(0), means(2)), order), &mut out, at);
        }
    });
}

/// Of each 16 bits, rounded.
#[target_feature(enable = "avx2")]
fn quarter(sums: __m256i) -> __m256i {
    _mm256_mulhrs_epi16(sums, _mm256_set1_epi16(1 << 13))
}
