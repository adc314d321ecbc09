//! The best few frames: good, filled, settled and unlike each other.
//!
//! Frames that look alike form a *hold*, and its best frame stands for it. A hold that lasts is settled and
//! enters the shortlist. Brief holds are motion: a short burst of them is a transition and is forgotten,
//! while longer motion is footage, of which the best frame in each window enters. Footage has transitions
//! too, which show as a rush above its usual speed.

mod content;
mod picks;
mod ranking;

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::time::Duration;

use content::content;
pub(super) use picks::Picker;
pub use ranking::BestFrame;
pub(crate) use ranking::{Leader, Rank};

use crate::Score;
use crate::motion::Miniature;
use crate::sample::Pixels;
use crate::time::{FrameTime, Position};

/// The most frames that are in contention besides those asked for.
pub(super) const SPARE: usize = 4;
const SETTLED: Duration = Duration::from_millis(300);
/// Footage that settles sooner than this is a transition.
const LONGEST_TRANSITION: Duration = Duration::from_millis(1200);
const FOOTAGE_WINDOW: Duration = Duration::from_millis(600);
/// Footage that changes this many times faster than it has been is in a transition.
const RUSH: f32 = 1.8;
/// The quality that a frame gives up by not being held at all.
const RESTLESS_PENALTY: f32 = 0.15;
/// How much poorer another scene may be and still come before a second take on the same one.
const RETAKE_PENALTY: f32 = 0.2;
/// A frame with less than this share of the best one's content is not worth naming beside it.
const BARE: f32 = 0.2;
/// A frame cannot wait here for its leap in time to be borne out. This much of it shows that the one before was held.
const LEAP: Duration = Duration::from_secs(1);
/// A title card has less content than this, and changes by less than a sensor's grain.
const SPARSE: f32 = 0.8;
const MOTIONLESS: f32 = 1e-4;
/// A newcomer is compared, pan by pan, with only this many of the frames that look most like it.
const NEAREST: usize = 16;

#[derive(Clone)]
struct Contender {
    rank: Rank,
    miniature: Miniature,
    contrast: f32,
    content: f32,
    /// The model takes it for a screen's picture, or it is sparse and motionless. Among footage, that is a title card.
    is_drawn: bool,
    /// Another take on a better frame's scene.
    retake: bool,
}

impl Borrow<Rank> for Contender {
    fn borrow(&self) -> &Rank {
        &self.rank
    }
}

impl Contender {
    fn less(self, penalty: f32, in_transition: bool) -> Self {
        let Rank { frame, merit, sound } = self.rank;
        Self { rank: Rank { frame, merit: merit - penalty, sound: sound && !in_transition }, ..self }
    }

    fn beats(&self, other: &Self) -> bool {
        self.rank.beats(&other.rank)
    }

    fn order(&self, other: &Self) -> Ordering {
        let worth =
            |contender: &Self| contender.rank.merit - if contender.retake { RETAKE_PENALTY } else { 0.0 };
        let by_worth = other.rank.sound.cmp(&self.rank.sound).then(worth(other).total_cmp(&worth(self)));
        by_worth.then(self.rank.frame.sequence.cmp(&other.rank.frame.sequence))
    }

    /// The distance below which two frames look alike. Pale screens differ by few levels.
    fn likeness(&self, other: &Self) -> f32 {
        (0.3 * self.contrast.min(other.contrast)).max(1.0)
    }

    fn duplicates(&self, other: &Self) -> bool {
        self.miniature.distance(&other.miniature) < self.likeness(other)
            && !self.miniature.differs_in_one_part(&other.miniature)
    }

    /// Looser than likeness, since a pan seldom moves by whole cells.
    fn same_scene(&self, other: &Self) -> bool {
        self.miniature.distance_after_panning(&other.miniature) < 1.5 * self.likeness(other)
    }
}

#[derive(Clone)]
struct Hold {
    since: Duration,
    first: Miniature,
    /// How far a frame may be from the first and still belong. Pale screens move by few levels.
    leeway: f32,
    best: Leader<Contender>,
}

#[derive(Clone)]
struct Footage {
    since: Duration,
    window: Duration,
    first: Miniature,
    middle: Miniature,
    best: Leader<Contender>,
}

/// How fast the picture changes, in levels a second.
#[derive(Clone, Default)]
struct Speed {
    usual: Option<f32>,
    last_step: f32,
    rushing_since: Option<Duration>,
}

impl Speed {
    /// Whether a brief hold, which the picture left by `step` levels, was entered or left in a rush.
    fn rushed(&mut self, step: f32, since: Duration, now: Duration) -> bool {
        let seconds = now.saturating_sub(since).as_secs_f32().max(1e-3);
        let (speed, before) = (step / seconds, self.rushing_since);
        let usual = self.usual.get_or_insert(speed);
        // A rush that drops off, as a cut does, or that goes on, leaves the speed of the new footage.
        if before.is_some_and(|start| {
            3.0 * step < self.last_step || now.saturating_sub(start) > LONGEST_TRANSITION
        }) {
            *usual = speed;
        }
        let rushing = speed > RUSH * *usual;
        if !rushing {
            *usual += (speed - *usual) * (seconds / FOOTAGE_WINDOW.as_secs_f32());
        }
        (self.last_step, self.rushing_since) = (step, rushing.then(|| before.unwrap_or(since)));
        rushing || before.is_some()
    }
}

#[derive(Clone)]
pub(super) struct Best {
    wanted: usize,
    poor_quality: f32,
    /// Best first, with two more than wanted, since one newcomer can displace several that resemble it.
    shortlist: Vec<Contender>,
    hold: Option<Hold>,
    footage: Option<Footage>,
    speed: Speed,
    reached: Position,
}

impl Best {
    pub fn new(wanted: usize, poor_quality: f32) -> Self {
        Self {
            wanted,
            poor_quality,
            shortlist: Vec::with_capacity(wanted + 3),
            hold: None,
            footage: None,
            speed: Speed::default(),
            reached: Position::default(),
        }
    }

    /// A frame that is black or blank comes without its `pixels`, and a still without a time.
    pub fn push(
        &mut self,
        score: &Score,
        miniature: &Miniature,
        pixels: Option<&Pixels>,
        when: Option<FrameTime>,
    ) {
        let content = pixels.filter(|_| self.wanted > 0).map(content);
        let Some(when) = when else {
            // A still has no neighbours, and was taken on purpose: its quality counts, unless it is all but bare.
            let still = self.contender(score, miniature, content.map(|content| (content / BARE).min(1.0)));
            let sound = |still: Contender| Contender {
                rank: Rank { sound: true, ..still.rank },
                content: 1.0,
                ..still
            };
            return self.enter(still.map(sound));
        };
        let now = self.reach(when.at).saturating_add(when.leap.unwrap_or_default().min(LEAP));
        let step = self.hold.as_ref().map(|hold| (hold.first.distance(miniature), hold.leeway));
        if let Some((step, _)) = step.filter(|(step, leeway)| step > leeway) {
            self.end_hold(step, now);
        }
        let contender = self.contender(score, miniature, content);
        let hold = self.hold.get_or_insert_with(|| Hold {
            since: now,
            first: miniature.clone(),
            leeway: (0.04 * miniature.contrast()).clamp(0.3, 1.5),
            best: Leader::default(),
        });
        // Better by a margin, or the tail of one transition and the start of the next would win on noise.
        let settled =
            now.saturating_sub(hold.since) >= SETTLED / 2 && score.change.is_some_and(|change| change < 5e-4);
        hold.best.offer(contender.map(|it| it.less(if settled { -0.02 } else { 0.0 }, false)));
    }

    fn contender(&self, score: &Score, miniature: &Miniature, content: Option<f32>) -> Option<Contender> {
        let (rank, content) = (Rank::among_scenes(score, content?, self.poor_quality)?, content?);
        Some(Contender {
            rank,
            miniature: miniature.clone(),
            contrast: miniature.contrast(),
            content,
            is_drawn: score.screen.is_some_and(|screen| screen > 0.5)
                || (content < SPARSE && score.change.is_some_and(|change| change < MOTIONLESS)),
            retake: false,
        })
    }

    fn reach(&mut self, at: Position) -> Duration {
        if let Some(end) = at.break_since(std::mem::replace(&mut self.reached, at)) {
            self.break_off(end);
        }
        at.time
    }

    fn end_hold(&mut self, step: f32, now: Duration) {
        let Some(Hold { since, first, best: Leader(best), .. }) = self.hold.take() else { return };
        let held = now.saturating_sub(since).div_duration_f32(SETTLED);
        if held >= 1.0 {
            self.footage = None;
            self.speed = Speed { usual: Some(0.0), last_step: step, rushing_since: Some(now) };
            return self.enter(best);
        }
        let rushed = self.speed.rushed(step, since, now);
        let start = || Footage {
            since,
            window: since,
            first: first.clone(),
            middle: first.clone(),
            best: Leader::default(),
        };
        let footage = self.footage.get_or_insert_with(start);
        footage.best.offer(best.map(|best| best.less(RESTLESS_PENALTY * (1.0 - held), rushed)));
        if now.saturating_sub(footage.window) <= FOOTAGE_WINDOW / 2 {
            footage.middle = first;
        } else if now.saturating_sub(footage.window) >= FOOTAGE_WINDOW
            && now.saturating_sub(footage.since) >= LONGEST_TRANSITION
        {
            let fading = footage.middle.is_blend_of(&footage.first, &first);
            let best = footage.best.0.take().map(|best| best.less(0.0, fading));
            (footage.window, footage.middle, footage.first) = (now, first.clone(), first);
            self.enter(best);
        }
    }

    pub fn end(&mut self, at: Position) {
        let now = self.reach(if at.time < self.reached.time { self.reached } else { at });
        self.break_off(now);
    }

    fn break_off(&mut self, now: Duration) {
        self.end_hold(0.0, now);
        self.speed = Speed::default();
        // A recording too short to show whether its motion was footage should still name a frame.
        let last = self.footage.take().and_then(|footage| footage.best.0);
        if self.shortlist.iter().all(|old| old.is_drawn && last.as_ref().is_some_and(|last| !last.is_drawn)) {
            self.enter(last);
        }
    }

    fn enter(&mut self, contender: Option<Contender>) {
        let Some(mut new) = contender else { return };
        if self.shortlist.iter().any(|old| !new.beats(old) && new.duplicates(old)) {
            return;
        }
        self.shortlist.retain(|old| !new.duplicates(old));
        let mut nearest = [(f32::MAX, usize::MAX); NEAREST];
        for (index, old) in self.shortlist.iter().enumerate() {
            let distance = new.miniature.distance(&old.miniature);
            if distance < nearest[NEAREST - 1].0 {
                nearest[NEAREST - 1] = (distance, index);
                nearest.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            }
        }
        for (_, index) in nearest {
            if let Some(old) = self.shortlist.get_mut(index).filter(|old| new.same_scene(old)) {
                if new.beats(old) { old.retake = true } else { new.retake = true }
            }
        }
        self.shortlist.push(new);
        // By insertion, since few are out of place and each is large to move.
        for last in 1..self.shortlist.len() {
            let list = &mut self.shortlist[..=last];
            if list[last].order(&list[last - 1]).is_lt() {
                let at = list[..last].partition_point(|other| other.order(&list[last]).is_lt());
                list[at..].rotate_right(1);
            }
        }
        self.shortlist.truncate(self.wanted + SPARE - 2);
    }

    /// Of a recording that was `filmed`, or else of a screen.
    pub fn frames(&self, filmed: bool) -> Vec<BestFrame> {
        let has_footage = filmed && self.shortlist.iter().any(|contender| !contender.is_drawn);
        let eligible = self.shortlist.iter().filter(|contender| !(has_footage && contender.is_drawn));
        let best = eligible.clone().next();
        let (only_degraded, least) =
            best.map_or((false, 0.0), |best| (!best.rank.sound, BARE * best.content));
        let fit = eligible.filter(|other| (only_degraded || other.rank.sound) && other.content >= least);
        fit.take(self.wanted).map(|contender| contender.rank.frame).collect()
    }

    pub fn contenders(&self) -> impl Iterator<Item = u64> {
        let pending = [
            self.hold.as_ref().map(|hold| &hold.best.0),
            self.footage.as_ref().map(|footage| &footage.best.0),
        ];
        self.shortlist
            .iter()
            .chain(pending.into_iter().flatten().flatten())
            .map(|contender| contender.rank.frame.sequence)
    }
}
