//! Which engine runs a model.

use std::path::PathBuf;
use std::sync::Arc;

#[cfg(not(target_family = "wasm"))]
use super::onnxruntime::{OnnxRuntime, named};
use super::{Accelerator, Backend, Engine, Model};
use crate::{Error, Result};

#[derive(Clone, Debug)]
pub(crate) struct EngineOptions {
    pub engine: Option<Engine>,
    pub accelerator: Accelerator,
    pub threads: usize,
    pub runtime_path: Option<PathBuf>,
}

impl Default for EngineOptions {
    fn default() -> Self {
        Self { engine: None, accelerator: Accelerator::Cpu, threads: 1, runtime_path: None }
    }
}

impl EngineOptions {
    /// WebAssembly has no ONNX Runtime.
    #[cfg(target_family = "wasm")]
    pub fn start(&self, model: &Model) -> Result<Arc<dyn Backend>> {
        self.builtin(model)
    }

    #[cfg(not(target_family = "wasm"))]
    pub fn start(&self, model: &Model) -> Result<Arc<dyn Backend>> {
        if self.engine == Some(Engine::Builtin) {
            return self.builtin(model);
        }
        let path = self.runtime_path.as_deref();
        let may_stand_in = cfg!(feature = "builtin") && self.engine.is_none() && named(path).is_none();
        match OnnxRuntime::start(path, self.threads) {
            Ok(runtime) => Ok(Arc::new(runtime)),
            Err(Error::Runtime(missing)) if !model.is_embedded() => {
                Err(Error::Runtime(format!("an own model needs ONNX Runtime, but {missing}")))
            }
            Err(Error::Runtime(missing)) if may_stand_in => {
                log::info!("the built-in engine runs the model, since {missing}");
                self.builtin(model)
            }
            Err(other) => Err(other),
        }
    }

    fn builtin(&self, model: &Model) -> Result<Arc<dyn Backend>> {
        if !model.is_embedded() {
            return Err(Error::argument(
                &["engine"],
                "the built-in engine runs only the default model; leave `engine` out for an own one",
            ));
        }
        #[cfg(feature = "builtin")]
        return Ok(Arc::new(super::builtin::Builtin::default()));
        #[cfg(not(feature = "builtin"))]
        Err(Error::Runtime(
            "this build has no built-in engine; leave `engine` out, or depend on the lite flavour \
             (in Rust, the Cargo feature `builtin`)"
                .into(),
        ))
    }
}
