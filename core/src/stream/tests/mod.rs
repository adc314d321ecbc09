//! Dropping, pacing and ending, with a gate in place of the model and a virtual clock in place of time.

mod delivery;
mod pacing;
mod time;

use std::sync::Condvar;

use crossbeam_channel::{Receiver, Sender, unbounded};

use super::*;
use crate::memory::Ledger;
use crate::model::{Assessor, Ready};
use crate::preprocess::{Fitted, Fitting, Pixels};
use crate::{
    Accelerator, Admission, Fit, IntervalKind, Moment, PixelFormat, Resize, Shutter, Thermal, Timebase,
};

fn drop_new() -> Options {
    Options::default().admission(Admission::DropNew)
}

fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

#[derive(Default)]
struct VirtualClock {
    state: Mutex<ClockState>,
    changed: Condvar,
}

#[derive(Default)]
struct ClockState {
    now: Duration,
    /// The scoring thread's wake channel and deadline, while it sleeps.
    asleep: Option<(Receiver<()>, Option<Duration>)>,
    /// Whether the scoring thread is held at the gate.
    gated: bool,
}

impl Wall for VirtualClock {
    fn now(&self) -> Duration {
        lock(&self.state).now
    }

    fn sleep(&self, wake: &Receiver<()>, deadline: Option<Duration>) {
        lock(&self.state).asleep = Some((wake.clone(), deadline));
        self.changed.notify_all();
        // The message is taken only once this counts as awake, so that `settle` cannot slip in between.
        let mut select = crossbeam_channel::Select::new();
        select.recv(wake);
        select.ready();
        lock(&self.state).asleep = None;
        _ = wake.try_recv();
    }
}

/// A model that answers with its first pixel, once the test lets it. A pixel of 13 fails and 66 panics.
struct Gate {
    clock: Arc<VirtualClock>,
    passes: Receiver<()>,
}

impl Assessor for Gate {
    fn assess(&mut self, pixels: &Pixels, values: &mut [f32]) -> Result<Score> {
        if self.passes.try_recv().is_err_and(|cause| cause.is_empty()) {
            lock(&self.clock.state).gated = true;
            self.clock.changed.notify_all();
            _ = self.passes.recv();
        }
        match pixels.bytes()[0] {
            13 => Err(Error::Inference("unlucky".into())),
            66 => panic!("a bug"),
            level => {
                values.fill(level.into());
                Ok(Score { quality: Some(level.into()), ..Score::default() })
            }
        }
    }
}

struct Rig {
    /// Dropping it leaves the gate open, so it comes before the stream.
    passes: Option<Sender<()>>,
    stream: Stream,
    clock: Arc<VirtualClock>,
}

impl Rig {
    fn gated(options: Options) -> Self {
        let (clock, (passes, gate)) = (Arc::<VirtualClock>::default(), unbounded());
        let (fit, resize) = (Fit::Stretch, Resize::Bilinear);
        let fitting = Fitting { width: 2, height: 2, gray: true, fit, resize, crop_fraction: 1.0, pad: 0 };
        let model = Ready {
            sampling: Box::new(Fitted::new(fitting, &mut Ledger::default()).unwrap()),
            assessor: Box::new(Gate { clock: clock.clone(), passes: gate }),
            info: ModelInfo { shape: vec![1], ..ModelInfo::default() },
        };
        let running =
            Running { provider: Arc::new(Mutex::new(Provider::new(Accelerator::Cpu))), backend: None };
        let parts = Parts::around(model, running, &options, Ledger::default()).unwrap();
        Self { passes: Some(passes), stream: Stream::start(parts, &options, clock.clone()).unwrap(), clock }
    }

    fn ungated(options: Options) -> Self {
        Self { passes: None, ..Self::gated(options) }
    }

    /// Waits until the scoring thread can do nothing more.
    fn settle(&self) {
        let idle = |state: &ClockState| {
            state.gated || state.asleep.as_ref().is_some_and(|(wake, _)| wake.is_empty())
        };
        drop(self.clock.changed.wait_while(lock(&self.clock.state), |state| !idle(state)));
    }

    fn submit(&self, level: u8) -> Submitted {
        self.submit_at(level, None)
    }

    fn submit_at(&self, level: u8, timestamp: Option<Duration>) -> Submitted {
        let pixel = [level];
        let frame = Frame::packed(PixelFormat::Gray, 1, 1, &pixel).unwrap();
        let submitted =
            self.stream.submit(&timestamp.map_or(frame, |time| frame.with_timestamp(time))).unwrap();
        self.settle();
        submitted
    }

    fn submit_all(&self, levels: &[u8]) {
        levels.iter().for_each(|&level| _ = self.submit(level));
    }

    fn pass(&self) {
        lock(&self.clock.state).gated = false;
        self.passes.as_ref().unwrap().send(()).unwrap();
        self.settle();
    }

    /// Moves time on, waking the scoring thread only if it asked to be woken by then.
    fn advance(&self, by: Duration) {
        self.settle();
        lock(&self.clock.state).now += by;
        if self.deadline().is_some_and(|deadline| deadline <= self.clock.now()) {
            self.stream.shared.wake();
            self.settle();
        }
    }

    fn deadline(&self) -> Option<Duration> {
        lock(&self.clock.state).asleep.as_ref().and_then(|(_, deadline)| *deadline)
    }

    fn scored(&self) -> Vec<u8> {
        std::iter::from_fn(|| self.stream.try_next()).map(|score| score.unwrap().values[0] as u8).collect()
    }

    /// Submitted, scored, dropped, failed and in flight.
    fn counts(&self) -> [u64; 5] {
        let stats = self.stream.stats();
        [stats.submitted, stats.scored, stats.dropped, stats.failed, stats.in_flight]
    }

    /// Closes the stream, and returns the moments that were raised before that.
    fn moments(&self) -> Vec<Moment> {
        self.stream.shared.results.close();
        let reader = self.stream.reader();
        let moment = |event| if let Event::Moment(moment) = event { Some(moment) } else { None };
        std::iter::from_fn(|| reader.next_event()).filter_map(moment).collect()
    }
}
