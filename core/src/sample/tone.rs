//! HDR to SDR, so that a model does not take HDR video for washed out. Formulas are from ITU-R BT.2100.

use std::array::from_fn;
use std::ops::Range;
use std::sync::LazyLock;

use super::kernels;
use crate::frame::{Affine, Depth};
use crate::{ColorSpace, Matrix, Transfer};

/// The level of paper white in HDR, from ITU-R BT.2408.
const WHITE_NITS: f32 = 203.0;
/// The brightest light of each signal. HLG's is that of the standard's reference display.
const HLG_PEAK_NITS: f32 = 1000.0;
const PQ_PEAK_NITS: f32 = 10_000.0;
/// Light up to this share of paper white, which takes in a grey card, is kept as it is. All above it rolls off
/// towards the peak. Phones put a plain sky well above paper white, so a late knee would burn it out.
const KNEE: f32 = 0.2;
const BT2020_TO_BT709: [[f32; 3]; 3] =
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]];
/// Pixels that go through each stage together. Short loops over many let the processor overlap their square roots.
const RUN: usize = 256;
/// Entries of [`PQ_LIGHT`]: enough that the nearest will do.
const STEPS: usize = 2048;
/// Adding this leaves the nearest whole number in the low bits, which is much cheaper than a cast.
const ROUND: f32 = (1 << 23) as f32;

/// PQ's EOTF, in units of paper white.
static PQ_LIGHT: LazyLock<[f32; STEPS]> = LazyLock::new(|| {
    from_fn(|step| {
        let p = (step as f32 / (STEPS - 1) as f32).powf(1.0 / 78.843_75);
        ((p - 0.835_937_5).max(0.0) / (18.851_563 - 18.6875 * p)).powf(1.0 / 0.159_301_76) * PQ_PEAK_NITS
            / WHITE_NITS
    })
});

/// HLG's inverse OETF, with its exponential half as a polynomial that is within 0.07%.
#[inline(always)]
fn hlg_scene(signal: f32) -> f32 {
    let over = larger(signal - 0.5, 0.0);
    let square = over * over;
    let rise = fused(over, fused(square, 8.308_084, 2.070_082), 0.590_508);
    fused(square, rise, signal * signal * (1.0 / 3.0))
}

/// HLG's system gamma, as a polynomial in the fourth root that is within a sixth of a level.
#[inline(always)]
fn hlg_gain(luminance: f32) -> f32 {
    const PEAK: f32 = HLG_PEAK_NITS / WHITE_NITS;
    polynomial(luminance.sqrt().sqrt(), [-0.180_65 * PEAK, 1.117_543 * PEAK, 0.060_134 * PEAK])
}

/// Gamma 2.4, as a polynomial in the fourth root that is within a quarter of a level.
#[inline(always)]
fn sdr_level(light: f32) -> u8 {
    polynomial(smaller(light, 1.0).sqrt().sqrt(), [70.7718, -196.5864, 359.4658, 21.5815, ROUND]).to_bits()
        as u8
}

/// Turns HDR YUV, on the 8-bit scale, into SDR red, green and blue.
pub(super) struct ToneMap {
    to_signal: [Affine; 3],
    is_hlg: bool,
    gamut: [[f32; 3]; 3],
    /// The signal's brightest light, in units of paper white.
    top: f32,
}

impl ToneMap {
    pub fn new(color: ColorSpace, depth: Depth) -> Self {
        let is_hlg = color.transfer == Transfer::Hlg;
        let peak = if is_hlg { HLG_PEAK_NITS } else { PQ_PEAK_NITS };
        let same = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
        Self {
            to_signal: color.to_rgb(depth).map(|row| row.map(|weight| weight / 255.0)),
            is_hlg,
            gamut: if color.matrix == Matrix::Bt2020 { BT2020_TO_BT709 } else { same },
            top: peak / WHITE_NITS,
        }
    }

    /// All six planes have one length.
    pub fn apply(&self, yuv: [&[f32]; 3], mut rgb: [&mut [u8]; 3]) {
        let mut light = [[0.0; RUN]; 3];
        for run in runs(yuv[0].len()) {
            self.to_light(yuv.map(|plane| &plane[run.clone()]), &mut light);
            self.to_levels(&mut light, rgb.each_mut().map(|plane| &mut plane[run.clone()]));
        }
    }

    /// Replaces Y, U and V, which have one length, with red, green and blue.
    pub fn apply_in_place(&self, mut planes: [&mut [u8]; 3]) {
        kernels::widest(
            #[inline(always)]
            || {
                let mut light = [[0.0; RUN]; 3];
                for run in runs(planes[0].len()) {
                    let [y, u, v] = planes.each_mut().map(|plane| &mut plane[run.clone()]);
                    self.to_light([&*y, &*u, &*v], &mut light);
                    self.to_levels(&mut light, [y, u, v]);
                }
            },
        );
    }

    /// The scene's light for HLG, and the display's for PQ.
    #[inline(always)]
    fn to_light<T: Copy + Into<f32>>(&self, [y, u, v]: [&[T]; 3], light: &mut [[f32; RUN]; 3]) {
        let ([r, g, b], [red, green, blue]) = (&mut *light, self.to_signal);
        let (u, v) = (&u[..y.len()], &v[..y.len()]);
        for i in 0..y.len().min(RUN) {
            let [y, u, v] = [y[i].into(), u[i].into(), v[i].into()];
            // No matrix takes red from U, or blue from V.
            r[i] = unit(fused(v, red[2], fused(y, red[0], red[3])));
            g[i] = unit(fused(v, green[2], fused(u, green[1], fused(y, green[0], green[3]))));
            b[i] = unit(fused(u, blue[1], fused(y, blue[0], blue[3])));
        }
        for channel in light.each_mut().map(|channel| &mut channel[..y.len()]) {
            if self.is_hlg {
                channel.iter_mut().for_each(|value| *value = hlg_scene(*value));
            } else {
                let (table, step) = (&*PQ_LIGHT, |signal| fused(signal, (STEPS - 1) as f32, ROUND).to_bits());
                channel.iter_mut().for_each(|value| *value = table[step(*value) as usize % STEPS]);
            }
        }
    }

    #[inline(always)]
    fn to_levels(&self, light: &mut [[f32; RUN]; 3], out: [&mut [u8]; 3]) {
        let ([r, g, b], len, mut gain) = (&mut *light, out[0].len().min(RUN), [1.0; RUN]);
        for i in 0..if self.is_hlg { len } else { 0 } {
            gain[i] = hlg_gain(dot([0.2627, 0.678, 0.0593], [r[i], g[i], b[i]]));
        }
        let [red, green, blue] = self.gamut;
        for i in 0..len {
            let wide = [r[i], g[i], b[i]];
            (r[i], g[i], b[i]) = (dot(red, wide), dot(green, wide), dot(blue, wide));
        }
        for i in 0..len {
            // One factor for all three channels keeps the hue.
            gain[i] *= roll_off(larger(larger(larger(r[i], g[i]), b[i]) * gain[i], KNEE), self.top);
        }
        for (light, out) in light.iter().zip(out) {
            for ((out, light), gain) in out.iter_mut().zip(light).zip(&gain) {
                *out = sdr_level(larger(light * gain, 0.0));
            }
        }
    }
}

fn runs(len: usize) -> impl Iterator<Item = Range<usize>> {
    (0..len).step_by(RUN).map(move |start| start..len.min(start + RUN))
}

/// The factor that puts `light`, from the knee up, on Reinhard's curve. That leaves the knee without a bend,
/// and reaches white at `top`.
#[inline(always)]
fn roll_off(light: f32, top: f32) -> f32 {
    const ROOM: f32 = 1.0 - KNEE;
    let (over, per_top) = (light - KNEE, (ROOM / (top - KNEE)).powi(2));
    polynomial(over, [per_top, 1.0, KNEE * ROOM]) / ((ROOM + over) * light)
}

/// The highest power's coefficient comes first.
#[inline(always)]
fn polynomial<const N: usize>(x: f32, coefficients: [f32; N]) -> f32 {
    coefficients[1..].iter().fold(coefficients[0], |sum, &coefficient| fused(sum, x, coefficient))
}

#[inline(always)]
fn dot(weights: [f32; 3], values: [f32; 3]) -> f32 {
    fused(weights[2], values[2], fused(weights[1], values[1], weights[0] * values[0]))
}

/// `a * b + c`, in one instruction where every processor has it.
#[inline(always)]
fn fused(a: f32, b: f32, c: f32) -> f32 {
    if cfg!(target_arch = "aarch64") { a.mul_add(b, c) } else { a * b + c }
}

#[inline(always)]
fn unit(value: f32) -> f32 {
    smaller(larger(value, 0.0), 1.0)
}

// No value here is NaN, so these can be whichever form is one instruction.
#[inline(always)]
fn larger(a: f32, b: f32) -> f32 {
    if cfg!(target_arch = "aarch64") {
        a.max(b)
    } else if a > b {
        a
    } else {
        b
    }
}

#[inline(always)]
fn smaller(a: f32, b: f32) -> f32 {
    if cfg!(target_arch = "aarch64") {
        a.min(b)
    } else if a < b {
        a
    } else {
        b
    }
}
