//! What a scorer or stream has to tell.

use std::time::Duration;

use super::{BestFrame, Interval, IntervalKind};
use crate::{Failure, MotionEvent, Score};

/// Anything that a scorer or stream has to tell.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(
    clippy::large_enum_variant,
    reason = "a score holds its tiles, so that delivering it allocates nothing"
)]
pub enum Event {
    /// A frame was scored.
    Scored(Score),
    /// The model failed on a frame.
    Failed(Failure),
    /// An interval started or ended, or the shutter fired.
    Moment(Moment),
    /// Something about [motion](crate::Options::motion) became known.
    Motion(MotionEvent),
    /// The best frame of a [stretch](crate::Options::best_every) that is over.
    Picked(BestFrame),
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
