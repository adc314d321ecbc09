//! Tells a new picture from a repeat that an encoder has touched up.

use std::time::Duration;

use crate::motion::diff::{Change, FrameDiff, Grid, RELIT, Shift};

/// On a screen, a change of less than this share of the picture is a key, a pointer or a spinner.
const SMALL: f32 = 0.007;
/// Longer gaps are all alike, and their multiples must not overflow.
const LONGEST_GAP: Duration = Duration::from_secs(3600);
/// The least energy of a frame that lives. A sensor's grain has more, unless an encoder has wiped it off.
const ALIVE: f32 = 0.0015;
/// A frame is a repeat if it has less than this share of the energy of the motion before it.
const REPEAT: f32 = 0.1;
const REPEAT_BOLD: f32 = 0.01;
/// What is left of that motion's claim after a second.
const FADE: f32 = 0.3;
/// The energy for each unit of area from which a change is outright, as drawn text is. Where it may be something that
/// moves, it takes four times as much.
const CRISP: f32 = 270.0;
/// Below this it is by shades, as an encoder's are.
const SOFT: f32 = 48.0;
/// A soft change that has this many times the energy of the frame before is a key frame. Beside a gentle motion, it
/// has no more than this energy.
const KEY_FRAME: f32 = 8.0;
const STRONGEST_KEY_FRAME: f32 = 7.0;
/// A picture has this many times the energy of one repeat before it, or of the last of several. Otherwise they were faint
/// pictures.
const RISE: [f32; 2] = [40.0, 10.0];

/// A frame that differs from the picture before it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Picture {
    pub time: Duration,
    /// Since the picture before.
    pub gap: Duration,
    pub energy: f32,
    pub bold: bool,
    /// It changed by shades alone, as a key frame would.
    pub soft: bool,
    /// Something happened, and it was no fade.
    pub is_activity: bool,
    /// The pictures that it stands for: none if it is a step back, and more if faint ones came before it.
    pub count: u32,
    pub shift: Option<Shift>,
    /// The energy of the last few repeats, even if other pictures have come since.
    pub hush: f32,
    /// The frame before, and this one.
    pub from: Grid,
    pub to: Grid,
}

#[derive(Clone, Default)]
pub(super) struct Pictures {
    /// The most energy of a picture lately, and the second most: one cut or jump does not make the motion after it faint.
    peak: f32,
    level: f32,
    last: Duration,
    grid: Grid,
    /// The energy of the last frame but for key frames, and how many of those have just come.
    energy: f32,
    refreshes: u32,
    /// The frames since the last picture.
    skipped: u32,
    hush: f32,
}

impl Pictures {
    pub fn starting(time: Duration, diff: &FrameDiff) -> Self {
        Self { last: time, grid: diff.grid, ..Self::default() }
    }

    pub fn push(&mut self, time: Duration, diff: &FrameDiff, filmed: bool) -> Option<Picture> {
        let gap = time.saturating_sub(self.last).min(LONGEST_GAP);
        let (from, fade) = (std::mem::replace(&mut self.grid, diff.grid), FADE.powf(gap.as_secs_f32()));
        // A frame of another size, or whose pixels never came, is taken for one more step of the same motion.
        let unknown = Change { energy: self.level.max(1.0), area: 1.0, bold: true, ..Change::default() };
        let Change { energy, area, bold, goes_back, shift, stir, relit, .. } = diff.change.unwrap_or(unknown);
        // A running timecode or a spinner can have as much energy as a face.
        let is_drawn = match stir.is_activity {
            true => energy > 4.0 * CRISP * area,
            false => energy > CRISP * area || area < SMALL / 2.0,
        };
        let is_overlay = (stir.is_small && area < 2.0 * SMALL && is_drawn) || (!filmed && area < SMALL);
        let (energy, previous) = (if is_overlay { 0.0 } else { energy }, self.energy);
        self.skipped = self.skipped.saturating_add(1);
        let soft = !bold && energy < SOFT * area;
        let could_be_key_frame = soft && area > SMALL && energy < STRONGEST_KEY_FRAME.max(0.5 * self.peak);
        // Some encoders take two frames over it.
        let may_refresh = self.refreshes < 2;
        let refreshes = could_be_key_frame && energy > KEY_FRAME * previous && may_refresh;
        self.refreshes = if refreshes { self.refreshes + 1 } else { 0 };
        if refreshes {
            return None;
        }
        self.energy = energy;
        let share = if filmed && bold && area > SMALL { REPEAT_BOLD } else { REPEAT };
        if energy < ALIVE.max(share * fade * self.level) {
            self.hush = if self.skipped == 1 { energy } else { (self.hush + energy) / 2.0 };
            return None;
        }
        (self.peak, self.level) =
            (energy.max(fade * self.peak), energy.min(fade * self.peak).max(fade * self.level));
        let frames = std::mem::take(&mut self.skipped);
        // A third change in a row shows that the two before it were a motion's start, and no key frame.
        let all_moved = !may_refresh || energy < RISE[usize::from(frames > 2)] * previous;
        let count = if all_moved { frames } else { 1 } - u32::from(filmed && goes_back);
        self.last = time;
        Some(Picture {
            time,
            gap,
            energy,
            bold,
            soft,
            is_activity: diff.is_activity() && relit.whole <= RELIT,
            count,
            shift,
            hush: self.hush,
            from,
            to: diff.grid,
        })
    }

    /// Whether the last frame differed at all from the one before.
    pub fn lives(&self) -> bool {
        self.energy >= ALIVE
    }

    /// What goes on is no repeat, however faint it is beside the motion before it.
    pub fn calm_down(&mut self) {
        (self.peak, self.level) = (self.energy, self.energy);
    }
}
