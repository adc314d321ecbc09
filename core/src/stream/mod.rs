//! The live way in: one scoring thread behind three slots.

mod clock;
mod intake;
mod pace;
mod results;
#[cfg(test)]
mod tests;
mod worker;

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard, TryLockError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use clock::{Clock, Monotonic};
use crossbeam_channel::Sender;
use intake::{Channel, Intake};
use pace::Pace;
pub use pace::{BackOff, DeviceState, Thermal};
use results::Results;
pub use results::{Event, Reader};
use worker::{LiveTimeline, Worker};

use crate::error::lock;
use crate::memory::release_to_system;
use crate::model::runtime::Interrupt;
use crate::options::validate_fps;
use crate::scorer::{Facts, Parts, opening};
use crate::stats::Counters;
use crate::{
    Admission, Dropped, Error, Failure, Frame, Image, Memory, ModelInfo, Options, Provider, Result, Score,
    Stats, Summary, Timebase,
};

/// One being filled, one waiting and one being scored.
const SLOTS: usize = 3;

/// What became of a submitted frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Submitted {
    /// It was sampled, and will be scored unless a newer frame replaces it.
    Accepted {
        /// The number that its score will carry.
        sequence: u64,
    },
    /// It was refused, and its pixels were not read.
    Dropped(Dropped),
}

/// A stream only ever moves down this list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Phase {
    Open,
    /// New frames are refused, but a `submit` may still be running.
    Finishing,
    /// No frame can arrive any more; the waiting one is scored at once.
    Draining,
    Closed,
}

struct Shared {
    admission: Admission,
    timebase: Timebase,
    clock: Arc<dyn Clock>,
    phase: AtomicU8,
    sequence: AtomicU64,
    wake: Sender<()>,
    pace: Pace,
    counters: Counters,
    results: Arc<Results>,
    live: Mutex<LiveTimeline>,
}

impl Shared {
    fn phase(&self) -> Phase {
        [Phase::Open, Phase::Finishing, Phase::Draining, Phase::Closed][usize::from(self.phase.load(SeqCst))]
    }

    fn enter(&self, phase: Phase) {
        self.phase.fetch_max(phase as u8, SeqCst);
        self.wake();
    }

    /// Has the scoring thread look again. A message already waiting does as well.
    fn wake(&self) {
        _ = self.wake.try_send(());
    }

    /// The timeline, told of any frames that it has not seen.
    fn live_now(&self) -> MutexGuard<'_, LiveTimeline> {
        let mut live = lock(&self.live);
        live.timeline.note_submitted(self.sequence.load(SeqCst));
        live
    }

    fn time_running(&self) -> Duration {
        self.pace.time_running(self.clock.now())
    }
}

/// Scores live frames on its own thread. The capture thread never waits: when scoring falls behind, frames
/// are dropped and counted. Every method may be called from any thread.
pub struct Stream {
    shared: Arc<Shared>,
    intake: Mutex<Option<Intake>>,
    worker: Mutex<Option<JoinHandle<Worker>>>,
    facts: Facts,
    memory: Memory,
}

impl Stream {
    /// Loads the model, runs it once, takes all the memory that scoring will need and starts the thread.
    pub fn open(options: &Options) -> Result<Self> {
        opening(|| Self::start(Parts::open(options)?, options, Arc::new(Monotonic(Instant::now()))))
    }

    fn start(parts: Parts, options: &Options, clock: Arc<dyn Clock>) -> Result<Self> {
        let Parts { sampler, judge, timeline, facts, mut ledger } = parts;
        let (free, ready) = (Channel::new(SLOTS), Channel::new(1));
        for _ in 0..SLOTS {
            free.give_back(sampler.slot(&mut ledger)?);
        }
        let results = Arc::new(Results::new(options.result_capacity, facts.info.values_len(), &mut ledger)?);
        let memory = ledger.memory.within(options.memory_budget)?;
        let (wake, woken) = crossbeam_channel::bounded(1);
        let shared = Arc::new(Shared {
            admission: options.admission,
            timebase: options.timebase,
            clock,
            phase: AtomicU8::new(Phase::Open as u8),
            sequence: AtomicU64::new(0),
            wake,
            pace: Pace::default(),
            counters: Counters::default(),
            results,
            live: Mutex::new(LiveTimeline { timeline, last: None }),
        });
        shared.pace.set_max_fps(options.max_fps);
        let worker =
            Worker { shared: shared.clone(), judge, free: free.clone(), ready: ready.clone(), wake: woken };
        let worker = std::thread::Builder::new()
            .name("framescore".into())
            .spawn(|| worker.run())
            .map_err(|cause| Error::Runtime(format!("cannot start the scoring thread: {cause}")))?;
        Ok(Self {
            shared,
            intake: Mutex::new(Some(Intake { sampler, free, ready, admitted_at: None, origin: None })),
            worker: Mutex::new(Some(worker)),
            facts,
            memory,
        })
    }

    /// Reads what the model needs of `frame` and returns, without waiting or allocating. The caller may then
    /// release the frame's buffers. Fails once the stream is closed.
    pub fn submit(&self, frame: &Frame) -> Result<Submitted> {
        let intake = match self.intake.try_lock() {
            Ok(intake) => Some(intake),
            Err(TryLockError::Poisoned(poisoned)) => Some(poisoned.into_inner()),
            Err(TryLockError::WouldBlock) => None,
        };
        if self.shared.phase() != Phase::Open {
            return Err(Error::Closed);
        }
        let sequence = self.shared.sequence.fetch_add(1, SeqCst);
        match intake {
            Some(mut intake) => intake.as_mut().ok_or(Error::Closed)?.submit(frame, sequence, &self.shared),
            None => {
                self.shared.counters.dropped(Dropped::Overlap);
                Ok(Submitted::Dropped(Dropped::Overlap))
            }
        }
    }

    /// Blocks until a frame's result is ready. `None` when the stream has closed and every result has been
    /// read. For a wait that can be cancelled, use a [`reader`](Self::reader).
    pub fn next(&self) -> Option<Result<Score, Failure>> {
        self.shared.results.next(&AtomicBool::new(false))
    }

    /// Like [`next`](Self::next), with the values written to the start of a buffer that the caller reuses.
    pub fn next_into(&self, values: &mut [f32]) -> Result<Option<Result<Score, Failure>>> {
        Ok(self.shared.results.next_into(&AtomicBool::new(false), self.facts.info.room_in(values)?))
    }

    /// The oldest unread result, if there is one now.
    pub fn try_next(&self) -> Option<Result<Score, Failure>> {
        self.shared.results.try_next()
    }

    /// A handle for pulling results on another thread.
    pub fn reader(&self) -> Reader {
        Reader { results: self.shared.results.clone(), cancelled: Arc::default() }
    }

    /// The newest score, whether or not it was read; without its values if they are [dense](Score::DENSE_ABOVE).
    pub fn latest(&self) -> Option<Score> {
        self.shared.results.latest()
    }

    /// Lends a frame's values to `read`, if they are still in the ring. Scoring waits meanwhile, so `read`
    /// should only copy, and must not call the stream.
    pub fn with_values<T>(&self, sequence: u64, read: impl FnOnce(&[f32]) -> T) -> Option<T> {
        self.shared.results.with_values(sequence, read)
    }

    /// Changes the rate cap, or removes it.
    pub fn set_max_fps(&self, fps: Option<f64>) -> Result<()> {
        validate_fps(fps)?;
        self.change_pace(|pace| pace.set_max_fps(fps));
        Ok(())
    }

    /// Lowers the rate while the device is hot or saving power.
    pub fn set_device_state(&self, device: DeviceState) {
        self.change_pace(|pace| pace.set_device(device));
    }

    /// Refuses frames and stops the timeline's clock until [`resume`](Self::resume). A frame that is
    /// already waiting is still scored.
    pub fn pause(&self) {
        self.change_pace(|pace| pace.pause(self.shared.clock.now()));
    }

    /// Ends a pause.
    pub fn resume(&self) {
        self.change_pace(|pace| pace.resume(self.shared.clock.now()));
    }

    fn change_pace(&self, change: impl FnOnce(&Pace)) {
        change(&self.shared.pace);
        self.shared.wake();
    }

    /// Arms the shutter again after it has fired.
    pub fn reset_shutter(&self) {
        lock(&self.shared.live).timeline.reset_shutter();
    }

    /// The recording so far, with the last score holding until now.
    pub fn summary(&self) -> Summary {
        let live = self.shared.live_now();
        live.timeline.summary(live.time_at(self.shared.time_running()))
    }

    /// The picture of a best frame, if [`Options::thumbnails`] asked for them.
    pub fn thumbnail(&self, sequence: u64) -> Option<Image> {
        lock(&self.shared.live).timeline.thumbnail(sequence)
    }

    /// The counts so far.
    pub fn stats(&self) -> Stats {
        self.shared.counters.snapshot(self.shared.pace.back_off())
    }

    /// The model and the settings in use.
    pub fn info(&self) -> &ModelInfo {
        &self.facts.info
    }

    /// Where the model runs.
    pub fn provider(&self) -> Provider {
        lock(&self.facts.provider).clone()
    }

    /// What this stream holds while it is open.
    pub fn memory(&self) -> Memory {
        self.memory
    }

    /// Scores the waiting frame, whatever the cap, then closes.
    pub fn finish(&self) {
        self.end(Phase::Finishing, None);
    }

    /// Like [`finish`](Self::finish), for a recording known to end at `timestamp` rather than now.
    pub fn finish_at(&self, timestamp: Duration) {
        self.end(Phase::Finishing, Some(timestamp));
    }

    /// Interrupts the model, counts unfinished frames as dropped, wakes readers, joins the thread and hands
    /// memory back to the system. Unread results, the summary and the statistics stay readable. Closing
    /// again does nothing, and dropping the stream closes it.
    pub fn close(&self) {
        self.end(Phase::Closed, None);
    }

    fn end(&self, phase: Phase, timestamp: Option<Duration>) {
        let (shared, running) = (&*self.shared, self.shared.time_running());
        shared.enter(phase);
        // Before the lock, so that a close also cuts short a finish on another thread.
        if phase == Phase::Closed {
            self.facts.interrupt.iter().for_each(Interrupt::raise);
        }
        // Held to the end, so that a second caller returns only when the stream really is closed.
        let mut worker = lock(&self.worker);
        let Some(thread) = worker.take() else { return };
        let intake = lock(&self.intake).take();
        shared.enter(Phase::Draining);
        let stopped = thread.join();
        shared.enter(Phase::Closed);
        if intake.as_ref().and_then(|intake| intake.ready.take()).is_some() {
            shared.counters.dropped(Dropped::Closed);
        }
        drop((intake, stopped));

        let mut live = shared.live_now();
        let end = timestamp.unwrap_or(live.time_at(running));
        live.timeline.end(end);
        shared.results.announce(&mut live.timeline);
        shared.results.close();
        drop(live);
        release_to_system();
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.close();
    }
}

impl std::fmt::Debug for Stream {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Stream").field("stats", &self.stats()).finish_non_exhaustive()
    }
}
