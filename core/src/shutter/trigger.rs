//! The hold: when it starts and breaks, when it fires, and which of its frames is the best.

use std::time::Duration;

use super::hints::{Faults, Hints};
use super::inspector::Findings;
use crate::motion::Miniature;
use crate::timeline::{Leader, Rank};
use crate::{BestFrame, Defect, Event, Guidance, Hint, Moment, Score, Shutter};

/// Progress stops here while the hold has run its time and the shutter waits for a good frame.
const ALMOST: f32 = 0.99;
/// Progress shows for at least this long between a hint and the firing.
const RUN_UP: Duration = Duration::from_millis(100);

struct Hold {
    since: Duration,
    /// When the last hint went, which is where progress counts from.
    unhinted: Duration,
    first: Miniature,
    /// The latest frame's sequence number and timestamp, and its place on the timeline.
    frame: (u64, Duration),
    latest: Duration,
    /// Whether a preset may fire on that frame.
    is_fit: bool,
    best: Leader,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Armed,
    Fired,
    /// Reset, and armed as soon as the scene is another.
    Reset,
}

pub(crate) struct Trigger {
    pub(super) shutter: Shutter,
    phase: Phase,
    hold: Option<Hold>,
    hints: Hints,
    /// The latest frame that the hold could not include, for a reason other than movement.
    spoilt: Duration,
    /// No score has yet told of the last firing.
    untold: bool,
    pub captured: Option<BestFrame>,
}

impl Trigger {
    pub fn new(shutter: Shutter) -> Self {
        Self {
            shutter,
            phase: Phase::Armed,
            hold: None,
            hints: Hints::default(),
            spoilt: Duration::ZERO,
            untold: false,
            captured: None,
        }
    }

    pub fn reset(&mut self) {
        match self.shutter.preset {
            None => self.retake(),
            Some(_) if self.phase == Phase::Armed => self.interrupt(),
            Some(_) => self.phase = Phase::Reset,
        }
    }

    pub fn retake(&mut self) {
        self.phase = Phase::Armed;
        self.interrupt();
    }

    pub fn interrupt(&mut self) {
        (self.hold, self.spoilt) = (None, Duration::MAX);
    }

    /// `findings` come with a preset.
    pub(super) fn push(
        &mut self,
        score: &Score,
        miniature: &Miniature,
        findings: Option<&Findings>,
        now: Duration,
    ) {
        if self.phase == Phase::Reset && findings.is_some_and(|findings| findings.is_new_scene) {
            self.phase = Phase::Armed;
        }
        if self.phase != Phase::Armed {
            self.hints = Hints::default();
            return self.interrupt();
        }
        let fault = self.whole_frame_fault(score, findings);
        let change = self.hold.as_ref().map(|hold| (hold.first.distance(miniature), hold.since));
        let allowed = self.shutter.max_motion * 255.0;
        let mut certain = Faults::default();
        fault.into_iter().for_each(|hint| certain.raise(hint));
        // At this pace the hold will break, so the hint need not come and go with each break.
        let too_fast = change.is_some_and(|(change, since)| {
            let through = now.saturating_sub(since).div_duration_f32(self.shutter.hold.max(RUN_UP));
            change > allowed * through.clamp(0.5, 1.0)
        });
        if too_fast || findings.is_some_and(|findings| findings.steady_since.is_none()) {
            certain.raise(Hint::HoldStill);
        }
        self.hints.push(findings.map(|findings| findings.faults).unwrap_or_default(), certain, now);

        if fault.is_some() || change.is_some_and(|(change, _)| change > allowed) {
            self.hold = None;
        }
        let since = match findings {
            None => fault.is_none().then_some(now),
            Some(findings) => {
                if self.spoilt > now || fault.is_some() || !self.hints.is_clear_but_for_movement() {
                    self.spoilt = now;
                }
                // Stillness shows only in hindsight, and the time that it took to show counts.
                findings.steady_since.filter(|_| self.hints.is_clear()).map(|since| since.max(self.spoilt))
            }
        };
        let Some(since) = since else {
            self.hold = None;
            return;
        };
        self.hold.take_if(|hold| findings.is_some() && since > hold.since);
        let frame = (score.sequence, score.timestamp);
        let hold = self.hold.get_or_insert_with(|| Hold {
            since,
            unhinted: now,
            first: miniature.clone(),
            frame,
            latest: now,
            is_fit: false,
            best: Leader::default(),
        });
        let is_good =
            findings.is_none_or(|findings| findings.faults.first().is_none() && !findings.is_broken);
        let hinted = self.hints.shown().is_some();
        if hinted {
            hold.unhinted = now;
        }
        (hold.frame, hold.latest) = (frame, now);
        hold.is_fit = is_good && !hinted && findings.is_some_and(|findings| !findings.drifts);
        if is_good {
            hold.best.offer(Rank::within_scene(score, findings.map_or(0.0, |findings| findings.soft)));
        }
    }

    /// Why the frame as a whole cannot count: it has no subject, or misses the limits that need no preset.
    fn whole_frame_fault(&self, score: &Score, findings: Option<&Findings>) -> Option<Hint> {
        if findings.is_some_and(|findings| findings.lacks_subject) {
            return Some(Hint::NoSubject);
        }
        let Shutter { min_quality, max_blur, .. } = self.shutter;
        let blurred = score.defects.is_some_and(|defects| defects.blur > max_blur);
        if !(blurred || score.flags.blank || score.quality.is_some_and(|quality| quality < min_quality)) {
            return None;
        }
        Some(findings.and_then(|findings| findings.faults.first()).unwrap_or(
            match score.defects.and_then(|defects| defects.worst()) {
                Some(Defect::Underexposure | Defect::Noise) => Hint::TooDark,
                Some(Defect::Overexposure) => Hint::TooBright,
                _ if !blurred && score.has(Defect::Glare) => Hint::Glare,
                _ => Hint::OutOfFocus,
            },
        ))
    }

    fn due(&self, hold: &Hold) -> Duration {
        let due = hold.since.saturating_add(self.shutter.hold);
        match self.shutter.preset {
            Some(_) => due.max(hold.unhinted.saturating_add(RUN_UP.min(self.shutter.hold))),
            None => due,
        }
    }

    /// Fires if that is due by `now`, and otherwise returns when it will be. A preset fires only on a frame.
    pub fn advance(&mut self, now: Duration, events: &mut Vec<Event>) -> Option<Duration> {
        let hold = self.hold.as_ref()?;
        let (due, (sequence, timestamp)) = (self.due(hold), hold.frame);
        match self.shutter.preset {
            Some(_) if !hold.is_fit || due > hold.latest => return None,
            None if due > now => return Some(due),
            _ => {}
        }
        (self.captured, self.phase, self.untold) = (hold.best.frame(), Phase::Fired, true);
        self.hold = None;
        events.push(Event::Moment(Moment::Shutter { sequence, timestamp }));
        None
    }

    /// For the newest `score`.
    pub fn guidance(&mut self, score: &Score) -> Guidance {
        // A hint outlasts its fault, but an app that marks the glare must have some to mark.
        let hint = match score.areas {
            Some(areas) if areas.glare > 0.0 => self.hints.shown(),
            _ => self.hints.shown_but_for(Hint::Glare),
        };
        let hint = hint.filter(|_| self.phase == Phase::Armed);
        let progress = match &self.hold {
            Some(hold) if hint.is_none() && hold.latest > hold.unhinted => {
                let length = self.due(hold).saturating_sub(hold.unhinted);
                (hold.latest - hold.unhinted).div_duration_f32(length).min(ALMOST)
            }
            _ => f32::from(self.phase == Phase::Fired),
        };
        let fired = std::mem::take(&mut self.untold);
        Guidance { hint, progress, fired, awaits_new_scene: self.phase == Phase::Reset }
    }

    /// A still has no hold, but may have a hint.
    pub(super) fn guidance_for_still(&self, score: &Score, findings: Option<&Findings>) -> Guidance {
        let hint = self.whole_frame_fault(score, findings).or_else(|| findings?.faults.first());
        Guidance { hint, ..Guidance::default() }
    }

    /// The frames whose pictures may be asked for.
    pub fn contenders(&self) -> impl Iterator<Item = u64> {
        let leading = self.hold.as_ref().and_then(|hold| hold.best.frame());
        leading.into_iter().chain(self.captured).map(|frame| frame.sequence)
    }
}
