//! Loading a model and running it on a slot.

mod metadata;
mod network;
mod pack;
mod post;
mod provider;
mod reference;
mod resolve;
pub(crate) mod runtime;
mod settings;
mod source;
mod tensor;

use std::sync::{Arc, Mutex};

use serde::Serialize;

pub use metadata::packed_settings;
use network::{Built, Network};
pub use pack::{Reference, pack};
use provider::WithFallback;
pub use provider::{Accelerator, Provider};
use runtime::{Interrupt, Session};
pub use settings::{Channels, Fit, Layout, Post, Resize, Settings};
pub use source::Model;
pub use tensor::{Element, TensorInfo};

use crate::error::{guard, lock};
use crate::memory::Ledger;
use crate::preprocess::{Pixels, Sampling};
use crate::{Error, Options, Result};

/// What a model file says about itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Description {
    /// Its `framescore.model_version` metadata, which names the producer of every score. The default model
    /// always has one.
    pub version: Option<String>,
    /// Its inputs.
    pub inputs: Vec<TensorInfo>,
    /// Its outputs.
    pub outputs: Vec<TensorInfo>,
    /// The settings packed in it.
    pub packed: Option<Settings>,
    /// The version of ONNX Runtime that read it.
    pub runtime: String,
}

/// A model as an open scorer or stream runs it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ModelInfo {
    /// What its file says.
    #[serde(flatten)]
    pub model: Description,
    /// An own model's settings in force, with defaults filled in.
    pub settings: Option<Settings>,
    /// The shape of an own model's values; empty for the default model.
    pub shape: Vec<usize>,
    /// Whether a packed reference was run and gave its expected output.
    pub reference_checked: bool,
    /// Likely slips in the settings. They are also logged.
    pub warnings: Vec<String>,
}

impl ModelInfo {
    /// How many values each score has.
    pub fn values_len(&self) -> usize {
        if self.shape.is_empty() { 0 } else { self.shape.iter().product() }
    }

    /// The part of a caller's buffer that takes the values.
    pub(crate) fn room_in<'a>(&self, buffer: &'a mut [f32]) -> Result<&'a mut [f32]> {
        let (given, needed) = (buffer.len(), self.values_len());
        buffer.get_mut(..needed).ok_or_else(|| {
            Error::InvalidArgument(format!(
                "the buffer holds {given} values but the model gives {needed}; enlarge it"
            ))
        })
    }
}

/// Reads the model of `options` without running it, so its settings need not be known yet.
pub fn describe(options: &Options) -> Result<Description> {
    guard(|| {
        options.model.checked_len()?;
        Ok(network::describe(&Session::open(options, Accelerator::Cpu)?)?.0)
    })
}

/// Turns a slot's pixels into finite values.
pub(crate) trait Infer: Send {
    fn infer(&mut self, pixels: &Pixels, values: &mut [f32]) -> Result<()>;
}

/// What a model's values stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meaning {
    /// Quality, then the five defects.
    Quality,
    /// The app's business, but for the one that is reported as quality.
    Own { index: Option<usize> },
}

pub(crate) struct Loaded {
    pub network: Box<dyn Infer>,
    pub sampling: Sampling,
    pub meaning: Meaning,
    pub shape: Vec<usize>,
    pub info: ModelInfo,
    pub provider: Arc<Mutex<Provider>>,
    pub interrupt: Option<Interrupt>,
}

pub(crate) fn load(options: &Options, ledger: &mut Ledger) -> Result<Loaded> {
    if options.model.is_embedded() && options.settings != Settings::default() {
        return Err(Error::Settings("settings belong to an own model; give one, or leave them out".into()));
    }
    // Loading a model that is plainly too large could be what gets the app killed.
    ledger.memory.model = options.model.checked_len()?;
    ledger.memory.within(options.memory_budget)?;

    let interrupt = Interrupt::new(options.runtime_path.as_deref())?;
    let provider = Arc::new(Mutex::new(Provider::new(options.accelerator)));
    let built = Network::build(options, options.accelerator, &interrupt).or_else(|cause| {
        if options.accelerator == Accelerator::Cpu {
            return Err(cause);
        }
        let built = Network::build(options, Accelerator::Cpu, &interrupt)?;
        lock(&provider).fall_back(&cause);
        Ok(built)
    })?;
    let Built { network, sampling, meaning, shape, info, ledger: used } = built;
    info.warnings.iter().for_each(|warning| log::warn!("{warning}"));
    ledger.memory.working = used.memory.working;
    ledger.memory.buffers += used.memory.buffers;

    let mut network: Box<dyn Infer> = Box::new(network);
    if lock(&provider).active != Accelerator::Cpu {
        let (options, interrupt) = (options.clone(), interrupt.clone());
        let on_cpu =
            move || Ok(Box::new(Network::build(&options, Accelerator::Cpu, &interrupt)?.network) as _);
        network =
            Box::new(WithFallback { network, on_cpu: Some(Box::new(on_cpu)), provider: provider.clone() });
    }
    Ok(Loaded { network, sampling, meaning, shape, info, provider, interrupt: Some(interrupt) })
}
