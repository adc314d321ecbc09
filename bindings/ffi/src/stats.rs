//! Counts, timings and back-off.

use framescore::{Percentiles, Stats};

use crate::nanos;

#[derive(uniffi::Record)]
pub struct NativePercentiles {
    pub p50: i64,
    pub p90: i64,
    pub p99: i64,
    pub max: i64,
}

impl From<Percentiles> for NativePercentiles {
    fn from(times: Percentiles) -> Self {
        Self { p50: nanos(times.p50), p90: nanos(times.p90), p99: nanos(times.p99), max: nanos(times.max) }
    }
}

#[derive(uniffi::Record)]
pub struct NativeStats {
    pub submitted: i64,
    pub scored: i64,
    pub dropped: i64,
    pub failed: i64,
    pub in_flight: i64,
    pub inferences: i64,
    pub overwritten: i64,
    pub overwritten_events: i64,
    pub dropped_replaced: i64,
    pub dropped_busy: i64,
    pub dropped_rate_cap: i64,
    pub dropped_overlap: i64,
    pub dropped_paused: i64,
    pub dropped_closed: i64,
    pub submit: NativePercentiles,
    pub inference: NativePercentiles,
    pub latency: NativePercentiles,
    pub max_fps: Option<f64>,
    pub effective_fps: Option<f64>,
    pub thermal: String,
    pub low_power: bool,
    pub paused: bool,
    pub engine: String,
}

impl From<Stats> for NativeStats {
    fn from(stats: Stats) -> Self {
        Self {
            submitted: stats.submitted as i64,
            scored: stats.scored as i64,
            dropped: stats.dropped as i64,
            failed: stats.failed as i64,
            in_flight: stats.in_flight as i64,
            inferences: stats.inferences as i64,
            overwritten: stats.overwritten as i64,
            overwritten_events: stats.overwritten_events as i64,
            dropped_replaced: stats.drops.replaced as i64,
            dropped_busy: stats.drops.busy as i64,
            dropped_rate_cap: stats.drops.rate_cap as i64,
            dropped_overlap: stats.drops.overlap as i64,
            dropped_paused: stats.drops.paused as i64,
            dropped_closed: stats.drops.closed as i64,
            submit: stats.submit.into(),
            inference: stats.inference.into(),
            latency: stats.latency.into(),
            max_fps: stats.back_off.max_fps,
            effective_fps: stats.back_off.effective_fps,
            thermal: stats.back_off.device.thermal.to_string(),
            low_power: stats.back_off.device.low_power,
            paused: stats.back_off.paused,
            engine: stats.engine.to_string(),
        }
    }
}
