//! `soak`: floods one stream, and checks that memory, threads and counts hold.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use framescore::{PixelFormat, Rotation, Stats, Stream};
use serde::Serialize;

use crate::args::ModelArgs;
use crate::input::Layout;
use crate::output::{mebibytes, print_json};
use crate::scoring::opening;
use crate::synthetic::Synthetic;
use crate::{console, process, stop};

const MOST_GROWTH: u64 = 1 << 20;
/// Small frames make a million of them quick; the large sizes have a check of their own.
const FLOOD: [(PixelFormat, (u32, u32)); 4] = [
    (PixelFormat::Rgba, (224, 200)),
    (PixelFormat::Nv12, (161, 121)),
    (PixelFormat::I420, (128, 224)),
    (PixelFormat::Gray, (200, 160)),
];
/// Frames that are each scored, at every size, before anything is measured.
const WARM_UP: u64 = 48;
const MEASURE_EVERY: u64 = 1000;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Frames to submit after the warm-up
    #[arg(long, value_name = "N", default_value_t = 1_000_000, value_parser = clap::value_parser!(u64).range(1..))]
    frames: u64,
    /// Print the measurements as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    model: ModelArgs,
}

#[derive(Clone, Default, Serialize)]
struct Measurements {
    #[serde(flatten)]
    stats: Stats,
    /// Counted here, apart from the library's own counts.
    calls: u64,
    results_read: u64,
    warm_up_frames: u64,
    warm_up_inferences: u64,
    stream_bytes: u64,
    resident_720p_bytes: u64,
    resident_4k_bytes: u64,
    resident_warm_bytes: u64,
    resident_highest_bytes: u64,
    threads_warm: u64,
    threads_fewest: u64,
    threads_most: u64,
}

impl Measurements {
    fn checks(&self) -> [(&'static str, bool, String); 5] {
        let Stats { submitted, scored, dropped, failed, in_flight, inferences, overwritten, .. } = self.stats;
        let growth = self.resident_highest_bytes.saturating_sub(self.resident_warm_bytes);
        let Self { calls, results_read, threads_warm, threads_fewest, threads_most, .. } = *self;
        [
            (
                "memory",
                growth <= MOST_GROWTH,
                format!(
                    "{} resident after warm-up, then grew by {} (limit {})",
                    mebibytes(self.resident_warm_bytes),
                    mebibytes(growth),
                    mebibytes(MOST_GROWTH)
                ),
            ),
            (
                "frame size",
                self.resident_4k_bytes.abs_diff(self.resident_720p_bytes) <= MOST_GROWTH / 4,
                format!(
                    "{} resident with 720p frames and {} with 4K; the stream holds {}",
                    mebibytes(self.resident_720p_bytes),
                    mebibytes(self.resident_4k_bytes),
                    mebibytes(self.stream_bytes)
                ),
            ),
            (
                "threads",
                threads_fewest == threads_warm && threads_most == threads_warm,
                format!("{threads_warm} after warm-up, then from {threads_fewest} to {threads_most}"),
            ),
            (
                "counts",
                calls == submitted
                    && submitted == scored + dropped + failed
                    && results_read + overwritten == scored + failed
                    && in_flight + failed == 0,
                format!(
                    "{calls} calls; {submitted} submitted = {scored} scored + {dropped} dropped + {failed} failed; \
                     {in_flight} in flight; {results_read} results read and {overwritten} overwritten"
                ),
            ),
            (
                "inferences",
                inferences > self.warm_up_inferences && inferences * 10 >= scored * 9,
                format!("the model ran for {inferences} of {scored} scored frames"),
            ),
        ]
    }
}

struct Driver {
    stream: Stream,
    values: Vec<f32>,
    seen: Measurements,
}

impl Driver {
    fn submit(&mut self, frames: &Synthetic, index: u64) -> Result<()> {
        let calls = self.seen.calls;
        let frame = frames.frame(index)?.with_timestamp(Duration::from_secs(calls) / 60);
        let rotation = if calls % 17 == 16 { Rotation::Clockwise90 } else { Rotation::None };
        self.stream.submit(&frame.with_rotation(rotation))?;
        self.seen.calls += 1;
        Ok(())
    }

    /// Submits frames one at a time and waits for each score. Returns the resident memory afterwards.
    fn score_each(&mut self, frames: &Synthetic) -> Result<u64> {
        for index in (0..WARM_UP).take_while(|_| !stop::requested()) {
            self.submit(frames, index)?;
            self.stream.next_into(&mut self.values)?.context("the stream closed by itself")??;
            self.seen.results_read += 1;
        }
        measure(process::resident_bytes)
    }

    fn read_results(&mut self) {
        self.seen.results_read += std::iter::from_fn(|| self.stream.try_next()).count() as u64;
    }

    fn watch(&mut self) -> Result<()> {
        let (seen, threads) = (&mut self.seen, measure(process::threads)?);
        seen.resident_highest_bytes = seen.resident_highest_bytes.max(measure(process::resident_bytes)?);
        (seen.threads_fewest, seen.threads_most) =
            (seen.threads_fewest.min(threads), seen.threads_most.max(threads));
        Ok(())
    }
}

fn measure(figure: fn() -> Option<u64>) -> Result<u64> {
    figure().context("soak measures through /proc, so it needs Linux")
}

pub fn run(args: &Args) -> Result<()> {
    let options = args.model.options()?;
    let frames = |format, size, count| Synthetic::new(Layout::tight(format, size), count);
    // Every frame is made first, so that only the stream can move the figures.
    let (hd, uhd) = (frames(PixelFormat::Nv12, (1280, 720), 2)?, frames(PixelFormat::Nv12, (3840, 2160), 2)?);
    let flood: Vec<_> =
        FLOOD.iter().map(|&(format, size)| frames(format, size, 31)).collect::<Result<_>>()?;
    let stream = opening(|| Stream::open(&options))?;
    let values = vec![1.0; stream.info().values_len()];
    let mut driver = Driver { stream, values, seen: Measurements::default() };

    console::progress(Some(0.0), "warming up");
    flood.iter().try_for_each(|frames| driver.score_each(frames).map(drop))?;
    driver.seen.resident_720p_bytes = driver.score_each(&hd)?;
    driver.seen.resident_4k_bytes = driver.score_each(&uhd)?;
    let threads = measure(process::threads)?;
    driver.seen = Measurements {
        warm_up_frames: driver.seen.calls,
        warm_up_inferences: driver.stream.stats().inferences,
        stream_bytes: driver.stream.memory().total(),
        resident_warm_bytes: driver.seen.resident_4k_bytes,
        threads_warm: threads,
        threads_fewest: threads,
        ..driver.seen
    };

    for index in (0..args.frames).take_while(|_| !stop::requested()) {
        driver.submit(&flood[index as usize % flood.len()], index / flood.len() as u64)?;
        driver.read_results();
        if index % MEASURE_EVERY == 0 {
            driver.watch()?;
            console::progress(Some(index as f64 / args.frames as f64), format_args!("frame {index}"));
        }
    }
    driver.watch()?;
    driver.stream.finish();
    driver.read_results();
    report(&Measurements { stats: driver.stream.stats(), ..driver.seen }, args.json)
}

fn report(seen: &Measurements, json: bool) -> Result<()> {
    let checks = seen.checks();
    if json {
        print_json(seen)?;
    } else {
        let line = |(name, passed, facts): &(_, bool, _)| {
            format!("{:<4}  {name:<10}  {facts}\n", if *passed { "ok" } else { "FAIL" })
        };
        console::print(checks.iter().map(line).collect::<String>())?;
    }
    let failed: Vec<_> =
        checks.iter().filter(|check| !check.1).map(|(name, _, facts)| format!("{name} ({facts})")).collect();
    ensure!(failed.is_empty(), "the soak failed on {}", failed.join(", "));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_fault_fails_its_own_check() {
        let mut good =
            Measurements { calls: 100, results_read: 40, warm_up_inferences: 10, ..Default::default() };
        (good.stats.submitted, good.stats.scored, good.stats.dropped) = (100, 40, 60);
        good.stats.inferences = 40;
        let failing = |spoil: fn(&mut Measurements)| {
            let mut seen = good.clone();
            spoil(&mut seen);
            seen.checks().into_iter().filter(|check| !check.1).map(|check| check.0).collect::<Vec<_>>()
        };
        assert_eq!(failing(|seen| seen.resident_highest_bytes += 1 << 20), [""; 0]);
        assert_eq!(failing(|seen| seen.resident_highest_bytes += (1 << 20) + 1), ["memory"]);
        assert_eq!(failing(|seen| seen.resident_4k_bytes += 1 << 20), ["frame size"]);
        assert_eq!(failing(|seen| seen.threads_most += 1), ["threads"]);
        assert_eq!(failing(|seen| seen.calls += 1), ["counts"]);
        assert_eq!(failing(|seen| seen.stats.dropped -= 1), ["counts"]);
        assert_eq!(failing(|seen| seen.results_read -= 1), ["counts"]);
        assert_eq!(failing(|seen| seen.stats.inferences = 20), ["inferences"]);
        assert_eq!(failing(|seen| seen.warm_up_inferences = 40), ["inferences"]);
    }
}
