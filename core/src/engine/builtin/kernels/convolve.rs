//! Convolution, which is nearly all of the model's work. `rten_simd` compiles it for each instruction set.
//!
//! The sums of a few pixels and [`PANEL`] channels stay in registers while it goes through their windows. It reads
//! the source where it lies, through a table of offsets.

use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdOp};

use crate::engine::builtin::view::View;

/// The channels that are computed together. Each pixel of the target has room for a multiple of this.
pub(crate) const PANEL: usize = 16;

/// One weight for each of them, in one cache line.
#[repr(align(64))]
struct Weights([f32; PANEL]);

pub(crate) struct Convolve {
    /// Where each pixel's window starts.
    pixels: Vec<u32>,
    /// Where each run of neighbouring values lies in a window, from its start.
    runs: Vec<u32>,
    run_len: usize,
    /// For each panel its biases, and then its weights for each value of a window.
    weights: Vec<Weights>,
    depthwise: bool,
    /// No result is lower.
    pub floor: f32,
}

impl Convolve {
    /// `windows` is as [`View::windows`] gives it. `weight` takes an index into ONNX's `[channels, C, height, width]`.
    ///
    /// With `depthwise`, each channel reads only its own, so C is 1. The source's channels must then be next to each
    /// other, and fill whole panels.
    pub fn new(
        windows: &View,
        channels: usize,
        depthwise: bool,
        weight: impl Fn(usize) -> f32,
        bias: impl Fn(usize) -> f32,
    ) -> Self {
        let window = windows.pick(if depthwise { &[4, 5] } else { &[1, 4, 5] });
        let order = window.order();
        let (taps, stored) =
            (window.pick(&order).offsets(), View::row_major(0, &window.shape()).pick(&order).offsets());
        let mut weights = Vec::with_capacity(channels.div_ceil(PANEL) * (1 + taps.len()));
        for first in (0..channels).step_by(PANEL) {
            // The spare lanes of the last panel repeat the last channel.
            let panel: [_; PANEL] = std::array::from_fn(|lane| (first + lane).min(channels - 1));
            weights.push(Weights(panel.map(&bias)));
            weights.extend(
                stored.iter().map(|&tap| Weights(panel.map(|it| weight(it * taps.len() + tap as usize)))),
            );
        }
        let run_len = taps.iter().zip(0..).take_while(|&(&tap, at)| tap == at).count();
        Self {
            pixels: windows.pick(&[0, 2, 3]).offsets(),
            runs: taps.into_iter().step_by(run_len).collect(),
            run_len,
            weights,
            depthwise,
            floor: f32::NEG_INFINITY,
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.pixels[..]) + size_of_val(&self.runs[..]) + size_of_val(&self.weights[..])
    }

    /// The target is `[N, H, W, channels and spare lanes]`, with no gaps.
    pub fn run(&self, source: &[f32], target: &mut [f32]) {
        Call(self, source, target).dispatch();
    }

    /// A panel is `VECTORS` vectors wide.
    #[inline(always)]
    fn tiles<I: Isa, const PIXELS: usize, const VECTORS: usize, const DEPTHWISE: bool>(
        &self,
        isa: I,
        source: &[f32],
        target: &mut [f32],
    ) {
        let (simd, lanes) = (isa.f32(), PANEL / VECTORS);
        let panels = self.weights.chunks_exact(1 + self.runs.len() * self.run_len);
        let (width, floor) = (panels.len() * PANEL, simd.splat(self.floor));
        let last = self.runs.iter().max().map_or(0, |&last| last as usize);
        let reach = last + if DEPTHWISE { width } else { self.run_len };
        for (pixels, target) in self.pixels.chunks(PIXELS).zip(target.chunks_mut(PIXELS * width)) {
            // A short last tile repeats its last pixel.
            let mut windows = [source; PIXELS];
            for (at, window) in windows.iter_mut().enumerate() {
                *window = &source[pixels[at.min(pixels.len() - 1)] as usize..];
            }
            for (panel, first) in panels.clone().zip((0..).step_by(PANEL)) {
                let sums = sum::<I, PIXELS, VECTORS, DEPTHWISE>(isa, self, panel, windows, reach, first);
                for (pixel, sums) in sums.into_iter().enumerate() {
                    if pixel < pixels.len() {
                        let target = &mut target[pixel * width + first..][..PANEL];
                        for at in 0..VECTORS {
                            simd.store(simd.max(floor, sums[at]), &mut target[at * lanes..]);
                        }
                    }
                }
            }
        }
    }
}

/// One tile: for each window, the biases and products of the panel that starts at channel `first`.
// It gets its instruction set by being inlined.
#[inline(always)]
fn sum<I: Isa, const PIXELS: usize, const VECTORS: usize, const DEPTHWISE: bool>(
    isa: I,
    kernel: &Convolve,
    panel: &[Weights],
    mut windows: [&[f32]; PIXELS],
    reach: usize,
    first: usize,
) -> [[I::F32; VECTORS]; PIXELS] {
    let simd = isa.f32();
    // With windows of one length, one bounds check serves them all.
    for window in &mut windows {
        *window = &window[..reach];
    }
    let mut sums = [simd.load_many::<VECTORS>(&panel[0].0); PIXELS];
    let (len, mut rest) = (if DEPTHWISE { 1 } else { kernel.run_len }, &panel[1..]);
    for &start in &kernel.runs {
        let (start, weights) = (start as usize, &rest[..len]);
        rest = &rest[len..];
        let mut runs = windows;
        for run in &mut runs {
            *run = if DEPTHWISE { &run[start + first..][..PANEL] } else { &run[start..][..len] };
        }
        for tap in 0..len {
            let weights = simd.load_many::<VECTORS>(&weights[tap].0);
            for pixel in 0..PIXELS {
                let values = match DEPTHWISE {
                    true => simd.load_many(runs[pixel]),
                    false => [simd.splat(runs[pixel][tap]); VECTORS],
                };
                for at in 0..VECTORS {
                    sums[pixel][at] = simd.mul_add(weights[at], values[at], sums[pixel][at]);
                }
            }
        }
    }
    sums
}

pub(super) struct Call<'a>(pub &'a Convolve, pub &'a [f32], pub &'a mut [f32]);

impl SimdOp for Call<'_> {
    type Output = ();

    /// A tile has as many pixels as leave registers for the weights.
    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        const NARROW: usize = if cfg!(target_arch = "aarch64") { 6 } else { 2 };
        let Self(kernel, source, target) = self;
        match (isa.f32().len(), kernel.depthwise) {
            (4, false) => kernel.tiles::<I, NARROW, 4, false>(isa, source, target),
            (4, true) => kernel.tiles::<I, NARROW, 4, true>(isa, source, target),
            (8, false) => kernel.tiles::<I, 6, 2, false>(isa, source, target),
            (8, true) => kernel.tiles::<I, 6, 2, true>(isa, source, target),
            (16, false) => kernel.tiles::<I, 8, 1, false>(isa, source, target),
            (16, true) => kernel.tiles::<I, 8, 1, true>(isa, source, target),
            (lanes, _) => unreachable!("no instruction set has {lanes} lanes"),
        }
    }
}
