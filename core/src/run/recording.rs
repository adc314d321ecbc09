//! All that follows a recording frame by frame: the timeline, the shutter and the thumbnails.

use std::time::Duration;

use super::thumbnails::Thumbnails;
use crate::error::guard;
use crate::motion::{Differ, FrameDiff, Miniature};
use crate::sample::{Pixels, Slot};
use crate::shutter::AutoCapture;
use crate::system::memory::Ledger;
use crate::time::Position;
use crate::timeline::{FrameMeta, Timeline, TimelineOptions};
use crate::{BestFrame, Image, ModelInfo, Options, Result, Score};

pub(super) struct Recording {
    pub timeline: Timeline,
    options: TimelineOptions,
    shutter: Option<AutoCapture>,
    thumbnails: Thumbnails,
    /// Whether the app asked for tiles. The shutter has them in any case.
    tiles: bool,
    /// Unless motion is judged, differences are taken here, of the view that was sampled.
    differ: Option<Differ>,
    /// That of the frame last looked at, if it was scored.
    miniature: Option<Miniature>,
    /// The sequence number of the newest frame, looked at or not.
    newest: u64,
}

impl Recording {
    pub fn new(options: &Options, info: &ModelInfo, view: &Pixels, ledger: &mut Ledger) -> Result<Self> {
        let differ = match options.timeline.motion {
            Some(_) => None,
            None => Differ::for_planes((view.width, view.height), &options.timeline.ignored, ledger)?,
        };
        Ok(Self {
            timeline: Timeline::new(&options.timeline, info),
            options: options.timeline.clone(),
            shutter: options.shutter.map(|shutter| AutoCapture::new(shutter, ledger)).transpose()?,
            thumbnails: Thumbnails::new(options.thumbnails, options.most_contenders(), ledger)?,
            tiles: options.model.tiles,
            differ,
            miniature: None,
            newest: 0,
        })
    }

    /// Hears of every frame, in order, and before its picture.
    pub fn see(&mut self, frame: &FrameMeta, diff: Option<FrameDiff>) {
        self.newest = frame.sequence;
        self.timeline.see(frame, diff);
    }

    /// Takes what the model made of a frame, and returns it as the app gets it.
    pub fn push(&mut self, frame: &FrameMeta, made: Result<Score>, slot: &Slot) -> Result<Score> {
        let pushed = guard(|| {
            let mut score = Score { sequence: frame.sequence, timestamp: frame.timestamp(), ..made? };
            let same = self.miniature.take().filter(|_| score.flags.unchanged && slot.scene.is_none());
            let miniature = same.unwrap_or_else(|| self.look(frame, slot.view()));
            self.timeline.push(frame, Some(&score), slot, &miniature);
            if let Some(shutter) = &mut self.shutter {
                score.guidance = Some(shutter.push(frame, &score, slot, &miniature, self.timeline.events()));
            }
            if let Some(picture) = &slot.thumbnail {
                self.thumbnails.offer(frame.sequence, picture, contenders(&self.timeline, &self.shutter));
            }
            self.miniature = Some(miniature);
            Ok(Score { tiles: score.tiles.filter(|_| self.tiles), ..score })
        });
        pushed.inspect_err(|_| {
            self.timeline.fail(frame);
            self.interrupt_shutter();
        })
    }

    /// Takes the picture of a frame on which the model is not run.
    pub fn pass(&mut self, frame: &FrameMeta, slot: &Slot) {
        let miniature = self.look(frame, slot.view());
        self.timeline.push(frame, None, slot, &miniature);
        self.miniature = None;
    }

    fn look(&mut self, frame: &FrameMeta, view: &Pixels) -> Miniature {
        if let (Some(differ), Some(when), None) = (&mut self.differ, frame.when, view.deep()) {
            let diff = differ.diff_shrunk(view.plane(1), (view.width, view.height), frame.size, when.at.time);
            self.timeline.hear(when, &diff);
        }
        Miniature::new(view)
    }

    /// Lets time pass until a stream has been `running` so long, and returns how much more must pass to raise an
    /// event. The last score holds meanwhile if it is the `newest` that there will be.
    pub fn advance(&mut self, running: Duration, newest: bool) -> Option<Duration> {
        let now = self.timeline.ticked(running)?;
        let shutter = self.shutter.as_mut().filter(|_| newest);
        let firing = shutter.and_then(|shutter| shutter.advance(now, self.newest, self.timeline.events()));
        Some(self.timeline.advance(now, newest).into_iter().chain(firing).min()?.saturating_sub(now.time))
    }

    pub fn end(&mut self, at: Position) {
        self.timeline.end(at);
        self.interrupt_shutter();
    }

    pub fn restart(&mut self, info: &ModelInfo) {
        (self.timeline, self.miniature) = (Timeline::new(&self.options, info), None);
        self.thumbnails.clear();
        self.shutter.iter_mut().for_each(AutoCapture::restart);
        self.differ.iter_mut().for_each(Differ::forget);
    }

    fn interrupt_shutter(&mut self) {
        self.shutter.iter_mut().for_each(|shutter| shutter.trigger.interrupt());
    }

    pub fn reset_shutter(&mut self) {
        self.shutter.iter_mut().for_each(|shutter| shutter.trigger.reset());
    }

    pub fn retake(&mut self) {
        self.shutter.iter_mut().for_each(|shutter| shutter.trigger.retake());
    }

    pub fn captured(&self) -> Option<BestFrame> {
        self.shutter.as_ref()?.trigger.captured
    }

    pub fn contenders(&self) -> impl Iterator<Item = u64> {
        contenders(&self.timeline, &self.shutter)
    }

    pub fn thumbnail(&self, sequence: u64) -> Option<Image> {
        self.thumbnails.get(sequence)
    }
}

/// The frames whose pictures may be asked for.
fn contenders(timeline: &Timeline, shutter: &Option<AutoCapture>) -> impl Iterator<Item = u64> {
    timeline.contenders().chain(shutter.iter().flat_map(|shutter| shutter.trigger.contenders()))
}
