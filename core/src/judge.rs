//! From a filled slot to a score.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::error::guard;
use crate::memory::Ledger;
use crate::model::{Infer, Meaning};
use crate::preprocess::{Pixels, Sampling, Slot};
use crate::{Defects, Flags, Result, Score, Timing};

/// A blank frame strays no further than this from its mean colour: room for noise, but not for pale text.
const BLANK_LEVELS: u8 = 10;
/// Samples that may stray all the same: a hot pixel, but not a word.
const BLANK_STRAYS: usize = 6;

pub(crate) struct Judge {
    network: Box<dyn Infer>,
    meaning: Meaning,
    shape: Arc<[usize]>,
    values: Vec<f32>,
    previous: Pixels,
    state: Previous,
}

/// What `previous` and `values` are good for.
#[derive(Clone, Copy, PartialEq)]
enum Previous {
    Nothing,
    /// A failed inference has spoilt the values since.
    Picture,
    PictureAndValues,
}

impl Judge {
    pub fn new(
        network: Box<dyn Infer>,
        sampling: Sampling,
        meaning: Meaning,
        shape: &[usize],
        ledger: &mut Ledger,
    ) -> Result<Self> {
        Ok(Self {
            network,
            meaning,
            shape: if meaning == Meaning::Quality { Arc::default() } else { shape.into() },
            values: ledger.buffer(shape.iter().product())?,
            previous: sampling.pixels(ledger)?,
            state: Previous::Nothing,
        })
    }

    /// The score, without its values and its total time.
    pub fn judge(&mut self, slot: &Slot) -> Result<Score> {
        let pixels = &slot.pixels;
        let unchanged = self.state == Previous::PictureAndValues && pixels.same_as(&self.previous);
        let mut change = (self.state != Previous::Nothing).then_some(0.0);
        let mut inference = Duration::ZERO;
        if !unchanged {
            self.state = if change.is_some() { Previous::Picture } else { Previous::Nothing };
            let started = Instant::now();
            guard(|| self.network.infer(pixels, &mut self.values))?;
            inference = started.elapsed();
            change = change.map(|_| difference(pixels, &self.previous));
            self.previous.copy_from(pixels);
            self.state = Previous::PictureAndValues;
        }
        let blank = self.meaning == Meaning::Quality && is_blank(pixels);
        let (quality, defects) = match self.meaning {
            Meaning::Own { index } => (index.map(|index| self.values[index]), None),
            Meaning::Quality => {
                let [quality, blur, noise, compression, underexposure, overexposure] =
                    std::array::from_fn(|i| self.values[i].clamp(0.0, 1.0));
                let defects = Defects { blur, noise, compression, underexposure, overexposure };
                (Some(if blank { 0.0 } else { quality }), Some(defects))
            }
        };
        Ok(Score {
            sequence: slot.ticket.sequence,
            timestamp: slot.ticket.timestamp.unwrap_or_default(),
            quality,
            defects,
            change,
            flags: Flags { blank, unchanged },
            values: Vec::new(),
            shape: self.shape.clone(),
            timing: Timing { submit: slot.ticket.sampling, inference, total: Duration::ZERO },
        })
    }

    /// An own model's values for the last frame judged; none for the default model.
    pub fn values(&self) -> &[f32] {
        if self.meaning == Meaning::Quality { &[] } else { &self.values }
    }

    pub fn forget(&mut self) {
        self.state = Previous::Nothing;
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

fn is_blank(pixels: &Pixels) -> bool {
    (0..3).map(|channel| pixels.plane(channel)).all(|plane| {
        let sparse = plane.iter().step_by(97);
        let mean = (sparse.clone().map(|&level| usize::from(level)).sum::<usize>() / sparse.len()) as u8;
        let mut strays = 0;
        plane.chunks(128).all(|chunk| {
            strays += usize::from(
                chunk.iter().map(|level| u8::from(level.abs_diff(mean) > BLANK_LEVELS)).sum::<u8>(),
            );
            strays <= BLANK_STRAYS
        })
    })
}
