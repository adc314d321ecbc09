//! For 64-bit Arm. Each function is unsafe to call without the checks of its wrapper in `mod.rs`.

use std::arch::aarch64::*;

use super::Band;

/// Four bytes at each column.
#[target_feature(enable = "neon")]
unsafe fn words(row: *const u8, starts: &[u32; 8]) -> uint8x16x2_t {
    // SAFETY: the caller has four bytes at each column.
    let one = |i: usize| unsafe { row.add(starts[i] as usize).cast::<u32>().read_unaligned() };
    let four = |i: usize| {
        let two = vsetq_lane_u32::<1>(one(i + 1), vdupq_n_u32(one(i)));
        vreinterpretq_u8_u32(vsetq_lane_u32::<3>(one(i + 3), vsetq_lane_u32::<2>(one(i + 2), two)))
    };
    uint8x16x2_t(four(0), four(4))
}

/// The places of one byte of eight words.
#[target_feature(enable = "neon")]
fn places(offset: usize) -> uint8x8_t {
    vadd_u8(vcreate_u8(0x1C18_1410_0C08_0400), vdup_n_u8(offset as u8))
}

/// Writes the bytes at its `places` to each plane.
#[target_feature(enable = "neon")]
unsafe fn store<const N: usize>(
    words: uint8x16x2_t,
    places: [uint8x8_t; N],
    out: &mut [&mut [u8]; N],
    at: usize,
) {
    for (out, places) in out.iter_mut().zip(places) {
        // SAFETY: the caller has eight bytes from `at` in each.
        unsafe { vst1_u8(out.as_mut_ptr().add(at), vqtbl2_u8(words, places)) };
    }
}

#[target_feature(enable = "neon")]
pub unsafe fn pick<const N: usize>(plane: &[u8], offsets: [usize; N], band: Band, mut out: [&mut [u8]; N]) {
    let places = offsets.map(|offset| places(offset));
    band.each_eight([plane], |[row], starts, at| {
        // SAFETY: the row has four bytes at each column, and each plane a byte for it.
        unsafe { store(words(row, starts), places, &mut out, at) };
    });
}

#[target_feature(enable = "neon")]
pub unsafe fn pairs(planes: [&[u8]; 2], step: usize, band: Band, out: &mut [u8]) {
    let (left, right) = (places(0), places(step));
    band.each_eight(planes, |rows, starts, at| {
        // SAFETY: both rows have four bytes at each column, and `out` a byte for it.
        unsafe {
            let row = |i: usize| {
                let words = words(rows[i], starts);
                vaddl_u8(vqtbl2_u8(words, left), vqtbl2_u8(words, right))
            };
            vst1_u8(out.as_mut_ptr().add(at), vrshrn_n_u16::<2>(vaddq_u16(row(0), row(1))));
        }
    });
}

#[target_feature(enable = "neon")]
pub unsafe fn pixel_pairs(planes: [&[u8]; 2], band: Band, mut out: [&mut [u8]; 3]) {
    let places = [places(0), places(1), places(2)];
    band.each_eight(planes, |rows, starts, at| {
        // SAFETY: both rows have eight bytes at each column, and each plane a byte for it.
        unsafe {
            let one = |i: usize| {
                let row = |row: usize| vld1_u8(rows[row].add(starts[i] as usize));
                vreinterpretq_u64_u16(vaddl_u8(row(0), row(1)))
            };
            let two = |i: usize| {
                let (a, b) = (one(i), one(i + 1));
                vaddq_u16(vreinterpretq_u16_u64(vzip1q_u64(a, b)), vreinterpretq_u16_u64(vzip2q_u64(a, b)))
            };
            let four = |i: usize| vrshrn_high_n_u16::<2>(vrshrn_n_u16::<2>(two(i)), two(i + 2));
            store(uint8x16x2_t(four(0), four(4)), places, &mut out, at);
        }
    });
}
