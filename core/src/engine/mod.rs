//! What runs a model's graph. Nothing here knows what its tensors mean.

mod backend;
mod fallback;
mod onnxruntime;
mod provider;
mod source;
mod tensor;

use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use backend::{Backend, Graph, Session};
pub(crate) use fallback::with_fallback;
#[cfg(feature = "load-dynamic")]
pub use onnxruntime::cached_runtime_path;
pub use onnxruntime::{RUNTIME_VERSION, load_runtime, ort_environment, use_ort_environment};
pub use provider::{Accelerator, Provider};
pub use source::Model;
pub use tensor::{Element, TensorInfo};

use crate::Result;

#[derive(Clone, Debug)]
pub(crate) struct EngineOptions {
    pub accelerator: Accelerator,
    pub threads: usize,
    pub runtime_path: Option<PathBuf>,
}

impl Default for EngineOptions {
    fn default() -> Self {
        Self { accelerator: Accelerator::Cpu, threads: 1, runtime_path: None }
    }
}

impl EngineOptions {
    pub fn start(&self) -> Result<Arc<dyn Backend>> {
        Ok(Arc::new(onnxruntime::OnnxRuntime::start(self.runtime_path.as_deref(), self.threads)?))
    }
}
