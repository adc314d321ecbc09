//! How each score moves the intervals, the tally, the best frames and the shutter on.

use std::time::Duration;

use super::TimelineOptions;
use super::best::{Best, Picker, content};
use super::intervals::{Intervals, Thresholds};
use super::moment::{IntervalKind, Moment};
use super::shutter::{Findings, Trigger};
use super::sketch::{Ignored, Sketch};
use super::stillness::Stillness;
use super::tally::Tally;
use crate::clock::{Position, Stamp};
use crate::preprocess::Pixels;
use crate::recent::Recent;
use crate::{Flags, Score};

/// How far above the threshold quality must rise to end a poor stretch.
const POOR_MARGIN: f32 = 0.05;
/// Levels by which a cell of a still picture may waver, as it does when an encoder refreshes it.
const STILL_LEVELS: u8 = 3;
/// A live frame whose time is in doubt waits this long for the next, and then stays where it arrived.
const PATIENCE: Duration = Duration::from_secs(1);
/// Best frames cannot wait for a leap to be borne out. This much of it shows that the frame before was held.
const LEAP_FOR_BEST: Duration = Duration::from_secs(1);

#[derive(Clone)]
struct Scored {
    score: Score,
    sketch: Sketch,
    black: bool,
    findings: Option<Findings>,
    /// Its time was in doubt, so its picture is gone by the time that it holds.
    is_late: bool,
    /// The model did not run on it, so its `score` is borrowed.
    is_only_seen: bool,
}

impl Scored {
    /// Black or blank.
    fn is_empty(&self) -> bool {
        self.score.flags.blank || self.black
    }
}

/// The score that holds now.
#[derive(Clone)]
struct Held {
    frame: Scored,
    since: Duration,
    /// The picture when it last moved.
    resting: Sketch,
}

/// Holds no thumbnails, so that a summary can end a copy of it.
#[derive(Clone)]
pub(super) struct State {
    thresholds: Thresholds,
    /// The latest point that a frame or an end has fixed.
    reached: Position,
    held: Option<Held>,
    /// The last score of a picture that was not empty, which such pictures borrow while they are only seen.
    standing: Score,
    /// A frame whose time is in doubt waits here for the next.
    doubted: Option<(Scored, Stamp)>,
    /// Frames came after the last one scored. The picture may have moved, so time alone no longer makes it still
    /// or steady.
    unseen: bool,
    ignored: Ignored,
    pub stillness: Stillness,
    /// Whether the newest frame came with a glance.
    pub glanced: bool,
    pub tally: Tally,
    pub intervals: Intervals,
    pub best: Best,
    pub picker: Option<Picker>,
    pub trigger: Option<Trigger>,
    pub moments: Recent<Moment>,
}

impl State {
    pub fn new(options: &TimelineOptions) -> Self {
        let &TimelineOptions { thresholds, best_frames, best_every, shutter, .. } = options;
        Self {
            ignored: Ignored::new(&options.ignored),
            stillness: Stillness::default(),
            glanced: false,
            thresholds,
            reached: Position::default(),
            held: None,
            standing: Score::default(),
            doubted: None,
            unseen: false,
            tally: Tally::new(),
            intervals: Intervals::new(thresholds),
            best: Best::new(best_frames, thresholds.poor_quality),
            picker: best_every.map(Picker::new),
            trigger: shutter.map(Trigger::new),
            moments: Recent::new(),
        }
    }

    /// Hears of the newest frame, scored or not.
    pub fn see(&mut self, sequence: u64) {
        self.unseen = self.held.as_ref().is_some_and(|held| sequence > held.frame.score.sequence);
    }

    /// Whether the newest frame on the timeline was scored.
    pub fn ends_on_a_score(&self) -> bool {
        self.newest().is_some_and(|frame| !frame.is_only_seen)
    }

    /// What the newest frame is, if it has nothing to see.
    pub fn empty_kind(&self) -> Option<IntervalKind> {
        let frame = self.newest().filter(|frame| frame.is_empty())?;
        Some(if frame.black { IntervalKind::Black } else { IntervalKind::Blank })
    }

    pub fn push(&mut self, score: &Score, pixels: &Pixels, findings: Option<Findings>, stamp: Option<Stamp>) {
        let sketch = match self.newest() {
            Some(last) if score.flags.unchanged && !last.is_only_seen => last.sketch.clone(),
            _ => Sketch::new(pixels),
        };
        let frame = Scored { findings, ..self.frame(score.clone(), sketch, pixels, stamp) };
        if !frame.is_empty() {
            self.standing = score.clone();
        }
        let content = (self.best.is_wanted() && !frame.is_empty()).then(|| content(pixels));
        let Some(stamp) = stamp else {
            self.tally.frames += 1;
            self.tally.add(score, frame.is_empty(), Duration::ZERO);
            return self.best.push_still(score, &frame.sketch, content);
        };
        let now = self.reach(stamp.at);
        let leap = stamp.leap.unwrap_or_default().min(LEAP_FOR_BEST);
        self.best.push(score, &frame.sketch, content, now.saturating_add(leap));
        self.picker.iter_mut().for_each(|picker| picker.push(score, frame.is_empty(), now));
        self.place(frame, stamp, now);
    }

    /// Takes a frame that the model did not run on, and that came after the scored one of this `sequence`. Its
    /// picture decides black, blank and still just as a scored one's does.
    pub fn pass(&mut self, pixels: &Pixels, blank: bool, sequence: u64, stamp: Stamp) {
        let score = Score { sequence, flags: Flags { blank, unchanged: false }, ..Score::default() };
        let mut frame =
            Scored { is_only_seen: true, ..self.frame(score, Sketch::new(pixels), pixels, Some(stamp)) };
        if frame.is_empty() {
            frame.score.quality = blank.then_some(0.0);
        } else {
            (frame.score.quality, frame.score.defects) = (self.standing.quality, self.standing.defects);
        }
        let now = self.reach(stamp.at);
        self.place(frame, stamp, now);
    }

    /// The model failed on a frame, so no score holds from here. Intervals survive if one comes soon.
    pub fn fail(&mut self, at: Position) {
        let now = self.reach(at);
        self.intervals.advance(now, self.unseen, &mut self.moments);
        self.release(now);
        self.intervals.suspend(now);
        self.trigger.iter_mut().for_each(Trigger::interrupt);
    }

    /// Raises what is due by `at`, and returns when more will be. It fixes nothing: a frame from before `at`
    /// may yet come.
    pub fn advance(&mut self, at: Position) -> Option<Duration> {
        if let Some((_, stamp)) = &self.doubted {
            let (arrival, due) = (stamp.at, stamp.at.plus(PATIENCE).time);
            if at.time < due {
                return Some(due);
            }
            self.reach(arrival);
        }
        if at.break_since(self.reached).is_some() {
            return None;
        }
        self.raise(at.time)
    }

    pub fn end(&mut self, at: Position) {
        let now = self.reach(at);
        self.break_off(now);
        self.picker.iter_mut().for_each(Picker::end);
    }

    /// The frames whose pictures may be asked for.
    pub fn contenders(&self) -> impl Iterator<Item = u64> {
        let picks = self.picker.iter().flat_map(Picker::contenders);
        self.best.contenders().chain(picks).chain(self.trigger.iter().flat_map(Trigger::contenders))
    }

    fn newest(&self) -> Option<&Scored> {
        self.doubted.as_ref().map(|(frame, _)| frame).or(self.held.as_ref().map(|held| &held.frame))
    }

    fn frame(&mut self, score: Score, sketch: Sketch, pixels: &Pixels, stamp: Option<Stamp>) -> Scored {
        self.ignored.follow(pixels);
        let (black, is_late) =
            (sketch.is_black_outside(&self.ignored), stamp.is_some_and(|at| at.leap.is_some()));
        Scored { score, black, sketch, findings: None, is_late, is_only_seen: false }
    }

    fn place(&mut self, frame: Scored, stamp: Stamp, now: Duration) {
        match stamp.leap {
            Some(_) => self.doubted = Some((frame, stamp)),
            None => self.hold(frame, now),
        }
    }

    /// Settles everything before `at`, and returns its time.
    fn reach(&mut self, at: Position) -> Duration {
        if let Some((frame, stamp)) = self.doubted.take() {
            let then = self.reach(stamp.settled_by(at));
            self.hold(frame, then);
        }
        if let Some(end) = at.break_since(self.reached) {
            self.break_off(end.max(self.reached.time));
        }
        if at.time >= self.reached.time {
            self.reached = at;
        }
        self.reached.time
    }

    fn hold(&mut self, frame: Scored, now: Duration) {
        let (&Scored { ref score, ref sketch, black, ref findings, is_late, is_only_seen }, empty) =
            (&frame, frame.is_empty());
        let skipped = self.held.as_ref().is_some_and(|held| score.sequence > held.frame.score.sequence + 1);
        self.stir(now, skipped);
        let resting = self.release(now).filter(|_| !empty).and_then(|held| self.still_on(held, sketch));
        self.intervals.advance(now, skipped && resting.is_none(), &mut self.moments);
        if resting.is_none() {
            self.intervals.end(IntervalKind::Still, now, &mut self.moments);
        }
        let margin = if self.intervals.holds(IntervalKind::Poor) { POOR_MARGIN } else { 0.0 };
        let poor =
            !empty && score.quality.is_some_and(|quality| quality < self.thresholds.poor_quality + margin);
        for (kind, holds) in IntervalKind::ALL.into_iter().zip([black, empty && !black, !empty, poor]) {
            self.intervals.set(kind, holds, now);
        }
        if let Some(trigger) = self.trigger.as_mut().filter(|_| !is_only_seen) {
            trigger.push(score, sketch, findings.as_ref(), !is_late, now);
        }
        self.held = Some(Held { resting: resting.unwrap_or_else(|| sketch.clone()), frame, since: now });
        self.unseen = false;
        self.raise(now);
    }

    /// The picture to rest on from now, unless `sketch` has moved from the one that was held.
    fn still_on(&self, Held { since, resting, .. }: Held, sketch: &Sketch) -> Option<Sketch> {
        if resting.largest_difference_outside(sketch, &self.ignored) <= STILL_LEVELS {
            return Some(resting);
        }
        // A sketch is of the model's view, which may be cropped. A glance knows just what to ignore.
        let excused = self.glanced && self.ignored.is_any() && !self.stillness.spun(since);
        (excused || self.stillness.only_ticked(since)).then(|| sketch.clone())
    }

    /// Cuts what was happening up to `now` out of the still stretch, and returns whether frames still count
    /// as `unseen`: glances that place the cut vouch for the rest.
    fn stir(&mut self, now: Duration, unseen: bool) -> bool {
        let busy = self.stillness.take_busy(now).filter(|_| self.intervals.holds(IntervalKind::Still));
        let Some(busy) = busy else { return unseen };
        let unseen = unseen && !self.glanced;
        self.intervals.advance(busy.start, unseen, &mut self.moments);
        self.intervals.end(IntervalKind::Still, busy.start, &mut self.moments);
        let resumed = busy.end.max(self.held.as_ref().map_or(now, |held| held.since));
        self.intervals.set(IntervalKind::Still, true, resumed);
        unseen
    }

    /// Counts the held score up to `now`, and returns it.
    fn release(&mut self, now: Duration) -> Option<Held> {
        let held = self.held.take()?;
        self.tally.frames += u64::from(!held.frame.is_only_seen);
        self.tally.add(&held.frame.score, held.frame.is_empty(), now.saturating_sub(held.since));
        Some(held)
    }

    fn raise(&mut self, now: Duration) -> Option<Duration> {
        let is_judged = !self.unseen && self.held.as_ref().is_none_or(|held| !held.frame.is_only_seen);
        let trigger = self.trigger.as_mut().filter(|_| is_judged);
        let shutter = trigger.and_then(|trigger| trigger.advance(now, &mut self.moments));
        self.intervals.advance(now, self.unseen, &mut self.moments).into_iter().chain(shutter).min()
    }

    fn break_off(&mut self, now: Duration) {
        let unseen = self.stir(now, self.unseen);
        self.intervals.advance(now, unseen, &mut self.moments);
        self.release(now);
        IntervalKind::ALL.into_iter().for_each(|kind| self.intervals.end(kind, now, &mut self.moments));
        self.best.end(now);
        self.trigger.iter_mut().for_each(Trigger::interrupt);
    }
}
