//! How often frames may be scored: the app's cap, lowered for heat and battery, and pauses.

use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use serde::Serialize;

use crate::system::choices;
use crate::system::sync::{AtomicBool, AtomicU64, Mutex, lock};

/// What back-off takes its share of when the app has set no cap.
const UNCAPPED_FPS: f64 = 30.0;

choices! {
    /// How hot the device is, in the four steps that Apple uses.
    #[derive(Default)]
    Thermal {
        /// The full rate.
        #[default]
        Nominal = "nominal",
        /// Three quarters of the rate.
        Fair = "fair",
        /// Two fifths of the rate.
        Serious = "serious",
        /// A tenth of the rate.
        Critical = "critical",
    }
}

/// The device's condition, which lowers a stream's rate. Without a cap, shares are of 30 frames a second.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct DeviceState {
    /// How hot it is.
    pub thermal: Thermal,
    /// Battery saver or low-power mode, which halves the rate.
    pub low_power: bool,
}

/// The rate in force, and why.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct BackOff {
    /// The app's cap, in frames a second.
    pub max_fps: Option<f64>,
    /// The cap after back-off.
    pub effective_fps: Option<f64>,
    /// The condition last reported.
    pub device: DeviceState,
    /// Whether the stream is paused.
    pub paused: bool,
}

#[derive(Default)]
struct Inputs {
    max_fps: Option<f64>,
    device: DeviceState,
    paused_at: Option<Duration>,
}

impl Inputs {
    fn effective_fps(&self) -> Option<f64> {
        let heat = match self.device.thermal {
            Thermal::Nominal => 1.0,
            Thermal::Fair => 0.75,
            Thermal::Serious => 0.4,
            Thermal::Critical => 0.1,
        };
        let share = if self.device.low_power { heat / 2.0 } else { heat };
        if share < 1.0 { Some(self.max_fps.unwrap_or(UNCAPPED_FPS) * share) } else { self.max_fps }
    }
}

/// The capture thread reads only the atomics, so it never waits for a thread that is changing the pace.
#[derive(Default)]
pub(crate) struct Pace {
    inputs: Mutex<Inputs>,
    interval_nanos: AtomicU64,
    paused: AtomicBool,
    paused_nanos: AtomicU64,
}

impl Pace {
    pub fn set_max_fps(&self, fps: Option<f64>) {
        self.update(|inputs| inputs.max_fps = fps);
    }

    pub fn set_device(&self, device: DeviceState) {
        self.update(|inputs| inputs.device = device);
    }

    pub fn pause(&self, now: Duration) {
        self.update(|inputs| _ = inputs.paused_at.get_or_insert(now));
    }

    pub fn resume(&self, now: Duration) {
        self.update(|inputs| {
            let pause = inputs.paused_at.take().map_or(Duration::ZERO, |since| now.saturating_sub(since));
            self.paused_nanos.fetch_add(pause.as_nanos() as u64, SeqCst);
        });
    }

    fn update(&self, change: impl FnOnce(&mut Inputs)) {
        let mut inputs = lock(&self.inputs);
        change(&mut inputs);
        self.interval_nanos.store(inputs.effective_fps().map_or(0, |fps| (1e9 / fps) as u64), SeqCst);
        self.paused.store(inputs.paused_at.is_some(), SeqCst);
    }

    /// The time from one scored frame to the next; zero without a cap.
    pub fn interval(&self) -> Duration {
        Duration::from_nanos(self.interval_nanos.load(SeqCst))
    }

    pub fn is_paused(&self) -> bool {
        self.paused.load(SeqCst)
    }

    /// The length of all pauses that have ended.
    pub fn time_paused(&self) -> Duration {
        Duration::from_nanos(self.paused_nanos.load(SeqCst))
    }

    /// The clock with pauses cut out. It stands still during one.
    pub fn time_running(&self, now: Duration) -> Duration {
        let inputs = lock(&self.inputs);
        inputs.paused_at.unwrap_or(now).saturating_sub(self.time_paused())
    }

    pub fn back_off(&self) -> BackOff {
        let inputs = lock(&self.inputs);
        let Inputs { max_fps, device, paused_at } = *inputs;
        BackOff { max_fps, effective_fps: inputs.effective_fps(), device, paused: paused_at.is_some() }
    }
}
