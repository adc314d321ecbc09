//! Kernels for x86-64. Each function is unsafe to call without the checks of its wrapper in `mod.rs`.

use std::arch::x86_64::*;

use super::{Ahead, DETAIL_CELLS, DETAIL_SIDE, DetailGrid, MIX_BITS, Mix, Windows, prefetch, scalar};

/// 32 bytes less 128 each. `maddubs` wants one side signed, and with signed samples it cannot saturate.
#[target_feature(enable = "avx2")]
unsafe fn centred(from: *const u8) -> __m256i {
    // SAFETY: the caller has 32 bytes at `from`.
    _mm256_xor_si256(unsafe { _mm256_loadu_si256(from.cast()) }, _mm256_set1_epi8(-128))
}

#[target_feature(enable = "avx2")]
pub unsafe fn blend<const LOBED: bool>(
    data: &[u8],
    stride: usize,
    weights: &[i16],
    ahead: isize,
    out: &mut [i16],
) {
    let Some(last) = out.len().checked_sub(64) else {
        return scalar::blend(data, stride, weights, ahead, out);
    };
    // `maddubs` takes no negative weight, so such a row is inverted instead. That leaves each of its samples
    // one short of its negative, which the sums start with.
    let pair = |a: i16, b: i16| _mm256_set1_epi16(if LOBED { a.abs() | b.abs() << 8 } else { a | b << 8 });
    let signed = |samples, weight: i16| {
        if LOBED { _mm256_xor_si256(samples, _mm256_set1_epi16(weight >> 15)) } else { samples }
    };
    let start =
        [_mm256_set1_epi16(if LOBED { weights.iter().map(|weight| 0.max(-weight)).sum() } else { 0 }); 4];
    // SAFETY: every `x` is at most `last`, and each row has `out.len()` bytes.
    unsafe {
        let add = |sums: &mut [__m256i; 4], top: *const u8, bottom: *const u8, [upper, lower]: [i16; 2]| {
            let weights = pair(upper, lower);
            prefetch(top.wrapping_offset(ahead));
            prefetch(bottom.wrapping_offset(ahead));
            for half in 0..2 {
                let a = signed(centred(top.add(32 * half)), upper);
                let b = signed(centred(bottom.add(32 * half)), lower);
                let low = _mm256_maddubs_epi16(weights, _mm256_unpacklo_epi8(a, b));
                let high = _mm256_maddubs_epi16(weights, _mm256_unpackhi_epi8(a, b));
                sums[2 * half] = _mm256_add_epi16(sums[2 * half], low);
                sums[2 * half + 1] = _mm256_add_epi16(sums[2 * half + 1], high);
            }
        };
        let to = out.as_mut_ptr();
        let store = |x: usize, [a, b, c, d]: [__m256i; 4]| {
            let to = to.add(x).cast::<__m256i>();
            _mm256_storeu_si256(to, _mm256_permute2x128_si256::<0x20>(a, b));
            _mm256_storeu_si256(to.add(1), _mm256_permute2x128_si256::<0x31>(a, b));
            _mm256_storeu_si256(to.add(2), _mm256_permute2x128_si256::<0x20>(c, d));
            _mm256_storeu_si256(to.add(3), _mm256_permute2x128_si256::<0x31>(c, d));
        };
        // The last block overlaps the one before it rather than leave a ragged end.
        let blocks = (0..out.len().div_ceil(64)).map(|block| (block * 64).min(last));
        if let &[a, b] = weights {
            for x in blocks {
                let mut sums = start;
                add(&mut sums, data.as_ptr().add(x), data.as_ptr().add(stride + x), [a, b]);
                store(x, sums);
            }
            return;
        }
        let (pairs, odd) = weights.as_chunks::<2>();
        for x in blocks {
            let (mut sums, mut row) = (start, data.as_ptr().add(x));
            for &weights in pairs {
                add(&mut sums, row, row.add(stride), weights);
                row = row.wrapping_add(2 * stride);
            }
            if let &[a] = odd {
                add(&mut sums, row, row, [a, 0]);
            }
            store(x, sums);
        }
    }
}

/// Rounds away both passes' weights, and puts back the 128 that [`blend`] took.
#[target_feature(enable = "avx2")]
fn to_levels(sums: __m256i) -> __m256i {
    _mm256_srai_epi32::<16>(_mm256_add_epi32(sums, _mm256_set1_epi32(128 << 16 | 1 << 15)))
}

#[target_feature(enable = "avx2")]
pub unsafe fn reduce(line: &[i16], windows: &Windows, mut ahead: Ahead, out: &mut [u8]) {
    let len = windows.len();
    let groups = windows.starts().as_chunks::<8>().0.iter().zip(out.as_chunks_mut::<8>().0);
    for (group, (starts, to)) in groups.enumerate() {
        ahead.fetch();
        // SAFETY: each of the eight windows ends within `line` and has `len` weights.
        unsafe {
            let weights = windows.weights().as_ptr().add(group * 8 * len);
            let window = |i: usize| line.as_ptr().add(starts[i] as usize);
            let sums = if len == 4 {
                let four = |i: usize| {
                    let one = |i: usize| _mm256_set1_epi64x(window(i).cast::<i64>().read_unaligned());
                    let two = |i: usize| _mm256_blend_epi32::<0xCC>(one(i), one(i + 1));
                    let samples = _mm256_blend_epi32::<0xF0>(two(i), two(i + 2));
                    _mm256_madd_epi16(samples, _mm256_loadu_si256(weights.add(i * 4).cast()))
                };
                _mm256_permute4x64_epi64::<0xD8>(_mm256_hadd_epi32(four(0), four(4)))
            } else {
                let mut sums = [_mm256_setzero_si256(); 8];
                for at in (0..len / 16).map(|chunk| chunk * 16) {
                    for (i, sum) in sums.iter_mut().enumerate() {
                        let samples = _mm256_loadu_si256(window(i).add(at).cast());
                        let weights = _mm256_loadu_si256(weights.add(i * len + at).cast());
                        *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(samples, weights));
                    }
                }
                let four = |s: &[__m256i]| {
                    _mm256_hadd_epi32(_mm256_hadd_epi32(s[0], s[1]), _mm256_hadd_epi32(s[2], s[3]))
                };
                add_halves(four(&sums[..4]), four(&sums[4..]))
            };
            let levels = to_levels(sums);
            let words =
                _mm_packs_epi32(_mm256_castsi256_si128(levels), _mm256_extracti128_si256::<1>(levels));
            _mm_storel_epi64(to.as_mut_ptr().cast(), _mm_packus_epi16(words, words));
        }
    }
    scalar::reduce_from(out.len() / 8 * 8, line, windows, out);
}

/// The sum of `a`'s two halves, beside the sum of `b`'s.
#[target_feature(enable = "avx2")]
fn add_halves(a: __m256i, b: __m256i) -> __m256i {
    _mm256_add_epi32(_mm256_blend_epi32::<0xF0>(a, b), _mm256_permute2x128_si256::<0x21>(a, b))
}

#[target_feature(enable = "avx2")]
pub unsafe fn reduce_pixels(line: &[i16], windows: &Windows, mut ahead: Ahead, out: [&mut [u8]; 3]) {
    let len = windows.len();
    let pair_up =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15));
    let by_channel =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15));
    for (group, starts) in windows.starts().as_chunks::<8>().0.iter().enumerate() {
        ahead.fetch();
        // SAFETY: each of the eight windows ends within `line` and has `len` weights, and each plane has a
        // byte for every window.
        unsafe {
            let weights = windows.weights().as_ptr().add(group * 8 * len);
            let window = |i: usize| line.as_ptr().add(starts[i] as usize);
            let weigh = |samples, at: usize| {
                _mm256_madd_epi16(
                    _mm256_shuffle_epi8(samples, pair_up),
                    _mm256_loadu_si256(weights.add(at).cast()),
                )
            };
            // Two pixels in each.
            let mut pairs = [_mm256_setzero_si256(); 4];
            if len == 8 {
                for (i, pair) in pairs.iter_mut().enumerate() {
                    *pair =
                        weigh(_mm256_loadu2_m128i(window(2 * i + 1).cast(), window(2 * i).cast()), i * 16);
                }
            } else {
                let mut sums = [_mm256_setzero_si256(); 8];
                for at in (0..len / 16).map(|chunk| chunk * 16) {
                    for (i, sum) in sums.iter_mut().enumerate() {
                        *sum = _mm256_add_epi32(
                            *sum,
                            weigh(_mm256_loadu_si256(window(i).add(at).cast()), i * len + at),
                        );
                    }
                }
                for (i, pair) in pairs.iter_mut().enumerate() {
                    *pair = add_halves(sums[2 * i], sums[2 * i + 1]);
                }
            }
            let four = |i: usize| _mm256_packs_epi32(to_levels(pairs[i]), to_levels(pairs[i + 1]));
            let bytes = _mm256_shuffle_epi8(_mm256_packus_epi16(four(0), four(2)), by_channel);
            let (even, odd) = (_mm256_castsi256_si128(bytes), _mm256_extracti128_si256::<1>(bytes));
            let (first_two, third) = (_mm_unpacklo_epi8(even, odd), _mm_unpackhi_epi8(even, odd));
            _mm_storel_epi64(out[0].as_mut_ptr().add(group * 8).cast(), first_two);
            _mm_storel_epi64(
                out[1].as_mut_ptr().add(group * 8).cast(),
                _mm_unpackhi_epi64(first_two, first_two),
            );
            _mm_storel_epi64(out[2].as_mut_ptr().add(group * 8).cast(), third);
        }
    }
    scalar::reduce_pixels_from(out[0].len() / 8 * 8, line, windows, out);
}

#[target_feature(enable = "avx2")]
pub unsafe fn mix(planes: [&[u8]; 3], mix: Mix, out: &mut [u8]) {
    let [wa, wb, wc] = mix.weights.map(|weight| i32::from(weight as u16));
    let (first_two, third) = (_mm256_set1_epi32(wa | wb << 16), _mm256_set1_epi32(wc));
    let (zero, bias) = (_mm256_setzero_si256(), _mm256_set1_epi32(mix.bias));
    let eight = |ab, c| {
        let sum = _mm256_add_epi32(_mm256_madd_epi16(ab, first_two), _mm256_madd_epi16(c, third));
        _mm256_srai_epi32::<MIX_BITS>(_mm256_add_epi32(sum, bias))
    };
    let sixteen = |ab, c| {
        let low = eight(_mm256_unpacklo_epi8(ab, zero), _mm256_unpacklo_epi16(c, zero));
        _mm256_packs_epi32(low, eight(_mm256_unpackhi_epi8(ab, zero), _mm256_unpackhi_epi16(c, zero)))
    };
    let whole = out.len() / 32 * 32;
    for x in (0..whole).step_by(32) {
        // SAFETY: all four planes hold at least `whole` bytes.
        unsafe {
            let load = |plane: usize| _mm256_loadu_si256(planes[plane].as_ptr().add(x).cast());
            let (a, b, c) = (load(0), load(1), load(2));
            let low = sixteen(_mm256_unpacklo_epi8(a, b), _mm256_unpacklo_epi8(c, zero));
            let high = sixteen(_mm256_unpackhi_epi8(a, b), _mm256_unpackhi_epi8(c, zero));
            _mm256_storeu_si256(out.as_mut_ptr().add(x).cast(), _mm256_packus_epi16(low, high));
        }
    }
    scalar::mix(planes.map(|plane| &plane[whole..]), mix, &mut out[whole..]);
}

#[target_feature(enable = "avx2")]
pub unsafe fn luma(pixels: &[u8], weights: [u8; 4], out: &mut [u8]) {
    let factors = _mm256_set1_epi32(i32::from_le_bytes(weights));
    let whole = out.len() / 32 * 32;
    for x in (0..whole).step_by(32) {
        // SAFETY: there are at least `whole` pixels and outputs.
        unsafe {
            let eight =
                |i: usize| _mm256_maddubs_epi16(factors, centred(pixels.as_ptr().add(4 * x + 32 * i)));
            let sixteen = |i: usize| {
                let sums = _mm256_hadd_epi16(eight(i), eight(i + 1));
                // Puts back the 128 that each sample lost, and rounds.
                _mm256_srli_epi16::<8>(_mm256_add_epi16(sums, _mm256_set1_epi16(0x8080_u16 as i16)))
            };
            let bytes = _mm256_packus_epi16(sixteen(0), sixteen(2));
            let ordered = _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
            _mm256_storeu_si256(out.as_mut_ptr().add(x).cast(), ordered);
        }
    }
    scalar::luma(&pixels[4 * whole..], weights, &mut out[whole..]);
}

#[target_feature(enable = "avx2")]
pub unsafe fn transpose(plane: &[u8], width: usize, out: &mut [u8], stride: usize) {
    for y in (0..plane.len() / width / 8 * 8).step_by(8) {
        for x in (0..width / 8 * 8).step_by(8) {
            // SAFETY: the 8×8 block lies within `plane`, and its mirror image within `out`.
            unsafe {
                let row = |i: usize| _mm_loadl_epi64(plane.as_ptr().add((y + i) * width + x).cast());
                let two = |i: usize| _mm_unpacklo_epi8(row(i), row(i + 1));
                let (a, b, c, d) = (two(0), two(2), two(4), two(6));
                let left = (_mm_unpacklo_epi16(a, b), _mm_unpacklo_epi16(c, d));
                let right = (_mm_unpackhi_epi16(a, b), _mm_unpackhi_epi16(c, d));
                for (i, (top, bottom)) in [(0, left), (4, right)] {
                    for (i, columns) in
                        [(i, _mm_unpacklo_epi32(top, bottom)), (i + 2, _mm_unpackhi_epi32(top, bottom))]
                    {
                        let to = out.as_mut_ptr().add((x + i) * stride + y);
                        _mm_storel_epi64(to.cast(), columns);
                        _mm_storel_epi64(to.add(stride).cast(), _mm_unpackhi_epi64(columns, columns));
                    }
                }
            }
        }
    }
    scalar::transpose_edges(plane, width, out, stride);
}

#[target_feature(enable = "avx2")]
pub unsafe fn detail(plane: &[u8], grid: &mut DetailGrid) {
    for (block, cells) in grid.as_chunks_mut::<4>().0.iter_mut().enumerate() {
        let (top, x) = (block * 4 / DETAIL_CELLS * 8, block * 4 % DETAIL_CELLS * 8);
        // The last column has no neighbour to its right.
        let keep = _mm256_set_epi64x(if x + 32 == DETAIL_SIDE { i64::MAX >> 7 } else { -1 }, -1, -1, -1);
        let mut sums = _mm256_setzero_si256();
        // SAFETY: the furthest load ends one byte past the square, and `cells` takes 16 bytes.
        unsafe {
            let at = |x: usize, y: usize| _mm256_loadu_si256(plane.as_ptr().add(y * DETAIL_SIDE + x).cast());
            for y in top..(top + 8).min(DETAIL_SIDE - 1) {
                let falling = _mm256_and_si256(_mm256_avg_epu8(at(x, y), at(x + 1, y + 1)), keep);
                let rising = _mm256_and_si256(_mm256_avg_epu8(at(x + 1, y), at(x, y + 1)), keep);
                sums = _mm256_add_epi64(sums, _mm256_sad_epu8(falling, rising));
            }
            let packed = _mm256_permutevar8x32_epi32(sums, _mm256_setr_epi32(0, 2, 4, 6, 0, 0, 0, 0));
            _mm_storeu_si128(cells.as_mut_ptr().cast(), _mm256_castsi256_si128(packed));
        }
    }
}

#[target_feature(enable = "avx2")]
pub fn widest(work: impl FnOnce()) {
    work();
}
