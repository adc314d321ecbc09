//! The sharpest frame of each stretch of a recording.

use std::time::Duration;

use super::ranking::{BestFrame, Leader, Rank};
use crate::Score;

/// A frame this little before a stretch begins is its first: containers round their timestamps.
const ROUNDING: Duration = Duration::from_micros(500);

#[derive(Clone)]
pub(in crate::timeline) struct Picker {
    every: Duration,
    /// The first frame's time, and which stretch from there is under way.
    stretch: Option<(Duration, u128)>,
    leader: Leader,
    latest: Option<BestFrame>,
}

impl Picker {
    pub fn new(every: Duration) -> Self {
        Self { every, stretch: None, leader: Leader::default(), latest: None }
    }

    /// Returns the pick of the stretch that this frame comes after. `empty` frames are black or blank.
    pub fn push(&mut self, score: &Score, empty: bool, now: Duration) -> Option<BestFrame> {
        let (origin, current) = *self.stretch.get_or_insert((now, 0));
        let stretch = now.saturating_sub(origin).saturating_add(ROUNDING).as_nanos() / self.every.as_nanos();
        let pick = if stretch == current { None } else { self.end() };
        self.stretch = Some((origin, stretch));
        self.leader.offer(Rank::within_scene(score, 0.0).filter(|_| !empty));
        pick
    }

    pub fn end(&mut self) -> Option<BestFrame> {
        std::mem::take(&mut self.leader).frame().inspect(|&frame| self.latest = Some(frame))
    }

    /// The frames whose pictures may be asked for.
    pub fn contenders(&self) -> impl Iterator<Item = u64> {
        self.leader.frame().into_iter().chain(self.latest).map(|frame| frame.sequence)
    }
}
