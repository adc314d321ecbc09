//! HDR to SDR, so that a model does not take HDR video for washed out. Formulas are from ITU-R BT.2100.

use std::sync::LazyLock;

use crate::{ColorSpace, Matrix, Transfer};

/// The level of paper white in HDR, from ITU-R BT.2408.
const WHITE_NITS: f32 = 203.0;
/// Light up to this share of paper white is kept as it is, and all above it is squeezed into the rest.
const KNEE: f32 = 0.8;
const BT2020_TO_BT709: [[f32; 3]; 3] =
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]];

/// A function on 0 to 1, tabulated.
struct Curve([f32; 1025]);

impl Curve {
    fn new(function: impl Fn(f32) -> f32) -> Self {
        Self(std::array::from_fn(|i| function(i as f32 / 1024.0)))
    }

    fn at(&self, x: f32) -> f32 {
        let position = x.clamp(0.0, 1.0) * 1024.0;
        let i = (position as usize).min(1023);
        self.0[i] + (self.0[i + 1] - self.0[i]) * (position - i as f32)
    }
}

static PQ_LIGHT: LazyLock<Curve> = LazyLock::new(|| {
    Curve::new(|signal| {
        let p = signal.powf(1.0 / 78.843_75);
        ((p - 0.835_937_5).max(0.0) / (18.851_563 - 18.6875 * p)).powf(1.0 / 0.159_301_76) * 10_000.0
            / WHITE_NITS
    })
});
static HLG_SCENE: LazyLock<Curve> = LazyLock::new(|| {
    Curve::new(|s| {
        if s <= 0.5 { s * s / 3.0 } else { (((s - 0.559_910_7) / 0.178_832_77).exp() + 0.284_668_92) / 12.0 }
    })
});
// These two are steep near zero, so they are indexed by the square root.
static HLG_GAIN: LazyLock<Curve> = LazyLock::new(|| Curve::new(|root| root.powf(0.4) * 1000.0 / WHITE_NITS));
static SDR_SIGNAL: LazyLock<Curve> = LazyLock::new(|| Curve::new(|root| root.powf(2.0 / 2.4) * 255.0));

/// Maps an HDR signal to an SDR one, both from 0 to 255.
pub(super) fn to_sdr(rgb: [f32; 3], color: ColorSpace) -> [f32; 3] {
    let mut light = if color.transfer == Transfer::Hlg {
        let [r, g, b] = rgb.map(|signal| HLG_SCENE.at(signal / 255.0));
        let gain = HLG_GAIN.at((0.2627 * r + 0.678 * g + 0.0593 * b).sqrt());
        [r * gain, g * gain, b * gain]
    } else {
        rgb.map(|signal| PQ_LIGHT.at(signal / 255.0))
    };
    if color.matrix == Matrix::Bt2020 {
        light = BT2020_TO_BT709.map(|[r, g, b]| (r * light[0] + g * light[1] + b * light[2]).max(0.0));
    }
    // One factor for all three channels keeps the hue.
    let peak = light[0].max(light[1]).max(light[2]);
    let over = (peak - KNEE) / (1.0 - KNEE);
    let scale = if over > 0.0 { (KNEE + (1.0 - KNEE) * over / (1.0 + over)) / peak } else { 1.0 };
    light.map(|light| SDR_SIGNAL.at((light * scale).sqrt()))
}
