//! Where a model runs.

use serde::Serialize;

use crate::Error;
use crate::system::choices;

choices! {
    /// Where ONNX Runtime runs a model.
    Accelerator {
        /// The runtime's own kernels. Always there.
        Cpu = "cpu",
        /// Google's kernels for phone processors, in the Android and iOS builds of the runtime.
        Xnnpack = "xnnpack",
        /// Android's Neural Networks API.
        Nnapi = "nnapi",
        /// Apple's Core ML.
        ///
        /// It compiles a model at its first open, into `Library/Caches/framescore/coreml` in the app's
        /// container or the user's home. Any folder there may be deleted. A model with external weights is
        /// compiled at every open.
        CoreMl = "coreml",
    }
}

/// Where the model was asked to run, and where it does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Provider {
    /// What the options asked for.
    pub requested: Accelerator,
    /// What runs the model now. An accelerator counts if it took at least one operator.
    pub active: Accelerator,
    /// Why the two differ.
    pub fallback: Option<String>,
}

impl Provider {
    pub(crate) fn new(requested: Accelerator) -> Self {
        Self { requested, active: requested, fallback: None }
    }

    pub(crate) fn fall_back(&mut self, cause: &Error) {
        log::warn!("{} is not in use, so the model runs on the CPU: {cause}", self.requested);
        (self.active, self.fallback) = (Accelerator::Cpu, Some(cause.to_string()));
    }
}
