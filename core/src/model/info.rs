//! What a model says about itself, and how it is being run.

use serde::Serialize;

use super::settings::Settings;
use crate::engine::{Engine, Graph, TensorInfo};
use crate::{Error, Result};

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
    /// The engine that read it.
    pub engine: Engine,
    /// That engine's version: ONNX Runtime's, or for the built-in one this library's.
    pub runtime: String,
}

impl Description {
    /// Without packed settings, which only an own model has.
    pub(super) fn of(graph: &dyn Graph) -> Self {
        let (engine, runtime) = graph.engine();
        Self {
            version: graph.metadata("framescore.model_version"),
            inputs: graph.inputs(),
            outputs: graph.outputs(),
            packed: None,
            engine,
            runtime,
        }
    }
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
            Error::argument(
                &[],
                format!("the buffer holds {given} values but the model gives {needed}; enlarge it"),
            )
        })
    }
}
