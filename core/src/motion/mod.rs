//! How much the picture changed, and what that means. Nothing else compares one frame with another over time.
//!
//! `diff/` boils each frame down to how it differs from the one before, and says whether that is activity. `track/`
//! finds the picture rate, freezes, flashes and flicker, by rules that depend on the `content.rs`. A `miniature.rs`
//! tells scenes apart, and `travel/` follows a subject for the shutter.

mod content;
mod diff;
mod event;
mod miniature;
mod track;
pub(crate) mod travel;

use std::time::Duration;

pub use content::Content;
pub(crate) use content::ContentGuess;
pub(crate) use diff::{Differ, FrameDiff, mean_difference};
pub use event::{MotionEvent, MotionKind};
pub(crate) use miniature::{Ignored, Miniature};
pub(crate) use track::Tracker;

/// The longest that a frame waits before the scoring thread is woken to hear of it.
pub(crate) const LATENCY: Duration = Duration::from_millis(200);

/// How [`Options::motion`](crate::Options::motion) judges.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MotionOptions {
    /// From 0 to 1. At 1 a change half as strong is noticed as at the default of 0.5, which suits a screen
    /// that has not been through an encoder. At 0 it must be twice as strong, which suits a grainy camera.
    pub sensitivity: f32,
    /// The shortest freeze. Default: 0.2 seconds.
    pub min_freeze: Duration,
    /// The shortest idle stretch. Default: 2 seconds.
    pub min_idle: Duration,
}

impl Default for MotionOptions {
    fn default() -> Self {
        Self { sensitivity: 0.5, min_freeze: Duration::from_millis(200), min_idle: Duration::from_secs(2) }
    }
}
