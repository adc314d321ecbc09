//! Accelerators, and the visible way back to the CPU.

use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

use super::Infer;
use super::settings::choices;
use crate::error::lock;
use crate::preprocess::Pixels;
use crate::{Error, Result};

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

    pub(super) fn fall_back(&mut self, cause: &Error) {
        log::warn!("{} is not in use, so the model runs on the CPU: {cause}", self.requested);
        (self.active, self.fallback) = (Accelerator::Cpu, Some(cause.to_string()));
    }
}

type Rebuild = Box<dyn FnOnce() -> Result<Box<dyn Infer>> + Send>;

/// An accelerated network that moves to the CPU for good the first time it fails.
pub(super) struct WithFallback {
    pub network: Box<dyn Infer>,
    pub on_cpu: Option<Rebuild>,
    pub provider: Arc<Mutex<Provider>>,
}

impl Infer for WithFallback {
    fn infer(&mut self, pixels: &Pixels, values: &mut [f32]) -> Result<()> {
        let result = self.network.infer(pixels, values);
        if let Err(cause @ Error::Inference(_)) = &result
            && let Some(on_cpu) = self.on_cpu.take()
        {
            self.network = on_cpu()?;
            lock(&self.provider).fall_back(cause);
            return self.network.infer(pixels, values);
        }
        result
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::memory::Ledger;

    struct Answers(Vec<Result<f32>>);

    impl Infer for Answers {
        fn infer(&mut self, _: &Pixels, values: &mut [f32]) -> Result<()> {
            self.0.remove(0).map(|answer| values[0] = answer)
        }
    }

    #[test]
    fn an_accelerator_that_fails_mid_stream_loses_no_frame_and_says_why() {
        let provider = Arc::new(Mutex::new(Provider::new(Accelerator::Nnapi)));
        let mut network = WithFallback {
            network: Box::new(Answers(vec![Ok(1.0), Err(Error::Inference("driver died".into()))])),
            on_cpu: Some(Box::new(|| Ok(Box::new(Answers(vec![Ok(2.0), Ok(3.0)]))))),
            provider: provider.clone(),
        };
        let pixels = Pixels::new(1, 1, 1, 0, &mut Ledger::default()).unwrap();
        let seen = [(); 3].map(|()| {
            let mut value = [0.0];
            network.infer(&pixels, &mut value).unwrap();
            (value[0], lock(&provider).active)
        });
        assert_eq!(seen, [(1.0, Accelerator::Nnapi), (2.0, Accelerator::Cpu), (3.0, Accelerator::Cpu)]);
        assert_eq!(lock(&provider).fallback.as_deref(), Some("driver died"));
    }
}
