//! How much two signatures differ.

/// Sizes of a difference in one sample, in 8-bit levels.
#[derive(Clone, Copy, Debug)]
pub(super) struct Levels {
    /// Rounding, dither and a good encoder stay within this.
    pub noise: u8,
    /// A starved encoder often passes this when it refreshes a picture.
    pub plain: u8,
    /// It seldom passes this.
    pub strong: u8,
}

impl Levels {
    pub fn new(sensitivity: f32) -> Self {
        let [noise, plain, strong] =
            [3.0, 12.0, 24.0].map(|levels: f32| (levels * (1.0 - 2.0 * sensitivity).exp2()).round() as u8);
        Self { noise, plain, strong }
    }
}

/// Beyond this a difference adds no energy, so that a few digits of a clock do not outweigh a moving face.
const CEILING: u8 = 48;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Difference {
    /// The samples that differ by more than each of the [`Levels`].
    pub changed: u32,
    pub plain: u32,
    pub strong: u32,
    /// The sum of the squares of what exceeds the noise.
    pub energy: u32,
    pub peak: u8,
    /// The first sample and the one after the last between which all that changed lie.
    pub bounds: (usize, usize),
}

impl Difference {
    pub fn between(now: &[u8], before: &[u8], levels: Levels) -> Self {
        let mut sum = Self::default();
        // Counts that fit a byte are what lets the compiler take sixteen samples at a time.
        const LANES: usize = 16;
        const CHUNK: usize = 28 * LANES;
        for (chunk, (now, before)) in now.chunks(CHUNK).zip(before.chunks(CHUNK)).enumerate() {
            if now == before {
                continue;
            }
            let (mut counts, mut energy, mut peak) = ([[0_u8; LANES]; 3], [0_u16; LANES], [0_u8; LANES]);
            let mut add = |lane: usize, difference: u8| {
                counts[0][lane] += u8::from(difference > levels.noise);
                counts[1][lane] += u8::from(difference > levels.plain);
                counts[2][lane] += u8::from(difference > levels.strong);
                let excess = u16::from(difference.saturating_sub(levels.noise).min(CEILING));
                energy[lane] += excess * excess;
                peak[lane] = peak[lane].max(difference);
            };
            let len = now.len();
            let ((now, now_rest), (before, before_rest)) =
                (now.as_chunks::<LANES>(), before.as_chunks::<LANES>());
            for (now, before) in now.iter().zip(before) {
                (0..LANES).for_each(|lane| add(lane, now[lane].abs_diff(before[lane])));
            }
            now_rest.iter().zip(before_rest).enumerate().for_each(|(lane, (a, b))| add(lane, a.abs_diff(*b)));
            let total = |lanes: &[u8; LANES]| lanes.iter().map(|&count| u32::from(count)).sum::<u32>();
            let (changed, start) = (total(&counts[0]), chunk * CHUNK);
            if changed > 0 {
                sum.bounds = (if sum.changed == 0 { start } else { sum.bounds.0 }, start + len);
            }
            sum.changed += changed;
            sum.plain += total(&counts[1]);
            sum.strong += total(&counts[2]);
            sum.energy += energy.iter().map(|&energy| u32::from(energy)).sum::<u32>();
            sum.peak = peak.iter().fold(sum.peak, |most, &peak| most.max(peak));
        }
        sum
    }

    /// Whether large differences are too common to be an encoder's errors, which thin out quickly with size.
    pub fn is_bold(&self) -> bool {
        self.strong > 0 && 5 * self.strong >= self.plain
    }

    /// The level that the largest of this many errors is unlikely to pass: it grows with their logarithm.
    pub fn beyond_errors(&self, levels: Levels) -> u8 {
        (f32::from(levels.plain) * (0.6 + 0.36 * (self.changed as f32).ln_1p())) as u8
    }
}

/// The largest difference in one sample.
pub(super) fn peak(now: &[u8], before: &[u8]) -> u8 {
    now.iter().zip(before).fold(0, |most, (now, before)| now.abs_diff(*before).max(most))
}

/// From 0 to 1: how far the lit samples agree on growing brighter or darker. A lamp moves them all, while
/// scrolling text, which can also swing the mean of the sampled rows, leaves its ground as it was.
pub(super) fn relit(now: &[u8], before: &[u8]) -> f32 {
    const LIT: u8 = 24;
    let step = (now.len() / 400) | 1;
    let pairs =
        now.iter().step_by(step).zip(before.iter().step_by(step)).filter(|pair| *pair.0.min(pair.1) > LIT);
    let (lit, lead) =
        pairs.fold((0, 0), |(lit, lead), (now, before)| (lit + 1, lead + now.cmp(before) as i32));
    lead.abs() as f32 / lit.max(40) as f32
}
