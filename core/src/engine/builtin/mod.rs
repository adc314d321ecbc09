//! Runs the embedded model with no other library, on the caller's thread and in memory taken once.
//!
//! `onnx` reads the graph, `operators` says what each node means, `plan` turns that into steps of the two
//! `kernels` and gives each tensor its place, and `program` runs the steps.

mod kernels;
mod onnx;
mod operators;
mod plan;
mod program;
mod session;
mod view;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use super::source::EMBEDDED;
use super::{Accelerator, Backend, Graph, Model};
use crate::{Error, Result};

#[derive(Default)]
pub(super) struct Builtin {
    interrupted: Arc<AtomicBool>,
}

impl Backend for Builtin {
    /// The model is the embedded one, or this engine would not have been started.
    fn load(&self, _: &Model, accelerator: Accelerator) -> Result<Box<dyn Graph>> {
        if accelerator != Accelerator::Cpu {
            return Err(Error::Runtime(format!("{accelerator} needs ONNX Runtime, not the built-in engine")));
        }
        Ok(Box::new(session::Unbound { model: onnx::read(EMBEDDED)?, interrupted: self.interrupted.clone() }))
    }

    /// An inference that has begun runs to its end, which is some milliseconds away.
    fn interrupt(&self, raised: bool) {
        self.interrupted.store(raised, SeqCst);
    }
}
