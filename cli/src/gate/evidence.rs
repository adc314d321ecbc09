//! What a gate needs beyond the summary, gathered as the frames go by.

use std::time::Duration;

use framescore::{Moment, MotionEvent, MotionKind, Scorer};

use super::empty::Empties;
use super::slow::Slows;
use crate::output::Place;
use crate::scoring::{Fate, Step};

pub struct Evidence {
    /// The frame of the lowest quality.
    pub(super) lowest: Option<(f32, Place)>,
    pub(super) empties: Empties,
    pub(super) slows: Slows,
    /// A still has no `sizes` in its summary.
    pub(super) still_size: Option<(u32, u32)>,
    /// When the frame that is showing began to, if it is blank.
    blank_since: Option<Duration>,
}

impl Evidence {
    pub(super) fn new(max_blank: Duration, min_fps: f64) -> Self {
        Self {
            lowest: None,
            empties: Empties::longer_than(max_blank),
            slows: Slows::below(min_fps),
            still_size: None,
            blank_since: None,
        }
    }

    pub fn note(&mut self, scorer: &mut Scorer, Step { place, picture, fate }: &Step) {
        self.still_size = picture.upright_size().filter(|_| place.time.is_none());
        self.advance(scorer, place.time);
        match fate {
            Fate::Scored(score) => {
                self.blank_since = place.time.filter(|_| score.flags.blank);
                if let Some(quality) = score.quality
                    && self.lowest.as_ref().is_none_or(|(lowest, _)| quality < *lowest)
                {
                    self.lowest = Some((quality, place.clone()));
                }
            }
            Fate::Seen => {}
            Fate::Failed => self.blank_since = None,
        }
    }

    pub fn note_motion(&mut self, events: &[MotionEvent]) {
        events.iter().filter(|event| event.kind == MotionKind::Rate).for_each(|rate| self.slows.add(rate));
    }

    /// Takes in what has happened by `now`. It is also called once the scorer has been told of the end.
    pub fn advance(&mut self, scorer: &mut Scorer, now: Option<Duration>) {
        if let Some((since, now)) = self.blank_since.as_mut().zip(now) {
            self.empties.add_frame(std::mem::replace(since, now), now);
        }
        while let Some(moment) = scorer.next_moment() {
            if let Moment::IntervalEnded(interval) = moment {
                self.empties.add_interval(&interval);
            }
        }
    }
}
