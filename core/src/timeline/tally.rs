//! How much of the recording was spent at each quality and with each defect.

use std::time::Duration;

use serde::Serialize;

use super::quantiles::Quantiles;
use crate::seconds::seconds;
use crate::{Defects, Score};

/// Quality over a recording, weighted by how long each frame stayed. Percentiles hold on any scale, to
/// within a hundredth of the time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct QualitySpread {
    /// The lowest, exactly.
    pub min: f32,
    /// A tenth of the time was worse.
    pub p10: f32,
    /// The median.
    pub p50: f32,
    /// A tenth of the time was better.
    pub p90: f32,
    /// The highest, exactly.
    pub max: f32,
    /// The mean, exactly.
    pub mean: f32,
}

/// The time during which each defect was [present](Defects::PRESENT), black and blank frames aside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct DefectTimes {
    #[serde(serialize_with = "seconds")]
    pub blur: Duration,
    #[serde(serialize_with = "seconds")]
    pub noise: Duration,
    #[serde(serialize_with = "seconds")]
    pub compression: Duration,
    #[serde(serialize_with = "seconds")]
    pub underexposure: Duration,
    #[serde(serialize_with = "seconds")]
    pub overexposure: Duration,
}

#[derive(Clone)]
pub(super) struct Tally {
    pub frames: u64,
    pub duration: Duration,
    defects: [Duration; 5],
    quantiles: Quantiles,
    extremes: Option<(f32, f32)>,
}

impl Tally {
    pub fn new() -> Self {
        let zero = Duration::ZERO;
        Self { frames: 0, duration: zero, defects: [zero; 5], quantiles: Quantiles::new(), extremes: None }
    }

    pub fn add(&mut self, score: &Score, empty: bool, held: Duration) {
        self.duration = self.duration.saturating_add(held);
        let levels = score.defects.filter(|_| !empty).unwrap_or_default().iter();
        for (time, _) in
            self.defects.iter_mut().zip(levels).filter(|(_, (_, level))| *level > Defects::PRESENT)
        {
            *time = time.saturating_add(held);
        }
        if let Some(quality) = score.quality {
            // The trace of weight makes stills, which take no time, count equally.
            self.quantiles.add(quality, held.as_secs_f64() + 1e-9);
            let (min, max) = self.extremes.unwrap_or((quality, quality));
            self.extremes = Some((min.min(quality), max.max(quality)));
        }
    }

    pub fn quality(&self) -> Option<QualitySpread> {
        let ((min, max), at) = (self.extremes?, |share| self.quantiles.at(share));
        Some(QualitySpread {
            min,
            p10: at(0.1)?,
            p50: at(0.5)?,
            p90: at(0.9)?,
            max,
            mean: self.quantiles.mean(),
        })
    }

    pub fn defects(&self) -> DefectTimes {
        let [blur, noise, compression, underexposure, overexposure] = self.defects;
        DefectTimes { blur, noise, compression, underexposure, overexposure }
    }
}
