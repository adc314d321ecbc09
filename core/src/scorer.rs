//! The synchronous way in.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::error::{guard, lock};
use crate::judge::Judge;
use crate::memory::{Ledger, release_to_system};
use crate::model::runtime::Interrupt;
use crate::model::{self, Loaded};
use crate::preprocess::{PATCH_SIDE, Pixels, Sampler, Slot, Ticket};
use crate::stats::Counters;
use crate::timeline::Timeline;
use crate::{
    BackOff, Error, Frame, Image, Memory, ModelInfo, Moment, Options, Provider, Result, Score, Stats, Summary,
};

/// The pieces that a scorer runs in turn, and that a stream spreads over two threads.
pub(crate) struct Parts {
    pub sampler: Sampler,
    pub judge: Judge,
    pub timeline: Timeline,
    pub facts: Facts,
    pub ledger: Ledger,
}

/// What stays readable, and usable from any thread, while the judge is busy or gone.
pub(crate) struct Facts {
    pub info: ModelInfo,
    pub provider: Arc<Mutex<Provider>>,
    pub interrupt: Option<Interrupt>,
}

impl Parts {
    pub fn open(options: &Options) -> Result<Self> {
        options.validate()?;
        let mut ledger = Ledger::default();
        let loaded = model::load(options, &mut ledger)?;
        Self::around(loaded, options, ledger)
    }

    pub fn around(loaded: Loaded, options: &Options, mut ledger: Ledger) -> Result<Self> {
        let Loaded { network, sampling, meaning, shape, info, provider, interrupt } = loaded;
        Ok(Self {
            sampler: Sampler::new(sampling, options.thumbnails, &mut ledger)?,
            judge: Judge::new(network, sampling, meaning, &shape, &mut ledger)?,
            timeline: Timeline::new(options, &mut ledger)?,
            facts: Facts { info, provider, interrupt },
            ledger,
        })
    }
}

/// Runs `open`, then returns what loading left behind, which is everything if it failed.
pub(crate) fn opening<T>(open: impl FnOnce() -> Result<T>) -> Result<T> {
    let opened = guard(open);
    release_to_system();
    opened
}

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
    facts: Facts,
    memory: Memory,
    counters: Box<Counters>,
    sequence: u64,
}

struct Working {
    sampler: Sampler,
    slot: Slot,
    judge: Judge,
}

/// Stops a [`Scorer`] from another thread. The running inference and all later ones fail with
/// [`Error::Closed`].
#[derive(Clone)]
pub struct Interrupter(Option<Interrupt>);

impl Interrupter {
    /// Returns at once. The model stops after its current operator.
    pub fn interrupt(&self) {
        self.0.iter().for_each(Interrupt::raise);
    }
}

impl Scorer {
    /// Loads the model, runs it once and takes all the memory that scoring will need.
    pub fn open(options: &Options) -> Result<Self> {
        opening(|| {
            let Parts { sampler, judge, timeline, facts, mut ledger } = Parts::open(options)?;
            let slot = sampler.slot(&mut ledger)?;
            let memory = ledger.memory.within(options.memory_budget)?;
            let working = Some(Working { sampler, slot, judge });
            Ok(Self { working, timeline, facts, memory, counters: Box::default(), sequence: 0 })
        })
    }

    /// Scores one frame. If the model fails on it, the scorer stays usable.
    pub fn score(&mut self, frame: &Frame) -> Result<Score> {
        let (score, values) = self.score_borrowed(frame)?;
        Ok(Score { values: values.to_vec(), ..score })
    }

    /// Like [`score`](Self::score), with the values written to the start of a buffer that the caller reuses.
    pub fn score_into(&mut self, frame: &Frame, values: &mut [f32]) -> Result<Score> {
        let room = self.facts.info.room_in(values)?;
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
        let Working { sampler, slot, judge } = self.working.as_mut().ok_or(Error::Closed)?;
        let (started, sequence) = (Instant::now(), self.sequence);
        self.sequence += 1;
        self.counters.admitted();
        let result = guard(|| {
            sampler.sample(frame, slot);
            let sampling = started.elapsed();
            slot.ticket = Ticket { sequence, timestamp: frame.timestamp, sampling, ..Ticket::default() };
            self.counters.submit.record(sampling);
            let mut score = judge.judge(slot)?;
            self.timeline.push(&score, slot);
            score.timing.total = started.elapsed();
            Ok(score)
        });
        self.counters.finished(&result);
        Ok((result?, judge.values()))
    }

    /// The frame exactly as the model would see it before normalisation, without running the model. For
    /// the default model that is its thumbnail, with its sixteen patches to the right.
    pub fn preview(&mut self, frame: &Frame) -> Result<Image> {
        let Working { sampler, slot, .. } = self.working.as_mut().ok_or(Error::Closed)?;
        guard(|| {
            sampler.sample(frame, slot);
            let pixels = &slot.pixels;
            Ok(match self.facts.info.settings {
                Some(_) => Image::from_fn(pixels.width, pixels.height, |channel, i| pixels.level(channel, i)),
                None => thumbnail_beside_patches(pixels),
            })
        })
    }

    /// Starts on another recording or still: forgets the last frame and the summary, and counts sequence
    /// numbers from 0 again. The statistics go on.
    pub fn restart(&mut self) {
        self.working.iter_mut().for_each(|working| working.judge.forget());
        self.timeline.restart();
        self.sequence = 0;
    }

    /// Says that the recording ends at `timestamp`, so that the last frame holds until then and open
    /// intervals end.
    pub fn end_at(&mut self, timestamp: Duration) {
        self.timeline.end(timestamp);
    }

    /// The oldest interval or shutter event not yet taken. The latest 64 are kept.
    pub fn next_moment(&mut self) -> Option<Moment> {
        self.timeline.next_moment()
    }

    /// The recording so far.
    pub fn summary(&self) -> Summary {
        self.timeline.summary(Duration::ZERO)
    }

    /// The picture of a best frame, if [`Options::thumbnails`] asked for them.
    pub fn thumbnail(&self, sequence: u64) -> Option<Image> {
        self.timeline.thumbnail(sequence)
    }

    /// The sequence numbers of the frames that may yet be among the best: at most four more than
    /// [`Options::best_frames`]. A caller who wants those frames whole need keep no others.
    pub fn contenders(&self) -> impl Iterator<Item = u64> {
        self.timeline.contenders()
    }

    /// Arms the shutter again after it has fired.
    pub fn reset_shutter(&mut self) {
        self.timeline.reset_shutter();
    }

    /// A handle that stops this scorer from another thread.
    pub fn interrupter(&self) -> Interrupter {
        Interrupter(self.facts.interrupt.clone())
    }

    /// The counts so far.
    pub fn stats(&self) -> Stats {
        self.counters.snapshot(BackOff::default())
    }

    /// The model and the settings in use.
    pub fn info(&self) -> &ModelInfo {
        &self.facts.info
    }

    /// Where the model runs.
    pub fn provider(&self) -> Provider {
        lock(&self.facts.provider).clone()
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

fn thumbnail_beside_patches(pixels: &Pixels) -> Image {
    const SHEET: usize = 4 * PATCH_SIDE;
    let (width, patches) = (pixels.width + SHEET, &pixels.bytes()[3 * pixels.area()..]);
    Image::from_fn(width, SHEET, |channel, index| {
        let (x, y) = (index % width, index / width);
        match x.checked_sub(pixels.width) {
            Some(x) => {
                let patch = y / PATCH_SIDE * 4 + x / PATCH_SIDE;
                patches[(patch * PATCH_SIDE + y % PATCH_SIDE) * PATCH_SIDE + x % PATCH_SIDE]
            }
            None if y < pixels.height => pixels.level(channel, y * pixels.width + x),
            None => 0,
        }
    })
}
