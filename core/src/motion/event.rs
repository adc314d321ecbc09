//! What is said about motion as it happens.

use std::time::Duration;

use serde::Serialize;

use crate::system::choices;
use crate::time::seconds;

choices! {
    /// What a [`MotionEvent`] tells of.
    MotionKind {
        /// The picture has been frozen since `start`. Of a camera this is known within a second, and of a screen only once
        /// it has jumped on.
        FreezeStarted = "freeze_started",
        /// The freeze ran from `start` to `end`.
        Freeze = "freeze",
        /// Nothing has happened since `start`; `end` is when that had lasted long enough.
        IdleStarted = "idle_started",
        /// The idle stretch ran from `start` to `end`. If they are equal it is withdrawn: it turned out to be a
        /// freeze.
        IdleEnded = "idle_ended",
        /// The picture rate from `start` to `end`, about once a second while the picture moves. One without
        /// `fps` says that it has come to rest.
        Rate = "rate",
        /// The upright picture is `width`×`height` from `start` on.
        Resized = "resized",
        /// A black or broken picture showed from `start` to `end`. It is reported a second afterwards.
        Flash = "flash",
        /// The brightness flickered from `start` to `end`. It is reported a second afterwards.
        Flicker = "flicker",
    }
}

/// Something about motion, as it becomes known.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MotionEvent {
    /// What it tells of.
    pub kind: MotionKind,
    /// When that began.
    #[serde(rename = "start_s", with = "seconds")]
    pub start: Duration,
    /// When that ended.
    #[serde(rename = "end_s", with = "seconds")]
    pub end: Duration,
    /// For [`MotionKind::Rate`]: different pictures a second.
    pub fps: Option<f64>,
    /// For [`MotionKind::Resized`]: the new width.
    pub width: Option<u32>,
    /// For [`MotionKind::Resized`]: the new height.
    pub height: Option<u32>,
}

impl MotionEvent {
    pub(crate) fn new(kind: MotionKind, start: Duration, end: Duration) -> Self {
        Self { kind, start, end, fps: None, width: None, height: None }
    }
}
