//! The one kind of stretch.

use std::ops::Range;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::system::choices;
use crate::time::seconds;

choices! {
    /// What is the matter during an interval. A stretch is reported as the first of black, blank and still
    /// that applies; poor can go with still.
    ///
    /// A break of under 0.2 seconds does not split a black, blank or poor interval. A freeze is also still,
    /// unless it is black or blank, and is never idle.
    IntervalKind {
        /// Black, but for a pointer and for system bars in the tenth of the picture along each edge.
        Black = "black",
        /// One colour, but for grain, system bars and a label of up to about a quarter of the picture's width.
        Blank = "blank",
        /// Nothing happens but a caret, a clock or a spinner, or no frames arrive.
        Still = "still",
        /// Quality is below [`Thresholds::poor_quality`].
        Poor = "poor",
        /// In [`Motion::freezes`](crate::Motion::freezes).
        Freeze = "freeze",
        /// In [`Motion::idle`](crate::Motion::idle).
        Idle = "idle",
        /// Black and blank by turns. Only in a [`Violation`](crate::Violation).
        Empty = "empty",
        /// Under the least picture rate. Only in a [`Violation`](crate::Violation).
        Slow = "slow",
        /// Under the least height. Only in a [`Violation`](crate::Violation).
        Small = "small",
    }
}

/// A stretch of the recording.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Interval {
    /// What is the matter.
    pub kind: IntervalKind,
    /// When it began.
    #[serde(rename = "start_s", with = "seconds")]
    pub start: Duration,
    /// When it ended.
    #[serde(rename = "end_s", with = "seconds")]
    pub end: Duration,
    /// How many stretches it stands for: 1, unless its list passed 256 and merged some. A merged one has
    /// gaps inside it, so do not trim it.
    pub parts: u32,
    /// The time that those stretches cover, without the gaps between them.
    #[serde(rename = "covered_s", with = "seconds")]
    pub covered: Duration,
    /// The longest of those stretches.
    #[serde(rename = "longest_s", with = "seconds")]
    pub longest: Duration,
}

impl Interval {
    pub(super) fn new(kind: IntervalKind, Range { start, end }: Range<Duration>) -> Self {
        let length = end.saturating_sub(start);
        Self { kind, start, end: end.max(start), parts: 1, covered: length, longest: length }
    }

    /// Comes to stand for a `later` one too.
    pub(super) fn merge(&mut self, later: &Self) {
        self.end = self.end.max(later.end);
        self.parts = self.parts.saturating_add(later.parts);
        self.covered = self.covered.saturating_add(later.covered);
        self.longest = self.longest.max(later.longest);
    }
}

/// When a stretch counts as an interval.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Thresholds {
    /// A poor stretch starts below this quality, and ends 0.05 above it. Default: 0.4.
    pub poor_quality: f32,
    /// The shortest black, blank or poor interval. Default: 0.4 seconds.
    pub min_duration: Duration,
    /// The shortest still interval. Default: 1 second.
    pub min_still: Duration,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self {
            poor_quality: 0.4,
            min_duration: Duration::from_millis(400),
            min_still: Duration::from_secs(1),
        }
    }
}
