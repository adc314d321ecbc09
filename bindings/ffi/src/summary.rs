//! Intervals, best frames and the summary of a recording.

use framescore::{BestFrame, Image, Interval, Motion, Summary};

use crate::nanos;

#[derive(uniffi::Record)]
pub struct NativeInterval {
    pub kind: String,
    pub start: i64,
    pub end: i64,
    pub parts: i32,
    pub covered: i64,
    pub longest: i64,
}

impl From<Interval> for NativeInterval {
    fn from(interval: Interval) -> Self {
        Self {
            kind: interval.kind.to_string(),
            start: nanos(interval.start),
            end: nanos(interval.end),
            parts: interval.parts as i32,
            covered: nanos(interval.covered),
            longest: nanos(interval.longest),
        }
    }
}

#[derive(uniffi::Record)]
pub struct NativeMotion {
    pub fps: Option<f64>,
    pub freezes: Vec<NativeInterval>,
    pub idle: Vec<NativeInterval>,
    pub frozen: i64,
    pub flashes: i64,
    pub flickers: i64,
}

impl From<Motion> for NativeMotion {
    fn from(motion: Motion) -> Self {
        Self {
            fps: motion.fps,
            freezes: motion.freezes.into_iter().map(Into::into).collect(),
            idle: motion.idle.into_iter().map(Into::into).collect(),
            frozen: nanos(motion.frozen),
            flashes: motion.flashes as i64,
            flickers: motion.flickers as i64,
        }
    }
}

#[derive(uniffi::Record)]
pub struct NativeBestFrame {
    pub sequence: i64,
    pub timestamp: i64,
    pub quality: f32,
}

impl From<BestFrame> for NativeBestFrame {
    fn from(frame: BestFrame) -> Self {
        Self { sequence: frame.sequence as i64, timestamp: nanos(frame.timestamp), quality: frame.quality }
    }
}

#[derive(uniffi::Record)]
pub struct NativeQualitySpread {
    pub min: f32,
    pub p10: f32,
    pub p50: f32,
    pub p90: f32,
    pub max: f32,
    pub mean: f32,
}

#[derive(uniffi::Record)]
pub struct NativeSizeChange {
    pub start: i64,
    pub width: i32,
    pub height: i32,
    pub parts: i32,
}

#[derive(uniffi::Record)]
pub struct NativeSummary {
    pub frames: i64,
    pub duration: i64,
    pub quality: Option<NativeQualitySpread>,
    pub blur_time: i64,
    pub noise_time: i64,
    pub compression_time: i64,
    pub underexposure_time: i64,
    pub overexposure_time: i64,
    pub intervals: Vec<NativeInterval>,
    pub best: Vec<NativeBestFrame>,
    pub model_version: Option<String>,
    pub sizes: Vec<NativeSizeChange>,
    pub motion: Option<NativeMotion>,
    pub content: String,
    /// Opaque, for `check_limits`.
    pub evidence: String,
}

impl From<Summary> for NativeSummary {
    fn from(summary: Summary) -> Self {
        let sizes = summary.sizes.iter().map(|size| NativeSizeChange {
            start: nanos(size.start),
            width: size.width as i32,
            height: size.height as i32,
            parts: size.parts as i32,
        });
        Self {
            frames: summary.frames as i64,
            duration: nanos(summary.duration),
            quality: summary.quality.map(|q| NativeQualitySpread {
                min: q.min,
                p10: q.p10,
                p50: q.p50,
                p90: q.p90,
                max: q.max,
                mean: q.mean,
            }),
            blur_time: nanos(summary.defects.blur),
            noise_time: nanos(summary.defects.noise),
            compression_time: nanos(summary.defects.compression),
            underexposure_time: nanos(summary.defects.underexposure),
            overexposure_time: nanos(summary.defects.overexposure),
            best: summary.best.into_iter().map(Into::into).collect(),
            sizes: sizes.collect(),
            evidence: serde_json::to_string(&summary.evidence).unwrap_or_default(),
            content: summary.content.to_string(),
            model_version: summary.model_version,
            motion: summary.motion.map(Into::into),
            intervals: summary.intervals.into_iter().map(Into::into).collect(),
        }
    }
}

/// Tight, opaque RGBA, as both `Bitmap` and `CGImage` take it.
#[derive(uniffi::Record)]
pub struct NativeImage {
    pub width: i32,
    pub height: i32,
    pub rgba: Vec<u8>,
}

impl From<Image> for NativeImage {
    fn from(image: Image) -> Self {
        let rgba =
            image.rgb.as_chunks().0.iter().flat_map(|&[red, green, blue]| [red, green, blue, 255]).collect();
        Self { width: image.width as i32, height: image.height as i32, rgba }
    }
}
