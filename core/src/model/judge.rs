//! Running either kind of model on a slot, unless its picture is the one before.

use std::time::Instant;

use super::assessor::Assessor;
use crate::error::guard;
use crate::memory::Ledger;
use crate::preprocess::Pixels;
use crate::{Flags, Result, Score, Timing};

pub(crate) struct Judge {
    assessor: Box<dyn Assessor>,
    values: Vec<f32>,
    /// The last picture that was scored, if `has_previous`.
    previous: Pixels,
    has_previous: bool,
    /// Its score, unless a failed inference has spoilt the values since.
    standing: Option<Score>,
    /// Whether the app asked for tiles.
    tiles: bool,
}

impl Judge {
    pub fn new(
        assessor: Box<dyn Assessor>,
        previous: Pixels,
        values: usize,
        tiles: bool,
        ledger: &mut Ledger,
    ) -> Result<Self> {
        Ok(Self {
            assessor,
            values: ledger.buffer(values)?,
            previous,
            has_previous: false,
            standing: None,
            tiles,
        })
    }

    /// The score, without its values and without what only the frame's ticket knows.
    pub fn judge(&mut self, pixels: &Pixels) -> Result<Score> {
        if let Some(score) = self.standing.as_ref().filter(|_| pixels.same_as(&self.previous)) {
            return Ok(Score {
                change: Some(0.0),
                flags: Flags { unchanged: true, ..score.flags },
                ..score.clone()
            });
        }
        self.standing = None;
        let started = Instant::now();
        let score = guard(|| self.assessor.assess(pixels, &mut self.values))?;
        let timing = Timing { inference: started.elapsed(), ..Timing::default() };
        let change = self.has_previous.then(|| difference(pixels, &self.previous));
        self.previous.copy_from(pixels);
        (self.has_previous, self.standing) = (true, Some(score.clone()));
        Ok(Score { change, timing, ..score })
    }

    pub fn is_blank(&self, pixels: &Pixels) -> bool {
        self.assessor.is_blank(pixels)
    }

    /// The score as the app gets it. Until then it has its tiles, asked for or not, for the timeline to use.
    pub fn for_the_app(&self, score: Score) -> Score {
        Score { tiles: score.tiles.filter(|_| self.tiles), ..score }
    }

    /// An own model's values for the last frame judged; none for the default model.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    pub fn forget(&mut self) {
        (self.has_previous, self.standing) = (false, None);
    }
}

fn difference(now: &Pixels, before: &Pixels) -> f32 {
    let len = now.channels * now.area();
    if now.deep().is_none() && before.deep().is_none() {
        // Summing 32 bits at a time is what lets the compiler vectorise this.
        let chunks = now.bytes()[..len].chunks(1 << 16).zip(before.bytes().chunks(1 << 16));
        let sum = |a: &[u8], b: &[u8]| a.iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(*b))).sum::<u32>();
        return chunks.map(|(a, b)| u64::from(sum(a, b))).sum::<u64>() as f32 / (255.0 * len as f32);
    }
    let value = |pixels: &Pixels, i: usize| {
        pixels
            .deep()
            .map_or_else(|| f64::from(pixels.bytes()[i]) / 255.0, |plane| f64::from(plane[i % plane.len()]))
    };
    ((0..len).map(|i| (value(now, i) - value(before, i)).abs()).sum::<f64>() / len as f64).min(1.0) as f32
}
