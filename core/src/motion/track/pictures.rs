//! Tells a new picture from a repeat that an encoder has touched up.

use std::time::Duration;

use crate::motion::diff::{Change, FrameDiff, Grid, Shift, Stir};

/// A change of less than this share of the picture may be a key, a pointer or a spinner.
pub(super) const SMALL: f32 = 0.007;
/// The longest gaps within a motion: between any two pictures, and between two that no encoder would make.
pub(super) const FLUID: Duration = Duration::from_millis(210);
pub(super) const SLOWEST: Duration = Duration::from_millis(1250);
/// Longer gaps are all alike, and their multiples must not overflow.
const LONGEST_GAP: Duration = Duration::from_secs(3600);
/// The least energy of a new picture.
const FAINTEST: f32 = 0.002;
/// A frame is a repeat if it has less than these shares of the energy or area of the motion before it.
pub(super) const REPEAT_ENERGY: f32 = 0.06;
const BOLD_ENERGY: f32 = 0.03;
const REPEAT_AREA: f32 = 0.12;
const OVERLAY_AREA: f32 = 0.35;
/// The energy for each unit of area from which a change is outright.
const CRISP: f32 = 30.0;
/// What is left of that motion's claim after a second.
const FADE: f32 = 0.3;
/// An encoder's touches die away. A faint change that keeps this share of its energy for three frames, and has
/// at least that much, is a gentler motion.
const LASTS: f32 = 0.7;
const GENTLEST: f32 = 0.02;
/// Something the size of a letter moves if it changes again this soon; nobody types so fast.
const GLIDE: Duration = Duration::from_millis(45);
/// Small changes are motion for this long after something happened. From then on they are a spinner's.
const LINGER: Duration = Duration::from_millis(500);

/// A frame that differs from the picture before it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Picture {
    pub time: Duration,
    /// Since the picture before.
    pub gap: Duration,
    pub energy: f32,
    pub area: f32,
    pub bold: bool,
    /// Something was happening lately, so that even if it is not bold it is unlikely to be a key frame.
    pub lively: bool,
    /// It is faint beside the motion before it, but has lasted too long to be an encoder's.
    pub gentle: bool,
    pub aliasing: f32,
    pub shift: Option<Shift>,
    /// The most energy among the repeats since the picture before.
    pub murmur: f32,
    /// The frame before, and this one.
    pub from: Grid,
    pub to: Grid,
}

impl Picture {
    pub fn distance(&self) -> f32 {
        self.from.distance(&self.to)
    }

    /// Whether what changed did so outright, as drawn text and edges do, and not by shades.
    pub fn is_crisp(&self) -> bool {
        self.energy > CRISP * self.area
    }

    /// Whether it has nothing in common with the picture before.
    pub fn is_cut(&self) -> bool {
        self.from.likeness(&self.to) < 0.55 && self.from.distance_in_tones(&self.to) > 6.0
    }
}

#[derive(Clone, Default)]
pub(super) struct Pictures {
    /// The energy and area of the last three, newest first.
    recent: [(f32, f32); 3],
    last: Duration,
    grid: Grid,
    murmur: f32,
    /// The energy of the last two frames, newest first, if they were taken for repeats of a stronger motion.
    faint: [f32; 2],
    /// When the last bold change came, however small, and when something was last happening.
    bold: Duration,
    busy: Option<Duration>,
}

impl Pictures {
    pub fn starting(time: Duration, diff: &FrameDiff) -> Self {
        Self { last: time, grid: diff.grid, ..Self::default() }
    }

    pub fn push(&mut self, time: Duration, diff: &FrameDiff, busy: bool) -> Option<Picture> {
        let gap = time.saturating_sub(self.last).min(LONGEST_GAP);
        let from = std::mem::replace(&mut self.grid, diff.grid);
        let most = |(energy, area): (f32, f32), step: &(f32, f32)| (step.0.max(energy), step.1.max(area));
        let (energy, area) = self.recent.iter().fold((0.0, 0.0), most);
        // A frame of another size is taken for one more step of the same motion.
        let change = diff.change.unwrap_or(Change {
            energy: energy.max(FAINTEST),
            area,
            exceeds_a_glyph: true,
            ..Change::default()
        });
        let fade = FADE.powf(gap.as_secs_f32());
        let (least_energy, least_area) = match change.bold {
            true => (BOLD_ENERGY * fade * energy, REPEAT_AREA * area * (3.0 * fade).min(1.0)),
            false => (REPEAT_ENERGY * fade * energy, REPEAT_AREA * area * fade),
        };
        self.busy = if busy { Some(time) } else { self.busy };
        let glides = change.bold && time.saturating_sub(std::mem::replace(&mut self.bold, time)) <= GLIDE;
        let is_typed = !change.exceeds_a_glyph && !glides;
        let is_fidget =
            change.area < SMALL && self.busy.is_none_or(|busy| time.saturating_sub(busy) > LINGER);
        let usual_area = median(self.recent.map(|(_, area)| area));
        // A running timecode can have as much energy as a face, but has nothing like its area.
        let is_overlay = change.stir != Stir::Broad
            && change.energy > CRISP * change.area
            && change.area < (OVERLAY_AREA * usual_area * (30.0 * fade).min(1.0)).min(2.0 * SMALL);
        let is_slight = is_typed || is_fidget || is_overlay || change.energy < FAINTEST;
        let is_faint = change.energy < least_energy || change.area < least_area;
        let goes_on = self.goes_on((is_faint && !is_slight).then_some(&change));
        if is_slight || (is_faint && !goes_on) {
            self.murmur = self.murmur.max(change.energy);
            return None;
        }
        // One cut or jump does not make the motion after it too faint to count.
        let usual =
            |now: f32, before: f32, most: f32| if before > 0.0 { now.min(most * before) } else { now };
        let step = (usual(change.energy, energy, 3.0), usual(change.area, area, 2.0));
        self.recent = if goes_on { [step; 3] } else { [step, self.recent[0], self.recent[1]] };
        self.last = time;
        let Change { energy, area, bold, shift, .. } = change;
        let lively = self.busy.is_some_and(|busy| time.saturating_sub(busy) <= SLOWEST);
        let murmur = std::mem::take(&mut self.murmur);
        Some(Picture {
            time,
            gap,
            energy,
            area,
            bold,
            lively,
            gentle: goes_on,
            aliasing: change.aliasing(),
            shift,
            murmur,
            from,
            to: diff.grid,
        })
    }

    /// Hears of each frame's change if it was `faint`, and says whether those have lasted.
    fn goes_on(&mut self, faint: Option<&Change>) -> bool {
        let energy = faint.filter(|change| change.area > 2.0 * SMALL).map_or(0.0, |change| change.energy);
        let [last, first] = self.faint;
        self.faint = [energy, last];
        first > GENTLEST && last.min(energy) > LASTS * first
    }
}

pub(super) fn median([a, b, c]: [f32; 3]) -> f32 {
    a.max(b).min(a.min(b).max(c))
}
