//! Which of two frames is the better: for covers, for each stretch's pick and for the shutter.

use std::borrow::Borrow;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::time::seconds;
use crate::{Defect, Score};

/// A frame of good quality is forgiven a defect that is not severe: flat, boxy screens can look compressed.
const GOOD: f32 = 0.6;
const SEVERE: f32 = 0.75;
/// The quality that a frame gives up by having no content at all.
const BARE_PENALTY: f32 = 0.6;

/// One of the best frames.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BestFrame {
    /// Its sequence number, which also finds its thumbnail.
    #[serde(rename = "frame")]
    pub sequence: u64,
    /// Its timestamp.
    #[serde(rename = "time_s", with = "seconds")]
    pub timestamp: Duration,
    /// Its quality.
    pub quality: f32,
}

impl BestFrame {
    pub(crate) fn of(score: &Score) -> Option<Self> {
        Some(Self { sequence: score.sequence, timestamp: score.timestamp, quality: score.quality? })
    }
}

/// A frame's standing. One that is broken, or has no quality, has none.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rank {
    pub frame: BestFrame,
    /// Not poor, plainly damaged or in transition. Other frames are worth naming only if there is nothing better.
    pub sound: bool,
    pub merit: f32,
}

impl Rank {
    /// Against frames of the same scene, of whose subject this share is `soft`. Blur counts twice, since it is
    /// already a part of quality.
    pub fn within_scene(score: &Score, soft: f32) -> Option<Self> {
        Self::new(score, score.level(Defect::Blur).unwrap_or_default() + soft)
    }

    /// Against frames of any scene, with `content` from 0 for a bare one to 1.
    pub(super) fn among_scenes(score: &Score, content: f32, poor_quality: f32) -> Option<Self> {
        let (rank, defects) =
            (Self::new(score, BARE_PENALTY * (1.0 - content.sqrt()))?, score.defects.unwrap_or_default());
        let quality = rank.frame.quality;
        let damaged =
            defects.iter().any(|(_, level)| level > SEVERE) || (defects.worst().is_some() && quality < GOOD);
        Some(Self { sound: !damaged && quality >= poor_quality, ..rank })
    }

    fn new(score: &Score, penalty: f32) -> Option<Self> {
        let frame = BestFrame::of(score).filter(|_| !score.has(Defect::Broken))?;
        Some(Self { frame, sound: true, merit: frame.quality - penalty })
    }

    pub fn beats(&self, other: &Self) -> bool {
        (self.sound, self.merit) > (other.sound, other.merit)
    }
}

/// The best so far. Of equals, it is the first.
#[derive(Clone)]
pub(crate) struct Leader<T = Rank>(pub Option<T>);

impl<T> Default for Leader<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Borrow<Rank>> Leader<T> {
    pub fn offer(&mut self, new: Option<T>) {
        if new.as_ref().is_some_and(|new| self.0.as_ref().is_none_or(|old| new.borrow().beats(old.borrow())))
        {
            self.0 = new;
        }
    }

    pub fn frame(&self) -> Option<BestFrame> {
        self.0.as_ref().map(|best| best.borrow().frame)
    }
}
