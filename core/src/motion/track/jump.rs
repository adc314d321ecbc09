//! Whether the step that ends a stop is a jump: the world went on while the picture stood.

use std::time::Duration;

use super::pictures::{Picture, SMALL};
use super::run::Run;
use crate::motion::glance::Shift;

/// How much more energy, or distance between grids, a jump has than the steps around it.
const MORE_ENERGY: f32 = 1.8;
const MORE_DISTANCE: f32 = 2.5;
/// Steps within this ratio of energy are the same speed.
const STEADY: f32 = 1.2;
/// The fit of a shift that is a scroll, and of one that is chance.
const SCROLLS: f32 = 0.2;
const CHANCE: f32 = 0.13;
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
        resumes && !self.is_cut() && (self.is_larger() || self.scrolls_further() || self.changes_speed())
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

    /// A quick zoom or pan soon leaves nothing in common either, so the speed before it is allowed for.
    fn is_cut(&self) -> bool {
        let jump = self.after[0];
        jump.is_cut()
            && jump.from.distance_in_tones(&jump.to) > 8.0 * self.before.last_step(Picture::distance)
    }

    /// The usual step before the stop and the larger one after it.
    fn steps(&self, measure: fn(&Picture) -> f32) -> (f32, f32) {
        (self.before.last_step(measure), measure(&self.after[1]).max(measure(&self.after[2])))
    }

    fn is_larger(&self) -> bool {
        let (energy, distance) = (self.steps(|step| step.energy), self.steps(Picture::distance));
        self.after[0].energy > MORE_ENERGY * energy.0.max(energy.1)
            || self.after[0].distance() > MORE_DISTANCE * distance.0.max(distance.1).max(0.4)
    }

    /// For detail so fine that every step changes all of it.
    fn scrolls_further(&self) -> bool {
        let [jump, steps @ ..] = self.after;
        let saturated = |energy: f32| energy > 0.4 * jump.energy;
        // A fade fits perfectly where it is.
        let scrolls = |shift: &Shift| shift.fit > SCROLLS && (shift.distance > 0 || shift.fit < 0.9);
        let shifts =
            steps.iter().filter(|step| saturated(step.energy)).filter_map(|step| step.shift).filter(scrolls);
        let Some((jump, step)) = jump.shift.zip(shifts.map(|shift| shift.distance).max()) else {
            return false;
        };
        let worst = steps.iter().map(|step| step.shift.unwrap_or_default().fit).fold(1.0, f32::min);
        saturated(self.before.last_step(|step| step.energy))
            && (jump.fit < CHANCE.max(0.35 * worst) || jump.distance >= 2 * step + 2)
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
