//! The synchronous way in.

use std::time::{Duration, Instant};

use crate::clock::{Clock, Elapsed, Stamp};
use crate::error::guard;
use crate::memory::release_to_system;
use crate::model::{Judge, Running};
use crate::motion::Glancer;
use crate::parts::{Parts, opening};
use crate::preprocess::{Sampler, Slot};
use crate::stats::Counters;
use crate::ticket::{Sighting, Ticket};
use crate::timeline::Timeline;
use crate::{
    BackOff, BestFrame, Error, Frame, Image, IntervalKind, Memory, ModelInfo, Moment, MotionEvent, Options,
    Provider, Result, Score, Stats, Summary,
};

/// Scores every frame it is given, on the caller's thread: for files and tests.
///
/// ```
/// use framescore::{Frame, Options, PixelFormat, Scorer};
///
/// let mut scorer = Scorer::open(&Options::default())?;
/// let score = scorer.score(&Frame::packed(PixelFormat::Gray, 64, 48, &[128; 64 * 48])?)?;
/// assert!(score.flags.blank);
/// # Ok::<(), framescore::Error>(())
/// ```
pub struct Scorer {
    working: Option<Working>,
    timeline: Timeline,
    clock: Clock,
    info: ModelInfo,
    running: Running,
    memory: Memory,
    counters: Box<Counters>,
    sequence: u64,
}

struct Working {
    sampler: Sampler,
    glancer: Option<Glancer>,
    slot: Slot,
    judge: Judge,
}

/// Stops a [`Scorer`] from another thread. The running inference and all later ones fail with
/// [`Error::Closed`].
#[derive(Clone)]
pub struct Interrupter(Running);

impl Interrupter {
    /// Returns at once. The model stops after its current operator.
    pub fn interrupt(&self) {
        self.0.interrupt();
    }
}

impl Scorer {
    /// Loads the model, runs it once and takes all the memory that scoring will need.
    pub fn open(options: &Options) -> Result<Self> {
        opening(|| {
            let Parts { sampler, glancer, judge, timeline, info, running, mut ledger } =
                Parts::open(options)?;
            let slot = sampler.slot(&mut ledger)?;
            let (clock, memory) = (Clock::default(), ledger.memory);
            let working = Some(Working { sampler, glancer, slot, judge });
            Ok(Self {
                working,
                timeline,
                clock,
                info,
                running,
                memory,
                counters: Box::default(),
                sequence: 0,
            })
        })
    }

    /// Scores one frame. If the model fails on it, the scorer stays usable.
    pub fn score(&mut self, frame: &Frame) -> Result<Score> {
        let (score, values) = self.score_borrowed(frame)?;
        Ok(Score { values: values.to_vec(), ..score })
    }

    /// Like [`score`](Self::score), with the values written to the start of a buffer that the caller reuses.
    pub fn score_into(&mut self, frame: &Frame, values: &mut [f32]) -> Result<Score> {
        let room = self.info.room_in(values)?;
        let (score, made) = self.score_borrowed(frame)?;
        room.copy_from_slice(made);
        Ok(score)
    }

    /// The values of the frame last scored. They mean nothing after a failure, and are gone after `close`.
    pub fn values(&self) -> &[f32] {
        self.working.as_ref().map_or(&[], |working| working.judge.values())
    }

    /// Like [`score`](Self::score), lending the values from the scorer's own buffer.
    pub fn score_borrowed(&mut self, frame: &Frame) -> Result<(Score, &[f32])> {
        let (started, sequence) = (Instant::now(), self.sequence);
        let stamp = self.sight(frame)?;
        let Working { sampler, slot, judge, .. } = self.working.as_mut().ok_or(Error::Closed)?;
        self.sequence += 1;
        self.counters.submitted();
        let mut ticket = Ticket { sequence, stamp, ..Ticket::default() };
        let result = guard(|| {
            sampler.sample(frame, slot);
            ticket.sampling = started.elapsed();
            self.counters.submit.record(ticket.sampling);
            let mut score = ticket.sign(judge.judge(&slot.pixels)?);
            self.timeline.push(&mut score, slot, &ticket);
            score.timing.total = started.elapsed();
            Ok(judge.for_the_app(score))
        });
        if result.is_err() {
            self.timeline.fail(&ticket);
        }
        self.counters.finished(&result);
        Ok((result?, judge.values()))
    }

    /// Takes a frame without running the model, for when only some are scored. Motion, sizes and black, blank and
    /// still stretches are then the same as if all were. It takes no sequence number, and needs a timestamp.
    pub fn see(&mut self, frame: &Frame) -> Result<()> {
        self.sight(frame)?.ok_or_else(Error::untimed)?;
        let Working { sampler, slot, judge, .. } = self.working.as_mut().ok_or(Error::Closed)?;
        guard(|| {
            sampler.sample_for_the_model(frame, &mut slot.pixels);
            self.timeline.pass(&slot.pixels, judge.is_blank(&slot.pixels));
            Ok(())
        })
    }

    /// Whether the last frame of a recording, scored or seen, is [black](IntervalKind::Black) or
    /// [blank](IntervalKind::Blank). Unlike an interval, it need not have lasted.
    pub fn empty_kind(&self) -> Option<IntervalKind> {
        self.timeline.empty_kind()
    }

    /// Tells the timeline of a frame, unless it is a still.
    fn sight(&mut self, frame: &Frame) -> Result<Option<Stamp>> {
        let glancer = self.working.as_mut().ok_or(Error::Closed)?.glancer.as_mut();
        let Some(timestamp) = frame.timestamp else { return Ok(None) };
        guard(|| {
            let glance = glancer.map(|glancer| glancer.glance(frame, timestamp));
            let stamp = self.clock.stamp(Some(timestamp), Elapsed::default());
            self.timeline.see(&Sighting {
                sequence: self.sequence,
                stamp,
                size: frame.picture_size(),
                glance,
            });
            Ok(Some(stamp))
        })
    }

    /// The frame exactly as the model would see it before normalisation, without running the model. For
    /// the default model that is its thumbnail, with the patch of each tile to the right.
    pub fn preview(&mut self, frame: &Frame) -> Result<Image> {
        let Working { sampler, slot, .. } = self.working.as_mut().ok_or(Error::Closed)?;
        guard(|| {
            sampler.sample(frame, slot);
            Ok(sampler.picture(slot))
        })
    }

    /// Starts on another recording or still: forgets the last frame and the summary, and counts sequence
    /// numbers from 0 again. The statistics go on.
    pub fn restart(&mut self) {
        if let Some(Working { judge, glancer, .. }) = &mut self.working {
            judge.forget();
            glancer.iter_mut().for_each(Glancer::forget);
        }
        self.timeline.restart();
        (self.clock, self.sequence) = (Clock::default(), 0);
    }

    /// Says that the recording ends at `timestamp`, so that the last frame holds until then and open
    /// intervals end.
    pub fn end_at(&mut self, timestamp: Duration) {
        self.timeline.end(self.clock.end_at(timestamp));
    }

    /// The oldest interval or shutter event not yet taken. The latest 64 are kept.
    pub fn next_moment(&mut self) -> Option<Moment> {
        self.timeline.next_moment()
    }

    /// The oldest event about [motion](Options::motion) not yet taken. The latest 64 are kept.
    pub fn next_motion(&mut self) -> Option<MotionEvent> {
        self.timeline.next_motion()
    }

    /// The oldest of the [stretches' best frames](Options::best_every) not yet taken. The latest 64 are kept.
    pub fn next_pick(&mut self) -> Option<BestFrame> {
        self.timeline.next_pick()
    }

    /// The recording so far.
    pub fn summary(&self) -> Summary {
        self.timeline.summary(None)
    }

    /// The picture of a best frame, of the captured one or of the latest pick, if [`Options::thumbnails`] asked for them.
    pub fn thumbnail(&self, sequence: u64) -> Option<Image> {
        self.timeline.thumbnail(sequence)
    }

    /// The sequence numbers of the frames that may yet be among the best: at most four more than
    /// [`Options::best_frames`], and two each for a shutter and for [`Options::best_every`]. A number may come
    /// twice. A caller who wants those frames whole need keep no others.
    pub fn contenders(&self) -> impl Iterator<Item = u64> {
        self.timeline.contenders()
    }

    /// Arms the shutter again after it has fired. One with a preset first waits for a new scene.
    pub fn reset_shutter(&mut self) {
        self.timeline.reset_shutter();
    }

    /// Arms the shutter again at once, even for the scene that it last took.
    pub fn retake(&mut self) {
        self.timeline.retake();
    }

    /// The best frame of the hold on which the shutter last fired. It and its [thumbnail](Self::thumbnail) stay
    /// until the next firing.
    pub fn captured(&self) -> Option<BestFrame> {
        self.timeline.captured()
    }

    /// A handle that stops this scorer from another thread.
    pub fn interrupter(&self) -> Interrupter {
        Interrupter(self.running.clone())
    }

    /// The counts so far.
    pub fn stats(&self) -> Stats {
        self.counters.snapshot(self.info.model.engine, BackOff::default(), 0)
    }

    /// The model and the settings in use.
    pub fn info(&self) -> &ModelInfo {
        &self.info
    }

    /// Where the model runs.
    pub fn provider(&self) -> Provider {
        self.running.provider()
    }

    /// What this scorer holds while it is open.
    pub fn memory(&self) -> Memory {
        self.memory
    }

    /// Hands the model's memory back to the system. The summary and statistics stay readable. Dropping
    /// the scorer closes it too.
    pub fn close(&mut self) {
        if self.working.take().map(drop).is_some() {
            release_to_system();
        }
    }
}

impl Drop for Scorer {
    fn drop(&mut self) {
        self.close();
    }
}

impl std::fmt::Debug for Scorer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Scorer").field("info", self.info()).finish_non_exhaustive()
    }
}
