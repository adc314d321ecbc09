//! How each frame's difference moves freezes, still and idle time and the picture rate on. It runs ahead of the scores.

use std::ops::Range;
use std::time::Duration;

use super::Event;
use super::IntervalKind::{Freeze, Idle, Still};
use super::rates::Rates;
use super::stretches::Stretches;
use crate::motion::{self, FrameDiff, Tracker};
use crate::time::{FrameTime, Playhead, Position, Step};
use crate::{MotionEvent, MotionKind};

/// Activity that is held back is joined up if it comes this closely, or past this many spells.
const JOINED: Duration = Duration::from_millis(500);
const MOST_HELD: usize = 8;

/// A frame's size, and its difference unless its pixels never came.
type Arrived = ((u32, u32), Option<FrameDiff>);

#[derive(Clone)]
pub(super) struct Movement {
    playhead: Playhead<Arrived>,
    pub tracker: Tracker,
    size: Option<(u32, u32)>,
    /// Activity is held back while it may turn out to have been an encoder's, within a freeze.
    busy: Vec<Range<Duration>>,
    pub rates: Rates,
    pub flashes: u64,
    pub flickers: u64,
    /// Whether any frame came with its pixels.
    pub has_compared: bool,
}

impl Movement {
    pub fn new() -> Self {
        Self {
            playhead: Playhead::new(),
            tracker: Tracker::new(),
            size: None,
            busy: Vec::with_capacity(MOST_HELD),
            rates: Rates::new(),
            flashes: 0,
            flickers: 0,
            has_compared: false,
        }
    }

    pub fn see(&mut self, when: FrameTime, frame: Arrived, stretches: &mut Stretches) {
        self.reach(when.at, stretches);
        if let Some(frame) = self.playhead.believe(frame, when) {
            self.push(frame, self.playhead.now(), stretches);
        }
    }

    /// Raises what is due by `at`, and returns when to look again.
    pub fn advance(&mut self, at: Position, stretches: &mut Stretches) -> Option<Duration> {
        self.playhead.overdue(at).inspect(|&arrival| self.reach(arrival, stretches));
        if !self.playhead.runs_to(at) {
            return self.playhead.patience_ends();
        }
        // Frames that follow closely on this one wake nobody.
        let stragglers = self.playhead.now().saturating_add(motion::LATENCY);
        self.raise(at.time, stretches).into_iter().chain((at.time < stragglers).then_some(stragglers)).min()
    }

    pub fn end(&mut self, at: Position, stretches: &mut Stretches) {
        self.reach(at, stretches);
        self.break_off(self.playhead.now(), stretches);
    }

    fn reach(&mut self, at: Position, stretches: &mut Stretches) {
        for step in self.playhead.reach(at) {
            match step {
                Step::Break(end) => {
                    self.break_off(end, stretches);
                    // The scores will end it too, but only after the next activity would have.
                    stretches.advance(Still, end, true);
                    stretches.end(Still, end);
                    // A score from before the break may yet come, and must not start another across it.
                    stretches.act(at.time..at.time);
                }
                Step::Frame(frame, then) => self.push(frame, then, stretches),
            }
        }
    }

    fn push(&mut self, (size, diff): Arrived, now: Duration, stretches: &mut Stretches) {
        self.raise(now, stretches);
        if self.size.replace(size).is_some_and(|before| before != size) {
            let resized = MotionEvent::new(MotionKind::Resized, now, now);
            self.tracker.found.push(MotionEvent { width: Some(size.0), height: Some(size.1), ..resized });
        }
        self.has_compared |= diff.is_some();
        let is_first = !stretches.holds(Idle) && !stretches.holds(Freeze);
        if is_first {
            stretches.set(Idle, true, now);
        }
        self.tracker.push(now, diff.as_ref());
        if diff.is_none_or(|diff| diff.is_activity()) && !is_first {
            let is_full = self.busy.len() == MOST_HELD;
            match self.busy.last_mut().filter(|busy| is_full || now.saturating_sub(busy.end) < JOINED) {
                Some(busy) => busy.end = now,
                None => self.busy.push(now..now),
            }
        }
        if let Some(quiet) = diff.and_then(|diff| diff.excused()) {
            self.busy.retain(|busy| busy.start <= now.saturating_sub(quiet));
            stretches.excuse(now.saturating_sub(quiet));
        }
        self.raise(now, stretches);
    }

    fn raise(&mut self, now: Duration, stretches: &mut Stretches) -> Option<Duration> {
        let due = self.tracker.advance(now);
        for found in self.tracker.found.drain(..) {
            match found.kind {
                MotionKind::FreezeStarted => {
                    stretches.set(Freeze, true, found.start);
                    continue;
                }
                MotionKind::Freeze => {
                    // All of a freeze is still, and none of it is idle.
                    if follow_freeze(found.end, stretches) {
                        self.busy.retain(|busy| busy.end >= found.end);
                        self.busy.iter_mut().for_each(|busy| busy.start = busy.start.max(found.end));
                    }
                    stretches.end(Freeze, found.end);
                    stretches.set(Idle, true, found.end);
                    continue;
                }
                MotionKind::Rate => self.rates.push(&found),
                MotionKind::Flash => self.flashes += 1,
                MotionKind::Flicker => self.flickers += 1,
                _ => {}
            }
            stretches.events.push(Event::Motion(found));
        }
        stretches.doubts_rest = false;
        for busy in self.busy.drain(..if self.tracker.is_undecided() { 0 } else { self.busy.len() }) {
            [Still, Idle].into_iter().for_each(|kind| _ = stretches.advance(kind, busy.start, true));
            stretches.act(busy);
        }
        stretches.doubts_rest = !self.busy.is_empty() && !stretches.holds(Freeze);
        follow_freeze(now, stretches);
        [due, stretches.advance(Freeze, now, true), stretches.advance(Idle, now, true)]
            .into_iter()
            .flatten()
            .min()
    }

    fn break_off(&mut self, now: Duration, stretches: &mut Stretches) {
        self.tracker.end(now);
        self.raise(now, stretches);
        stretches.end(Idle, now);
    }
}

/// Returns whether a freeze has lasted long enough by `now` to count. Idle time then ends where it began.
fn follow_freeze(now: Duration, stretches: &mut Stretches) -> bool {
    stretches.advance(Freeze, now, true);
    stretches.announced(Freeze).inspect(|&since| stretches.end(Idle, since)).is_some()
}
