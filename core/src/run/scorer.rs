//! The synchronous way in.

use std::time::Duration;

use web_time::Instant;

use super::events::{Owner, Queue};
use super::inference::Inference;
use super::options::validate_fps;
use super::parts::{Parts, opening};
use super::recording::Recording;
use super::stats::Counters;
use crate::error::guard;
use crate::model::Running;
use crate::motion::Differ;
use crate::sample::{Sampler, Slot};
use crate::system::memory::release_to_system;
use crate::time::{Clock, Elapsed, FileRate, FrameTime, Position};
use crate::timeline::FrameMeta;
use crate::{
    BackOff, BestFrame, Dropped, Error, Event, Failure, Frame, Image, Memory, ModelInfo, Moment, MotionEvent,
    Options, Provider, Result, Score, Stats, Summary, Topic,
};

/// Scores on the caller's thread, and loses nothing: for files and tests.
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
    recording: Recording,
    queue: Queue,
    clock: Clock,
    rate: FileRate,
    /// The submitted frame in the slot, which is scored only if it turns out to stay; and how long sampling it took.
    waiting: Option<(FrameMeta, Duration)>,
    info: ModelInfo,
    running: Running,
    memory: Memory,
    counters: Box<Counters>,
    sequence: u64,
}

struct Working {
    sampler: Sampler,
    differ: Option<Differ>,
    slot: Slot,
    inference: Inference,
}

/// Stops a [`Scorer`] from another thread. The running inference and all later ones fail with
/// [`Error::Closed`].
#[derive(Clone)]
pub struct Interrupter(Running);

impl Interrupter {
    /// Returns at once. The model stops after its current operator.
    pub fn interrupt(&self) {
        self.0.interrupt(true);
    }
}

impl Scorer {
    /// Loads the model, runs it once and takes all the memory that scoring will need.
    pub fn open(options: &Options) -> Result<Self> {
        opening(|| {
            let Parts { sampler, differ, inference, recording, info, running, mut ledger } =
                Parts::open(options)?;
            let mut rate = FileRate::default();
            rate.fps = options.max_fps;
            Ok(Self {
                working: Some(Working { slot: sampler.slot(&mut ledger)?, sampler, differ, inference }),
                recording,
                queue: Queue::new(options.result_capacity, info.values_len(), &mut ledger)?,
                clock: Clock::default(),
                rate,
                waiting: None,
                info,
                running,
                memory: ledger.memory,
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

    /// Like [`score`](Self::score), lending the values from the scorer's own buffer.
    pub fn score_borrowed(&mut self, frame: &Frame) -> Result<(Score, &[f32])> {
        let (meta, sampling) = self.take_in(frame, Sampler::sample)?;
        Ok((self.infer(&meta, sampling)?, self.values()))
    }

    /// The values of the frame last scored. They mean nothing after a failure, and are gone after `close`.
    #[doc(hidden)]
    pub fn values(&self) -> &[f32] {
        self.working.as_ref().map_or(&[], |working| working.inference.values())
    }

    /// Takes a file's next frame, and scores it if [`Options::max_fps`] allows: the first frame of each tick, and any
    /// that stays on screen for a tick's length. Motion, sizes and black, blank and still stretches come from all.
    ///
    /// Scores and failures come from [`next_event`](Self::next_event). That a frame stayed shows only with the next
    /// one or at [`end_at`](Self::end_at), so its score comes then. Returns its sequence number.
    pub fn submit(&mut self, frame: &Frame) -> Result<u64> {
        let (meta, sampling) = self.take_in(frame, Sampler::sample)?;
        if meta.when.is_some_and(|when| !self.rate.starts_a_tick(when.claimed().time)) {
            self.waiting = Some((meta, sampling));
        } else {
            self.publish(&meta, sampling)?;
        }
        Ok(meta.sequence)
    }

    /// Changes the rate at which [`submit`](Self::submit) scores, or has it score every frame.
    pub fn set_max_fps(&mut self, fps: Option<f64>) -> Result<()> {
        validate_fps(fps).map(|()| self.rate.fps = fps)
    }

    /// Takes a frame as [`submit`](Self::submit) does one that it does not score. It needs a timestamp.
    pub fn see(&mut self, frame: &Frame) -> Result<()> {
        frame.timestamp.ok_or_else(Error::untimed)?;
        let (meta, _) = self.take_in(frame, Sampler::sample_view)?;
        self.pass(&meta)
    }

    /// Numbers and times a frame, tells the recording of it and samples it. Also returns how long that took.
    fn take_in(
        &mut self,
        frame: &Frame,
        sample: fn(&mut Sampler, &Frame, &mut Slot),
    ) -> Result<(FrameMeta, Duration)> {
        let when = frame.timestamp.map(|timestamp| self.clock.place(Some(timestamp), Elapsed::default()));
        self.settle(when.as_ref().map(FrameTime::claimed))?;
        let Working { sampler, differ, slot, .. } = self.working.as_mut().ok_or(Error::Closed)?;
        let (started, meta) =
            (Instant::now(), FrameMeta { sequence: self.sequence, when, size: frame.picture_size() });
        self.sequence += 1;
        self.counters.submitted();
        let sampled = guard(|| {
            let diff = differ.as_mut().zip(frame.timestamp).map(|(differ, time)| differ.diff(frame, time));
            self.recording.see(&meta, diff);
            sample(sampler, frame, slot);
            Ok((meta, started.elapsed()))
        });
        self.announce();
        sampled.inspect_err(|cause| self.counters.finished(&Err(cause.clone())))
    }

    /// Scores the waiting frame or passes it over, now that it is known `until` when it stayed.
    fn settle(&mut self, until: Option<Position>) -> Result<()> {
        let Some((meta, sampling)) = self.waiting.take() else { return Ok(()) };
        let shown = meta.when.zip(until).map(|(when, until)| until.time.saturating_sub(when.claimed().time));
        if self.rate.lasts_a_tick(shown.unwrap_or_default()) {
            self.publish(&meta, sampling)
        } else {
            self.pass(&meta)
        }
    }

    fn pass(&mut self, meta: &FrameMeta) -> Result<()> {
        self.counters.dropped(Dropped::RateCap);
        let slot = &self.working.as_ref().ok_or(Error::Closed)?.slot;
        guard(|| {
            self.recording.pass(meta, slot);
            Ok(())
        })?;
        self.announce();
        Ok(())
    }

    /// Leaves what the frame raised unannounced, so that its score can come first.
    fn run(&mut self, meta: &FrameMeta, sampling: Duration) -> Result<Score> {
        let (Working { slot, inference, .. }, started) =
            (self.working.as_mut().ok_or(Error::Closed)?, Instant::now());
        self.counters.submit.record(sampling);
        let result = self.recording.push(meta, inference.run(&slot.pixels), slot);
        let result = result.map(|score| score.timed(sampling, sampling + started.elapsed()));
        self.counters.finished(&result);
        result
    }

    fn infer(&mut self, meta: &FrameMeta, sampling: Duration) -> Result<Score> {
        let result = self.run(meta, sampling);
        self.announce();
        result
    }

    fn publish(&mut self, meta: &FrameMeta, sampling: Duration) -> Result<()> {
        let event = match self.run(meta, sampling) {
            Ok(score) => Event::Scored(score),
            Err(Error::Closed) => return Err(Error::Closed),
            Err(error) => {
                Event::Failed(Failure { sequence: meta.sequence, timestamp: meta.timestamp(), error })
            }
        };
        self.queue.publish(event, self.working.as_ref().map_or(&[], |working| working.inference.values()));
        self.announce();
        Ok(())
    }

    fn announce(&mut self) {
        self.recording.timeline.events().drain(..).for_each(|event| self.queue.publish(event, &[]));
    }

    /// The frame exactly as the model would see it before normalisation, without running the model. For
    /// the default model that is its thumbnail, with the patch of each tile to the right.
    pub fn preview(&mut self, frame: &Frame) -> Result<Image> {
        self.settle(None)?;
        let Working { sampler, slot, .. } = self.working.as_mut().ok_or(Error::Closed)?;
        guard(|| {
            sampler.sample(frame, slot);
            Ok(sampler.picture(slot))
        })
    }

    /// Starts on another recording or still: forgets the last frame and the summary, and counts sequence
    /// numbers from 0 again. The statistics go on.
    pub fn restart(&mut self) {
        _ = self.settle(None);
        if let Some(Working { inference, differ, .. }) = &mut self.working {
            inference.forget();
            differ.iter_mut().for_each(Differ::forget);
        }
        self.recording.restart(&self.info);
        self.queue.clear();
        self.rate.restart();
        (self.clock, self.sequence) = (Clock::default(), 0);
    }

    /// Says that the recording ends at `timestamp`, so that the last frame holds until then and open
    /// intervals end.
    pub fn end_at(&mut self, timestamp: Duration) {
        let end = self.clock.end_at(timestamp);
        // It fails only once the scorer is interrupted, and the summary then counts a failed frame.
        _ = self.settle(Some(end));
        self.rate.restart();
        self.recording.end(end);
        self.announce();
    }

    /// The oldest event not yet taken, with any score's values. The latest 64 of each [`Topic`] are kept.
    pub fn next_event(&mut self) -> Option<Event> {
        self.next_of(Topic::ALL)
    }

    /// Like [`next_event`](Self::next_event), for intervals and the shutter alone.
    pub fn next_moment(&mut self) -> Option<Moment> {
        if let Event::Moment(moment) = self.next_of(&[Topic::Moments])? { Some(moment) } else { None }
    }

    /// Like [`next_event`](Self::next_event), for [motion](Options::motion) alone.
    pub fn next_motion(&mut self) -> Option<MotionEvent> {
        if let Event::Motion(motion) = self.next_of(&[Topic::Motion])? { Some(motion) } else { None }
    }

    /// Like [`next_event`](Self::next_event), for the [stretches' best frames](Options::best_every) alone.
    pub fn next_pick(&mut self) -> Option<BestFrame> {
        if let Event::Picked(frame) = self.next_of(&[Topic::Picks])? { Some(frame) } else { None }
    }

    #[doc(hidden)]
    pub fn next_of(&mut self, topics: &[Topic]) -> Option<Event> {
        self.queue.take_whole(Owner::Direct, topics, true)
    }

    /// The recording so far.
    pub fn summary(&self) -> Summary {
        self.recording.timeline.summary(None)
    }

    /// The picture of a best frame, of the captured one or of the latest pick, if [`Options::thumbnails`] asked for them.
    pub fn thumbnail(&self, sequence: u64) -> Option<Image> {
        self.recording.thumbnail(sequence)
    }

    /// The sequence numbers of the frames that may yet be among the best: at most four more than
    /// [`Options::best_frames`], and two each for a shutter and for [`Options::best_every`]. A number may come
    /// twice. A caller who wants those frames whole need keep no others.
    pub fn contenders(&self) -> impl Iterator<Item = u64> {
        self.recording.contenders()
    }

    /// Arms the shutter again after it has fired. One with a preset first waits for a new scene.
    pub fn reset_shutter(&mut self) {
        self.recording.reset_shutter();
    }

    /// Arms the shutter again at once, even for the scene that it last took.
    pub fn retake(&mut self) {
        self.recording.retake();
    }

    /// The best frame of the hold on which the shutter last fired. It and its [thumbnail](Self::thumbnail) stay
    /// until the next firing.
    pub fn captured(&self) -> Option<BestFrame> {
        self.recording.captured()
    }

    /// A handle that stops this scorer from another thread.
    #[doc(hidden)]
    pub fn interrupter(&self) -> Interrupter {
        Interrupter(self.running.clone())
    }

    /// The counts so far.
    pub fn stats(&self) -> Stats {
        self.counters.snapshot(self.info.model.engine, BackOff::default(), self.queue.overwritten())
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
        _ = self.settle(None);
        self.queue.close();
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
