//! What an open scorer or stream runs, where, and in how much memory.

use framescore::{Memory, ModelInfo, Provider};

use crate::options::NativeSettings;

#[derive(uniffi::Record)]
pub struct NativeInfo {
    pub model_version: Option<String>,
    pub runtime_version: String,
    pub settings: Option<NativeSettings>,
    pub shape: Vec<i32>,
    pub reference_checked: bool,
    pub warnings: Vec<String>,
    pub model_bytes: i64,
    pub working_bytes: i64,
    pub buffer_bytes: i64,
}

impl NativeInfo {
    pub(crate) fn new(info: &ModelInfo, memory: Memory) -> Self {
        Self {
            model_version: info.model.version.clone(),
            runtime_version: info.model.runtime.clone(),
            settings: info.settings.clone().map(Into::into),
            shape: info.shape.iter().map(|&dim| dim as i32).collect(),
            reference_checked: info.reference_checked,
            warnings: info.warnings.clone(),
            model_bytes: memory.model as i64,
            working_bytes: memory.working as i64,
            buffer_bytes: memory.buffers as i64,
        }
    }
}

#[derive(uniffi::Record)]
pub struct NativeProvider {
    pub requested: String,
    pub active: String,
    pub fallback: Option<String>,
}

impl From<Provider> for NativeProvider {
    fn from(provider: Provider) -> Self {
        Self {
            requested: provider.requested.to_string(),
            active: provider.active.to_string(),
            fallback: provider.fallback,
        }
    }
}
