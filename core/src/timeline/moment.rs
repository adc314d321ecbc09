//! What a timeline has to tell.

use std::time::Duration;

use serde::Serialize;

use crate::seconds::seconds;

/// What is the matter during an interval. A stretch is reported as the first of black, blank and still
/// that applies; poor can go with still.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum IntervalKind {
    /// Black, even if system bars show at the edges.
    Black,
    /// One flat colour other than black.
    Blank,
    /// Nothing moves, or no frames arrive.
    Still,
    /// Quality is below [`Thresholds::poor_quality`](crate::Thresholds::poor_quality).
    Poor,
}

impl IntervalKind {
    /// Every kind.
    pub const ALL: [Self; 4] = [Self::Black, Self::Blank, Self::Still, Self::Poor];

    /// The name in lower case, as in JSON.
    pub fn name(self) -> &'static str {
        ["black", "blank", "still", "poor"][self as usize]
    }
}

/// A stretch of the recording.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Interval {
    /// What is the matter.
    pub kind: IntervalKind,
    /// When it began.
    #[serde(rename = "start_s", serialize_with = "seconds")]
    pub start: Duration,
    /// When it ended.
    #[serde(rename = "end_s", serialize_with = "seconds")]
    pub end: Duration,
    /// How many stretches it stands for: 1, unless the summary passed 256 intervals and merged some.
    pub parts: u32,
    /// The time that those stretches cover, without the gaps between them.
    #[serde(rename = "covered_s", serialize_with = "seconds")]
    pub covered: Duration,
    /// The longest of those stretches.
    #[serde(rename = "longest_s", serialize_with = "seconds")]
    pub longest: Duration,
}

/// Something that happened in a recording.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Moment {
    /// A stretch has lasted long enough to count.
    IntervalStarted {
        /// What is the matter.
        kind: IntervalKind,
        /// When it began, which is earlier than this event.
        start: Duration,
    },
    /// A stretch is over.
    IntervalEnded(Interval),
    /// The picture has stayed sharp and steady for the [`Shutter`](crate::Shutter)'s time.
    Shutter {
        /// The latest frame's sequence number.
        sequence: u64,
        /// The latest frame's timestamp.
        timestamp: Duration,
    },
}
