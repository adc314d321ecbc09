//! The embedded quality model: what it is fed, and what its numbers mean.

use super::assessor::{Assessor, Ready, warm_up};
use super::info::{Description, ModelInfo};
use crate::engine::{Graph, Session};
use crate::memory::Ledger;
use crate::preprocess::{Pixels, QualitySampling};
use crate::{Defects, Error, Flags, Model, Result, Score};

/// A blank frame strays no further than this from its mean colour: room for noise, but not for pale text.
const BLANK_LEVELS: u8 = 10;
/// Samples that may stray all the same: a hot pixel, but not a word.
const BLANK_STRAYS: usize = 6;
/// The thumbnail and the patches.
const INPUTS: usize = 2;

struct Quality(Box<dyn Session>);

pub(super) fn open(graph: Box<dyn Graph>, ledger: &mut Ledger) -> Result<Ready> {
    let model = Description::of(&*graph);
    let shapes: Vec<_> =
        model.inputs.iter().map(|input| input.shape.iter().flatten().copied().collect()).collect();
    let mut session = graph.bind(&shapes, &model.outputs[0])?;
    warm_up(&mut *session, &Model::default(), ledger, |session, level| {
        (0..INPUTS).for_each(|index| session.input(index).fill(level));
    })?;
    Ok(Ready {
        sampling: Box::new(QualitySampling::new(ledger)?),
        assessor: Box::new(Quality(session)),
        info: ModelInfo { model, ..ModelInfo::default() },
    })
}

impl Assessor for Quality {
    fn assess(&mut self, pixels: &Pixels, _: &mut [f32]) -> Result<Score> {
        let (thumbnail, patches) = pixels.bytes().split_at(3 * pixels.area());
        self.0.input(0).copy_from_slice(thumbnail);
        self.0.input(1).copy_from_slice(patches);
        let (element, raw) = self.0.run()?;
        let mut levels = [0.0; 6];
        element.widen(raw, &mut levels);
        if !levels.iter().all(|level| level.is_finite()) {
            return Err(Error::Inference(format!(
                "the default model gave {levels:?}; try it without an accelerator"
            )));
        }
        let [quality, blur, noise, compression, underexposure, overexposure] =
            levels.map(|level| level.clamp(0.0, 1.0));
        let blank = is_blank(pixels);
        Ok(Score {
            quality: Some(if blank { 0.0 } else { quality }),
            defects: Some(Defects { blur, noise, compression, underexposure, overexposure }),
            flags: Flags { blank, unchanged: false },
            ..Score::default()
        })
    }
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
