//! Where motion starts and stops, and which stops are freezes. A camera that stops is frozen, unless its picture still
//! lives, as a quiet room's does. A screen that stops is resting, unless it then jumps on.

use std::time::Duration;

use super::jump::jumps;
use super::pictures::{Picture, Pictures};
use super::rate::Rate;
use super::run::{Cadence, Run};
use super::{Events, FrameDiff, MotionEvent, MotionKind};

/// The least energy with which a motion starts, and of one that a camera can stop in the middle of.
const MOVES: f32 = 0.03;
const PLAINLY_MOVES: f32 = 0.3;
/// A speaker who falls silent is in mid-motion for this much longer. If the picture then stays dead for the second time,
/// which a quiet room's seldom does, it is the third.
const LATELY: Duration = Duration::from_millis(700);
const LONG_DEAD: Duration = Duration::from_millis(2500);
const NOT_LONG_AGO: Duration = Duration::from_secs(5);
/// By this time an encoder has finished mending a picture that has stopped.
const SETTLED: Duration = Duration::from_millis(750);
/// A stop is a rest if it is still in doubt after this long.
const GIVEN_UP: Duration = Duration::from_secs(3);
/// Seconds over which the share of frames that live is taken, and the shares of a dead picture and of a living one.
const LIFE_LAG: f32 = 0.25;
const DEAD: f32 = 0.3;
const LIVING: f32 = 0.8;
/// A camera's stop that is over before it has settled is a freeze if the steps on both sides have this many times
/// its energy, which an encoder could account for.
const DEEP: f32 = 30.0;
const LOUDEST_MENDING: f32 = 2.0;
/// From this energy on, a step that motion cannot account for is a cut, which does not show that anything was held up.
const CUT: f32 = 100.0;

#[derive(Clone)]
pub(super) struct Stops {
    pictures: Pictures,
    /// The time of the last frame, and how frames come, new or not.
    time: Duration,
    frames: Cadence,
    /// The share of the latest frames that lived.
    life: f32,
    /// The last motion, unless its stop is known to be a rest.
    motion: Option<Run>,
    /// The pictures since it stopped, until they prove to be motion again.
    resuming: Option<Run>,
    /// When a screen's stop will count as a rest, since something has happened during it.
    lapses: Option<Duration>,
    /// When it last moved plainly, and when it was last known to move or to live.
    moved: Option<Duration>,
    lived: Duration,
    /// Since when it has been frozen, and when the last freeze ended.
    frozen: Option<Duration>,
    thawed: Duration,
}

impl Stops {
    pub fn starting(time: Duration, diff: &FrameDiff) -> Self {
        Self {
            pictures: Pictures::starting(time, diff),
            time,
            frames: Cadence::default(),
            life: 0.0,
            motion: None,
            resuming: None,
            lapses: None,
            moved: None,
            lived: time,
            frozen: None,
            thawed: time,
        }
    }

    pub fn push(
        &mut self,
        time: Duration,
        diff: &FrameDiff,
        filmed: bool,
        rate: &mut Rate,
        found: &mut Events,
    ) {
        self.advance(time, filmed, found);
        let (gap, was_silent) = (time.saturating_sub(self.time), self.frozen == Some(self.time));
        let picture = self.pictures.push(time, diff, filmed);
        self.time = time;
        self.frames.push(gap);
        let pull = 1.0 - (-gap.as_secs_f32().min(0.1) / LIFE_LAG).exp();
        self.life += pull * (f32::from(self.pictures.lives()) - self.life);
        if was_silent && (picture.is_some() || !self.is_in_mid_motion()) {
            self.thaw(time, found);
        }
        let is_calm = filmed && self.life > LIVING;
        let has_stopped = self.has_stopped(time);
        match (&mut self.motion, picture) {
            (Some(motion), Some(picture)) if !has_stopped => {
                motion.push(picture);
                rate.add(time, picture.gap, picture.count, found);
                return self.go_on(rate);
            }
            (_, Some(picture)) if is_calm || picture.energy > MOVES => {
                self.resume(picture, filmed, rate, found)
            }
            _ => {}
        }
        if filmed {
            self.judge_camera(is_calm, found);
        } else if self.has_stopped(time) && self.motion.is_some_and(|motion| !motion.is_cut_off()) {
            self.motion = None;
        } else if let Some(motion) = self.motion.filter(|motion| diff.is_activity() && motion.end() < time) {
            // Whoever types or points is not waiting for a scroll, but at first it may be an encoder's mending.
            let patience = if time.saturating_sub(motion.end()) < SETTLED { 2 * GIVEN_UP } else { GIVEN_UP };
            self.lapses = self.lapses.into_iter().chain([time.saturating_add(patience)]).min();
        }
    }

    /// Once an encoder has had time to mend it, a picture that has stopped is dead or still lives.
    fn judge_camera(&mut self, is_calm: bool, found: &mut Events) {
        let stopped = self.time.saturating_sub(self.lived.max(self.thawed));
        if self.motion.is_some_and(|motion| stopped < SETTLED.max(motion.cadence.longest())) {
            return;
        } else if self.life < DEAD && self.is_in_mid_motion() {
            self.freeze(self.lived, found);
        } else if self.frozen.is_none() && (is_calm || stopped > GIVEN_UP) {
            self.lived = if self.motion.take().is_some() && is_calm { self.time } else { self.lived };
        }
        if is_calm {
            self.pictures.calm_down();
        }
    }

    fn resume(&mut self, picture: Picture, filmed: bool, rate: &mut Rate, found: &mut Events) {
        let run = self.resuming.map_or(Run::starting(picture), |run| run.joined(picture, filmed));
        // Pictures that led to no motion, and were more than an encoder's, ended a screen's stop.
        if let Some(failed) =
            self.resuming.take().filter(|old| !filmed && old.first[0].time < run.first[0].time)
        {
            self.motion.take_if(|motion| failed.first[0].energy > 0.6 * motion.mean_energy);
        }
        // One plain picture ends a camera's stop, even if no more follow it.
        let is_plain = |motion: &Run| {
            filmed && picture.is_activity && !picture.soft && picture.energy > 0.5 * motion.mean_energy
        };
        let next = match self.motion.filter(is_plain) {
            _ if run.is_motion() => run,
            Some(motion) => run.after(motion.cadence),
            None => return self.resuming = Some(run),
        };
        let (first, in_mid_motion) = (run.first[0], self.is_in_mid_motion());
        if let Some(before) = self.motion.replace(next) {
            let froze = if filmed {
                in_mid_motion && is_deep(&before, &first)
            } else {
                before.is_cut_off() && jumps(&before, &run)
            };
            if froze && self.thawed < first.time {
                self.freeze(before.end(), found);
            }
            // In a ragged motion, the longest gaps are still a part of the rate.
            if first.gap <= 5 * before.cadence.mean {
                rate.add(first.time, first.gap, first.count, found);
            }
        }
        self.thaw(first.time, found);
        self.go_on(rate);
        rate.add(run.end(), run.end().saturating_sub(first.time), run.count, found);
    }

    /// The motion has a new picture.
    fn go_on(&mut self, rate: &mut Rate) {
        let is_plain = |motion: Run| {
            motion.last_step(|step| step.energy) > PLAINLY_MOVES
                && motion.last.iter().any(|step| step.is_activity)
        };
        if self.motion.is_some_and(is_plain) {
            (self.moved, rate.has_moved) = (Some(self.time), true);
        }
        (self.lived, self.lapses) = (self.time, None);
    }

    fn is_in_mid_motion(&self) -> bool {
        let is_long_dead = self.time.saturating_sub(self.lived) >= LONG_DEAD && self.life < DEAD;
        let longest = if is_long_dead { NOT_LONG_AGO } else { LATELY };
        self.moved.is_some_and(|moved| self.lived.saturating_sub(moved) <= longest)
    }

    fn has_stopped(&self, now: Duration) -> bool {
        self.motion.is_some_and(|motion| now.saturating_sub(motion.end()) >= motion.cadence.longest())
    }

    /// No frame has come until `now`. Returns when that will next decide something.
    pub fn advance(&mut self, now: Duration, filmed: bool, found: &mut Events) -> Option<Duration> {
        if self.lapses.take_if(|lapses| *lapses <= now).is_some() && !filmed {
            self.motion = None;
        }
        let silent =
            (filmed && self.frames.gaps >= 2).then(|| self.time.saturating_add(self.frames.longest()));
        if silent.is_some_and(|silent| silent <= now) {
            self.freeze(self.time, found);
        }
        [self.lapses, silent].into_iter().flatten().filter(|&due| due > now).min()
    }

    /// Whether what changes now may yet turn out to lie within a freeze.
    pub fn is_undecided(&self) -> bool {
        self.frozen.is_some() || self.motion.is_some_and(|motion| motion.end() < self.time)
    }

    fn freeze(&mut self, since: Duration, found: &mut Events) {
        if self.frozen.is_none() {
            let since = *self.frozen.insert(since.max(self.thawed));
            found.push(MotionEvent::new(MotionKind::FreezeStarted, since, since));
        }
    }

    pub fn thaw(&mut self, now: Duration, found: &mut Events) {
        if let Some(since) = self.frozen.take() {
            self.thawed = now.max(since);
            found.push(MotionEvent::new(MotionKind::Freeze, since, self.thawed));
        }
    }
}

/// Whether a camera's short stop, which `next` ends, stands out from the motion on both sides of it.
fn is_deep(before: &Run, next: &Picture) -> bool {
    let step = before.last_step(|step| step.energy);
    let (weaker, stronger) = (step.min(next.energy), step.max(next.energy));
    // Energy grows at most with the square of the steps that a jump covers.
    let most = 1.5 * weaker * next.gap.div_duration_f32(before.cadence.mean).powi(2);
    weaker > DEEP * next.hush && next.hush < LOUDEST_MENDING && stronger < CUT.max(most)
}
