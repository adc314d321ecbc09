//! The one loop that reads the caller's pixels: the mean of each run of eight along a row.
//!
//! Memory sets its pace, so SSE2 serves as well as AVX2 would, and needs no dispatch.

/// Pixels in a run.
pub(super) const RUN: usize = 8;

/// Which bytes of a pixel count towards its brightness, repeated to fill a vector.
pub(super) type Mask = [u8; 16];

/// Fills `out`, which has `columns` places a row, from rows `pitch` bytes apart with pixels of `BYTES` bytes.
pub(super) fn means<const BYTES: usize>(
    rows: &[u8],
    pitch: usize,
    mask: &Mask,
    columns: usize,
    out: &mut [u8],
) {
    let counted = RUN * mask[..BYTES].iter().filter(|&&byte| byte != 0).count();
    let scale = (1_usize << 15).div_ceil(counted) as i16;
    if BYTES == 3 || columns < 8 || !vector::means::<BYTES>(rows, pitch, mask, scale, columns, out) {
        for (y, out) in out.chunks_exact_mut(columns).enumerate() {
            scalar::<BYTES>(&rows[y * pitch..], mask, scale, out);
        }
    }
}

/// Fills `out` from ten bits in the low end of sixteen.
pub(super) fn means_of_low_bits(row: &[u8], out: &mut [u8]) {
    for (out, run) in out.iter_mut().zip(row.as_chunks::<{ 2 * RUN }>().0) {
        let sum: u16 = run.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair) & 1023).sum();
        *out = (sum >> 5) as u8;
    }
}

fn scalar<const BYTES: usize>(row: &[u8], mask: &Mask, scale: i16, out: &mut [u8]) {
    for (out, run) in out.iter_mut().zip(row.chunks_exact(RUN * BYTES)) {
        let sum: u32 = run.iter().enumerate().map(|(at, byte)| u32::from(byte & mask[at % BYTES])).sum();
        *out = ((sum * scale as u32) >> 15) as u8;
    }
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[allow(unsafe_code)]
mod vector {
    use super::{Mask, RUN};
    use crate::sample::prefetch;

    /// Rows that are read side by side. Memory serves several pages at once sooner than one after another.
    const BAND: usize = 8;

    /// There are eight columns or more. Returns whether this processor has a way to fill them.
    pub fn means<const BYTES: usize>(
        rows: &[u8],
        pitch: usize,
        mask: &Mask,
        scale: i16,
        columns: usize,
        out: &mut [u8],
    ) -> bool {
        let count = out.len() / columns;
        for top in (0..count).step_by(BAND) {
            let band = top..count.min(top + BAND);
            let ahead = if band.end < count { BAND.wrapping_mul(pitch) } else { 0 };
            band.clone().for_each(|y| prefetch(rows[y * pitch..].as_ptr().wrapping_add(ahead)));
            // The last eight overlap those before them.
            for x in (0..columns.div_ceil(8)).map(|eight| (columns - 8).min(8 * eight)) {
                for y in band.clone() {
                    let block = rows[y * pitch + x * RUN * BYTES..][..64 * BYTES].as_ptr();
                    (1..=BYTES)
                        .for_each(|line| prefetch(block.wrapping_add(ahead).wrapping_add(64 * line - 1)));
                    // SAFETY: SSE2 and NEON are part of their architectures, and `block` has `64 * BYTES` bytes.
                    let means = unsafe { eight::<BYTES>(block, mask, scale) };
                    out[y * columns + x..][..8].copy_from_slice(&means);
                }
            }
        }
        true
    }

    /// # Safety
    /// `block` must have `64 * BYTES` readable bytes, and `BYTES` must be 1, 2 or 4.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    unsafe fn eight<const BYTES: usize>(block: *const u8, mask: &Mask, scale: i16) -> [u8; 8] {
        use std::arch::x86_64::*;
        // SAFETY: the last vector read is number `4 * BYTES - 1`, which ends with the block.
        unsafe {
            let mask = _mm_loadu_si128(mask.as_ptr().cast());
            let halves = |vector: usize| {
                let bytes = _mm_loadu_si128(block.add(16 * vector).cast());
                _mm_sad_epu8(if BYTES == 1 { bytes } else { _mm_and_si128(bytes, mask) }, _mm_setzero_si128())
            };
            let run = |run: usize| match BYTES {
                2 => halves(run),
                _ => _mm_add_epi32(halves(2 * run), halves(2 * run + 1)),
            };
            let pair = |pair: usize| {
                if BYTES == 1 {
                    return halves(pair);
                }
                let (a, b) = (run(2 * pair), run(2 * pair + 1));
                _mm_add_epi32(_mm_unpacklo_epi64(a, b), _mm_unpackhi_epi64(a, b))
            };
            let sums = _mm_packs_epi32(_mm_packs_epi32(pair(0), pair(1)), _mm_packs_epi32(pair(2), pair(3)));
            let means = _mm_mulhi_epu16(sums, _mm_set1_epi16(2 * scale));
            _mm_cvtsi128_si64(_mm_packus_epi16(means, means)).to_le_bytes()
        }
    }

    /// # Safety
    /// `block` must have `64 * BYTES` readable bytes, and `BYTES` must be 1, 2 or 4.
    #[cfg(target_arch = "aarch64")]
    #[inline(always)]
    unsafe fn eight<const BYTES: usize>(block: *const u8, mask: &Mask, scale: i16) -> [u8; 8] {
        use std::arch::aarch64::*;
        // SAFETY: the last vector read is number `4 * BYTES - 1`, which ends with the block.
        unsafe {
            let mask = vld1q_u8(mask.as_ptr());
            let load = |vector: usize| vandq_u8(vld1q_u8(block.add(16 * vector)), mask);
            let run = |run: usize| match BYTES {
                2 => vpaddlq_u8(load(run)),
                _ => vpadalq_u8(vpaddlq_u8(load(2 * run)), load(2 * run + 1)),
            };
            let pair = |pair: usize| match BYTES {
                1 => vpaddlq_u8(load(pair)),
                _ => vpaddq_u16(run(2 * pair), run(2 * pair + 1)),
            };
            let sums = vpaddq_u16(vpaddq_u16(pair(0), pair(1)), vpaddq_u16(pair(2), pair(3)));
            let means = vqmovun_s16(vqdmulhq_n_s16(vreinterpretq_s16_u16(sums), scale));
            vget_lane_u64::<0>(vreinterpret_u64_u8(means)).to_le_bytes()
        }
    }
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod vector {
    pub fn means<const BYTES: usize>(
        _: &[u8],
        _: usize,
        _: &super::Mask,
        _: i16,
        _: usize,
        _: &mut [u8],
    ) -> bool {
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check<const BYTES: usize>(pixel: [u8; BYTES], dice: &mut fastrand::Rng) {
        let (columns, count, white) = (dice.usize(1..70), dice.usize(1..20), dice.u8(..4) == 0);
        let (len, padding) = (columns * RUN * BYTES, dice.usize(..99));
        let rows: Vec<u8> =
            (padding..count * (len + padding)).map(|_| if white { 255 } else { dice.u8(..) }).collect();
        let mut out = vec![0; columns * count];
        means::<BYTES>(&rows, len + padding, &std::array::from_fn(|at| pixel[at % BYTES]), columns, &mut out);
        let runs = rows.chunks(len + padding).flat_map(|row| row[..len].chunks(RUN * BYTES));
        for (&mean, run) in out.iter().zip(runs) {
            let counted: Vec<_> = run.iter().zip(pixel.iter().cycle()).filter(|pair| *pair.1 != 0).collect();
            let exact = counted.iter().map(|pair| f64::from(*pair.0)).sum::<f64>() / counted.len() as f64;
            assert!((-0.2..1.0).contains(&(exact - f64::from(mean))), "{pixel:?}: {mean} for {exact}");
        }
    }

    #[test]
    fn each_run_gives_the_mean_of_the_bytes_that_count() {
        let mut dice = fastrand::Rng::with_seed(1);
        for _ in 0..60 {
            check([255], &mut dice);
            check([0, 255], &mut dice);
            check([255; 3], &mut dice);
            check([255, 255, 255, 0], &mut dice);
        }
    }
}
