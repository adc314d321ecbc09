//! `score --live`: each input goes through a stream of its own, as captured frames would.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Instant;

use anyhow::{Result, anyhow};
use framescore::{ModelInfo, Options, Percentiles, Stats, Stream};

use super::sink::{Sink, Totals};
use crate::console::{self, STDIN};
use crate::input::{Feed, Reading};
use crate::output::Place;
use crate::scoring::{frame_failed, opening};
use crate::stop;

/// The totals come back even if the rows could not all be written.
pub fn score<'a>(
    inputs: &[PathBuf],
    reading: Reading,
    options: &Options,
    sink: impl FnOnce(&ModelInfo) -> Result<Sink<'a>>,
) -> Result<(Totals, Result<()>)> {
    let open = || opening(|| Stream::open(options));
    let first = open()?;
    let mut sink = sink(first.info())?;
    let mut totals = Totals {
        stats: first.stats(),
        provider: first.provider(),
        memory: first.memory(),
        peak_memory_bytes: None,
    };
    let (mut unused, mut written) = (Some(first), Ok(()));
    let mut feed = Feed::start(inputs, reading);
    while written.is_ok()
        && let Some(source) = feed.next_input()
    {
        let stream = unused.take().map_or_else(open, Ok)?;
        written = stream_input(&mut feed, &source, &stream, &mut sink);
        add(&mut totals.stats, &stream.stats());
        totals.provider = stream.provider();
    }
    if totals.stats.overwritten > 0 {
        let lost = totals.stats.overwritten;
        console::error(format_args!(
            "{lost} rows were lost because standard output was read too slowly; write it to a file"
        ));
    }
    Ok((totals, written))
}

fn stream_input(feed: &mut Feed, source: &Arc<Path>, stream: &Stream, sink: &mut Sink) -> Result<()> {
    let timed = AtomicBool::new(false);
    let write_rows = || {
        while let Some(result) = stream.next() {
            match result {
                Ok(score) => {
                    let time = timed.load(SeqCst).then_some(score.timestamp);
                    sink.take(Place { source: source.clone(), frame: score.sequence, time }, score)?;
                }
                Err(failure) => frame_failed(source, failure.sequence, &failure.error),
            }
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        let writer = scope.spawn(|| { write_rows }().inspect_err(|_| stop::request()));
        let submitted = submit_all(feed, source, stream, &timed);
        if stop::requested() {
            stream.close()
        } else {
            stream.finish()
        }
        writer.join().map_err(|_| anyhow!("the rows could not be written"))?.and(submitted)
    })
}

fn submit_all(feed: &mut Feed, source: &Path, stream: &Stream, timed: &AtomicBool) -> Result<()> {
    let paced = source != STDIN && source.is_file();
    let started = Instant::now();
    while let Some(picture) = feed.next_picture() {
        timed.store(picture.time.is_some(), SeqCst);
        if let Some(due) = picture.time.filter(|_| paced).and_then(|time| started.checked_add(time)) {
            stop::sleep_until(due);
        }
        stream.submit(&picture.frame()?)?;
    }
    Ok(())
}

/// Counts add up. Percentiles cannot, so the total has the worst of any input.
fn add(total: &mut Stats, more: &Stats) {
    let (drops, more_drops) = (&mut total.drops, more.drops);
    for (total, more) in [
        (&mut total.submitted, more.submitted),
        (&mut total.scored, more.scored),
        (&mut total.dropped, more.dropped),
        (&mut total.failed, more.failed),
        (&mut total.in_flight, more.in_flight),
        (&mut total.inferences, more.inferences),
        (&mut total.overwritten, more.overwritten),
        (&mut total.overwritten_events, more.overwritten_events),
        (&mut drops.replaced, more_drops.replaced),
        (&mut drops.busy, more_drops.busy),
        (&mut drops.rate_cap, more_drops.rate_cap),
        (&mut drops.overlap, more_drops.overlap),
        (&mut drops.paused, more_drops.paused),
        (&mut drops.closed, more_drops.closed),
    ] {
        *total += more;
    }
    let keep_worst = |total: &mut Percentiles, more: Percentiles| {
        (total.p50, total.p90) = (total.p50.max(more.p50), total.p90.max(more.p90));
        (total.p99, total.max) = (total.p99.max(more.p99), total.max.max(more.max));
    };
    keep_worst(&mut total.submit, more.submit);
    keep_worst(&mut total.inference, more.inference);
    keep_worst(&mut total.latency, more.latency);
}
