//! The timeline's half: from glances to events and a summary, in fixed memory however long it runs.

mod activity;
mod freezes;
mod idle;
mod jump;
mod light;
mod pictures;
mod rate;
mod run;
mod stretches;

use std::ops::Range;
use std::time::Duration;

pub(crate) use activity::{Activity, Pulse};
use freezes::Freezes;
use idle::Idle;
use light::Light;
use pictures::Pictures;
use rate::Rate;
use stretches::Stretches;

use super::{Glance, Motion, MotionEvent, MotionKind, MotionOptions};
use crate::recent::Recent;

type Events = Recent<MotionEvent>;

/// What is forgotten when a stretch of the recording ends.
#[derive(Clone, Default)]
struct Open {
    /// The time of the last frame.
    time: Duration,
    pictures: Pictures,
    freezes: Freezes,
    activity: Activity,
}

#[derive(Clone)]
pub(crate) struct Tracker {
    min_freeze: Duration,
    open: Option<Open>,
    rate: Rate,
    idle: Idle,
    light: Light,
    freezes: Stretches,
    frozen: Duration,
    size: Option<(u32, u32)>,
    events: Events,
}

impl Tracker {
    pub fn new(options: &MotionOptions) -> Self {
        Self {
            min_freeze: options.min_freeze,
            open: None,
            rate: Rate::default(),
            idle: Idle::new(options.min_idle),
            light: Light::default(),
            freezes: Stretches::new(),
            frozen: Duration::ZERO,
            size: None,
            events: Recent::new(),
        }
    }

    /// Takes the next frame, with a glance unless its pixels never came. Time never runs backwards.
    pub fn push(&mut self, time: Duration, size: (u32, u32), glance: Option<&Glance>) -> Pulse {
        self.advance(time);
        if self.size.replace(size).is_some_and(|before| before != size) {
            let (width, height) = (Some(size.0), Some(size.1));
            self.events.push(MotionEvent {
                width,
                height,
                ..MotionEvent::new(MotionKind::Resized, time, time)
            });
        }
        glance.inspect(|glance| self.light.push(time, glance, &mut self.events));
        let Some(open) = &mut self.open else {
            let pictures = Pictures::starting(time, &glance.copied().unwrap_or_default());
            self.open = Some(Open { time, pictures, ..Open::default() });
            self.idle.start(time);
            return Pulse::Quiet;
        };
        let gap = time.saturating_sub(std::mem::replace(&mut open.time, time));
        let pulse = glance.map_or(Pulse::Busy(time..time), |glance| open.activity.push(time, glance));
        if let Pulse::Busy(busy) = &pulse {
            self.idle.interrupt(busy.clone());
        }
        match glance {
            Some(glance) if !glance.follows_a_pause => {
                if let Some(picture) = open.pictures.push(time, glance, matches!(pulse, Pulse::Busy(_))) {
                    self.rate.push(&picture, &mut self.events);
                    let freeze = open.freezes.push(picture);
                    self.record(freeze);
                }
            }
            // What moved unseen is no jump.
            _ => {
                open.pictures = Pictures::starting(time, &glance.copied().unwrap_or_default());
                open.freezes = Freezes::default();
                if glance.is_none() {
                    self.rate.push_unseen(time, gap, &mut self.events);
                }
            }
        }
        self.advance(time);
        pulse
    }

    fn record(&mut self, freeze: Option<Range<Duration>>) {
        let Some(Range { start, end }) = freeze.filter(|freeze| freeze.end - freeze.start >= self.min_freeze)
        else {
            return;
        };
        self.idle.yield_to(start..end);
        self.idle.release(&mut self.events);
        self.frozen = self.frozen.saturating_add(end - start);
        self.freezes.push(start, end);
        self.events.push(MotionEvent::new(MotionKind::Freeze, start, end));
    }

    /// No frame has come until `now`. Returns when that will next raise an event.
    pub fn advance(&mut self, now: Duration) -> Option<Duration> {
        let freezes = &mut self.open.as_mut()?.freezes;
        let (freeze, verdict) =
            (freezes.advance(now), freezes.undecided_until().filter(|&until| until > now));
        self.record(freeze);
        if verdict.is_none() {
            self.idle.release(&mut self.events);
        }
        let events = &mut self.events;
        let due =
            [self.rate.advance(now, events), self.light.advance(now, events), self.idle.advance(now, events)];
        due.into_iter().chain([verdict]).flatten().min()
    }

    /// Ends what is open at `now`, or at the last frame if that is later. The next frame starts afresh.
    pub fn end(&mut self, now: Duration) {
        let Some(mut open) = self.open.take() else { return };
        self.record(open.freezes.advance(Duration::MAX));
        let now = now.max(open.time);
        self.rate.end(now, &mut self.events);
        self.light.end(&mut self.events);
        self.idle.release(&mut self.events);
        self.idle.advance(now, &mut self.events);
        self.idle.interrupt(now..now);
        self.idle.release(&mut self.events);
    }

    pub fn next_event(&mut self) -> Option<MotionEvent> {
        self.events.pop()
    }

    /// What has ended so far, or `None` before the first frame.
    pub fn into_summary(self) -> Option<Motion> {
        self.size.map(|_| Motion {
            fps: self.rate.fps(),
            freezes: self.freezes.0,
            idle: self.idle.ended.0,
            frozen: self.frozen,
            flashes: self.light.flashes,
            flickers: self.light.flickers,
        })
    }
}
