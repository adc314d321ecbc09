//! From scores to answers about a recording, in fixed memory however long it runs.
//!
//! A score holds from its frame's timestamp until the next frame's.

mod best;
mod intervals;
mod shutter;
mod sketch;
mod tally;

use std::collections::VecDeque;
use std::time::Duration;

use best::Best;
pub use best::BestFrame;
use intervals::Intervals;
pub use intervals::{Interval, IntervalKind, Thresholds};
use serde::{Serialize, Serializer};
pub use shutter::Shutter;
use shutter::Trigger;
use sketch::Sketch;
use tally::Tally;
pub use tally::{DefectTimes, QualitySpread};

use crate::memory::Ledger;
use crate::preprocess::{Slot, Thumbnail};
use crate::{Image, Options, Result, Score};

/// Unread moments that are kept. Older ones go, but their intervals stay in the summary.
const MOMENTS_KEPT: usize = 64;
/// How far above the threshold quality must rise to end a poor stretch.
const POOR_MARGIN: f32 = 0.05;
/// Levels by which a cell of a still picture may waver, as it does when an encoder refreshes it.
const STILL_LEVELS: u8 = 3;

/// Something that happened in a recording.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Moment {
    /// A stretch has lasted long enough to count.
    IntervalStarted {
        /// What is the matter.
        kind: IntervalKind,
        /// When it began, which is earlier than this event.
        start: Duration,
    },
    /// A stretch is over.
    IntervalEnded(Interval),
    /// The picture has stayed sharp and steady for the [`Shutter`]'s time.
    Shutter {
        /// The latest frame's sequence number.
        sequence: u64,
        /// The latest frame's timestamp.
        timestamp: Duration,
    },
}

/// A recording in brief. Times serialise in seconds.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// Frames scored.
    pub frames: u64,
    /// The time that they cover.
    #[serde(rename = "duration_s", serialize_with = "seconds")]
    pub duration: Duration,
    /// `None` before the first score, and for a model that gives no quality.
    pub quality: Option<QualitySpread>,
    /// The time spent with each defect.
    #[serde(rename = "defects_s")]
    pub defects: DefectTimes,
    /// In order of their start. One that is still open ends at the time of the summary.
    pub intervals: Vec<Interval>,
    /// Best first. There are fewer than asked for if the recording has too few good, distinct frames.
    pub best: Vec<BestFrame>,
}

fn seconds<S: Serializer>(duration: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64(duration.as_micros() as f64 / 1e6)
}

#[derive(Clone)]
pub(crate) struct Moments(VecDeque<Moment>);

impl Moments {
    pub fn new() -> Self {
        Self(VecDeque::with_capacity(MOMENTS_KEPT))
    }

    pub fn pop(&mut self) -> Option<Moment> {
        self.0.pop_front()
    }

    pub fn push(&mut self, moment: Moment) {
        if self.0.len() == MOMENTS_KEPT {
            self.0.pop_front();
        }
        self.0.push_back(moment);
    }
}

/// The score that holds now.
#[derive(Clone)]
struct Held {
    score: Score,
    sketch: Sketch,
    /// Black or blank.
    empty: bool,
    /// The picture when it last moved.
    resting: Sketch,
}

/// Everything but the thumbnails, so that a summary can end a copy of it.
#[derive(Clone)]
struct State {
    thresholds: Thresholds,
    held: Option<Held>,
    tally: Tally,
    intervals: Intervals,
    best: Best,
    trigger: Option<Trigger>,
    moments: Moments,
}

impl State {
    fn new(thresholds: Thresholds, best_frames: usize, shutter: Option<Shutter>) -> Self {
        Self {
            thresholds,
            held: None,
            tally: Tally::new(),
            intervals: Intervals::new(thresholds),
            best: Best::new(best_frames, thresholds.poor_quality),
            trigger: shutter.map(Trigger::new),
            moments: Moments::new(),
        }
    }

    fn push(&mut self, score: &Score, slot: &Slot) {
        let sketch = match &self.held {
            Some(held) if score.flags.unchanged => held.sketch.clone(),
            _ => Sketch::new(&slot.pixels),
        };
        let black = sketch.is_black();
        let empty = black || score.flags.blank;
        let Some(now) = slot.ticket.timestamp else {
            self.tally.add(score, empty, Duration::ZERO);
            return self.best.push_still(score, &sketch, empty);
        };
        // Time that runs backwards is a seek: what came before ends where it was.
        if self.held.as_ref().is_some_and(|held| now < held.score.timestamp) {
            self.end(Duration::ZERO);
        }
        let skipped = self.held.as_ref().is_some_and(|held| score.sequence > held.score.sequence + 1);
        let resting =
            self.release(now).filter(|resting| !empty && resting.largest_difference(&sketch) <= STILL_LEVELS);
        self.intervals.unseen = skipped && resting.is_none();
        self.intervals.advance(now, &mut self.moments);
        self.intervals.unseen = false;
        if resting.is_none() {
            self.intervals.end(IntervalKind::Still, now, &mut self.moments);
        }
        let margin = if self.intervals.holds(IntervalKind::Poor) { POOR_MARGIN } else { 0.0 };
        let poor =
            !empty && score.quality.is_some_and(|quality| quality < self.thresholds.poor_quality + margin);
        for (kind, holds) in IntervalKind::ALL.into_iter().zip([black, empty && !black, !empty, poor]) {
            self.intervals.set(kind, holds, now);
        }
        self.best.push(score, &sketch, empty);
        self.trigger.iter_mut().for_each(|trigger| trigger.push(score, &sketch));
        self.held = Some(Held {
            score: score.clone(),
            resting: resting.unwrap_or_else(|| sketch.clone()),
            sketch,
            empty,
        });
        self.advance(now);
    }

    /// Counts the held score up to `now`, and returns the picture that it rested on.
    fn release(&mut self, now: Duration) -> Option<Sketch> {
        let held = self.held.take()?;
        self.tally.add(&held.score, held.empty, now.saturating_sub(held.score.timestamp));
        Some(held.resting)
    }

    fn advance(&mut self, now: Duration) -> Option<Duration> {
        let trigger = self.trigger.as_mut().filter(|_| !self.intervals.unseen);
        let shutter = trigger.and_then(|trigger| trigger.advance(now, &mut self.moments));
        self.intervals.advance(now, &mut self.moments).into_iter().chain(shutter).min()
    }

    fn end(&mut self, now: Duration) {
        let Some(held) = &self.held else { return };
        let now = now.max(held.score.timestamp);
        self.intervals.advance(now, &mut self.moments);
        self.release(now);
        IntervalKind::ALL.into_iter().for_each(|kind| self.intervals.end(kind, now, &mut self.moments));
        self.best.end(now);
        self.trigger.iter_mut().for_each(Trigger::interrupt);
    }
}

pub(crate) struct Timeline {
    state: State,
    best_frames: usize,
    shutter: Option<Shutter>,
    /// A picture for each contender, with its sequence number.
    thumbnails: Vec<(Option<u64>, Thumbnail)>,
}

impl Timeline {
    pub fn new(options: &Options, ledger: &mut Ledger) -> Result<Self> {
        let Options { thresholds, best_frames, shutter, .. } = *options;
        let sizes = options.thumbnails.into_iter().cycle().take(best_frames + best::SPARE);
        Ok(Self {
            state: State::new(thresholds, best_frames, shutter),
            best_frames,
            shutter,
            thumbnails: sizes.map(|size| Ok((None, Thumbnail::new(size, ledger)?))).collect::<Result<_>>()?,
        })
    }

    pub fn push(&mut self, score: &Score, slot: &Slot) {
        self.state.push(score, slot);
        let contends =
            |sequence: Option<u64>| self.state.best.contenders().any(|other| Some(other) == sequence);
        if let Some(picture) = slot.thumbnail.as_ref().filter(|_| contends(Some(score.sequence)))
            && let Some((owner, thumbnail)) = self.thumbnails.iter_mut().find(|(owner, _)| !contends(*owner))
        {
            *owner = Some(score.sequence);
            thumbnail.copy_from(picture);
        }
    }

    /// Says how many frames have been submitted. If some came after the last one scored, the picture may
    /// have moved, so time alone no longer makes it still or steady.
    pub fn note_submitted(&mut self, frames: u64) {
        self.state.intervals.unseen =
            self.state.held.as_ref().is_some_and(|held| frames > held.score.sequence + 1);
    }

    /// Lets the last score hold until `now`, and returns when that will next raise a moment.
    pub fn advance(&mut self, now: Duration) -> Option<Duration> {
        self.state.advance(now)
    }

    /// Ends every open interval at `now`. A later frame starts afresh, and adds to the same summary.
    pub fn end(&mut self, now: Duration) {
        self.state.end(now);
    }

    pub fn restart(&mut self) {
        self.state = State::new(self.state.thresholds, self.best_frames, self.shutter);
        self.thumbnails.iter_mut().for_each(|(owner, _)| *owner = None);
    }

    pub fn reset_shutter(&mut self) {
        self.state.trigger.iter_mut().for_each(Trigger::reset);
    }

    pub fn next_moment(&mut self) -> Option<Moment> {
        self.state.moments.pop()
    }

    /// As if the recording ended at `now`, or at its last frame if that is later.
    pub fn summary(&self, now: Duration) -> Summary {
        let mut state = self.state.clone();
        state.end(now);
        Summary {
            frames: state.tally.frames,
            duration: state.tally.duration,
            quality: state.tally.quality(),
            defects: state.tally.defects(),
            best: state.best.frames(),
            intervals: state.intervals.ended,
        }
    }

    pub fn contenders(&self) -> impl Iterator<Item = u64> {
        self.state.best.contenders()
    }

    pub fn thumbnail(&self, sequence: u64) -> Option<Image> {
        self.thumbnails
            .iter()
            .find(|(owner, _)| *owner == Some(sequence))
            .map(|(_, picture)| picture.to_image())
    }
}
