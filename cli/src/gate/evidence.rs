//! What a gate needs beyond the summary, gathered as the frames go by.

use std::time::Duration;

use framescore::{Moment, Scorer};

use super::empty::Empties;
use crate::output::Place;
use crate::scoring::{Fate, Step};

pub struct Evidence {
    /// The frame of the lowest quality.
    pub(super) lowest: Option<(f32, Place)>,
    pub(super) empties: Empties,
    /// When the frame that is showing began to, if it is blank.
    blank_since: Option<Duration>,
}

impl Evidence {
    pub(super) fn new(max_blank: Duration) -> Self {
        Self { lowest: None, empties: Empties::longer_than(max_blank), blank_since: None }
    }

    pub fn note(&mut self, scorer: &mut Scorer, Step { place, fate, .. }: &Step) {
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
            Fate::Failed => self.blank_since = None,
        }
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
