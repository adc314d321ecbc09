//! The loop that compares two signatures. Left to itself, the compiler takes only eight samples at a time.

/// Sizes of a difference in one sample, in 8-bit levels.
#[derive(Clone, Copy, Debug)]
pub(super) struct Levels {
    /// Rounding stays within this.
    pub faint: u8,
    /// Dither and a good encoder stay within this.
    pub noise: u8,
    /// A starved encoder often passes this when it refreshes a picture.
    pub plain: u8,
    /// It seldom passes this.
    pub strong: u8,
}

impl Levels {
    pub fn new(sensitivity: f32) -> Self {
        let [faint, noise, plain, strong] = [1.0, 3.0, 12.0, 24.0]
            .map(|levels: f32| (levels * (1.0 - 2.0 * sensitivity).exp2()).round() as u8);
        Self { faint, noise, plain, strong }
    }
}

/// Beyond this a difference adds no energy, so that a few digits of a clock do not outweigh a moving face.
const CEILING: u8 = 48;
/// The most samples in one call, so that a vector's counts fit its bytes.
pub(super) const MOST: usize = 2048;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Counts {
    /// The samples that differ by more than each of the [`Levels`].
    pub counts: [u32; 4],
    /// The sum of the squares of what exceeds rounding.
    pub energy: u32,
    pub peak: u8,
}

impl Counts {
    /// Of at most [`MOST`] samples.
    pub fn of(now: &[u8], before: &[u8], levels: Levels) -> Self {
        let levels = [levels.faint, levels.noise, levels.plain, levels.strong];
        let (mut counts, done) = vector::counts(now, before, levels);
        for (now, before) in now[done..].iter().zip(&before[done..]) {
            let difference = now.abs_diff(*before);
            (0..4).for_each(|at| counts.counts[at] += u32::from(difference > levels[at]));
            counts.energy += u32::from(difference.saturating_sub(levels[0]).min(CEILING)).pow(2);
            counts.peak = counts.peak.max(difference);
        }
        counts
    }
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod vector {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    use super::{CEILING, Counts};

    /// Also returns how many samples it took.
    pub fn counts(now: &[u8], before: &[u8], levels: [u8; 4]) -> (Counts, usize) {
        if is_x86_feature_detected!("avx2") {
            // SAFETY: the processor has AVX2.
            unsafe { avx2(now, before, levels) }
        } else {
            Default::default()
        }
    }

    #[target_feature(enable = "avx2")]
    fn avx2(now: &[u8], before: &[u8], levels: [u8; 4]) -> (Counts, usize) {
        let (zero, ceiling) = (_mm256_setzero_si256(), _mm256_set1_epi8(CEILING as i8));
        let levels: [__m256i; 4] = cast(levels.map(|level| [level; 32]));
        let (mut within, mut energy, mut peak, mut done) = ([zero; 4], zero, zero, 0);
        for (&now, &before) in now.as_chunks::<32>().0.iter().zip(before.as_chunks::<32>().0) {
            let (now, before) = (cast(now), cast(before));
            let difference = _mm256_sub_epi8(_mm256_max_epu8(now, before), _mm256_min_epu8(now, before));
            for (within, level) in within.iter_mut().zip(levels) {
                *within =
                    _mm256_sub_epi8(*within, _mm256_cmpeq_epi8(_mm256_subs_epu8(difference, level), zero));
            }
            let excess = _mm256_min_epu8(_mm256_subs_epu8(difference, levels[0]), ceiling);
            let squares = _mm256_madd_epi16(_mm256_maddubs_epi16(excess, excess), _mm256_set1_epi16(1));
            (energy, peak, done) =
                (_mm256_add_epi32(energy, squares), _mm256_max_epu8(peak, difference), done + 32);
        }
        let total = |lanes| cast::<__m256i, [u32; 8]>(lanes).iter().sum::<u32>();
        let mut counts = [done as u32; 4];
        for (count, within) in counts.iter_mut().zip(within) {
            *count -= total(_mm256_sad_epu8(within, zero));
        }
        let peak = cast::<_, [u8; 32]>(peak).into_iter().fold(0, u8::max);
        (Counts { counts, energy: total(energy), peak }, done)
    }
}

#[cfg(target_arch = "aarch64")]
#[allow(unsafe_code)]
mod vector {
    use std::arch::aarch64::*;

    use super::{CEILING, Counts};

    /// Also returns how many samples it took.
    pub fn counts(now: &[u8], before: &[u8], levels: [u8; 4]) -> (Counts, usize) {
        // SAFETY: NEON is part of the architecture, and each load is of a chunk of sixteen bytes.
        unsafe {
            let (levels, ceiling) = (levels.map(|level| vdupq_n_u8(level)), vdupq_n_u8(CEILING));
            let (mut counts, mut energy, mut peak) = ([vdupq_n_u8(0); 4], vdupq_n_u32(0), vdupq_n_u8(0));
            let pairs = now.as_chunks::<16>().0.iter().zip(before.as_chunks::<16>().0);
            let done = 16 * pairs.len();
            for (now, before) in pairs {
                let difference = vabdq_u8(vld1q_u8(now.as_ptr()), vld1q_u8(before.as_ptr()));
                for (count, level) in counts.iter_mut().zip(levels) {
                    *count = vsubq_u8(*count, vcgtq_u8(difference, level));
                }
                let excess = vminq_u8(vqsubq_u8(difference, levels[0]), ceiling);
                let low = vget_low_u8(excess);
                energy = vpadalq_u16(energy, vmlal_high_u8(vmull_u8(low, low), excess, excess));
                peak = vmaxq_u8(peak, difference);
            }
            let counts = counts.map(|count| vaddlvq_u8(count).into());
            (Counts { counts, energy: vaddvq_u32(energy), peak: vmaxvq_u8(peak) }, done)
        }
    }
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod vector {
    pub fn counts(_: &[u8], _: &[u8], _: [u8; 4]) -> (super::Counts, usize) {
        Default::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_counts_are_those_of_the_samples_one_by_one() {
        let mut dice = fastrand::Rng::with_seed(1);
        for round in 0..120 {
            let (len, levels) = (if round < 8 { MOST } else { dice.usize(..MOST) }, Levels::new(dice.f32()));
            let flips = [0, 7, 63, 255][round % 4];
            let now: Vec<u8> = (0..len).map(|_| if round < 4 { 255 } else { dice.u8(..) }).collect();
            let before: Vec<u8> =
                now.iter().map(|now| now ^ if round < 4 { flips } else { dice.u8(..=flips) }).collect();
            let differences = || now.iter().zip(&before).map(|(now, before)| now.abs_diff(*before));
            let over = |level| differences().filter(|&difference| difference > level).count() as u32;
            let excess =
                |difference| (i32::from(difference) - i32::from(levels.faint)).clamp(0, CEILING.into());
            let expected = Counts {
                counts: [levels.faint, levels.noise, levels.plain, levels.strong].map(over),
                energy: differences().map(|difference| excess(difference).pow(2) as u32).sum(),
                peak: differences().max().unwrap_or(0),
            };
            assert_eq!(Counts::of(&now, &before, levels), expected, "{len} samples");
        }
    }
}
