//! From each frame's difference to the picture rate, freezes, flashes and flicker, in fixed memory.

mod jump;
mod light;
mod pictures;
mod rate;
mod run;
mod stops;

use std::time::Duration;

use light::Light;
use rate::Rate;
use stops::Stops;

use super::{FrameDiff, MotionEvent, MotionKind};

type Events = Vec<MotionEvent>;

#[derive(Clone)]
pub(crate) struct Tracker {
    /// Whether the frames are a camera's rather than a screen's, as far as is known.
    pub filmed: bool,
    stops: Option<Stops>,
    rate: Rate,
    light: Light,
    /// What has been found, for the caller to take. A freeze may be of any length.
    pub found: Events,
}

impl Tracker {
    pub fn new() -> Self {
        let (rate, light) = Default::default();
        Self { filmed: false, stops: None, rate, light, found: Vec::with_capacity(16) }
    }

    /// Takes the next frame, with its difference unless its pixels never came. Time never runs backwards.
    pub fn push(&mut self, time: Duration, diff: Option<&FrameDiff>) {
        diff.inspect(|diff| self.light.push(time, diff, self.filmed, &mut self.found));
        let diff = diff.copied().unwrap_or_default();
        match self.stops.as_mut().filter(|_| !diff.follows_a_pause) {
            Some(stops) => stops.push(time, &diff, self.filmed, &mut self.rate, &mut self.found),
            None => {
                let before = self.stops.replace(Stops::starting(time, &diff));
                before.into_iter().for_each(|mut stops| stops.thaw(time, &mut self.found));
            }
        }
    }

    /// No frame has come until `now`. Returns when that will next find something.
    pub fn advance(&mut self, now: Duration) -> Option<Duration> {
        let found = &mut self.found;
        let stops = self.stops.as_mut()?.advance(now, self.filmed, found);
        [stops, self.rate.advance(now, found), self.light.advance(now, found)].into_iter().flatten().min()
    }

    /// Whether what changes now may yet turn out to lie within a freeze.
    pub fn is_undecided(&self) -> bool {
        self.stops.as_ref().is_some_and(Stops::is_undecided)
    }

    /// Ends what is open. The next frame starts afresh.
    pub fn end(&mut self, now: Duration) {
        self.advance(now);
        let Some(mut stops) = self.stops.take() else { return };
        stops.thaw(now, &mut self.found);
        self.rate.rest(now, &mut self.found);
        self.light.end(&mut self.found);
    }

    /// Different pictures a second while the picture moved.
    pub fn fps(&self) -> Option<f64> {
        self.rate.fps()
    }
}
