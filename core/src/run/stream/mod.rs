//! The live way in: one scoring thread behind three slots.

mod admission;
mod diffing;
mod driver;
mod intake;
mod shared;
#[cfg(any(test, fuzzing))]
pub(crate) mod tests;
mod timer;
mod worker;

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

pub use admission::Demand;
use admission::{ARRIVALS, Admitter};
use diffing::SharedDiffer;
pub use driver::Driver;
use shared::{Arrival, Channel, Phase, Shared};
use timer::{Monotonic, Timer};
use worker::Worker;

use super::events::{Owner, Queue, SharedQueue, Topics};
use super::inference::Inference;
use super::options::validate_fps;
use super::parts::{Parts, opening};
use super::stats::Counters;
use crate::frame::validate_size;
use crate::model::Running;
use crate::sample::Sampler;
use crate::system::memory::{Ledger, release_to_system};
use crate::system::sync::thread::{self, JoinHandle};
use crate::system::sync::{AtomicBool, AtomicU8, AtomicU64, Mutex, MutexGuard, lock, try_lock};
use crate::system::trace::traced;
use crate::time::{Clock, Pace};
use crate::{
    BestFrame, Content, DeviceState, Dropped, Error, Failure, Frame, Image, Listener, Memory, ModelInfo,
    Options, Provider, Reader, Result, Score, Stats, Summary,
};

/// One being filled, one waiting and one being scored.
const SLOTS: usize = 3;

/// What became of a submitted frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Submitted {
    /// It was sampled, and will be scored unless a newer frame replaces it.
    Accepted {
        /// The number that its score will carry.
        sequence: u64,
    },
    /// It was refused, and its pixels were not read, unless to judge [motion](Options::motion).
    Dropped(Dropped),
}

/// The options of a stream that keeps its model, and that model once the stream has closed.
type Kept = (Options, Mutex<Option<(Sampler, Inference)>>);

/// Scores live frames on its own thread. The capture thread never waits: when scoring falls behind, frames
/// are dropped and counted. Every method may be called from any thread.
pub struct Stream {
    shared: Arc<Shared>,
    /// Only threads that bring frames take this, and none does more than arithmetic while it has it.
    admitter: Mutex<Admitter>,
    differ: SharedDiffer,
    sampler: Mutex<Option<Sampler>>,
    worker: Mutex<Option<JoinHandle<Worker>>>,
    kept: Option<Kept>,
    reader: Reader,
    info: ModelInfo,
    running: Running,
    memory: Memory,
}

impl Stream {
    /// Loads the model, runs it once, takes all the memory that scoring will need and starts the thread.
    pub fn open(options: &Options) -> Result<Self> {
        opening(|| Self::start(Parts::open(options)?, options, Arc::new(Monotonic::start())))
    }

    fn start(parts: Parts, options: &Options, timer: Arc<dyn Timer>) -> Result<Self> {
        let (stream, worker) = Self::assemble(parts, options, timer)?;
        let thread = thread::Builder::new()
            .name("framescore".into())
            .spawn(|| worker.run())
            .map_err(|cause| Error::Runtime(format!("cannot start the scoring thread: {cause}")))?;
        *lock(&stream.worker) = Some(thread);
        Ok(stream)
    }

    fn assemble(parts: Parts, options: &Options, timer: Arc<dyn Timer>) -> Result<(Self, Worker)> {
        let Parts { sampler, differ, inference, recording, info, running, mut ledger } = parts;
        ledger.charge::<Arrival>(ARRIVALS)?;
        let mut queue = Queue::new(options.result_capacity, info.values_len(), &mut ledger)?;
        queue.reserve(info.values_len(), &mut ledger)?;
        let shared = Arc::new(Shared {
            timer,
            phase: AtomicU8::new(Phase::Open as u8),
            pace: Pace::default(),
            held_up_nanos: AtomicU64::new(0),
            counters: Counters::default(),
            free: Channel::new(SLOTS),
            ready: Channel::new(1),
            ready_is_due: AtomicBool::new(false),
            arrivals: Channel::new(ARRIVALS),
            judges_motion: differ.is_some(),
            events: Arc::new(SharedQueue::new(queue)),
            recording: Mutex::new(recording),
        });
        for _ in 0..SLOTS {
            shared.give_back(sampler.slot(&mut ledger)?);
        }
        shared.pace.set_max_fps(options.max_fps);
        let worker = Worker { shared: shared.clone(), inference };
        let stream = Self {
            reader: Reader::new(&shared.events),
            shared,
            admitter: Mutex::new(Admitter::new(
                Clock::new(options.timebase, options.live),
                options.admission,
            )),
            differ: SharedDiffer::new(differ),
            sampler: Mutex::new(Some(sampler)),
            worker: Mutex::new(None),
            kept: options.keeps_model.then(|| (options.clone(), Mutex::new(None))),
            info,
            running,
            memory: ledger.memory,
        };
        Ok((stream, worker))
    }

    /// Closes this stream, and opens another with its options and the model that it [kept](Options::keep_model).
    #[doc(hidden)]
    pub fn reopen(&self) -> Result<Self> {
        self.close();
        let (options, model) = self.kept.as_ref().ok_or(Error::Closed)?;
        let mut model = lock(model).take().ok_or(Error::Closed)?;
        model.1.forget();
        self.running.interrupt(false);
        opening(|| {
            let (info, running) = (self.info.clone(), self.running.clone());
            let parts = Parts::for_recording(model, info, running, options, Ledger::default())?;
            let mut stream = Self::start(parts, options, self.shared.timer.clone())?;
            stream.memory = self.memory;
            Ok(stream)
        })
    }

    /// Reads what the model needs of `frame` and returns, without waiting or allocating. The caller may then
    /// release the frame's buffers. Fails once the stream is closed.
    pub fn submit(&self, frame: &Frame) -> Result<Submitted> {
        let mut sampler = try_lock(&self.sampler);
        let look = self.differ.look(frame, true, &self.shared)?;
        let (size, overlaps) = (frame.picture_size(), sampler.is_none());
        let admitted = self.admitter()?.admit(frame.timestamp, size, look.diff, overlaps, &self.shared);
        drop(look);
        let admitted = match admitted {
            Ok(admitted) => admitted,
            Err(cause) => return Ok(Submitted::Dropped(cause)),
        };
        let (sequence, sampler) = (admitted.frame.sequence, sampler.as_mut().and_then(|held| held.as_mut()));
        let sampler = sampler.ok_or(Error::Closed)?;
        traced(c"framescore: sample", || intake::take_in(frame, admitted, sampler, &self.shared))?;
        Ok(Submitted::Accepted { sequence })
    }

    /// Tells of a frame whose pixels would cost something to fetch, such as a texture's. Offer every frame, in
    /// order, with the size of its cropped, upright picture, and then ask [`demand`](Self::demand).
    ///
    /// A later [`submit`](Self::submit) with the same timestamp is taken for this frame, if it was demanded or
    /// is still the newest. Otherwise it counts as dropped under the rate cap.
    pub fn offer(&self, timestamp: Duration, (width, height): (u32, u32)) -> Result<()> {
        validate_size(width, height)?;
        // A frame that is refused for a pause says nothing about how the source sends its others.
        self.differ.offered.fetch_or(!self.shared.pace.is_paused(), SeqCst);
        self.admitter()?.offer(timestamp, (width, height), None, &self.shared);
        Ok(())
    }

    /// Like [`offer`](Self::offer), with a small copy of the frame from which to judge
    /// [motion](Options::motion). It carries the frame's timestamp, and is best 320 pixels or more on its long
    /// side. Without one, each frame offered counts as a new picture, and only frames that stop coming are a freeze.
    pub fn offer_picture(&self, picture: &Frame, (width, height): (u32, u32)) -> Result<()> {
        validate_size(width, height)?;
        let timestamp = picture.timestamp.ok_or_else(Error::untimed)?;
        self.differ.offered.store(true, SeqCst);
        let look = self.differ.look(picture, false, &self.shared)?;
        self.admitter()?.offer(timestamp, (width, height), look.diff, &self.shared);
        Ok(())
    }

    /// Whether to fetch the pixels of the frame last offered. Ask only when free to fetch them: the answer
    /// [`Now`](Demand::Now) takes a turn under the rate cap.
    pub fn demand(&self) -> Demand {
        self.admitter().map_or(Demand::None, |mut admitter| admitter.demand(&self.shared))
    }

    /// Numbers and counts a frame that the caller dropped. The timeline does not hear of it.
    #[doc(hidden)]
    pub fn count_dropped(&self, cause: Dropped) -> Result<()> {
        self.admitter()?.count_dropped(cause, &self.shared);
        Ok(())
    }

    fn admitter(&self) -> Result<MutexGuard<'_, Admitter>> {
        let admitter = lock(&self.admitter);
        if self.shared.phase() == Phase::Open { Ok(admitter) } else { Err(Error::Closed) }
    }

    /// Everything that the stream has to tell, in order. Each call gives a listener that gets every event from then
    /// on, whoever else reads; the first also gets what nobody has had, and what the last one left unread.
    ///
    /// One that falls behind delays nothing. It keeps the newest of each [topic](crate::Topic): the
    /// [result capacity](Options::result_capacity) of scores, and 64 of the others. [Dense](Score::DENSE_ABOVE) values
    /// are left out, and [`with_values`](Self::with_values) has them. It does not keep the stream open.
    pub fn events(&self) -> Listener {
        self.topics().listen(None, None)
    }

    /// For listening to one kind of [event](Self::events).
    pub fn topics(&self) -> Topics {
        Topics(self.shared.events.clone())
    }

    /// Blocks until a frame's result is ready. `None` when the stream has closed and every result has been
    /// read. Listeners take nothing from it. For a wait that can be cancelled, use a [`reader`](Self::reader).
    pub fn next(&self) -> Option<Result<Score, Failure>> {
        self.reader.next()
    }

    /// Like [`next`](Self::next), with the values written to the start of a buffer that the caller reuses.
    pub fn next_into(&self, values: &mut [f32]) -> Result<Option<Result<Score, Failure>>> {
        Ok(self.reader.next_into(self.info.room_in(values)?))
    }

    /// Like [`next`](Self::next), but `None` rather than a wait.
    pub fn try_next(&self) -> Option<Result<Score, Failure>> {
        self.reader.try_next()
    }

    /// A handle for calling [`next`](Self::next) on another thread.
    pub fn reader(&self) -> Reader {
        Reader::new(&self.shared.events)
    }

    /// Says that only listeners will read, so that nothing is kept for [`next`](Self::next) past the end.
    #[doc(hidden)]
    pub fn only_listeners(&self) {
        self.shared.events.lock().detach(Owner::Direct);
    }

    /// The newest score, whether or not it was read; without its values if they are [dense](Score::DENSE_ABOVE).
    pub fn latest(&self) -> Option<Score> {
        self.shared.events.lock().latest()
    }

    /// Lends a frame's values to `read`, if they are still kept. Scoring waits meanwhile, so `read`
    /// should only copy, and must not call the stream.
    pub fn with_values<T>(&self, sequence: u64, read: impl FnOnce(&[f32]) -> T) -> Option<T> {
        self.shared.events.lock().values(sequence).map(read)
    }

    /// Changes the rate cap, or removes it.
    pub fn set_max_fps(&self, fps: Option<f64>) -> Result<()> {
        validate_fps(fps)?;
        self.change_pace(|pace| pace.set_max_fps(fps));
        Ok(())
    }

    /// Changes [`Options::live`], from the next frame on, for a source that learns it late.
    #[doc(hidden)]
    pub fn set_live(&self, live: bool) {
        lock(&self.admitter).clock.live = live;
    }

    /// Says for how long since its newest frame a live source has been kept from sending, which is no silence.
    #[doc(hidden)]
    pub fn set_held_up(&self, time: Duration) {
        self.shared.held_up_nanos.store(time.as_nanos().try_into().unwrap_or(u64::MAX), SeqCst);
    }

    /// For a tap or an adapter that knows its source. It counts only if [`Options::content`] is left to be found out.
    #[doc(hidden)]
    pub fn assume_content(&self, content: Content) {
        self.shared.recording().timeline.assume(content);
    }

    /// Lowers the rate while the device is hot or saving power.
    pub fn set_device_state(&self, device: DeviceState) {
        self.change_pace(|pace| pace.set_device(device));
    }

    /// Refuses frames and stops the timeline's clock until [`resume`](Self::resume). A frame that is
    /// already waiting, or was offered before, is still scored.
    pub fn pause(&self) {
        self.change_pace(|pace| pace.pause(self.shared.timer.now()));
    }

    /// Ends a pause.
    pub fn resume(&self) {
        self.change_pace(|pace| pace.resume(self.shared.timer.now()));
    }

    fn change_pace(&self, change: impl FnOnce(&Pace)) {
        change(&self.shared.pace);
        self.shared.wake();
    }

    /// Arms the shutter again after it has fired. One with a preset first waits for a new scene.
    pub fn reset_shutter(&self) {
        self.shared.recording().reset_shutter();
    }

    /// Arms the shutter again at once, even for the scene that it last took.
    pub fn retake(&self) {
        self.shared.recording().retake();
    }

    /// The best frame of the hold on which the shutter last fired. It and its [thumbnail](Self::thumbnail) stay
    /// until the next firing.
    pub fn captured(&self) -> Option<BestFrame> {
        self.shared.recording().captured()
    }

    /// The recording so far, with the last score holding until now.
    pub fn summary(&self) -> Summary {
        self.shared.recording().timeline.summary(Some(self.shared.time_running(self.shared.timer.now())))
    }

    /// The picture of a best frame, of the captured one or of the latest pick, if [`Options::thumbnails`] asked for them.
    pub fn thumbnail(&self, sequence: u64) -> Option<Image> {
        self.shared.recording().thumbnail(sequence)
    }

    /// The sequence numbers of the frames that may yet be asked for, as [`Scorer::contenders`](crate::Scorer::contenders)
    /// gives them. An app that wants the captured frame whole need keep no others, but for those not yet scored.
    pub fn contenders(&self) -> impl Iterator<Item = u64> + use<> {
        self.shared.recording().contenders().collect::<Vec<_>>().into_iter()
    }

    /// The counts so far.
    pub fn stats(&self) -> Stats {
        let overwritten = self.shared.events.lock().overwritten();
        self.shared.counters.snapshot(self.info.model.engine, self.shared.pace.back_off(), overwritten)
    }

    /// The model and the settings in use.
    pub fn info(&self) -> &ModelInfo {
        &self.info
    }

    /// Where the model runs.
    pub fn provider(&self) -> Provider {
        self.running.provider()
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
        let (shared, running) = (&*self.shared, self.shared.time_running(self.shared.timer.now()));
        let was_closed = shared.phase() == Phase::Closed;
        shared.enter(phase);
        // Before the lock, so that a close also cuts short a finish on another thread. Once closed, the model may be
        // another stream's.
        if phase == Phase::Closed && !was_closed {
            self.running.interrupt(true);
        }
        // Held to the end, so that a second caller returns only when the stream really is closed.
        let mut worker = lock(&self.worker);
        let Some(sampler) = lock(&self.sampler).take() else { return };
        self.differ.close();
        lock(&self.admitter).close(shared);
        shared.enter(Phase::Draining);
        let stopped = worker.take().and_then(|thread| thread.join().ok());
        shared.enter(Phase::Closed);
        if shared.ready.take().is_some() {
            shared.counters.dropped(Dropped::Closed);
        }
        match (&self.kept, stopped.map(|worker| (sampler, worker.inference))) {
            (Some((_, kept)), model) => *lock(kept) = model,
            (None, model) => drop(model),
        }
        while shared.free.take().is_some() {}

        let known = timestamp.map(|timestamp| lock(&self.admitter).clock.end_at(timestamp));
        let mut recording = shared.recording();
        let end = known.unwrap_or(recording.timeline.last_position(Some(running)));
        recording.end(end);
        shared.announce(&mut recording);
        shared.events.change(Queue::close);
        drop(recording);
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
