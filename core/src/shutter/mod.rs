//! Auto-capture. `inspector` judges each frame, `hints` steadies what it finds, and `trigger` times the hold.

mod capture;
mod hints;
mod inspector;
mod palette;
mod subject;
#[cfg(test)]
mod tests;
mod trigger;

use std::time::Duration;

pub(crate) use capture::AutoCapture;

use crate::Defect;
use crate::system::choices;

choices! {
    /// What a [`Shutter`] expects to see.
    Preset {
        /// A document, all of whose writing must be legible.
        Page = "page",
        /// A face, whose surroundings may be soft or bright.
        Face = "face",
    }
}

/// Fires once, when the picture has stayed good for a while, and again only after a reset.
///
/// The default asks only that the whole frame be sharp and still. For a camera in a hand, start from
/// [`page`](Self::page) or [`face`](Self::face), which judge the frame's [subject](crate::Frame::with_subject).
///
/// Without a preset it ignores the subject, fires by the clock if frames stop, and is armed again at once by
/// a reset. With one, `submit` reads 450 to 900 more rows of each frame, and a reset waits for a new scene:
///
/// - For a page, sharp and well-lit frames must no longer match the one that was taken. Moving the camera by
///   over about an eighth of the picture is enough.
/// - For a face, the picture's colours must have changed too, so talking and gestures do not count.
/// - For both, one frame whose subject is [empty](crate::Region::EMPTY) is enough.
///
/// It never fires on a broken frame, or on a still.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shutter {
    /// How long the picture must stay good. Default: half a second.
    pub hold: Duration,
    /// The least quality that counts. Default: 0.5; with a preset, 0.
    pub min_quality: f32,
    /// The most blur that counts. Default: 0.4; with a preset, 1.
    pub max_blur: f32,
    /// How much the picture may change during the hold, as a mean difference from 0 to 1. Default: 0.02; with a
    /// preset, 1.
    pub max_motion: f32,
    /// Turns on the limits below, and makes a reset wait for a new scene. Default model only.
    pub preset: Option<Preset>,
    /// The share of the subject that may be out of focus. Default: 0.2.
    pub max_soft: f32,
    /// The share of the subject that glare may hide. Page: 0.005. Face: 0.08.
    pub max_glare: f32,
    /// From 0 to 1, the level that the brightest tenth of the subject must reach. Page: 0.28. Face: 0.22, and half
    /// as much again against the light.
    pub min_brightness: f32,
    /// How fast the subject may travel, tremor aside, in short sides of the picture a second. Page: 0.03.
    /// Face: 0.05.
    pub max_drift: f32,
}

impl Shutter {
    /// For a document: waits for good light, no glare, focus all over and no more than tremor.
    pub fn page() -> Self {
        Self {
            hold: Duration::from_millis(500),
            min_quality: 0.0,
            max_blur: 1.0,
            max_motion: 1.0,
            preset: Some(Preset::Page),
            max_soft: 0.2,
            max_glare: Defect::Glare.present_above(),
            min_brightness: 0.28,
            max_drift: 0.03,
        }
    }

    /// For a selfie: waits for a sharp, well-lit face. Without a subject it looks at the middle of the picture.
    pub fn face() -> Self {
        Self {
            preset: Some(Preset::Face),
            max_glare: 0.08,
            min_brightness: 0.22,
            max_drift: 0.05,
            ..Self::page()
        }
    }
}

impl Default for Shutter {
    fn default() -> Self {
        Self { min_quality: 0.5, max_blur: 0.4, max_motion: 0.02, preset: None, ..Self::page() }
    }
}

impl From<Preset> for Shutter {
    fn from(preset: Preset) -> Self {
        match preset {
            Preset::Page => Self::page(),
            Preset::Face => Self::face(),
        }
    }
}
