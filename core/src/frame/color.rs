//! What YUV samples mean.

use super::Depth;

/// The matrix that made YUV from RGB.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Matrix {
    /// Standard-definition video, JPEG and Android cameras.
    Bt601,
    /// High-definition video.
    #[default]
    Bt709,
    /// Ultra-high-definition and HDR video.
    Bt2020,
}

/// Which sample values are black and white.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Range {
    /// Luma 16 to 235, also called video range.
    #[default]
    Limited,
    /// Luma 0 to 255.
    Full,
}

/// How samples encode light. HDR is tone-mapped to SDR before a model sees it.
///
/// BT.2020's primaries become BT.709's. Light up to a fifth of paper white (203 nits) is kept as it is, and
/// all above rolls off to white at the signal's peak: 1,000 nits for HLG and 10,000 for PQ. Paper white
/// becomes about level 208, so a brighter sky keeps its shading.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Transfer {
    /// Ordinary gamma: sRGB, BT.601 or BT.709.
    #[default]
    Sdr,
    /// Hybrid log-gamma.
    Hlg,
    /// The perceptual quantiser of HDR10.
    Pq,
}

/// The colour space of a YUV frame; RGB and grey frames ignore it. The default is limited-range BT.709.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ColorSpace {
    /// The matrix.
    pub matrix: Matrix,
    /// The range.
    pub range: Range,
    /// The transfer function.
    pub transfer: Transfer,
}

/// Three weights and an offset.
pub(crate) type Affine = [f32; 4];

impl ColorSpace {
    /// An SDR colour space.
    pub const fn new(matrix: Matrix, range: Range) -> Self {
        Self { matrix, range, transfer: Transfer::Sdr }
    }

    /// The same matrix and range with another transfer function.
    #[must_use]
    pub const fn with_transfer(self, transfer: Transfer) -> Self {
        Self { transfer, ..self }
    }

    /// Red, green and blue (0 to 255) from Y, U and V on the 8-bit scale (10-bit codes divided by four).
    pub(crate) fn to_rgb(self, depth: Depth) -> [Affine; 3] {
        let (kr, kb): (f32, f32) = match self.matrix {
            Matrix::Bt601 => (0.299, 0.114),
            Matrix::Bt709 => (0.2126, 0.0722),
            Matrix::Bt2020 => (0.2627, 0.0593),
        };
        let kg = 1.0 - kr - kb;
        let (black, luma, chroma) = match (self.range, depth) {
            (Range::Limited, _) => (16.0, 255.0 / 219.0, 255.0 / 224.0),
            (Range::Full, Depth::TenHigh | Depth::TenLow) => (0.0, 1020.0 / 1023.0, 1020.0 / 1023.0),
            (Range::Full, _) => (0.0, 1.0, 1.0),
        };
        let (vr, ub) = (2.0 * (1.0 - kr) * chroma, 2.0 * (1.0 - kb) * chroma);
        [(0.0, vr), (-ub * kb / kg, -vr * kr / kg), (ub, 0.0)]
            .map(|(u, v)| [luma, u, v, -luma * black - 128.0 * (u + v)])
    }
}
