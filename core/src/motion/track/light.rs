//! Flashes, where the picture is lost for a moment and comes back, and flicker in its brightness.

use std::time::Duration;

use super::Events;
use crate::motion::diff::{FrameDiff, Grid, RELIT};
use crate::{MotionEvent, MotionKind};

/// The longest flash. From here on, black is an interval.
const LONGEST_FLASH: Duration = Duration::from_millis(400);
/// The least distance of a flash, in levels and in usual steps.
const FLASH_LEVELS: f32 = 6.0;
const FLASH_STEPS: f32 = 4.0;
/// The least swing in brightness, the longest that one may take, and how many in a row are flicker.
const SWING_LEVELS: f32 = 2.5;
const LONGEST_SWING: Duration = Duration::from_millis(350);
const SWINGS: u32 = 5;
/// Flicker that comes back within this time is the same spell.
const SAME_SPELL: Duration = Duration::from_secs(1);

#[derive(Clone, Default)]
pub(super) struct Light {
    last: Option<Grid>,
    usual_step: f32,
    /// Whether the light last changed in bands.
    is_banded: bool,
    /// When the picture was lost, what it had been, and how far it went.
    lost: Option<(Duration, Grid, f32)>,
    /// A flash is held back for as long as it may be the start of flicker.
    flash: Option<(Duration, Duration)>,
    /// The brightness at its last turn, and the furthest that it has gone since.
    swing: Option<(f32, f32)>,
    /// Quick swings in a row, and when the first and the last of them came.
    swings: (u32, Duration, Duration),
    spell: Option<(Duration, Duration)>,
}

impl Light {
    pub fn push(&mut self, time: Duration, diff: &FrameDiff, filmed: bool, events: &mut Events) {
        let (grid, change) = (diff.grid, diff.change.unwrap_or_default());
        // Bands that roll leave the mean as it is. On a screen they are lines that scroll.
        if diff.is_relit() {
            self.is_banded = filmed && change.relit.whole <= RELIT;
        }
        let level = if self.is_banded { change.relit.middle } else { grid.brightness() };
        self.follow_brightness(
            time,
            level,
            if self.is_banded { diff.is_relit() } else { change.relit.whole > RELIT },
        );
        let Some(last) = self.last.replace(grid) else { return };
        let step = last.distance(&grid);
        // Ruled lines that cross the sampled rows together change a little of every cell, not all of some.
        let is_solid =
            || step > change.aliasing() && (change.area > 0.55 || grid.spread(&last) < change.area + 0.25);
        self.lost = self.lost.filter(|(since, ..)| time.saturating_sub(*since) < LONGEST_FLASH);
        match self.lost {
            Some((since, before, away)) if step > 0.5 * away && before.distance(&grid) < 0.5 * away => {
                self.lost = None;
                if self.spell.is_none() {
                    let begun = self.flash.take_if(|(_, end)| since.saturating_sub(*end) <= LONGEST_SWING);
                    self.report_flash(events);
                    self.flash = Some((begun.map_or(since, |(start, _)| start), time));
                }
            }
            None if step > FLASH_LEVELS.max(FLASH_STEPS * self.usual_step) && is_solid() => {
                self.lost = Some((time, last, step))
            }
            _ if step > 0.0 => {
                self.usual_step += (step.min(4.0 * self.usual_step + 2.0) - self.usual_step) / 4.0
            }
            _ => {}
        }
    }

    fn follow_brightness(&mut self, time: Duration, level: f32, relit: bool) {
        let (from, to) = self.swing.get_or_insert((level, level));
        if (*to - *from) * (level - *to) > 0.0 {
            *to = level;
        } else if (level - *to).abs() >= SWING_LEVELS {
            (*from, *to) = (*to, level);
            let (count, first, last) = self.swings;
            self.swings = match count {
                _ if !relit => (0, time, time),
                1.. if time.saturating_sub(last) <= LONGEST_SWING => (count.saturating_add(1), first, time),
                _ => (1, time, time),
            };
            if self.swings.0 >= SWINGS {
                self.flash = self.flash.filter(|&(_, end)| end < self.swings.1);
                self.spell = Some((self.spell.map_or(self.swings.1, |spell| spell.0), time));
            }
        }
    }

    /// Raises the events that are due by `now`, and returns when the next one will be.
    pub fn advance(&mut self, now: Duration, events: &mut Events) -> Option<Duration> {
        let due = |span: Option<(Duration, Duration)>| span.map(|(_, end)| end.saturating_add(SAME_SPELL));
        if due(self.flash).is_some_and(|due| due <= now) {
            self.report_flash(events);
        }
        if due(self.spell).is_some_and(|due| due <= now) {
            self.report_flicker(events);
        }
        due(self.flash).into_iter().chain(due(self.spell)).min()
    }

    pub fn end(&mut self, events: &mut Events) {
        self.report_flash(events);
        self.report_flicker(events);
        *self = Self::default();
    }

    fn report_flash(&mut self, events: &mut Events) {
        if let Some((start, end)) = self.flash.take() {
            events.push(MotionEvent::new(MotionKind::Flash, start, end));
        }
    }

    fn report_flicker(&mut self, events: &mut Events) {
        if let Some((start, end)) = self.spell.take() {
            events.push(MotionEvent::new(MotionKind::Flicker, start, end));
        }
    }
}
