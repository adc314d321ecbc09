//! What the default model finds wrong with a frame.

use serde::Serialize;

use crate::system::choices;

choices! {
    /// A kind of fault that the default model looks for: five of the whole picture, then three of a part.
    Defect {
        /// Out of focus, shaken or upscaled.
        Blur = "blur",
        /// Sensor grain.
        Noise = "noise",
        /// Blocks, ringing and smearing from an encoder.
        Compression = "compression",
        /// Too dark.
        Underexposure = "underexposure",
        /// Too bright.
        Overexposure = "overexposure",
        /// Over 40% of the picture is [soft](crate::Areas::soft).
        Soft = "soft",
        /// Over 0.5% of it is under [glare](crate::Areas::glare).
        Glare = "glare",
        /// Over 8% of it is [broken](crate::Areas::broken).
        Broken = "broken",
    }
}

impl Defect {
    /// Many good pictures have a soft part, while a little glare already hides words.
    pub(crate) fn present_above(self) -> f32 {
        match self {
            Self::Soft => 0.4,
            Self::Glare => 0.005,
            Self::Broken => 0.08,
            _ => Defects::PRESENT,
        }
    }
}

/// Something for each defect of the whole picture. In a score it is the level, from 0 (absent) to 1 (severe).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Defects<T = f32> {
    /// See [`Defect::Blur`].
    pub blur: T,
    /// See [`Defect::Noise`].
    pub noise: T,
    /// See [`Defect::Compression`].
    pub compression: T,
    /// See [`Defect::Underexposure`].
    pub underexposure: T,
    /// See [`Defect::Overexposure`].
    pub overexposure: T,
}

impl<T: Copy> Defects<T> {
    /// Each defect with its value, in the order of [`Defect::ALL`].
    pub fn iter(&self) -> impl Iterator<Item = (Defect, T)> + use<T> {
        let values = [self.blur, self.noise, self.compression, self.underexposure, self.overexposure];
        Defect::ALL.iter().copied().zip(values)
    }

    pub(crate) fn new([blur, noise, compression, underexposure, overexposure]: [T; 5]) -> Self {
        Self { blur, noise, compression, underexposure, overexposure }
    }
}

impl Defects {
    /// Above this level a defect counts as present.
    pub const PRESENT: f32 = 0.5;

    /// The worst that is present.
    pub(crate) fn worst(&self) -> Option<Defect> {
        let (defect, level) = self.iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
        (level > Self::PRESENT).then_some(defect)
    }
}
