//! Whether the step that ends a stop is a jump: the world went on while the picture stood.

use std::time::Duration;

use super::pictures::{Picture, SMALL};
use super::run::Run;
use crate::motion::diff::Shift;

/// How much more energy, or distance between grids, a jump has than the steps around it.
const MORE_ENERGY: f32 = 1.8;
const MORE_DISTANCE: f32 = 2.5;
/// Steps within this ratio of energy are the same speed.
const STEADY: f32 = 1.2;
/// The fit of a shift that is a scroll, and of one that is chance.
const SCROLLS: f32 = 0.16;
const CHANCE: f32 = 0.09;
/// The longest stop that is a freeze even though the motion is over by the end of it.
const LONGEST_LANDING: Duration = Duration::from_millis(900);

/// The motion before a stop, and the first three pictures after it.
pub(super) struct Jump<'a> {
    pub before: &'a Run,
    pub after: &'a [Picture; 3],
}

impl Jump<'_> {
    /// For a motion that is back at its old rate.
    pub fn goes_on(&self) -> bool {
        let [_, next, later] = self.after;
        let resumes = next.gap.max(later.gap) < self.before.longest_gap();
        let is_jump = self.scrolls_further()
            || (!self.scrolls_no_further() && (self.is_larger() || self.changes_speed() || self.leaps()));
        resumes && is_jump && !self.is_cut()
    }

    /// For a lone step, which ends a motion that was cut off in full flight.
    pub fn lands(&self) -> bool {
        let (before, jump, last) = (self.before, self.after[0], self.before.last[0]);
        let filmed = before.is_sustained() && !before.eases();
        let drawn = before.len >= 4 && before.last.iter().any(|step| step.bold) && jump.bold;
        let abrupt = if drawn { last.energy > 0.2 * before.mean_energy } else { filmed };
        let short = jump.time.saturating_sub(last.time) <= LONGEST_LANDING;
        let further = jump.energy > 1.3 * last.energy && jump.distance() > 1.5 * last.distance();
        let alike = last.area > SMALL && jump.area < 10.0 * last.area;
        abrupt
            && short
            && further
            && alike
            && !self.is_cut()
            && (drawn || jump.energy > 4.0 * before.mean_energy)
    }

    /// A zoom, a pan or a scroll soon leaves nothing in common either, so it is allowed for.
    fn is_cut(&self) -> bool {
        let ([jump, next, later], (before, after)) = (self.after, self.steps(|step| step.energy));
        let slides =
            |step: &Picture, fit: f32| step.shift.is_some_and(|shift| shift.distance > 0 && shift.fit > fit);
        let scrolls_on = slides(next, 0.5) && slides(later, 0.5) && (0.25..4.0).contains(&(after / before));
        let outruns = jump.from.distance_in_tones(&jump.to) > 8.0 * self.before.last_step(Picture::distance);
        jump.is_cut() && outruns && !scrolls_on && !slides(jump, 0.3)
    }

    /// The usual step before the stop and the larger one after it.
    fn steps(&self, measure: fn(&Picture) -> f32) -> (f32, f32) {
        let [_, next, later] = self.after;
        // One cut among them tells nothing of the speed.
        let after = match (next.is_cut(), later.is_cut()) {
            (true, false) if next.energy > 3.0 * later.energy => measure(later),
            (false, true) if later.energy > 2.0 * next.energy => measure(next),
            _ => measure(next).max(measure(later)),
        };
        (self.before.last_step(measure), after)
    }

    fn is_larger(&self) -> bool {
        let (energy, distance) = (self.steps(|step| step.energy), self.steps(Picture::distance));
        self.after[0].energy > MORE_ENERGY * energy.0.max(energy.1)
            || self.after[0].distance() > MORE_DISTANCE * distance.0.max(distance.1).max(0.4)
                && (!self.after[0].is_crisp() || self.after[0].distance() > self.after[0].aliasing)
    }

    /// How far the jump slid, and the further of the steps after it, if those are a scroll.
    fn shifts(&self) -> Option<(Shift, u8)> {
        let [jump, steps @ ..] = self.after;
        // A fade fits perfectly where it is.
        let scrolls = |shift: &Shift| shift.fit > SCROLLS && (shift.distance > 0 || shift.fit < 0.95);
        let alike = steps.iter().filter(|step| step.energy > 0.35 * jump.energy);
        jump.shift.zip(alike.filter_map(|step| step.shift).filter(scrolls).map(|shift| shift.distance).max())
    }

    /// For detail so fine that every step changes all of it.
    fn scrolls_further(&self) -> bool {
        let fit = |step: usize| self.after[step].shift.unwrap_or_default().fit;
        let further = |(jump, step): (Shift, u8)| match jump.distance {
            far if far >= 2 * step + 2 => true,
            near if near.abs_diff(step) <= 1 => jump.fit < CHANCE.max(0.15 * fit(1).min(fit(2))),
            _ => jump.fit < SCROLLS,
        };
        self.before.last_step(|step| step.energy) > 0.4 * self.after[0].energy
            && self.shifts().is_some_and(further)
    }

    /// Drawn detail changes more in one step than another by how it falls on the sampled rows.
    fn scrolls_no_further(&self) -> bool {
        let (before, after) = self.steps(|step| step.energy);
        // It covers the same ground at any speed, while a filmed jump covers more than a step.
        let areas = self.steps(|step| step.area);
        let drawn = self.after.iter().all(Picture::is_crisp)
            && self.after[0].energy < 2.1 * before.max(after)
            && self.after[0].area < 1.3 * areas.0.max(areas.1);
        // Only dense text fits poorly. Something sparse that does is several things going their own ways.
        let least = if self.after[0].area > 0.1 { CHANCE } else { 0.55 };
        self.shifts().is_some_and(|(jump, step)| {
            (drawn && jump.distance <= step + 1 && jump.fit > least)
                || ((1..=step).contains(&jump.distance) && jump.fit > 0.85)
        })
    }

    /// For something as small as a pointer, which changes at most twice its own area however far it goes.
    fn leaps(&self) -> bool {
        let (jump, (before, after)) = (self.after[0], self.steps(|step| step.energy));
        let last = self.before.last[0];
        let is_brief = jump.time.saturating_sub(last.time) <= LONGEST_LANDING;
        let stands_out = jump.energy > (1.25 * after).max(MORE_ENERGY * before.max(last.energy));
        jump.area < 2.0 * SMALL && self.before.len >= 8 && !self.before.eases() && is_brief && stands_out
    }

    /// Nothing before a camera stops dead and starts at another speed, though a scroll may.
    fn changes_speed(&self) -> bool {
        let ([jump, next, later], (before, after)) = (self.after, self.steps(|step| step.energy));
        let slides =
            |step: &&Picture| step.shift.is_some_and(|shift| shift.distance > 0 && shift.fit > SCROLLS);
        let is_scroll = self.after.iter().filter(slides).count() >= 2;
        let is_steady =
            [jump, later].iter().all(|step| (1.0 / STEADY..STEADY).contains(&(step.energy / next.energy)));
        let jumps = match is_scroll {
            true => jump.energy > 1.35 * before.max(after),
            false => jump.energy > MORE_ENERGY * before.min(after) && jump.energy > 0.8 * before.max(after),
        };
        let alike = jump.area > SMALL && jump.area < 10.0 * self.before.last[0].area;
        self.before.is_sustained() && !self.before.eases() && !is_steady && jumps && alike
    }
}
