//! What runs a model's graph. Nothing here knows what its tensors mean.

mod backend;
#[cfg(feature = "builtin")]
mod builtin;
mod choose;
mod fallback;
mod kind;
#[cfg(not(target_family = "wasm"))]
mod onnxruntime;
pub(crate) mod protobuf;
mod provider;
mod source;
mod tensor;

pub(crate) use backend::{Backend, Graph, Session};
pub(crate) use choose::EngineOptions;
pub(crate) use fallback::Loaded;
pub use kind::Engine;
#[cfg(feature = "load-dynamic")]
pub use onnxruntime::cached_runtime_path;
#[cfg(not(target_family = "wasm"))]
pub use onnxruntime::{RUNTIME_VERSION, load_runtime, ort_environment, use_ort_environment};
pub use provider::{Accelerator, Provider};
pub use source::Model;
pub use tensor::{Element, TensorInfo};
