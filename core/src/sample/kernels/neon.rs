//! Kernels for 64-bit Arm. Each function is unsafe to call without the checks of its wrapper in `mod.rs`.

use std::arch::aarch64::*;

use super::{
    Ahead, DETAIL_CELLS, DETAIL_SIDE, DetailGrid, LOBED_UNIT, MIX_BITS, Mix, UNIT, Windows, prefetch, scalar,
};

/// Hides where a vector came from, at no cost. Knowing it, LLVM splits each widening multiply into two or
/// three instructions.
macro_rules! opaque {
    ($vector:expr) => {{
        let mut vector = $vector;
        std::arch::asm!("/* {:v} */", inout(vreg) vector, options(nomem, nostack, preserves_flags));
        vector
    }};
}

#[target_feature(enable = "neon")]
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
    // SAFETY: every `x` is at most `last`, and each row has `out.len()` bytes.
    unsafe {
        // Starting from here takes 128 from every sample.
        let start = [opaque!(vdupq_n_u16((-128 * if LOBED { LOBED_UNIT } else { UNIT }) as u16)); 8];
        let add = |sums: &mut [uint16x8_t; 8], row: *const u8, weight: i16| {
            prefetch(row.wrapping_offset(ahead));
            let subtracts = LOBED && weight < 0;
            let weight = opaque!(vdupq_n_u8(if subtracts { -weight } else { weight } as u8));
            for i in 0..4 {
                let samples = vld1q_u8(row.add(16 * i));
                if subtracts {
                    sums[2 * i] = vmlsl_u8(sums[2 * i], vget_low_u8(samples), vget_low_u8(weight));
                    sums[2 * i + 1] = vmlsl_high_u8(sums[2 * i + 1], samples, weight);
                } else {
                    sums[2 * i] = vmlal_u8(sums[2 * i], vget_low_u8(samples), vget_low_u8(weight));
                    sums[2 * i + 1] = vmlal_high_u8(sums[2 * i + 1], samples, weight);
                }
            }
        };
        let to = out.as_mut_ptr();
        let store =
            |x: usize, sums: [uint16x8_t; 8]| to.add(x).cast::<[uint16x8_t; 8]>().write_unaligned(sums);
        // The last block overlaps the one before it rather than leave a ragged end.
        let blocks = (0..out.len().div_ceil(64)).map(|block| (block * 64).min(last));
        if let &[a, b] = weights {
            for x in blocks {
                let mut sums = start;
                add(&mut sums, data.as_ptr().add(x), a);
                add(&mut sums, data.as_ptr().add(stride + x), b);
                store(x, sums);
            }
            return;
        }
        for x in blocks {
            let mut sums = start;
            for (row, &weight) in weights.iter().enumerate() {
                add(&mut sums, data.as_ptr().add(row * stride + x), weight);
            }
            store(x, sums);
        }
    }
}

/// Rounds away both passes' weights, and puts back the 128 that [`blend`] took.
#[target_feature(enable = "neon")]
fn to_bytes(low: int32x4_t, high: int32x4_t) -> uint8x8_t {
    let words = vrshrn_high_n_s32::<16>(vrshrn_n_s32::<16>(low), high);
    veor_u8(vreinterpret_u8_s8(vqmovn_s16(words)), vdup_n_u8(128))
}

#[target_feature(enable = "neon")]
pub unsafe fn reduce(line: &[i16], windows: &Windows, mut ahead: Ahead, out: &mut [u8]) {
    let len = windows.len();
    let groups = windows.starts().as_chunks::<8>().0.iter().zip(out.as_chunks_mut::<8>().0);
    for (group, (starts, to)) in groups.enumerate() {
        ahead.fetch();
        // SAFETY: each of the eight windows ends within `line` and has `len` weights.
        unsafe {
            let weights = windows.weights().as_ptr().add(group * 8 * len);
            let window = |i: usize| line.as_ptr().add(starts[i] as usize);
            let mut sums = [vdupq_n_s32(0); 8];
            if len == 4 {
                for (i, sum) in sums.iter_mut().enumerate() {
                    *sum = vmull_s16(vld1_s16(window(i)), vld1_s16(weights.add(i * 4)));
                }
            } else {
                for at in (0..len / 8).map(|chunk| chunk * 8) {
                    for (i, sum) in sums.iter_mut().enumerate() {
                        let (samples, weights) =
                            (vld1q_s16(window(i).add(at)), vld1q_s16(weights.add(i * len + at)));
                        let low = vmlal_s16(*sum, vget_low_s16(samples), vget_low_s16(weights));
                        *sum = vmlal_high_s16(low, samples, weights);
                    }
                }
            }
            let four = |s: &[int32x4_t]| vpaddq_s32(vpaddq_s32(s[0], s[1]), vpaddq_s32(s[2], s[3]));
            vst1_u8(to.as_mut_ptr(), to_bytes(four(&sums[..4]), four(&sums[4..])));
        }
    }
    scalar::reduce_from(out.len() / 8 * 8, line, windows, out);
}

#[target_feature(enable = "neon")]
pub unsafe fn reduce_pixels(line: &[i16], windows: &Windows, mut ahead: Ahead, out: [&mut [u8]; 3]) {
    let len = windows.len();
    for (group, starts) in windows.starts().as_chunks::<8>().0.iter().enumerate() {
        ahead.fetch();
        // SAFETY: each of the eight windows ends within `line` and has `len` weights, and each plane has a
        // byte for every window.
        unsafe {
            let weights = windows.weights().as_ptr().add(group * 8 * len);
            let add = |sums: &mut [int32x4_t; 8], at: usize, len: usize| {
                for (i, sum) in sums.iter_mut().enumerate() {
                    let pixels = vld1q_s16(line.as_ptr().add(starts[i] as usize + at));
                    let pair = vld1_s16(weights.add(i * len + at));
                    *sum = vmlal_high_lane_s16::<1>(
                        vmlal_lane_s16::<0>(*sum, vget_low_s16(pixels), pair),
                        pixels,
                        pair,
                    );
                }
            };
            let mut sums = [vdupq_n_s32(0); 8];
            if len == 8 {
                add(&mut sums, 0, 8);
            } else {
                (0..len / 8).for_each(|chunk| add(&mut sums, chunk * 8, len));
            }
            let four = |s: &[int32x4_t]| vcombine_u8(to_bytes(s[0], s[1]), to_bytes(s[2], s[3]));
            let uint8x16x2_t(even, odd) = vuzpq_u8(four(&sums[..4]), four(&sums[4..]));
            let uint8x16x2_t(first_two, third) = vuzpq_u8(even, odd);
            vst1_u8(out[0].as_mut_ptr().add(group * 8), vget_low_u8(first_two));
            vst1_u8(out[1].as_mut_ptr().add(group * 8), vget_high_u8(first_two));
            vst1_u8(out[2].as_mut_ptr().add(group * 8), vget_low_u8(third));
        }
    }
    scalar::reduce_pixels_from(out[0].len() / 8 * 8, line, windows, out);
}

#[target_feature(enable = "neon")]
pub unsafe fn mix(planes: [&[u8]; 3], mix: Mix, out: &mut [u8]) {
    let bias = vdupq_n_s32(mix.bias);
    let eight = |samples: [uint16x8_t; 3]| {
        let (mut low, mut high) = (bias, bias);
        for (samples, weight) in samples.into_iter().zip(mix.weights) {
            // SAFETY: the assembly is empty.
            let samples = unsafe { opaque!(vreinterpretq_s16_u16(samples)) };
            low = vmlal_n_s16(low, vget_low_s16(samples), weight);
            high = vmlal_high_n_s16(high, samples, weight);
        }
        vqshrun_high_n_s32::<MIX_BITS>(vqshrun_n_s32::<MIX_BITS>(low), high)
    };
    let whole = out.len() / 16 * 16;
    for x in (0..whole).step_by(16) {
        // SAFETY: all four planes hold at least `whole` bytes.
        unsafe {
            let load = |plane: usize| vld1q_u8(planes[plane].as_ptr().add(x));
            let (a, b, c) = (load(0), load(1), load(2));
            let low = eight([vmovl_u8(vget_low_u8(a)), vmovl_u8(vget_low_u8(b)), vmovl_u8(vget_low_u8(c))]);
            let high = eight([vmovl_high_u8(a), vmovl_high_u8(b), vmovl_high_u8(c)]);
            vst1q_u8(out.as_mut_ptr().add(x), vqmovn_high_u16(vqmovn_u16(low), high));
        }
    }
    scalar::mix(planes.map(|plane| &plane[whole..]), mix, &mut out[whole..]);
}

#[target_feature(enable = "neon")]
pub unsafe fn luma(pixels: &[u8], weights: [u8; 4], out: &mut [u8]) {
    let whole = out.len() / 16 * 16;
    for x in (0..whole).step_by(16) {
        // SAFETY: there are at least `whole` pixels and outputs.
        unsafe {
            let uint8x16x4_t(a, b, c, d) = vld4q_u8(pixels.as_ptr().add(4 * x));
            let (mut low, mut high) = (vdupq_n_u16(0), vdupq_n_u16(0));
            for (samples, weight) in [a, b, c, d].into_iter().zip(weights) {
                low = vmlal_u8(low, vget_low_u8(samples), vdup_n_u8(weight));
                high = vmlal_high_u8(high, samples, vdupq_n_u8(weight));
            }
            vst1q_u8(out.as_mut_ptr().add(x), vrshrn_high_n_u16::<8>(vrshrn_n_u16::<8>(low), high));
        }
    }
    scalar::luma(&pixels[4 * whole..], weights, &mut out[whole..]);
}

#[target_feature(enable = "neon")]
pub unsafe fn transpose(plane: &[u8], width: usize, out: &mut [u8], stride: usize) {
    for y in (0..plane.len() / width / 8 * 8).step_by(8) {
        for x in (0..width / 8 * 8).step_by(8) {
            // SAFETY: the 8×8 block lies within `plane`, and its mirror image within `out`.
            unsafe {
                let row =
                    |i: usize| vcombine_u8(vld1_u8(plane.as_ptr().add((y + i) * width + x)), vdup_n_u8(0));
                let two = |i: usize| vreinterpretq_u16_u8(vzip1q_u8(row(i), row(i + 1)));
                let (a, b, c, d) = (two(0), two(2), two(4), two(6));
                let left = (vzip1q_u16(a, b), vzip1q_u16(c, d));
                let right = (vzip2q_u16(a, b), vzip2q_u16(c, d));
                for (i, (top, bottom)) in [(0, left), (4, right)] {
                    let (top, bottom) = (vreinterpretq_u32_u16(top), vreinterpretq_u32_u16(bottom));
                    for (i, columns) in [(i, vzip1q_u32(top, bottom)), (i + 2, vzip2q_u32(top, bottom))] {
                        let (columns, to) =
                            (vreinterpretq_u8_u32(columns), out.as_mut_ptr().add((x + i) * stride + y));
                        vst1_u8(to, vget_low_u8(columns));
                        vst1_u8(to.add(stride), vget_high_u8(columns));
                    }
                }
            }
        }
    }
    scalar::transpose_edges(plane, width, out, stride);
}

#[target_feature(enable = "neon")]
pub unsafe fn detail(plane: &[u8], grid: &mut DetailGrid) {
    for (block, cells) in grid.as_chunks_mut::<2>().0.iter_mut().enumerate() {
        let (top, x) = (block * 2 / DETAIL_CELLS * 8, block * 2 % DETAIL_CELLS * 8);
        // The last column has no neighbour to its right.
        let keep = vsetq_lane_u8::<15>(if x + 16 == DETAIL_SIDE { 0 } else { 255 }, vdupq_n_u8(255));
        let mut sums = vdupq_n_u16(0);
        // SAFETY: the furthest load ends one byte past the square, and `cells` takes 8 bytes.
        unsafe {
            let at = |x: usize, y: usize| vld1q_u8(plane.as_ptr().add(y * DETAIL_SIDE + x));
            for y in top..(top + 8).min(DETAIL_SIDE - 1) {
                let (falling, rising) =
                    (vrhaddq_u8(at(x, y), at(x + 1, y + 1)), vrhaddq_u8(at(x + 1, y), at(x, y + 1)));
                sums = vpadalq_u8(sums, vandq_u8(vabdq_u8(falling, rising), keep));
            }
            vst1_u32(cells.as_mut_ptr().cast(), vmovn_u64(vpaddlq_u32(vpaddlq_u16(sums))));
        }
    }
}
