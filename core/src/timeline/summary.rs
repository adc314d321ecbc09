//! A recording in brief.

use std::time::Duration;

use serde::{Serialize, Serializer};

use super::{BestFrame, Evidence, Interval, Limits, SizeChange, Violation};
use crate::time::seconds;
use crate::{Content, Defects};

/// A recording in brief. Times serialise in seconds.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// Frames scored.
    pub frames: u64,
    /// The time that they cover. That of a frame on which the model failed is left out.
    #[serde(rename = "duration_s", with = "seconds")]
    pub duration: Duration,
    /// `None` before the first score, and for a model that gives no quality.
    pub quality: Option<QualitySpread>,
    /// The time during which each defect was [present](Defects::PRESENT), black and blank frames aside.
    #[serde(rename = "defects_s", serialize_with = "each_in_seconds")]
    pub defects: Defects<Duration>,
    /// The black, blank, still and poor ones, in order of their start. One that is still open ends at the time of
    /// the summary.
    pub intervals: Vec<Interval>,
    /// Best first. There are fewer than asked for if the recording has too few good, distinct frames.
    pub best: Vec<BestFrame>,
    /// The version of the model that gave the scores, if its file names one.
    pub model_version: Option<String>,
    /// The picture's size at the start and at each change; none for stills.
    pub sizes: Vec<SizeChange>,
    /// `None` unless [`Options::motion`](crate::Options::motion) asked for it, and for stills.
    pub motion: Option<Motion>,
    /// What it was taken for: a camera's or a screen's, and never [`Content::Auto`].
    pub content: Content,
    #[doc(hidden)]
    #[serde(skip)]
    pub evidence: Evidence,
}

impl Summary {
    /// What the recording breaks of `limits`, and when. It passes if that is nothing.
    ///
    /// What could not be judged does not pass: a recording with no frames or with some that the model failed on,
    /// a limit on motion without [`Options::motion`](crate::Options::motion), or one on time for a still.
    pub fn check(&self, limits: &Limits) -> Vec<Violation> {
        self.evidence.check(limits)
    }
}

fn each_in_seconds<S: Serializer>(times: &Defects<Duration>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(times.iter().map(|(defect, time)| (defect, time.as_micros() as f64 / 1e6)))
}

/// Quality over a recording, weighted by how long each frame stayed. Percentiles hold on any scale, to
/// within a hundredth of the time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct QualitySpread {
    /// The lowest, exactly.
    pub min: f32,
    /// A tenth of the time was worse.
    pub p10: f32,
    /// The median.
    pub p50: f32,
    /// A tenth of the time was better.
    pub p90: f32,
    /// The highest, exactly.
    pub max: f32,
    /// The mean, exactly.
    pub mean: f32,
}

/// How a recording moved. Times serialise in seconds.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Motion {
    /// Different pictures a second while the picture moves, or `None` if it never does.
    ///
    /// Repeated frames, gaps in the timestamps and frames that come out of order lower it. Rest, typing and
    /// freezes do not. Anything that moves in regular steps, such as a log that scrolls twice a second, has
    /// that rate. It reads too high for a calm picture whose repeated frames an encoder goes on mending.
    pub fps: Option<f64>,
    /// Where a camera stopped, or a screen's motion stopped and then jumped on: from the last picture before to the first
    /// one after.
    ///
    /// A stop is as in WebRTC's statistics: a picture that lasts three times the recent mean, and 150 ms more
    /// than it.
    ///
    /// A camera's stop is a freeze if not even grain changes once an encoder has had 0.75 seconds to mend the
    /// picture, or if the motion comes back as abruptly as it went. Something must have moved in the five
    /// seconds before. Unless that was in the last 0.7 seconds, the freeze is announced only after 2.5
    /// seconds. A call in which nobody has moved yet is idle and still instead.
    ///
    /// A screen's stop is a freeze only if the picture then jumps ahead. So these are not counted: a player
    /// that buffers and goes on from where it was, a stop that hides the end of a transition, a cut to
    /// another scene, and a video in which under 0.7% of the screen moves.
    pub freezes: Vec<Interval>,
    /// Where nothing happened but a caret, a spinner or a clock. One that is still open ends at the time of
    /// the summary.
    ///
    /// Each starts 80 ms after the last action, so that cutting it out leaves the action in view. A spinner's
    /// first turn counts as activity, and so may a starved encoder's key frame. Even tapping in one place,
    /// about once a second or faster, passes for a caret. A change of colour at equal brightness goes unseen,
    /// as does a thin line between two sampled rows.
    pub idle: Vec<Interval>,
    /// The freezes' total.
    #[serde(rename = "frozen_s", with = "seconds")]
    pub frozen: Duration,
    /// How often a black or broken picture showed for a moment.
    pub flashes: u64,
    /// How many spells of flicker there were. In one, most of the picture or bands rolling over it grow brighter
    /// and darker five times or more, by 2.5 levels in 255, with at most 0.35 seconds between turns.
    pub flickers: u64,
}
