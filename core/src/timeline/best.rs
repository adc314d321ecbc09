//! The best few frames: good, settled and unlike each other.
//!
//! Frames that look alike form a *hold*, and its best frame stands for it. A hold that lasts is settled and
//! enters the shortlist. Brief holds are motion: a short burst of them is a transition and is forgotten,
//! while longer motion is footage, of which the best frame in each window enters.

use std::time::Duration;

use serde::Serialize;

use super::seconds;
use super::sketch::Sketch;
use crate::{Defect, Score};

/// The most frames that are in contention besides those asked for.
pub(super) const SPARE: usize = 4;
const SETTLED: Duration = Duration::from_millis(300);
/// Motion that settles sooner than this is a transition.
const LONGEST_TRANSITION: Duration = Duration::from_millis(1200);
const FOOTAGE_WINDOW: Duration = Duration::from_millis(600);
/// The quality that a frame gives up by not being held at all.
const RESTLESS_PENALTY: f32 = 0.15;

/// One of the best frames.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct BestFrame {
    /// Its sequence number, which also finds its thumbnail.
    #[serde(rename = "frame")]
    pub sequence: u64,
    /// Its timestamp.
    #[serde(rename = "time_s", serialize_with = "seconds")]
    pub timestamp: Duration,
    /// Its quality.
    pub quality: f32,
}

#[derive(Clone)]
struct Contender {
    frame: BestFrame,
    sketch: Sketch,
    merit: f32,
    /// Poor or plainly damaged, so only worth naming if the recording has nothing better.
    degraded: bool,
}

impl Contender {
    fn beats(&self, other: &Self) -> bool {
        (!self.degraded, self.merit) > (!other.degraded, other.merit)
    }

    fn resembles(&self, other: &Self) -> bool {
        self.sketch.distance(&other.sketch)
            < (0.3 * self.sketch.contrast().min(other.sketch.contrast())).max(1.0)
    }
}

#[derive(Clone)]
struct Hold {
    since: Duration,
    first: Sketch,
    /// How far a frame may be from the first and still belong. Pale screens move by few levels.
    leeway: f32,
    best: Option<Contender>,
}

#[derive(Clone)]
struct Motion {
    since: Duration,
    window: Duration,
    first: Sketch,
    middle: Sketch,
    best: Option<Contender>,
}

#[derive(Clone)]
pub(super) struct Best {
    wanted: usize,
    poor_quality: f32,
    /// Best first, with two more than wanted, since one newcomer can displace several that resemble it.
    shortlist: Vec<Contender>,
    hold: Option<Hold>,
    motion: Option<Motion>,
}

impl Best {
    pub fn new(wanted: usize, poor_quality: f32) -> Self {
        Self { wanted, poor_quality, shortlist: Vec::with_capacity(wanted + 3), hold: None, motion: None }
    }

    /// `empty` frames are black or blank.
    pub fn push(&mut self, score: &Score, sketch: &Sketch, empty: bool) {
        let now = score.timestamp;
        if self.hold.as_ref().is_some_and(|hold| hold.first.distance(sketch) > hold.leeway) {
            self.end_hold(now);
        }
        let contender = self.contender(score, sketch, empty);
        let hold = self.hold.get_or_insert_with(|| Hold {
            since: now,
            first: sketch.clone(),
            leeway: (0.04 * sketch.contrast()).clamp(0.3, 1.5),
            best: None,
        });
        // Better by a margin, or the tail of one transition and the start of the next would win on noise.
        let settled =
            now.saturating_sub(hold.since) >= SETTLED / 2 && score.change.is_some_and(|change| change < 5e-4);
        keep_better(
            &mut hold.best,
            contender.map(|c| Contender { merit: c.merit + if settled { 0.02 } else { 0.0 }, ..c }),
        );
    }

    /// A still has no neighbours, so only its quality counts.
    pub fn push_still(&mut self, score: &Score, sketch: &Sketch, empty: bool) {
        self.enter(self.contender(score, sketch, empty).map(|still| Contender { degraded: false, ..still }));
    }

    fn contender(&self, score: &Score, sketch: &Sketch, empty: bool) -> Option<Contender> {
        let quality = score.quality.filter(|_| !empty && self.wanted > 0)?;
        let damaged = matches!(score.main_defect(), Some(Defect::Blur | Defect::Noise | Defect::Compression));
        Some(Contender {
            frame: BestFrame { sequence: score.sequence, timestamp: score.timestamp, quality },
            sketch: sketch.clone(),
            merit: quality,
            degraded: damaged || quality < self.poor_quality,
        })
    }

    fn end_hold(&mut self, now: Duration) {
        let Some(Hold { since, first, mut best, .. }) = self.hold.take() else { return };
        let held = now.saturating_sub(since).div_duration_f32(SETTLED);
        if held >= 1.0 {
            self.motion = None;
            return self.enter(best);
        }
        best.iter_mut().for_each(|best| best.merit -= RESTLESS_PENALTY * (1.0 - held));
        let start =
            || Motion { since, window: since, first: first.clone(), middle: first.clone(), best: None };
        let motion = self.motion.get_or_insert_with(start);
        keep_better(&mut motion.best, best);
        if now.saturating_sub(motion.window) <= FOOTAGE_WINDOW / 2 {
            motion.middle = first;
        } else if now.saturating_sub(motion.window) >= FOOTAGE_WINDOW
            && now.saturating_sub(motion.since) >= LONGEST_TRANSITION
        {
            let fading = motion.middle.is_blend_of(&motion.first, &first);
            let best = motion.best.take().map(|best| Contender { degraded: best.degraded || fading, ..best });
            (motion.window, motion.middle, motion.first) = (now, first.clone(), first);
            self.enter(best);
        }
    }

    pub fn end(&mut self, now: Duration) {
        self.end_hold(now);
        // A recording too short to show whether its motion was footage should still name a frame.
        let last = self.motion.take().and_then(|motion| motion.best);
        if self.shortlist.is_empty() {
            self.enter(last);
        }
    }

    fn enter(&mut self, contender: Option<Contender>) {
        let Some(new) = contender else { return };
        if self.shortlist.iter().any(|old| !new.beats(old) && new.resembles(old)) {
            return;
        }
        self.shortlist.retain(|old| !new.resembles(old));
        self.shortlist.insert(self.shortlist.partition_point(|old| !new.beats(old)), new);
        self.shortlist.truncate(self.wanted + SPARE - 2);
    }

    pub fn frames(&self) -> Vec<BestFrame> {
        let only_degraded = self.shortlist.first().is_some_and(|best| best.degraded);
        let fit = self.shortlist.iter().filter(|contender| only_degraded || !contender.degraded);
        fit.take(self.wanted).map(|contender| contender.frame).collect()
    }

    pub fn contenders(&self) -> impl Iterator<Item = u64> {
        let pending =
            [self.hold.as_ref().map(|hold| &hold.best), self.motion.as_ref().map(|motion| &motion.best)];
        self.shortlist
            .iter()
            .chain(pending.into_iter().flatten().flatten())
            .map(|contender| contender.frame.sequence)
    }
}

fn keep_better(best: &mut Option<Contender>, new: Option<Contender>) {
    if new.as_ref().is_some_and(|new| best.as_ref().is_none_or(|best| new.beats(best))) {
        *best = new;
    }
}
