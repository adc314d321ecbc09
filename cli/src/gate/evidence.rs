//! What a gate needs beyond the summary, gathered as the frames go by.

use std::time::Duration;

use anyhow::{Result, bail};
use framescore::{IntervalKind, MotionEvent, MotionKind, Scorer};

use super::empty::Empties;
use super::slow::Slows;
use crate::console;
use crate::outcome::WrongCall;
use crate::output::Place;
use crate::scoring::{Fate, Step};

pub struct Evidence {
    /// The frame of the lowest quality.
    pub(super) lowest: Option<(f32, Place)>,
    pub(super) empties: Empties,
    pub(super) slows: Slows,
    /// That of a still's lowest page, since it has no `sizes` in its summary.
    pub(super) still_size: Option<(u32, u32)>,
    /// The flag of a limit that a still cannot be held to.
    pub(super) timed_limit: Option<&'static str>,
    /// An own model's view cannot tell a blank frame, so this scorer of the default model sees each one too.
    pub(super) blank_finder: Option<Scorer>,
    /// What the frame that is showing is, if it is black or blank, and when it began to show.
    pub(super) empty_since: Option<(IntervalKind, Duration)>,
}

impl Evidence {
    /// Refuses a still, if a limit is about time.
    pub fn note(&mut self, scorer: &Scorer, Step { place, picture, fate }: &Step) -> Result<()> {
        if let (Some(flag), None) = (self.timed_limit, place.time) {
            let source = console::name(&place.source);
            bail!(WrongCall(format!(
                "{source} is a still, which has no time for {flag} to judge; name a video"
            )));
        }
        let size = picture.upright_size().filter(|_| place.time.is_none());
        self.still_size = self.still_size.into_iter().chain(size).min_by_key(|&(_, height)| height);
        self.advance(place.time);
        if let Some(finder) = &mut self.blank_finder {
            finder.see(&picture.frame()?)?;
        }
        let kind = self.blank_finder.as_ref().unwrap_or(scorer).empty_kind();
        self.empty_since = kind.zip(place.time).filter(|_| !matches!(fate, Fate::Failed));
        if let Fate::Scored(score) = fate
            && let Some(quality) = score.quality
            && self.lowest.as_ref().is_none_or(|(lowest, _)| quality < *lowest)
        {
            self.lowest = Some((quality, place.clone()));
        }
        Ok(())
    }

    pub fn note_motion(&mut self, events: &[MotionEvent]) {
        events.iter().filter(|event| event.kind == MotionKind::Rate).for_each(|rate| self.slows.add(rate));
    }

    /// The frame last noted shows until `now`.
    pub fn advance(&mut self, now: Option<Duration>) {
        if let Some(((kind, since), now)) = self.empty_since.take().zip(now) {
            self.empties.add(kind, since, now);
        }
    }
}
