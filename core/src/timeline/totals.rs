//! How much of the recording was spent at each quality and with each defect.

use std::time::Duration;

use super::quantiles::Quantiles;
use super::{BestFrame, QualitySpread};
use crate::{Defects, Score};

#[derive(Clone)]
pub(super) struct Totals {
    pub frames: u64,
    pub failed: u64,
    pub duration: Duration,
    /// The first scored frame of the lowest quality.
    pub lowest: Option<BestFrame>,
    defects: [Duration; 5],
    quantiles: Quantiles,
    extremes: Option<(f32, f32)>,
}

impl Totals {
    pub fn new() -> Self {
        let (zero, quantiles) = (Duration::ZERO, Quantiles::new());
        Self {
            frames: 0,
            failed: 0,
            duration: zero,
            lowest: None,
            defects: [zero; 5],
            quantiles,
            extremes: None,
        }
    }

    pub fn count(&mut self, score: &Score) {
        self.frames += 1;
        let lower =
            BestFrame::of(score).filter(|new| self.lowest.is_none_or(|old| new.quality < old.quality));
        self.lowest = lower.or(self.lowest);
    }

    pub fn add(&mut self, quality: Option<f32>, defects: Option<Defects>, held: Duration) {
        self.duration = self.duration.saturating_add(held);
        let levels = self.defects.iter_mut().zip(defects.unwrap_or_default().iter());
        for (time, _) in levels.filter(|(_, (_, level))| *level > Defects::PRESENT) {
            *time = time.saturating_add(held);
        }
        if let Some(quality) = quality {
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

    pub fn defects(&self) -> Defects<Duration> {
        Defects::new(self.defects)
    }
}
