//! What scoring a frame gives back.

mod areas;
mod defects;
mod guidance;

use std::sync::Arc;
use std::time::Duration;

pub use areas::{Areas, Tiles};
pub use defects::{Defect, Defects};
pub use guidance::{Guidance, Hint};
use serde::{Serialize, Serializer};

/// One frame's result. Every number in it is finite.
///
/// It serialises as its verdict alone, without sequence number, timestamp and timing.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Score {
    /// The frame's place among all submitted frames, from 0. Gaps are frames that were not scored.
    #[serde(skip)]
    pub sequence: u64,
    /// The frame's timestamp; zero for a still.
    #[serde(skip)]
    pub timestamp: Duration,
    /// With the default model, 0 to 1, and higher is better. With an own model, the value that
    /// [`Settings::index`](crate::Settings::index) names or else its only value, never clamped.
    pub quality: Option<f32>,
    /// What is wrong with the frame. Default model only.
    pub defects: Option<Defects>,
    /// 0 to 1: the mean difference between the model's picture of this frame and of the one scored before.
    pub change: Option<f32>,
    /// Special cases.
    pub flags: Flags,
    /// An own model's output after post-processing, flat. Empty when it was read into the caller's buffer.
    #[serde(serialize_with = "null_if_empty")]
    pub values: Vec<f32>,
    /// The shape of an own model's values.
    #[serde(serialize_with = "null_if_empty")]
    pub shape: Arc<[usize]>,
    /// How much of the picture is soft, under glare or broken, not counting black bars and ignored parts.
    /// Default model only.
    pub areas: Option<Areas>,
    /// Where those areas lie, if [`Options::tiles`](crate::Options::tiles) asked for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tiles: Option<Tiles>,
    /// The hint and the progress, if a [shutter](crate::Options::shutter) is armed.
    #[serde(flatten)]
    pub guidance: Option<Guidance>,
    /// Where the time went.
    #[serde(skip)]
    pub timing: Timing,
    /// From 0 to 1: how much the default model takes it for a screen's picture rather than a camera's.
    #[serde(skip)]
    pub(crate) screen: Option<f32>,
}

impl Score {
    /// Outputs with more values than this count as dense: fewer are kept, and a stream's
    /// [events](crate::Stream::events) leave them out.
    pub const DENSE_ABOVE: usize = 256;

    /// What is most worth saying against the frame, if anything is plainly wrong with it. In order, that is a
    /// broken part, the worst [present](Defects::PRESENT) defect of the whole picture, glare and a soft part.
    pub fn main_defect(&self) -> Option<Defect> {
        let area = |defect: Defect| (!self.flags.blank && self.has(defect)).then_some(defect);
        // What a decoder made up can look like any defect.
        area(Defect::Broken).or(self.defects?.worst()).or(area(Defect::Glare)).or(area(Defect::Soft))
    }

    /// From 0 to 1: a defect's level, or for one in a part of the picture its [share](Areas). Default model only.
    pub fn level(&self, defect: Defect) -> Option<f32> {
        let whole = self.defects?.iter().find_map(|(own, level)| (own == defect).then_some(level));
        whole.or_else(|| self.areas?.get(defect.name()))
    }

    pub(crate) fn timed(self, submit: Duration, total: Duration) -> Self {
        Self { timing: Timing { submit, total, ..self.timing }, ..self }
    }

    pub(crate) fn has(&self, defect: Defect) -> bool {
        self.level(defect).is_some_and(|level| level > defect.present_above())
    }
}

/// The time that one frame took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timing {
    /// Reading the caller's planes: the capture thread's share.
    pub submit: Duration,
    /// Normalising, running the model and post-processing. Zero for an unchanged frame.
    pub inference: Duration,
    /// From handing the frame over to its score, with any wait between.
    pub total: Duration,
}

/// Special cases. They serialise as a list of the names that are set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Flags {
    /// There is nothing to see, and `quality` is 0. Default model only.
    pub blank: bool,
    /// The model's view is byte for byte the one last inferred, so the model was not run again.
    pub unchanged: bool,
}

impl Flags {
    /// The names of the flags that are set.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        [self.blank.then_some("blank"), self.unchanged.then_some("unchanged")].into_iter().flatten()
    }
}

impl Serialize for Flags {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.names())
    }
}

fn null_if_empty<T: Serialize, S: Serializer>(list: &[T], serializer: S) -> Result<S::Ok, S::Error> {
    (!list.is_empty()).then_some(list).serialize(serializer)
}
