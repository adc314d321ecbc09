//! The inner loops of sampling: one file per instruction set behind one dispatch.
//!
//! Every kernel gives the same bytes as its twin in `scalar`. The wrappers here check the bounds that the
//! vector code relies on, so nothing outside this folder can make it read or write out of bounds.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "aarch64")]
mod neon;
mod scalar;
#[cfg(test)]
mod tests;
mod windows;

pub(super) use windows::Windows;

/// Filter weights are in 256ths. Both passes then fit their integers without rounding, so the result does
/// not depend on which axis goes first, and a rotated frame gives the very same bytes.
pub(super) const UNIT: i16 = 256;
/// A filter with negative lobes overshoots, so its weights are in 128ths to fit the same integers.
pub(super) const LOBED_UNIT: i16 = UNIT / 2;
/// Fractional bits of a [`Mix`].
const MIX_BITS: i32 = 13;
/// The side of the plane that [`detail`] reads.
pub(super) const DETAIL_SIDE: usize = 224;
/// The side of the grid that [`detail`] fills; each cell sums 8×8 pixels.
pub(super) const DETAIL_CELLS: usize = DETAIL_SIDE / 8;
pub(super) type DetailGrid = [i32; DETAIL_CELLS * DETAIL_CELLS];

macro_rules! dispatch {
    ($kernel:ident$(::<$variant:literal>)?($($argument:expr),*)) => {{
        #[cfg(target_arch = "x86_64")]
        if std::arch::is_x86_feature_detected!("avx2") {
            // SAFETY: the processor has AVX2, and the calling wrapper has checked the kernel's bounds.
            return unsafe { avx2::$kernel$(::<$variant>)?($($argument),*) };
        }
        #[cfg(target_arch = "aarch64")]
        if std::arch::is_aarch64_feature_detected!("neon") {
            // SAFETY: the processor has NEON, and the calling wrapper has checked the kernel's bounds.
            return unsafe { neon::$kernel$(::<$variant>)?($($argument),*) };
        }
        scalar::$kernel($($argument),*)
    }};
}

mod gather;
pub(super) use gather::{Band, pairs, pick, pixel_pairs};

/// A weighted sum of three planes plus an offset, in fixed point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Mix {
    weights: [i16; 3],
    bias: i32,
}

impl Mix {
    pub fn new([a, b, c, offset]: crate::frame::Affine) -> Self {
        let fixed = |value: f32| (value * (1 << MIX_BITS) as f32).round();
        Self { weights: [a, b, c].map(|weight| fixed(weight) as i16), bias: fixed(offset + 0.5) as i32 }
    }
}

/// Memory that will soon be needed. The horizontal pass reads none of the frame itself, so it fetches this a
/// little at a time, and the memory bus stays busy while it computes.
#[derive(Clone, Copy)]
#[cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), expect(dead_code))]
pub(super) struct Ahead {
    /// Need not be valid.
    pub at: *const u8,
    /// Pairs of cache lines to fetch for every eight outputs. Past four they would only stall it.
    pub pairs: usize,
}

impl Ahead {
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    #[inline(always)]
    fn fetch(&mut self) {
        for _ in 0..self.pairs.min(4) {
            prefetch(self.at);
            prefetch(self.at.wrapping_add(64));
            self.at = self.at.wrapping_add(128);
        }
    }
}

/// The vertical pass: `out[x]` is the weighted sum of `data[k * stride + x] - 128` over the rows `k`.
/// The weights add up to [`UNIT`] with none negative, or else to [`LOBED_UNIT`]. `ahead` is how many bytes further
/// on the next call will read.
pub(super) fn blend(data: &[u8], stride: usize, weights: &[i16], ahead: isize, out: &mut [i16]) {
    // The vector code holds a weight in a byte, so one whole row becomes that row twice at half weight.
    let (data, stride, weights) = match weights.iter().position(|&weight| weight == UNIT) {
        Some(row) => (&data[row * stride..], 0, &[UNIT / 2; 2][..]),
        None => (data, stride, weights),
    };
    let end =
        stride.checked_mul(weights.len().saturating_sub(1)).and_then(|last| last.checked_add(out.len()));
    assert!(!weights.is_empty() && end.is_some_and(|end| end <= data.len()));
    if weights.iter().sum::<i16>() == LOBED_UNIT {
        dispatch!(blend::<true>(data, stride, weights, ahead, out))
    } else {
        dispatch!(blend::<false>(data, stride, weights, ahead, out))
    }
}

/// The horizontal pass: one byte for each window over a line that [`blend`] made.
pub(super) fn reduce(line: &[i16], windows: &Windows, ahead: Ahead, out: &mut [u8]) {
    assert!(windows.reach() <= line.len() && windows.starts().len() == out.len() && !windows.is_for_pixels());
    dispatch!(reduce(line, windows, ahead, out))
}

/// The horizontal pass over four-sample pixels: a plane for each of their first three samples.
pub(super) fn reduce_pixels(line: &[i16], windows: &Windows, ahead: Ahead, out: [&mut [u8]; 3]) {
    assert!(windows.reach() <= line.len() && windows.is_for_pixels());
    assert!(out.iter().all(|out| out.len() == windows.starts().len()));
    dispatch!(reduce_pixels(line, windows, ahead, out))
}

/// One output plane from three input planes: a row of a colour matrix.
pub(super) fn mix(planes: [&[u8]; 3], mix: Mix, out: &mut [u8]) {
    assert!(planes.iter().all(|plane| plane.len() >= out.len()));
    dispatch!(mix(planes, mix, out))
}

/// Luma from four-byte pixels. The weights, one for each byte, add up to [`UNIT`].
pub(super) fn luma(pixels: &[u8], weights: [u8; 4], out: &mut [u8]) {
    assert!(pixels.len() / 4 >= out.len());
    dispatch!(luma(pixels, weights, out))
}

/// Writes the columns of a tight plane `width` across as rows that are `stride` apart.
pub(super) fn transpose(plane: &[u8], width: usize, out: &mut [u8], stride: usize) {
    let height = plane.len() / width;
    let end = stride.checked_mul(width - 1).and_then(|last| last.checked_add(height));
    assert!(end.is_some_and(|end| end <= out.len()));
    dispatch!(transpose(plane, width, out, stride))
}

/// Sums the diagonal detail of a square plane by cell. Text and texture have much of it, while gradients
/// and the straight edges of a user interface have none. `plane` must go on for one byte more.
pub(super) fn detail(plane: &[u8], grid: &mut DetailGrid) {
    assert!(plane.len() > DETAIL_SIDE * DETAIL_SIDE);
    dispatch!(detail(plane, grid))
}

/// Runs plain code that is inlined into it with the widest vectors that the processor has. No result changes.
pub(super) fn widest(work: impl FnOnce()) {
    #[cfg(target_arch = "x86_64")]
    if std::arch::is_x86_feature_detected!("avx2") {
        // SAFETY: the processor has AVX2.
        return unsafe { avx2::widest(work) };
    }
    work();
}

/// Starts loading the cache line at `address`, which need not be valid.
#[inline(always)]
pub(crate) fn prefetch(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a hint that never faults; SSE is part of x86-64.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a hint that never faults.
    unsafe {
        std::arch::asm!("prfm pldl2keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}
