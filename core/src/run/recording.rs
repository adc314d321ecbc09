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
    /// Whether the light changed with the latest difference.
    is_relit: bool,
}

impl Recording {
    pub fn new(options: &Options, info: &ModelInfo, view: &Pixels, ledger: &mut Ledger) -> Result<Self> {
        let differ = match options.timeline.motion {
            Some(_) => None,
            None => Some(Differ::for_planes(
                plane_of(view).map_or(Miniature::SHAPE, |it| it.1),
                &options.timeline.ignored,
                ledger,
            )?),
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
            is_relit: false,
        })
    }

    /// Hears of every frame, in order, and before its picture.
    pub fn see(&mut self, frame: &FrameMeta, diff: Option<FrameDiff>) {
        (self.newest, self.is_relit) = (frame.sequence, diff.is_some_and(|diff| diff.is_relit()));
        self.timeline.see(frame, diff);
    }

    /// Takes what the model made of a frame, and returns it as the app gets it.
    pub fn push(&mut self, frame: &FrameMeta, made: Result<Score>, slot: &Slot) -> Result<Score> {
        let pushed = guard(|| {
            let mut score = Score { sequence: frame.sequence, timestamp: frame.timestamp(), ..made? };
            let same = self.miniature.take().filter(|_| score.flags.unchanged && slot.scene.is_none());
            let miniature = same.unwrap_or_else(|| Miniature::new(slot.view()));
            self.look(frame, Some(&score), slot, &miniature);
            if let Some(shutter) = &mut self.shutter {
                score.guidance = Some(shutter.push(
                    frame,
                    &score,
                    slot,
                    (&miniature, self.is_relit),
                    self.timeline.events(),
                ));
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
        self.look(frame, None, slot, &Miniature::new(slot.view()));
        self.miniature = None;
    }

    fn look(&mut self, frame: &FrameMeta, score: Option<&Score>, slot: &Slot, miniature: &Miniature) {
        let diff = self.differ.as_mut().zip(frame.when).map(|(differ, when)| {
            let (plane, shape) = plane_of(slot.view()).unwrap_or((miniature.cells(), Miniature::SHAPE));
            differ.diff_shrunk(plane, shape, frame.size, when.at.time)
        });
        self.is_relit = diff.map_or(self.is_relit, |diff| diff.is_relit());
        self.timeline.push(frame, score, slot, (miniature, diff.as_ref()));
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

/// The view's green, with its shape, unless its miniature must stand in for it.
fn plane_of(view: &Pixels) -> Option<(&[u8], (usize, usize))> {
    let shape = (view.width, view.height);
    (view.deep().is_none() && Differ::suits(shape)).then(|| (view.plane(1), shape))
}

/// The frames whose pictures may be asked for.
fn contenders(timeline: &Timeline, shutter: &Option<AutoCapture>) -> impl Iterator<Item = u64> {
    timeline.contenders().chain(shutter.iter().flat_map(|shutter| shutter.trigger.contenders()))
}
