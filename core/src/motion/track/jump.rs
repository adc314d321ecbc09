//! Whether the step that ends a stop is a jump: the world went on while the picture stood.

use super::pictures::Picture;
use super::run::Run;
use crate::motion::diff::Shift;

/// How much more energy, or distance between grids, a jump has than the steps around it.
const MORE_ENERGY: f32 = 1.8;
const MORE_DISTANCE: f32 = 2.5;
/// No step of scrolling text has this much more, however it falls on the sampled rows.
const FAR_MORE_ENERGY: f32 = 3.0;
/// The fit of a shift that is a scroll.
const SCROLLS: f32 = 0.16;

pub(super) fn jumps(before: &Run, after: &Run) -> bool {
    let [jump, next, later] = &after.first;
    let around =
        |measure: fn(&Picture) -> f32| before.last_step(measure).max(measure(next)).max(measure(later));
    let distance = |step: &Picture| step.from.distance(&step.to);
    let energy = around(|step| step.energy);
    let is_larger =
        jump.energy > MORE_ENERGY * energy || distance(jump) > MORE_DISTANCE * around(distance).max(0.4);
    let resumes = next.gap.max(later.gap) < before.cadence.longest()
        && jump.energy > 0.8 * next.energy.max(later.energy);
    // A motion that goes on at about its old speed soon has nothing in common with where it stopped, either.
    let goes_on = (0.4..2.5).contains(&(next.energy / before.last_step(|step| step.energy)));
    let is_cut = jump.shift.is_none_or(|shift| shift.fit < 0.3)
        && jump.from.likeness(&jump.to) < 0.55
        && jump.from.distance_in_tones(&jump.to) > (8.0 * around(distance)).max(6.0);
    resumes
        && (goes_on || !is_cut)
        && (jump.energy > FAR_MORE_ENERGY * energy || slides_further(after).unwrap_or(is_larger))
}

/// Text differs as much after one line as after ten, so a scroll is judged by how far it slid, where that is clear.
fn slides_further(after: &Run) -> Option<bool> {
    let [jump, next, later] = after.first.map(|step| step.shift);
    let scrolls = |shift: &Shift| shift.fit > SCROLLS && (shift.distance > 0 || shift.fit < 0.95);
    let (jump, step) =
        jump.zip([next, later].into_iter().flatten().filter(scrolls).max_by_key(|shift| shift.distance))?;
    if jump.distance >= 2 * step.distance + 2 || jump.fit < 0.3 * step.fit {
        return Some(true);
    }
    (jump.distance <= step.distance + 1 && (jump.distance > 0 || step.distance == 0)).then_some(false)
}
