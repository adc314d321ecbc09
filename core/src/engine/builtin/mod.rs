//! The only module that uses `rten`, which runs the embedded model with no other library.

mod session;
#[cfg_attr(target_family = "wasm", path = "no_threads.rs")]
mod threads;
mod weights;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use rten::{ModelOptions, OpRegistry, op_registry};
use session::Unbound;

use super::source::EMBEDDED;
use super::{Accelerator, Backend, Graph, Model};
use crate::system::memory::release_to_system;
use crate::{Error, Result};

/// The embedded model's operators. The linker leaves out the code of all others.
fn operators() -> OpRegistry {
    op_registry!(
        Add,
        AveragePool,
        Cast,
        Clip,
        Concat,
        Conv,
        Div,
        Gemm,
        GlobalAveragePool,
        LeakyRelu,
        MaxPool,
        Mul,
        ReduceMean,
        ReduceSum,
        Relu,
        Reshape,
        Sigmoid,
        Slice,
        Split,
        Sqrt,
        Sub,
        Transpose,
        Unsqueeze
    )
}

pub(super) struct Builtin {
    threads: usize,
    interrupted: Arc<AtomicBool>,
}

impl Builtin {
    pub fn new(threads: usize) -> Self {
        Self { threads, interrupted: Arc::default() }
    }
}

impl Backend for Builtin {
    /// The model is the embedded one, or this engine would not have been started.
    fn load(&self, _: &Model, accelerator: Accelerator) -> Result<Box<dyn Graph>> {
        if accelerator != Accelerator::Cpu {
            return Err(Error::Runtime(format!("{accelerator} needs ONNX Runtime, not the built-in engine")));
        }
        let bytes = weights::without_casts(EMBEDDED)?;
        // The optimiser would start a thread for each core, and nothing could ever stop them.
        let model = ModelOptions::with_ops(operators()).enable_optimization(false).load(bytes);
        let model = model.map_err(|cause| {
            Error::Internal(format!("the built-in engine cannot load its model: {cause}"))
        })?;
        // What parsing left behind would otherwise add to the peak of the first run.
        release_to_system();
        Ok(Box::new(Unbound { model, threads: self.threads, interrupted: self.interrupted.clone() }))
    }

    /// An inference that has begun runs to its end, which is some milliseconds away.
    fn interrupt(&self, raised: bool) {
        self.interrupted.store(raised, SeqCst);
    }
}
