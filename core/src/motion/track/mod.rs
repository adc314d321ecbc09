//! From each frame's difference to the picture rate, freezes, flashes and flicker, in fixed memory.

mod freezes;
mod jump;
mod light;
mod pictures;
mod rate;
mod run;

use std::ops::Range;
use std::time::Duration;

use freezes::Freezes;
use light::Light;
use pictures::Pictures;
use rate::Rate;

use super::{FrameDiff, MotionEvent, MotionKind};

type Events = Vec<MotionEvent>;

/// What is forgotten when a stretch of the recording ends.
#[derive(Clone)]
struct Open {
    /// The time of the last frame.
    time: Duration,
    pictures: Pictures,
    freezes: Freezes,
}

#[derive(Clone)]
pub(crate) struct Tracker {
    open: Option<Open>,
    rate: Rate,
    light: Light,
    /// What has been found, for the caller to take. A freeze may be of any length.
    pub found: Events,
}

impl Tracker {
    pub fn new() -> Self {
        Self { open: None, rate: Rate::default(), light: Light::default(), found: Vec::with_capacity(16) }
    }

    /// Takes the next frame, with its difference unless its pixels never came. Time never runs backwards.
    pub fn push(&mut self, time: Duration, diff: Option<&FrameDiff>, busy: bool) {
        diff.inspect(|diff| self.light.push(time, diff, &mut self.found));
        match (&mut self.open, diff) {
            (Some(open), Some(diff)) if !diff.follows_a_pause => {
                open.time = time;
                if let Some(picture) = open.pictures.push(time, diff, busy) {
                    self.rate.push(&picture, &mut self.found);
                    self.found.extend(open.freezes.push(picture).map(freeze));
                }
            }
            // What moved unseen is no jump.
            (open, _) => {
                if let (Some(open), None) = (&open, diff) {
                    self.rate.push_unseen(time, time.saturating_sub(open.time), &mut self.found);
                }
                let pictures = Pictures::starting(time, &diff.copied().unwrap_or_default());
                *open = Some(Open { time, pictures, freezes: Freezes::default() });
            }
        }
    }

    /// No frame has come until `now`. Returns when that will next find something.
    pub fn advance(&mut self, now: Duration) -> Option<Duration> {
        self.found.extend(self.open.as_mut()?.freezes.advance(now).map(freeze));
        let due = [self.rate.advance(now, &mut self.found), self.light.advance(now, &mut self.found)];
        due.into_iter().chain([self.undecided_until(now)]).flatten().min()
    }

    /// While the last stop may yet turn out to have been a freeze, the time by which that will be known.
    pub fn undecided_until(&self, now: Duration) -> Option<Duration> {
        self.open.as_ref()?.freezes.undecided_until().filter(|&until| until > now)
    }

    /// Ends what is open. The next frame starts afresh.
    pub fn end(&mut self, now: Duration) {
        let Some(mut open) = self.open.take() else { return };
        self.found.extend(open.freezes.advance(Duration::MAX).map(freeze));
        self.rate.end(now, &mut self.found);
        self.light.end(&mut self.found);
    }

    /// Different pictures a second while the picture moved.
    pub fn fps(&self) -> Option<f64> {
        self.rate.fps()
    }
}

fn freeze(Range { start, end }: Range<Duration>) -> MotionEvent {
    MotionEvent::new(MotionKind::Freeze, start, end)
}
