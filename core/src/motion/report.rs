//! What is said about motion, live and in the summary.

use std::time::Duration;

use serde::Serialize;

use crate::seconds::seconds;

/// How a recording moved. Times serialise in seconds.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Motion {
    /// Different pictures a second while the picture moves, or `None` if it never does.
    pub fps: Option<f64>,
    /// Where motion stopped and then jumped on: from the last picture before to the first one after.
    pub freezes: Vec<Stretch>,
    /// Where nothing happened but a caret, a spinner or a clock. One that is still open ends at the time of
    /// the summary.
    pub idle: Vec<Stretch>,
    /// The freezes' total.
    #[serde(rename = "frozen_s", serialize_with = "seconds")]
    pub frozen: Duration,
    /// How often a black or broken picture showed for a moment.
    pub flashes: u64,
    /// How many spells of flicker in brightness there were.
    pub flickers: u64,
}

/// A freeze or an idle stretch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Stretch {
    /// When it began.
    #[serde(rename = "start_s", serialize_with = "seconds")]
    pub start: Duration,
    /// When it ended.
    #[serde(rename = "end_s", serialize_with = "seconds")]
    pub end: Duration,
    /// How many stretches it stands for: 1, unless its list passed 256 and merged some. A merged one has
    /// activity inside it, so do not trim it.
    pub parts: u32,
    /// The time that those stretches cover, without the gaps between them.
    #[serde(rename = "covered_s", serialize_with = "seconds")]
    pub covered: Duration,
}

/// What a [`MotionEvent`] tells of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MotionKind {
    /// The picture was frozen from `start` to `end`. This is known only once it has jumped on.
    Freeze,
    /// Nothing has happened since `start`; `end` is when that had lasted long enough.
    IdleStarted,
    /// The idle stretch ran from `start` to `end`. If they are equal it is withdrawn: it turned out to be a
    /// freeze, or slow typing.
    IdleEnded,
    /// The picture rate from `start` to `end`, about once a second while the picture moves. One without
    /// `fps` says that it has come to rest.
    Rate,
    /// The upright picture is `width`×`height` from `start` on.
    Resized,
    /// A black or broken picture showed from `start` to `end`.
    Flash,
    /// The brightness flickered from `start` to `end`.
    Flicker,
}

impl MotionKind {
    /// The name in snake case, as in JSON.
    pub fn name(self) -> &'static str {
        ["freeze", "idle_started", "idle_ended", "rate", "resized", "flash", "flicker"][self as usize]
    }
}

/// Something about motion, as it becomes known.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MotionEvent {
    /// What it tells of.
    pub kind: MotionKind,
    /// When that began.
    #[serde(rename = "start_s", serialize_with = "seconds")]
    pub start: Duration,
    /// When that ended.
    #[serde(rename = "end_s", serialize_with = "seconds")]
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
