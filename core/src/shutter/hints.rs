//! From each frame's faults to one hint that does not flicker.

use std::ops::{Index, IndexMut};
use std::time::Duration;

use crate::Hint;

/// Levels follow the frames with this lag, so that one odd frame neither raises a fault nor ends one.
const LAG: Duration = Duration::from_millis(200);
/// A level counts for no more than this, so that a grave fault is forgotten as soon as a slight one.
const GRAVEST: f32 = 1.5;
/// A fault begins above 1, and ends below this.
const MENDED: f32 = 0.9;
/// A hint stays for long enough to be read, and a little past its fault.
const SHORTEST: Duration = Duration::from_millis(600);
const LINGER: Duration = Duration::from_millis(200);
/// It takes a few frames to see that a blur comes from shaking.
const SHAKE_SHOWS: Duration = Duration::from_millis(130);

const ALL: [Hint; Hint::ALL.len()] = *Hint::ALL.first_chunk().unwrap();

/// Each fault's level, as a multiple of its limit.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Faults([f32; ALL.len()]);

impl Faults {
    /// Marks a fault that has no degrees.
    pub fn raise(&mut self, hint: Hint) {
        self[hint] = GRAVEST;
    }

    pub fn has(&self, hint: Hint) -> bool {
        self[hint] > 1.0
    }

    /// The one to act on first.
    pub fn first(&self) -> Option<Hint> {
        ALL.into_iter().find(|&hint| self.has(hint))
    }
}

impl Index<Hint> for Faults {
    type Output = f32;

    fn index(&self, hint: Hint) -> &f32 {
        &self.0[hint as usize]
    }
}

impl IndexMut<Hint> for Faults {
    fn index_mut(&mut self, hint: Hint) -> &mut f32 {
        &mut self.0[hint as usize]
    }
}

#[derive(Clone, Default)]
pub(super) struct Hints {
    levels: Faults,
    /// When each fault last stood.
    stood: [Option<Duration>; ALL.len()],
    standing: [bool; ALL.len()],
    /// The times of the first frame and of the latest.
    span: Option<(Duration, Duration)>,
    shown: Option<(Hint, Duration)>,
}

impl Hints {
    /// Faults that are `certain` stand at once, and those that are `measured` once they persist.
    pub fn push(&mut self, measured: Faults, certain: Faults, now: Duration) {
        let (first, pull) = self.span.map_or((now, 1.0), |(first, latest)| {
            (first, 1.0 - (-now.saturating_sub(latest).div_duration_f32(LAG)).exp())
        });
        self.span = Some((first, now));
        for hint in ALL {
            let (level, standing) = (&mut self.levels[hint], &mut self.standing[hint as usize]);
            let limit = if *standing && *level > MENDED { MENDED } else { 1.0 };
            *level += pull * (measured[hint].min(GRAVEST) - *level);
            *standing = certain.has(hint) || *level > limit;
            if *standing {
                self.stood[hint as usize] = Some(now);
            }
        }
        let within = |since: Duration, time: Duration| now.saturating_sub(since) < time;
        if self.shown.is_some_and(|(_, since)| within(since, SHORTEST)) {
            return;
        }
        let lingers = |hint: Hint| {
            self.shown() == Some(hint) && self.stood[hint as usize].is_some_and(|last| within(last, LINGER))
        };
        let wanted = ALL.into_iter().find(|&hint| self.standing[hint as usize] || lingers(hint));
        let wanted = wanted.filter(|&hint| hint != Hint::OutOfFocus || !within(first, SHAKE_SHOWS));
        if wanted != self.shown() {
            self.shown = wanted.map(|hint| (hint, now));
        }
    }

    /// Whether no fault stands, though a hint may linger.
    pub fn is_clear(&self) -> bool {
        !self.standing.contains(&true)
    }

    pub fn is_clear_but_for_movement(&self) -> bool {
        ALL.into_iter().all(|hint| hint == Hint::HoldStill || !self.standing[hint as usize])
    }

    /// In place of `unfit`, the next fault that stands.
    pub fn shown_but_for(&self, unfit: Hint) -> Option<Hint> {
        match self.shown()? {
            hint if hint != unfit => Some(hint),
            _ => ALL.into_iter().find(|&hint| hint != unfit && self.standing[hint as usize]),
        }
    }

    pub fn shown(&self) -> Option<Hint> {
        self.shown.map(|(hint, _)| hint)
    }
}
