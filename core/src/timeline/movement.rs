//! How each frame's difference moves freezes, idle time and the picture rate on. It runs ahead of the scores.

use std::ops::Range;
use std::time::Duration;

use super::IntervalKind::{Freeze, Idle};
use super::rates::Rates;
use super::{Event, Interval, Log};
use crate::motion::{self, FrameDiff, Pulse, Tracker};
use crate::time::{FrameTime, Playhead, Position, Step};
use crate::{MotionEvent, MotionKind};

/// A frame's size, and its difference unless its pixels never came.
type Arrived = ((u32, u32), Option<FrameDiff>);

#[derive(Clone)]
pub(super) struct Movement {
    playhead: Playhead<Arrived>,
    pub tracker: Tracker,
    size: Option<(u32, u32)>,
    /// What has ended idle time. It is held back while the stop before it may turn out to have been a freeze.
    busy: Option<Range<Duration>>,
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
            busy: None,
            rates: Rates::new(),
            flashes: 0,
            flickers: 0,
            has_compared: false,
        }
    }

    pub fn see(&mut self, when: FrameTime, frame: Arrived, log: &mut Log) {
        self.reach(when.at, log);
        if let Some(frame) = self.playhead.believe(frame, when) {
            self.push(frame, self.playhead.now(), log);
        }
    }

    /// Raises what is due by `at`, and returns when to look again.
    pub fn advance(&mut self, at: Position, log: &mut Log) -> Option<Duration> {
        self.playhead.overdue(at).inspect(|&arrival| self.reach(arrival, log));
        if !self.playhead.runs_to(at) {
            return self.playhead.patience_ends();
        }
        // Frames that follow closely on this one wake nobody.
        let stragglers = self.playhead.now().saturating_add(motion::LATENCY);
        self.raise(at.time, log).into_iter().chain((at.time < stragglers).then_some(stragglers)).min()
    }

    pub fn end(&mut self, at: Position, log: &mut Log) {
        self.reach(at, log);
        self.break_off(self.playhead.now(), log);
    }

    fn reach(&mut self, at: Position, log: &mut Log) {
        for step in self.playhead.reach(at) {
            match step {
                Step::Break(end) => self.break_off(end, log),
                Step::Frame(frame, then) => self.push(frame, then, log),
            }
        }
    }

    fn push(&mut self, (size, diff): Arrived, now: Duration, log: &mut Log) {
        self.raise(now, log);
        if self.size.replace(size).is_some_and(|before| before != size) {
            let resized = MotionEvent::new(MotionKind::Resized, now, now);
            self.tracker.found.push(MotionEvent { width: Some(size.0), height: Some(size.1), ..resized });
        }
        self.has_compared |= diff.is_some();
        log.stretches.set(Idle, true, now);
        let pulse = log.stillness.push(now, diff.as_ref());
        self.tracker.push(now, diff.as_ref(), matches!(pulse, Pulse::Busy(_)));
        if let Pulse::Busy(busy) = pulse {
            self.busy = Some(joined(self.busy.take(), busy));
        }
        self.raise(now, log);
    }

    fn raise(&mut self, now: Duration, log: &mut Log) -> Option<Duration> {
        let (due, Log { stretches, .. }) = (self.tracker.advance(now), log);
        for found in self.tracker.found.drain(..) {
            match found.kind {
                MotionKind::Freeze => {
                    let freeze = Interval::new(Freeze, found.start..found.end);
                    // A freeze wins over idle time.
                    if stretches.counts(&freeze) {
                        stretches.interrupt(Idle, joined(self.busy.take(), found.start..found.end));
                        stretches.cut(Idle, found.start);
                        stretches.add(freeze);
                    }
                    continue;
                }
                MotionKind::Rate => self.rates.push(&found),
                MotionKind::Flash => self.flashes += 1,
                MotionKind::Flicker => self.flickers += 1,
                _ => {}
            }
            stretches.events.push(Event::Motion(found));
        }
        if let Some(busy) = self.busy.take_if(|_| self.tracker.undecided_until(now).is_none()) {
            stretches.interrupt(Idle, busy);
        }
        stretches.advance(Idle, now, self.busy.is_none()).into_iter().chain(due).min()
    }

    fn break_off(&mut self, now: Duration, log: &mut Log) {
        self.tracker.end(now);
        self.raise(now, log);
        log.stretches.end(Idle, now);
        log.stillness.break_off();
    }
}

fn joined(earlier: Option<Range<Duration>>, later: Range<Duration>) -> Range<Duration> {
    earlier.map_or(later.clone(), |earlier| earlier.start.min(later.start)..earlier.end.max(later.end))
}
