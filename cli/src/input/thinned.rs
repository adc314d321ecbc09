//! `--score-fps`: marks all but a few frames a second to be passed over by the model.

use std::time::Duration;

use anyhow::Result;

use super::picture::Picture;
use super::source::Source;

/// Containers round times to the millisecond.
const ROUNDING: f64 = 0.0006;

/// Scores the frame that is showing at each tick. That takes reading one ahead, and it means that a screen's
/// last frame before a long rest is scored, rather than one from the motion before it.
pub struct Thinned {
    source: Box<dyn Source>,
    ticks_a_second: f64,
    ahead: Picture,
    /// How reading `ahead` went; `None` before the first frame.
    read: Option<Result<bool>>,
}

impl Thinned {
    pub fn new(source: Box<dyn Source>, ticks_a_second: f64) -> Self {
        Self { source, ticks_a_second, ahead: Picture::default(), read: None }
    }
}

impl Source for Thinned {
    fn read(&mut self, picture: &mut Picture) -> Result<bool> {
        let is_first = self.read.is_none();
        if !self.read.take().unwrap_or_else(|| self.source.read(&mut self.ahead))? {
            return Ok(false);
        }
        std::mem::swap(picture, &mut self.ahead);
        let read = self.read.insert(self.source.read(&mut self.ahead));
        let until = if matches!(read, Ok(true)) { self.ahead.time } else { self.source.end() };
        let tick = |time: Duration| ((time.as_secs_f64() - ROUNDING) * self.ticks_a_second).ceil();
        picture.unscored = !is_first && picture.time.map(tick) == until.map(tick);
        Ok(true)
    }

    fn expected(&self) -> Option<Duration> {
        self.source.expected()
    }

    fn end(&self) -> Option<Duration> {
        self.source.end()
    }
}
