//! From scores to answers about a recording, in fixed memory however long it runs.
//!
//! A score holds from its frame's timestamp until the next frame's.

mod best;
mod intervals;
mod moment;
mod quantiles;
mod shutter;
mod sizes;
mod sketch;
mod state;
mod stillness;
mod tally;
mod thumbnails;
mod watch;

use std::time::Duration;

use crate::seconds::seconds;
pub use best::BestFrame;
pub use intervals::Thresholds;
pub use moment::{Interval, IntervalKind, Moment};
use serde::Serialize;
use shutter::{Inspector, Trigger};
pub use shutter::{Preset, Shutter};
pub use sizes::SizeChange;
use sizes::Sizes;
use state::State;
pub use tally::{DefectTimes, QualitySpread};
use thumbnails::Thumbnails;
use watch::Watch;

use crate::clock::{Position, Stamp};
use crate::memory::Ledger;
use crate::motion::{Activity, Glancer};
use crate::preprocess::{Pixels, Slot};
use crate::ticket::{Sighting, Ticket};
use crate::{Image, Motion, MotionEvent, MotionOptions, Region, Result, Score};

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
    /// The version of the model that gave the scores, if its file names one.
    pub model_version: Option<String>,
    /// The picture's size at the start and at each change; none for stills. Past 256, the briefest are left out.
    pub sizes: Vec<SizeChange>,
    /// `None` unless [`Options::motion`](crate::Options::motion) asked for it, and for stills.
    pub motion: Option<Motion>,
}

#[derive(Clone, Debug)]
pub(crate) struct TimelineOptions {
    pub thresholds: Thresholds,
    pub best_frames: usize,
    pub best_every: Option<Duration>,
    pub thumbnails: Option<(u32, u32)>,
    pub shutter: Option<Shutter>,
    pub motion: Option<MotionOptions>,
    pub ignored: Vec<Region>,
}

impl Default for TimelineOptions {
    fn default() -> Self {
        Self {
            thresholds: Thresholds::default(),
            best_frames: 3,
            best_every: None,
            thumbnails: None,
            shutter: None,
            motion: None,
            ignored: Vec::new(),
        }
    }
}

impl TimelineOptions {
    pub fn thumbnail_bytes(&self) -> u64 {
        let (width, height) = self.thumbnails.unwrap_or_default();
        3 * u64::from(width) * u64::from(height) * self.most_contenders() as u64
    }

    pub fn preset(&self) -> Option<Preset> {
        self.shutter?.preset
    }

    /// The shutter and the picker each keep the frame that leads and the last that won.
    fn most_contenders(&self) -> usize {
        let keepers = usize::from(self.shutter.is_some()) + usize::from(self.best_every.is_some());
        self.best_frames + best::SPARE + 2 * keepers
    }
}

pub(crate) struct Timeline {
    options: TimelineOptions,
    model_version: Option<String>,
    state: State,
    sizes: Sizes,
    /// The newest frame, which may be ahead of the newest score.
    newest: Option<Sighting>,
    thumbnails: Thumbnails,
    inspector: Option<Inspector>,
    watch: Option<Watch>,
    /// Without a watch, the model's own view of each frame is searched for typing.
    typing: Option<(Glancer, Activity)>,
}

impl Timeline {
    pub fn new(
        options: &TimelineOptions,
        model_version: Option<String>,
        view: &Pixels,
        ledger: &mut Ledger,
    ) -> Result<Self> {
        let glancer = match options.motion {
            Some(_) => None,
            None => Glancer::for_planes((view.width, view.height), &options.ignored, ledger)?,
        };
        let inspector = options.shutter.zip(options.preset());
        Ok(Self {
            inspector: inspector
                .map(|(shutter, preset)| Inspector::new(shutter, preset, ledger))
                .transpose()?,
            watch: options.motion.as_ref().map(Watch::new),
            typing: glancer.map(|glancer| (glancer, Activity::default())),
            options: options.clone(),
            model_version,
            state: State::new(options),
            sizes: Sizes::new(),
            newest: None,
            thumbnails: Thumbnails::new(options.thumbnails, options.most_contenders(), ledger)?,
        })
    }

    /// Hears of every frame that has a time, in order, and before any score of it.
    pub fn see(&mut self, sighting: &Sighting) {
        self.sizes.see(sighting.stamp.at.time, sighting.size);
        self.state.see(sighting.sequence);
        if let Some(watch) = &mut self.watch {
            self.state.glanced = sighting.glance.is_some();
            watch.see(sighting, &mut |pulse| self.state.stillness.hear(pulse));
        }
        self.newest = Some(*sighting);
    }

    /// Also gives the score its guidance.
    pub fn push(&mut self, score: &mut Score, slot: &Slot, ticket: &Ticket) {
        if let Some(stamp) = ticket.stamp.filter(|_| !(score.flags.unchanged && self.state.ends_on_a_score()))
        {
            self.look_for_typing(&slot.pixels, stamp);
        }
        let findings = self.inspector.as_mut().zip(slot.overview.as_ref()).map(|(inspector, overview)| {
            let seen = ticket.stamp.zip(self.newest).map(|(stamp, newest)| (stamp.at.time, newest.size));
            inspector.inspect(score, &slot.pixels, overview, seen)
        });
        self.state.push(score, &slot.pixels, findings, ticket.stamp);
        score.guidance = self.state.trigger.as_mut().map(|trigger| match ticket.stamp {
            Some(_) => trigger.guidance(score),
            None => trigger.guidance_for_still(score, findings.as_ref()),
        });
        if score.guidance.is_some_and(|guidance| guidance.fired) {
            self.inspector.iter_mut().for_each(|inspector| inspector.remember_scene(&slot.pixels));
        }
        self.newest.inspect(|newest| self.state.see(newest.sequence));
        if let Some(picture) = &slot.thumbnail {
            self.thumbnails.offer(score.sequence, picture, self.state.contenders());
        }
    }

    /// Takes the picture of the newest frame, on which the model is not run.
    pub fn pass(&mut self, pixels: &Pixels, blank: bool) {
        let Some(Sighting { sequence, stamp, .. }) = self.newest else { return };
        self.look_for_typing(pixels, stamp);
        self.state.pass(pixels, blank, sequence.saturating_sub(1), stamp);
    }

    fn look_for_typing(&mut self, pixels: &Pixels, stamp: Stamp) {
        if let (Some((glancer, activity)), Some(newest), None) =
            (&mut self.typing, &self.newest, pixels.deep())
        {
            let time = stamp.at.time;
            let glance =
                glancer.glance_shrunk(pixels.plane(1), (pixels.width, pixels.height), newest.size, time);
            let pulse = activity.push(time, &glance);
            // The sketches place a broad change at least as well, even if its time is in doubt.
            if stamp.leap.is_none() {
                self.state.stillness.hear(pulse);
            }
        }
    }

    pub fn empty_kind(&self) -> Option<IntervalKind> {
        self.state.empty_kind()
    }

    pub fn fail(&mut self, ticket: &Ticket) {
        ticket.stamp.inspect(|stamp| self.state.fail(stamp.at));
    }

    /// Lets the last score hold until the stream has been `running` so long, and returns how much longer it
    /// must hold to raise a moment.
    pub fn advance(&mut self, running: Duration) -> Option<Duration> {
        let now = self.newest?.stamp.ticked(running)?;
        Some(self.state.advance(now)?.saturating_sub(now.time))
    }

    /// Like [`advance`](Self::advance) for motion, which need not wait for a frame to be scored.
    pub fn advance_motion(&mut self, running: Duration) -> Option<Duration> {
        let now = self.newest?.stamp.ticked(running)?;
        Some(self.watch.as_mut()?.advance(now)?.saturating_sub(now.time))
    }

    /// Where the recording ends if no more frames come, once a stream has been `running` so long. Without
    /// that, it is at the newest frame.
    pub fn last_position(&self, running: Option<Duration>) -> Position {
        let stamp = self.newest.unwrap_or_default().stamp;
        running.map_or(stamp.at.plus(stamp.leap.unwrap_or_default()), |running| stamp.end(running))
    }

    #[cfg(any(test, fuzzing))]
    pub fn newest_time(&self) -> Option<Duration> {
        self.newest.map(|newest| newest.stamp.at.time)
    }

    /// Ends every open interval. A later frame starts afresh, and adds to the same summary.
    pub fn end(&mut self, at: Position) {
        self.watch.iter_mut().for_each(|watch| watch.end(at, &mut |pulse| self.state.stillness.hear(pulse)));
        self.state.end(at);
    }

    pub fn restart(&mut self) {
        (self.state, self.sizes, self.newest) = (State::new(&self.options), Sizes::new(), None);
        self.thumbnails.clear();
        self.inspector.iter_mut().for_each(Inspector::forget);
        self.watch = self.options.motion.as_ref().map(Watch::new);
        if let Some((glancer, activity)) = &mut self.typing {
            glancer.forget();
            *activity = Activity::default();
        }
    }

    pub fn reset_shutter(&mut self) {
        self.state.trigger.iter_mut().for_each(Trigger::reset);
    }

    pub fn retake(&mut self) {
        self.state.trigger.iter_mut().for_each(Trigger::retake);
    }

    pub fn captured(&self) -> Option<BestFrame> {
        self.state.trigger.as_ref()?.captured
    }

    pub fn next_pick(&mut self) -> Option<BestFrame> {
        self.state.picker.as_mut()?.picks.pop()
    }

    pub fn next_moment(&mut self) -> Option<Moment> {
        self.state.moments.pop()
    }

    pub fn next_motion(&mut self) -> Option<MotionEvent> {
        self.watch.as_mut()?.tracker.next_event()
    }

    /// As if the recording ended at its [last position](Self::last_position).
    pub fn summary(&self, running: Option<Duration>) -> Summary {
        let (mut state, mut watch, end) =
            (self.state.clone(), self.watch.clone(), self.last_position(running));
        watch.iter_mut().for_each(|watch| watch.end(end, &mut |pulse| state.stillness.hear(pulse)));
        state.end(end);
        Summary {
            frames: state.tally.frames,
            duration: state.tally.duration,
            quality: state.tally.quality(),
            defects: state.tally.defects(),
            best: state.best.frames(),
            intervals: state.intervals.ended,
            model_version: self.model_version.clone(),
            sizes: self.sizes.0.clone(),
            motion: watch.and_then(|watch| watch.tracker.into_summary()),
        }
    }

    pub fn contenders(&self) -> impl Iterator<Item = u64> {
        self.state.contenders()
    }

    pub fn thumbnail(&self, sequence: u64) -> Option<Image> {
        self.thumbnails.get(sequence)
    }
}
