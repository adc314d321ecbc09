//! The only module that uses `ort`: one environment for the process, and sessions on it.

#![allow(unsafe_code)]

mod environment;
mod interrupt;
#[cfg(feature = "load-dynamic")]
mod locate;
mod session;
mod version;

use std::path::Path;

use environment::{Runtime, runtime};
pub use environment::{load_runtime, ort_environment, use_ort_environment};
use interrupt::Interrupt;
#[cfg(feature = "load-dynamic")]
pub use locate::cached_runtime_path;
use session::Unbound;
pub use version::RUNTIME_VERSION;

use super::{Accelerator, Backend, Graph, Model};
use crate::Result;

pub(super) struct OnnxRuntime {
    runtime: &'static Runtime,
    threads: usize,
    interrupt: Interrupt,
}

impl OnnxRuntime {
    pub fn start(path: Option<&Path>, threads: usize) -> Result<Self> {
        Ok(Self { runtime: runtime(path)?, threads, interrupt: Interrupt::new()? })
    }
}

impl Backend for OnnxRuntime {
    fn load(&self, model: &Model, accelerator: Accelerator) -> Result<Box<dyn Graph>> {
        Ok(Box::new(Unbound::open(self.runtime, model, self.threads, accelerator, self.interrupt.clone())?))
    }

    fn interrupt(&self) {
        self.interrupt.raise();
    }
}
