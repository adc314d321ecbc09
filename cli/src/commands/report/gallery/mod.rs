//! The report on a folder or a still: a gallery of every file, worst first.

mod entry;
mod page;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use entry::{Entry, Scored};
use framescore::Score;
use maud::Markup;

use super::card::{Card, Thumbnails};
use super::{Job, NOTHING_SCORED, findings};
use crate::output::clock;
use crate::scoring::score_input;

/// With more files than this, thumbnails shrink so that together they keep the same number of pixels.
const FULL_SIZE_FILES: f64 = 300.0;
const LARGEST: u32 = 480;
/// A smaller thumbnail would no longer tell which photo it is.
const SMALLEST: u32 = 160;

pub fn report(job: &mut Job, first: Arc<Path>) -> Result<Markup> {
    let side = f64::from(LARGEST) * (FULL_SIZE_FILES / job.files as f64).sqrt();
    let thumbnails = Thumbnails { side: (side as u32).clamp(SMALLEST, LARGEST), jpeg_quality: 70 };
    let (mut entries, mut next) = (Vec::new(), Some(first));
    while let Some(source) = next {
        entries.extend(entries_of(job, &source, thumbnails)?);
        next = job.feed.next_input();
    }
    ensure!(entries.iter().any(|entry| entry.scored.is_some()), NOTHING_SCORED);
    for (source, cause) in job.feed.faults() {
        match entries.iter_mut().rfind(|entry| entry.source == *source) {
            Some(entry) => {
                entry.scored.iter_mut().for_each(|scored| scored.findings.push("read only in part".into()));
                entry.notes.push(cause.clone());
            }
            None => entries.push(Entry::unscored(source, cause.clone())),
        }
    }
    let rank = |entry: &Entry| entry.quality().unwrap_or(f32::INFINITY);
    entries.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
    Ok(page::render(job, &entries))
}

/// One for each page of a still, or one for a whole video.
fn entries_of(job: &mut Job, source: &Arc<Path>, thumbnails: Thumbnails) -> Result<Vec<Entry>> {
    let (is_timed, gate) = (job.feed.is_timed(), job.gate);
    let (mut cards, mut entries) = (Vec::<Card>::new(), Vec::new());
    job.scorer.restart();
    score_input(&mut job.feed, source, &mut job.scorer, |_, step| {
        gate.admits(&step.place)?;
        let Some(score) = step.score else {
            if !is_timed || step.place.frame == 0 {
                entries.push(Entry::unscored(source, "the model failed on it".into()));
            }
            return Ok(());
        };
        if is_timed {
            // A video is shown by its worst frame that has something to look at.
            let rank = |score: &Score| (score.flags.blank, score.quality);
            if cards.first().is_some_and(|worst| rank(&worst.score) <= rank(&score)) {
                return Ok(());
            }
            cards.clear();
        }
        cards.push(Card::new(&step.place, &score, step.picture, thumbnails)?);
        Ok(())
    })?;
    if cards.is_empty() {
        return Ok(entries);
    }
    if is_timed {
        entries.clear();
    }
    let summary = job.scorer.summary();
    let missed = job.judge(source, &summary);
    // A raw file of one frame has a time too.
    let video = summary.quality.filter(|_| is_timed && summary.frames > 1);
    let has_pages = cards.len() + entries.len() > 1;
    entries.extend(cards.into_iter().map(|card| {
        let quality = video.map_or(card.quality(), |quality| quality.mean);
        let findings = video.map(|_| findings::of(&summary)).unwrap_or_default();
        let mut notes = Vec::from_iter(has_pages.then(|| format!("page {}", card.place.frame + 1)));
        notes.extend(video.and(card.place.time).map(|time| {
            let (length, time, lowest) = (clock(summary.duration), clock(time), card.quality());
            format!("mean of a video of {length}; shown is its worst frame, {lowest:.2} at {time}")
        }));
        notes.extend(missed.iter().cloned());
        let is_reject = quality < job.poor_below || !missed.is_empty();
        Entry { source: source.clone(), scored: Some(Scored { card, quality, findings }), is_reject, notes }
    }));
    Ok(entries)
}
