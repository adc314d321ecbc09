//! How each frame that was looked at moves the intervals and the totals on. It holds until the next one's time.

use std::time::Duration;

use super::IntervalKind::{self, Black, Blank, Empty, Poor, Still};
use super::Log;
use super::totals::Totals;
use crate::motion::{Ignored, Miniature};
use crate::time::{FrameTime, Playhead, Position, Step};
use crate::{Defects, Score};

/// The kinds of stretch that follow from one picture after another.
const KINDS: [IntervalKind; 5] = [Black, Blank, Still, Poor, Empty];
/// How far above the threshold quality must rise to end a poor stretch.
const POOR_MARGIN: f32 = 0.05;

#[derive(Clone)]
struct Shown {
    sequence: u64,
    miniature: Miniature,
    /// Black or blank, if it has nothing to see.
    empty: Option<IntervalKind>,
    quality: Option<f32>,
    defects: Option<Defects>,
}

#[derive(Clone)]
pub(super) struct Pictures {
    poor_quality: f32,
    /// What the model would say of a blank frame, if that is known.
    blank_quality: Option<f32>,
    playhead: Playhead<Shown>,
    /// The picture that holds now, and since when.
    held: Option<(Shown, Duration)>,
    /// The last score of a picture that was not empty, which such pictures borrow if they are not scored.
    standing: (Option<f32>, Option<Defects>),
    /// The sequence number of the newest frame, looked at or not.
    pub newest: u64,
    pub ignored: Ignored,
    pub totals: Totals,
}

impl Pictures {
    pub fn new(poor_quality: f32, blank_quality: Option<f32>, ignored: Ignored) -> Self {
        let (playhead, totals) = (Playhead::new(), Totals::new());
        Self {
            poor_quality,
            blank_quality,
            playhead,
            held: None,
            standing: (None, None),
            newest: 0,
            ignored,
            totals,
        }
    }

    /// Takes a frame, with its score unless the model did not run on it. Returns whether it has nothing to see.
    pub fn push(
        &mut self,
        (sequence, when): (u64, Option<FrameTime>),
        score: Option<&Score>,
        miniature: &Miniature,
        blank: bool,
        log: &mut Log,
    ) -> bool {
        let empty =
            if miniature.is_black_outside(&self.ignored) { Some(Black) } else { blank.then_some(Blank) };
        let (quality, defects) = match (score, empty) {
            (Some(score), None) => (score.quality, score.defects),
            (Some(score), Some(_)) => (score.quality, None),
            (None, None) => self.standing,
            (None, Some(_)) => (self.blank_quality.filter(|_| blank), None),
        };
        if let Some(score) = score {
            self.totals.count(score);
            self.standing = if empty.is_none() { (quality, defects) } else { self.standing };
        }
        match when {
            None => self.totals.add(quality, defects, Duration::ZERO),
            Some(when) => {
                let now = self.reach(when.at, log);
                let shown = Shown { sequence, miniature: miniature.clone(), empty, quality, defects };
                if let Some(shown) = self.playhead.believe(shown, when) {
                    self.hold(shown, now, log);
                }
            }
        }
        empty.is_some()
    }

    /// The model failed on a frame, so no score holds from here. Intervals survive if one comes soon.
    pub fn fail(&mut self, when: Option<FrameTime>, log: &mut Log) {
        self.totals.failed += 1;
        let Some(when) = when else { return };
        let now = self.reach(when.at, log);
        raise(now, self.has_unseen(), log);
        self.release(now);
        KINDS.into_iter().for_each(|kind| log.stretches.suspend(kind, now));
    }

    /// Raises what is due by `at`, and returns when more will be. It fixes nothing: a frame from before `at`
    /// may yet come.
    pub fn advance(&mut self, at: Position, log: &mut Log) -> Option<Duration> {
        self.playhead.overdue(at).map(|arrival| self.reach(arrival, log));
        match self.playhead.runs_to(at) {
            true => raise(at.time, self.has_unseen(), log),
            false => self.playhead.patience_ends(),
        }
    }

    pub fn end(&mut self, at: Position, log: &mut Log) {
        let now = self.reach(at, log);
        self.break_off(now, log);
    }

    pub fn now(&self) -> Duration {
        self.playhead.now()
    }

    /// Frames came after the one that holds. The picture may have moved, so time alone no longer makes it still.
    fn has_unseen(&self) -> bool {
        self.held.as_ref().is_some_and(|(held, _)| self.newest > held.sequence)
    }

    /// Settles everything before `at`, and returns its time.
    fn reach(&mut self, at: Position, log: &mut Log) -> Duration {
        for step in self.playhead.reach(at) {
            match step {
                Step::Break(end) => self.break_off(end, log),
                Step::Frame(shown, then) => self.hold(shown, then, log),
            }
        }
        self.playhead.now()
    }

    fn hold(&mut self, shown: Shown, now: Duration, log: &mut Log) {
        let skipped = self.held.as_ref().is_some_and(|(held, _)| shown.sequence > held.sequence + 1);
        self.cut_out_activity(now, skipped, log);
        let since = self.release(now).filter(|_| shown.empty.is_none());
        let rests = log.stillness.rests(&shown.miniature, since, &self.ignored);
        raise(now, skipped && !rests, log);
        let stretches = &mut log.stretches;
        if !rests {
            stretches.end(Still, now);
        }
        let least = self.poor_quality + if stretches.holds(Poor) { POOR_MARGIN } else { 0.0 };
        stretches.set(Black, shown.empty == Some(Black), now);
        stretches.set(Blank, shown.empty == Some(Blank), now);
        stretches.set(Still, shown.empty.is_none(), now);
        stretches.set(
            Poor,
            shown.empty.is_none() && shown.quality.is_some_and(|quality| quality < least),
            now,
        );
        stretches.set_as(Empty, shown.empty, now);
        self.held = Some((shown, now));
        raise(now, false, log);
    }

    /// Cuts what was happening up to `now` out of the still stretch, and returns whether frames still count
    /// as `unseen`: differences that place the cut vouch for the rest.
    fn cut_out_activity(&mut self, now: Duration, unseen: bool, log: &mut Log) -> bool {
        let busy = log.stillness.take_busy(now).filter(|_| log.stretches.holds(Still));
        let Some(busy) = busy else { return unseen };
        let unseen = unseen && !log.stillness.sees_every_frame;
        raise(busy.start, unseen, log);
        let resumed = busy.end.max(self.held.as_ref().map_or(now, |&(_, since)| since));
        log.stretches.interrupt(Still, busy.start..resumed);
        unseen
    }

    /// Counts the held score up to `now`, and returns since when it held.
    fn release(&mut self, now: Duration) -> Option<Duration> {
        let (held, since) = self.held.take()?;
        self.totals.add(held.quality, held.defects, now.saturating_sub(since));
        Some(since)
    }

    fn break_off(&mut self, now: Duration, log: &mut Log) {
        let unseen = self.cut_out_activity(now, self.has_unseen(), log);
        raise(now, unseen, log);
        self.release(now);
        KINDS.into_iter().for_each(|kind| log.stretches.end(kind, now));
    }
}

/// If frames went by `unseen`, silence is no sign that the picture is still.
fn raise(now: Duration, unseen: bool, log: &mut Log) -> Option<Duration> {
    KINDS.into_iter().filter_map(|kind| log.stretches.advance(kind, now, !(unseen && kind == Still))).min()
}
