//! `--score-fps`: marks all but a few frames a second to be passed over by the model.

use std::time::Duration;

use anyhow::Result;

use super::picture::Picture;
use super::source::Source;

/// Containers round times to the millisecond, and a frame that is meant to be on a tick belongs to it.
const ROUNDING: f64 = 0.000_6;

/// Scores the first frame of each tick, and any that stays for a tick's length: a screen's last frame before a
/// rest speaks for it, not one from the motion before. That takes reading one ahead.
pub struct Thinned {
    source: Box<dyn Source>,
    /// Ticks a second, from the first frame.
    rate: f64,
    ahead: Picture,
    /// How reading `ahead` went; `None` before the first frame.
    read: Option<Result<bool>>,
    /// That of the frame last given.
    tick: Option<f64>,
}

impl Thinned {
    pub fn new(source: Box<dyn Source>, rate: f64) -> Self {
        Self { source, rate, ahead: Picture::default(), read: None, tick: None }
    }

    fn ticks_in(&self, time: Duration) -> f64 {
        ((time.as_secs_f64() + ROUNDING) * self.rate).floor()
    }
}

impl Source for Thinned {
    fn read(&mut self, picture: &mut Picture) -> Result<bool> {
        if !self.read.take().unwrap_or_else(|| self.source.read(&mut self.ahead))? {
            return Ok(false);
        }
        std::mem::swap(picture, &mut self.ahead);
        let read = self.read.insert(self.source.read(&mut self.ahead));
        let until = if matches!(read, Ok(true)) { self.ahead.time } else { self.source.end() };
        let shown = picture.time.zip(until).map(|(from, to)| to.saturating_sub(from));
        let tick = picture.time.map(|time| self.ticks_in(time));
        picture.unscored = tick == self.tick && shown.is_some_and(|shown| self.ticks_in(shown) == 0.0);
        self.tick = tick;
        Ok(true)
    }

    fn expected(&self) -> Option<Duration> {
        self.source.expected()
    }

    fn end(&self) -> Option<Duration> {
        self.source.end()
    }
}
