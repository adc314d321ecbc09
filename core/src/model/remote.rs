//! The embedded model, when its [`Network`](super::Network) runs where this side shares no memory with it.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::assessor::{Assessor, Ready};
use super::info::{Description, ModelInfo};
use super::quality::{Levels, interpret};
use crate::error::lock;
use crate::sample::{Pixels, QualitySampling};
use crate::{Engine, Error, Result, Score, Timing};

/// Holds the network's answer for the next slot to be assessed, and how long that took.
#[derive(Clone, Default)]
pub(crate) struct Mailbox(Arc<Mutex<Option<(Levels, Duration)>>>);

impl Mailbox {
    pub fn ready(&self, sampling: QualitySampling, version: Option<String>) -> Ready {
        let model = Description { version, engine: Engine::Builtin, ..Description::default() };
        let info = ModelInfo { model, ..ModelInfo::default() };
        Ready { sampling: Box::new(sampling), assessor: Box::new(self.clone()), info }
    }

    pub fn put(&self, levels: &[f32], took: Duration) {
        *lock(&self.0) = levels.try_into().ok().map(|levels| (levels, took));
    }
}

impl Assessor for Mailbox {
    fn assess(&mut self, pixels: &Pixels, _: &mut [f32]) -> Result<Score> {
        let answer = lock(&self.0).take();
        let (levels, inference) =
            answer.ok_or_else(|| Error::Inference("the model gave no answer".into()))?;
        Ok(Score { timing: Timing { inference, ..Timing::default() }, ..interpret(pixels, || Ok(levels))? })
    }
}
