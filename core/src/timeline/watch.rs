//! Puts each sighting's glance at its place on the timeline, for the motion tracker.

use std::time::Duration;

use crate::clock::Position;
use crate::motion::{Pulse, Tracker};
use crate::ticket::Sighting;
use crate::{MotionOptions, motion};

#[derive(Clone)]
pub(super) struct Watch {
    pub tracker: Tracker,
    reached: Position,
    /// A frame whose time is in doubt waits here for the next.
    doubted: Option<Sighting>,
}

impl Watch {
    pub fn new(options: &MotionOptions) -> Self {
        Self { tracker: Tracker::new(options), reached: Position::default(), doubted: None }
    }

    /// Tells `heard` what each frame whose time is now settled showed.
    pub fn see(&mut self, sighting: &Sighting, heard: &mut impl FnMut(Pulse)) {
        self.reach(sighting.stamp.at, heard);
        match sighting.stamp.leap {
            Some(_) => self.doubted = Some(*sighting),
            None => self.push(sighting, heard),
        }
    }

    /// Raises what is due by `at`, and returns when to look again.
    pub fn advance(&mut self, at: Position) -> Option<Duration> {
        if self.doubted.is_some() || at.break_since(self.reached).is_some() {
            return None;
        }
        // Frames that follow closely on this one wake nobody.
        let stragglers = self.reached.time.saturating_add(motion::LATENCY);
        self.tracker.advance(at.time).into_iter().chain((at.time < stragglers).then_some(stragglers)).min()
    }

    pub fn end(&mut self, at: Position, heard: &mut impl FnMut(Pulse)) {
        self.reach(at, heard);
        self.tracker.end(self.reached.time);
    }

    fn reach(&mut self, at: Position, heard: &mut impl FnMut(Pulse)) {
        if let Some(doubted) = self.doubted.take() {
            self.reach(doubted.stamp.settled_by(at), heard);
            self.push(&doubted, heard);
        }
        if let Some(end) = at.break_since(self.reached) {
            self.tracker.end(end);
        }
        if at.time >= self.reached.time {
            self.reached = at;
        }
    }

    fn push(&mut self, sighting: &Sighting, heard: &mut impl FnMut(Pulse)) {
        heard(self.tracker.push(self.reached.time, sighting.size, sighting.glance.as_ref()));
    }
}
