//! The embedded quality model: what it is fed, and what its numbers mean.

use std::sync::{Arc, Mutex};

use super::assessor::{Assessor, Ready, warm_up};
use super::blank::{is_blank, is_covered};
use super::info::{Description, ModelInfo};
use crate::engine::{Accelerator, EngineOptions, Loaded, Provider, Session, TensorInfo};
use crate::sample::{GRID, Pixels, QUALITY_INPUTS, QualitySampling};
use crate::system::memory::Ledger;
use crate::{Areas, Defects, Error, Flags, Model, Result, Score, Tiles};

const INPUTS: [&str; 3] = ["thumbnail", "patches", "coverage"];
const OUTPUTS: [&str; 3] = ["scores", "areas", "tiles"];

/// The model's outputs, one after another.
pub(super) type Levels = [f32; 7 + 3 + 3 * GRID * GRID];

/// The embedded model's graph, from the bytes of a slot to bare numbers.
pub struct Network {
    session: Box<dyn Session>,
    model: Description,
}

pub(super) fn open(loaded: Loaded, sampling: QualitySampling, ledger: &mut Ledger) -> Result<Ready> {
    let network = Network::bind(loaded, ledger)?;
    let info = ModelInfo { model: network.model.clone(), ..ModelInfo::default() };
    Ok(Ready { sampling: Box::new(sampling), assessor: Box::new(network), info })
}

impl Network {
    /// On its own, to answer a [`Driver`](crate::internal::Driver).
    pub fn open() -> Result<Self> {
        let (model, cpu) = (Model::default(), Accelerator::Cpu);
        let (backend, provider) = (EngineOptions::default().start(&model)?, Provider::new(cpu));
        let loaded = Loaded::new(&backend, &model, cpu, &Arc::new(Mutex::new(provider)))?;
        Self::bind(loaded, &mut Ledger::default())
    }

    fn bind(loaded: Loaded, ledger: &mut Ledger) -> Result<Self> {
        let model = Description::of(&*loaded.graph);
        let are =
            |tensors: &[TensorInfo], names: [&str; 3]| tensors.iter().map(|tensor| &tensor.name).eq(names);
        if !are(&model.inputs, INPUTS) || !are(&model.outputs, OUTPUTS) {
            return Err(Error::Internal(format!(
                "the embedded model does not turn {INPUTS:?} into {OUTPUTS:?}"
            )));
        }
        let shapes: Vec<_> =
            model.inputs.iter().map(|input| input.shape.iter().flatten().copied().collect()).collect();
        let mut session = loaded.bind(&shapes, &model.outputs)?;
        warm_up(&mut *session, &Model::default(), ledger, |session, level| {
            (0..INPUTS.len()).for_each(|index| session.input(index).fill(level));
        })?;
        Ok(Self { session, model })
    }

    /// The model's version.
    pub fn version(&self) -> Option<&str> {
        self.model.version.as_deref()
    }

    /// Gives levels from 0 to 1.
    pub fn run(&mut self, slot: &[u8]) -> Result<Levels> {
        let (thumbnail, rest) = slot.split_at(QUALITY_INPUTS[0]);
        let (patches, coverage) = rest.split_at(QUALITY_INPUTS[1]);
        for (index, bytes) in [thumbnail, patches, coverage].into_iter().enumerate() {
            self.session.input(index).copy_from_slice(bytes);
        }
        self.session.run()?;
        let mut all = [0.0; _];
        let (scores, rest) = all.split_at_mut(7);
        let (areas, tiles) = rest.split_at_mut(3);
        for (index, levels) in [scores, areas, tiles].into_iter().enumerate() {
            let (element, raw) = self.session.output(index);
            element.widen(raw, levels);
            if let Some(level) = levels.iter().find(|level| !level.is_finite()) {
                return Err(Error::Inference(format!(
                    "the default model gave {level} in its {}; try it without an accelerator",
                    OUTPUTS[index]
                )));
            }
        }
        Ok(all.map(|level| level.clamp(0.0, 1.0)))
    }
}

impl Assessor for Network {
    fn assess(&mut self, pixels: &Pixels, _: &mut [f32]) -> Result<Score> {
        interpret(pixels, || self.run(pixels.bytes()))
    }
}

pub(super) fn interpret(pixels: &Pixels, run: impl FnOnce() -> Result<Levels>) -> Result<Score> {
    // The model's outputs mean nothing if every tile is ignored.
    let levels = if is_covered(pixels) { run()? } else { [0.0; _] };
    let [quality, blur, noise, compression, dark, bright, screen, soft, glare, broken, tiles @ ..] = levels;
    let blank = is_blank(pixels);
    Ok(Score {
        quality: Some(if blank { 0.0 } else { quality }),
        defects: Some(Defects::new([blur, noise, compression, dark, bright])),
        areas: Some(Areas::new([soft, glare, broken])),
        tiles: Some(Tiles::placed(bytemuck::from_bytes(bytemuck::cast_slice(&tiles)), pixels.region())),
        flags: Flags { blank, unchanged: false },
        screen: Some(screen),
        ..Score::default()
    })
}
