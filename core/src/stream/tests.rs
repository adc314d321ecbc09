//! Dropping, pacing and ending, with a gate in place of the model and a virtual clock in place of time.

use std::sync::Condvar;

use crossbeam_channel::{Receiver, unbounded};

use super::*;
use crate::memory::Ledger;
use crate::model::{Infer, Loaded, Meaning};
use crate::preprocess::{Fitting, Pixels, Sampling};
use crate::{Accelerator, Fit, IntervalKind, Moment, PixelFormat, Resize, Shutter};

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

impl Clock for VirtualClock {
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

impl Infer for Gate {
    fn infer(&mut self, pixels: &Pixels, values: &mut [f32]) -> Result<()> {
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
                Ok(())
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
        let loaded = Loaded {
            network: Box::new(Gate { clock: clock.clone(), passes: gate }),
            sampling: Sampling::Own(Fitting {
                width: 2,
                height: 2,
                gray: true,
                fit,
                resize,
                crop_fraction: 1.0,
                pad: 0,
            }),
            meaning: Meaning::Own { index: Some(0) },
            shape: vec![1],
            info: ModelInfo { shape: vec![1], ..ModelInfo::default() },
            provider: Arc::new(Mutex::new(Provider::new(Accelerator::Cpu))),
            interrupt: None,
        };
        let parts = Parts::around(loaded, &options, Ledger::default()).unwrap();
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
        let submitted =
            self.stream.submit(&Frame::packed(PixelFormat::Gray, 1, 1, &[level]).unwrap()).unwrap();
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

fn drop_new() -> Options {
    Options::default().admission(Admission::DropNew)
}

#[test]
fn keep_latest_replaces_the_waiting_frame_while_the_model_is_stuck() {
    let rig = Rig::gated(Options::default());
    for level in 1..=5 {
        assert_eq!(rig.submit(level), Submitted::Accepted { sequence: u64::from(level) - 1 });
    }
    assert_eq!(rig.counts(), [5, 0, 3, 0, 2]);
    rig.pass();
    rig.pass();
    assert_eq!((rig.scored(), rig.counts()), (vec![1, 5], [5, 2, 3, 0, 0]));
    assert_eq!(rig.stream.stats().drops.replaced, 3);
}

#[test]
fn drop_new_refuses_frames_while_one_waits() {
    let rig = Rig::gated(drop_new());
    let submitted = [1, 2, 3].map(|level| rig.submit(level));
    assert_eq!(submitted[1..], [Submitted::Accepted { sequence: 1 }, Submitted::Dropped(Dropped::Busy)]);
    rig.pass();
    rig.pass();
    assert_eq!((rig.scored(), rig.counts()), (vec![1, 2], [3, 2, 1, 0, 0]));
}

#[test]
fn under_a_cap_the_last_frame_is_scored_when_its_time_comes() {
    let rig = Rig::ungated(Options::default().max_fps(10.0));
    rig.submit_all(&[1, 2, 3]);
    rig.advance(ms(99));
    assert_eq!(rig.scored(), [1]);
    rig.advance(ms(1));
    assert_eq!((rig.scored(), rig.counts()), (vec![3], [3, 2, 1, 0, 0]));
}

#[test]
fn a_jittery_camera_at_twice_the_cap_is_scored_at_the_cap() {
    let (rig, mut rng) = (Rig::ungated(drop_new().max_fps(15.0)), fastrand::Rng::with_seed(1));
    for frame in 0..300 {
        rig.advance(Duration::from_micros(frame * 33_333 + rng.u64(..4000)) - rig.clock.now());
        rig.submit(100 + frame as u8 % 100);
    }
    let stats = rig.stream.stats();
    assert!((149..=151).contains(&stats.scored), "{stats:?}");
    assert_eq!(stats.drops.rate_cap, 300 - stats.scored);
}

#[test]
fn a_gap_under_drop_new_is_not_made_up_with_a_burst() {
    let rig = Rig::ungated(drop_new().max_fps(10.0));
    rig.submit(1);
    rig.advance(ms(5000));
    rig.submit_all(&[2, 3, 4]);
    assert_eq!(rig.scored(), [1, 2]);
}

#[test]
fn heat_and_low_power_lower_the_rate_and_the_statistics_say_so() {
    let rig = Rig::ungated(Options::default().max_fps(10.0));
    let device = DeviceState { thermal: Thermal::Serious, low_power: true };
    rig.stream.set_device_state(device);
    let back_off = rig.stream.stats().back_off;
    assert_eq!((back_off.max_fps, back_off.effective_fps, back_off.device), (Some(10.0), Some(2.0), device));
    rig.submit_all(&[1, 2]);
    assert_eq!(rig.deadline(), Some(ms(500)));
    rig.advance(ms(100));
    assert_eq!(rig.scored(), [1]);
    rig.stream.set_device_state(DeviceState::default());
    rig.settle();
    assert_eq!(rig.scored(), [2]);
}

#[test]
fn the_cap_can_be_changed_and_lifted_while_running() {
    let rig = Rig::ungated(Options::default().max_fps(1.0));
    rig.submit_all(&[1, 2]);
    assert!(matches!(rig.stream.set_max_fps(Some(f64::NAN)), Err(Error::InvalidArgument(_))));
    rig.stream.set_max_fps(None).unwrap();
    rig.settle();
    assert_eq!(rig.scored(), [1, 2]);
    rig.stream.set_device_state(DeviceState { thermal: Thermal::Critical, low_power: false });
    assert_eq!(rig.stream.stats().back_off.effective_fps, Some(3.0));
}

#[test]
fn a_pause_drops_frames_and_is_cut_out_of_the_recording() {
    for (timebase, times) in [(Timebase::Recording, [0, 300]), (Timebase::Capture, [700, 10_000])] {
        let rig = Rig::ungated(Options::default().timebase(timebase));
        rig.advance(ms(700));
        rig.submit(100);
        rig.advance(ms(200));
        rig.stream.pause();
        rig.advance(ms(9000));
        assert_eq!(rig.submit(110), Submitted::Dropped(Dropped::Paused));
        assert!(rig.stream.stats().back_off.paused);
        rig.stream.resume();
        rig.advance(ms(100));
        rig.submit(120);
        assert_eq!([(); 2].map(|()| rig.stream.next().unwrap().unwrap().timestamp), times.map(ms));
        let summary = rig.stream.summary();
        assert_eq!((summary.duration, summary.intervals), (ms(300), vec![]));
    }
}

#[test]
fn a_submit_that_overlaps_another_is_dropped() {
    let rig = Rig::ungated(Options::default());
    let _the_other_submit = lock(&rig.stream.intake);
    assert_eq!(rig.submit(1), Submitted::Dropped(Dropped::Overlap));
    assert_eq!(rig.counts(), [1, 0, 1, 0, 0]);
}

#[test]
fn finish_scores_the_waiting_frame_whatever_the_cap_and_close_drops_it() {
    for (end, scored, dropped) in [(Stream::finish as fn(&Stream), &[1, 2][..], 0), (Stream::close, &[1], 1)]
    {
        let rig = Rig::ungated(Options::default().max_fps(0.01));
        rig.submit_all(&[1, 2]);
        end(&rig.stream);
        end(&rig.stream);
        assert_eq!((&rig.scored()[..], rig.counts()), (scored, [2, 2 - dropped, dropped, 0, 0]));
        assert_eq!(rig.stream.next(), None);
        assert_eq!(rig.stream.latest().unwrap().values, [f32::from(*scored.last().unwrap())]);
        assert_eq!(
            rig.stream.submit(&Frame::packed(PixelFormat::Gray, 1, 1, &[0]).unwrap()),
            Err(Error::Closed)
        );
    }
}

#[test]
fn the_ring_overwrites_its_oldest_result_and_counts_that() {
    let rig = Rig::ungated(Options::default().result_capacity(3));
    (1..=7).for_each(|level| _ = rig.submit(level));
    assert_eq!((rig.scored(), rig.stream.stats().overwritten), (vec![5, 6, 7], 4));
    assert_eq!(rig.stream.with_values(5, <[f32]>::to_vec), Some(vec![6.0]));
    assert_eq!(rig.stream.with_values(3, <[f32]>::to_vec), None);
}

#[test]
fn a_failure_or_a_panic_costs_one_frame_and_its_cause_reaches_the_reader() {
    let rig = Rig::ungated(Options::default());
    rig.submit_all(&[1, 13, 66, 1]);
    let results: Vec<_> = std::iter::from_fn(|| rig.stream.try_next()).collect();
    let errors: Vec<_> =
        results.iter().map(|result| result.clone().err().map(|failure| failure.error)).collect();
    assert_eq!(
        errors,
        [None, Some(Error::Inference("unlucky".into())), Some(Error::Internal("a bug".into())), None]
    );
    assert_eq!(rig.counts(), [4, 2, 0, 2, 0]);
}

#[test]
fn cancelling_a_reader_wakes_it_and_leaves_the_stream_open() {
    let rig = Rig::ungated(Options::default());
    let reader = rig.stream.reader();
    std::thread::scope(|scope| {
        let blocked = scope.spawn(|| reader.next());
        reader.cancel();
        assert_eq!(blocked.join().unwrap(), None);
    });
    rig.submit(9);
    assert_eq!(rig.scored(), [9]);
}

#[test]
fn a_reader_does_not_keep_its_stream_open() {
    let rig = Rig::ungated(Options::default());
    let reader = rig.stream.reader();
    let blocked = std::thread::spawn(move || reader.next());
    drop(rig);
    assert_eq!(blocked.join().unwrap(), None);
}

#[test]
fn one_black_frame_and_silence_raise_an_event_and_then_nothing_wakes_the_thread() {
    let rig = Rig::ungated(Options::default());
    rig.advance(ms(50));
    assert_eq!(rig.deadline(), None);
    rig.submit(0);
    assert_eq!(rig.deadline(), Some(ms(450)));
    rig.advance(ms(400));
    assert_eq!(rig.deadline(), None);
    rig.advance(ms(1000));
    assert_eq!(rig.stream.summary().intervals[0].end, ms(1450));
    assert_eq!(rig.moments(), [Moment::IntervalStarted { kind: IntervalKind::Black, start: ms(50) }]);
}

#[test]
fn the_shutter_fires_once_after_a_steady_hold_and_again_after_a_reset() {
    let rig = Rig::ungated(Options::default().shutter(Shutter::default()));
    let show = |level| {
        rig.submit(level);
        rig.advance(ms(200));
    };
    [50, 50, 200, 201, 200, 200, 201].into_iter().for_each(show);
    rig.stream.reset_shutter();
    [100, 100, 100].into_iter().for_each(show);
    let fired: Vec<_> =
        rig.moments().into_iter().filter(|moment| matches!(moment, Moment::Shutter { .. })).collect();
    assert_eq!(fired, [4, 9].map(|sequence| Moment::Shutter { sequence, timestamp: ms(sequence * 200) }));
}

#[test]
fn frames_that_are_dropped_do_not_make_a_moving_picture_still_or_steady() {
    for admission in [Admission::KeepLatest, Admission::DropNew] {
        let rig =
            Rig::ungated(Options::default().admission(admission).max_fps(0.5).shutter(Shutter::default()));
        for frame in 0..50 {
            rig.submit(100 + 3 * frame);
            rig.advance(ms(100));
        }
        assert_eq!((rig.stream.summary().intervals, rig.moments()), (vec![], vec![]));
    }
}
