//! Whether a recording is smooth, where it froze and where nothing happened.
//!
//! `glance/` runs on the capture thread and boils each frame down to how it differs from the one before.
//! `track/` runs beside the timeline and turns those glances into events and a summary.

mod glance;
mod report;
mod track;

use std::time::Duration;

pub(crate) use glance::{Glance, Glancer};
pub use report::{Motion, MotionEvent, MotionKind, Stretch};
pub(crate) use track::{Activity, Pulse, Tracker};

/// The longest that a glance waits before the scoring thread is woken to hear of it.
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
