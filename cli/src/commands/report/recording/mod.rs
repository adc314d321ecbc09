//! The report on one video: its timeline, and its best and worst frames.

mod chart;
mod page;
mod trace;
mod worst;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use framescore::{BestFrame, Score, Scorer, Summary};
use maud::Markup;
use page::Page;
use trace::Trace;
use worst::Worst;

use super::card::{Card, Thumbnails};
use super::{Job, NOTHING_SCORED};
use crate::frame_store::FrameStore;
use crate::scoring::score_input;

/// Best frames shown, and worst.
const SHOWN: usize = 4;
/// Best frames asked for, since those from where motion faltered are left out.
pub const CANDIDATES: usize = 3 * SHOWN;
const THUMBNAILS: Thumbnails = Thumbnails { side: 480, jpeg_quality: 85 };

pub fn report(job: &mut Job, source: &Arc<Path>) -> Result<Markup> {
    let (mut trace, mut rates, mut worst) = (Trace::new(), Trace::new(), Worst::new(SHOWN, job.poor_below));
    let (mut store, mut size) = (FrameStore::new()?, None);
    score_input(&mut job.feed, source, &mut job.scorer, |scorer, step| {
        size = size.or_else(|| step.picture.upright_size());
        note_rates(scorer, &mut rates);
        let time = step.place.time.unwrap_or_default();
        trace.push(time, step.score.as_ref().unwrap_or(&Score::default()));
        step.score.iter().for_each(|score| worst.push(time, score));
        store.offer(scorer.contenders().chain(worst.frames()), step)
    })?;
    // A fault in the video is reported on the way to the next input.
    job.feed.next_input();
    trace.end(job.feed.end().unwrap_or_default());
    note_rates(&mut job.scorer, &mut rates);
    let summary = job.scorer.summary();
    ensure!(summary.frames > 0, NOTHING_SCORED);
    let failures = job.judge(source, &summary);

    let card = |sequence| {
        let kept = store.get(sequence)?;
        Card::new(&kept.place, &kept.score, &store.picture(kept)?, THUMBNAILS)
    };
    let mut best: Vec<_> = smooth_best(&summary, &rates).take(SHOWN).map(card).collect::<Result<_>>()?;
    let mut worst: Vec<_> = worst.frames().map(card).collect::<Result<_>>()?;
    // A short input has so few moments that the lists overlap. A frame stays at the end that it is nearer.
    if let Some((top, bottom)) = best.first().zip(worst.first().map(Card::quality)) {
        let middle = top.quality().midpoint(bottom).max(bottom);
        worst.retain(|card| card.quality() <= middle && card.sequence() != top.sequence());
    }
    best.retain(|card| worst.iter().all(|other| other.sequence() != card.sequence()));
    Ok(Page { job, summary, trace, rates, size, failures, best, worst }.render())
}

fn note_rates(scorer: &mut Scorer, rates: &mut Trace) {
    while let Some(event) = scorer.next_motion() {
        if let Some(fps) = event.fps {
            rates.add(event.start.as_secs_f64(), event.end.as_secs_f64(), fps as f32, Default::default());
        }
    }
}

/// A frame in a freeze or a stutter is held long enough to pass for a settled one, but it is no best moment.
/// Such frames are shown only if there are no others.
fn smooth_best(summary: &Summary, rates: &Trace) -> impl Iterator<Item = u64> {
    let fastest = rates.columns().map(|(_, _, column)| column.mean()).fold(0.0, f64::max);
    let falters = |best: &&BestFrame| {
        let mut freezes = summary.motion.iter().flat_map(|motion| &motion.freezes);
        let mut slow = rates.columns().filter(|(_, _, column)| column.mean() < 0.8 * fastest);
        freezes.any(|freeze| freeze.parts == 1 && (freeze.start..freeze.end).contains(&best.timestamp))
            || slow.any(|(from, to, _)| (from..to).contains(&best.timestamp.as_secs_f64()))
    };
    let (faltering, smooth): (Vec<&BestFrame>, Vec<_>) = summary.best.iter().partition(falters);
    if smooth.is_empty() { faltering } else { smooth }.into_iter().map(|best| best.sequence)
}
