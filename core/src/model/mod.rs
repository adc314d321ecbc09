//! The two kinds of model. Which one runs is decided here, once; nothing else asks.

mod assessor;
mod info;
mod judge;
pub(crate) mod own;
mod quality;
mod settings;

use std::sync::{Arc, Mutex};

#[cfg(test)]
pub(crate) use assessor::Assessor;
pub(crate) use assessor::Ready;
pub use info::{Description, ModelInfo};
pub(crate) use judge::Judge;
pub use own::packed_settings;
pub use settings::{Channels, Layout, Post, Settings};

use crate::engine::{Accelerator, Backend, EngineOptions, Model, Provider, with_fallback};
use crate::error::lock;
use crate::memory::Ledger;
use crate::{Error, Result};

#[derive(Clone, Debug, Default)]
pub(crate) struct ModelOptions {
    pub model: Model,
    pub settings: Settings,
    pub engine: EngineOptions,
}

/// What stays usable from any thread while the model is busy or gone.
#[derive(Clone)]
pub(crate) struct Running {
    pub provider: Arc<Mutex<Provider>>,
    pub backend: Option<Arc<dyn Backend>>,
}

impl Running {
    pub fn provider(&self) -> Provider {
        lock(&self.provider).clone()
    }

    pub fn interrupt(&self) {
        self.backend.iter().for_each(|backend| backend.interrupt());
    }
}

impl ModelOptions {
    pub fn describe(&self) -> Result<Description> {
        self.model.checked_len()?;
        Ok(own::describe(&*self.engine.start()?.load(&self.model, Accelerator::Cpu)?)?.0)
    }

    pub fn load(&self, ledger: &mut Ledger) -> Result<(Ready, Running)> {
        let Self { model, settings, engine } = self;
        if model.is_embedded() && *settings != Settings::default() {
            return Err(Error::Settings(
                "settings belong to an own model; give one, or leave them out".into(),
            ));
        }
        // Loading a model that is plainly too large could be what gets the app killed.
        ledger.memory.model = model.checked_len()?;
        ledger.afford(0)?;

        let (backend, provider) = (engine.start()?, Arc::new(Mutex::new(Provider::new(engine.accelerator))));
        let open = |accelerator| {
            let (mut graph, mut ledger) = (backend.load(model, accelerator)?, ledger.clone());
            if accelerator != Accelerator::Cpu {
                graph = with_fallback(graph, backend.clone(), model.clone(), provider.clone());
            }
            let ready = match model.is_embedded() {
                true => quality::open(graph, &mut ledger)?,
                false => own::open(graph, model, settings, &mut ledger)?,
            };
            Ok::<_, Error>((ready, ledger))
        };
        // An accelerator can fail at any time, so a budget must have room for the CPU's session in its place.
        let may_fall_back = engine.accelerator != Accelerator::Cpu;
        let on_cpu = if may_fall_back && ledger.budget.is_some() {
            open(Accelerator::Cpu)?.1.memory.working
        } else {
            0
        };
        let (ready, used) = match open(engine.accelerator) {
            Err(cause) if may_fall_back => {
                open(Accelerator::Cpu).inspect(|_| lock(&provider).fall_back(&cause))?
            }
            opened => opened?,
        };
        *ledger = used;
        ledger.memory.working = ledger.memory.working.max(on_cpu);
        ready.info.warnings.iter().for_each(|warning| log::warn!("{warning}"));
        Ok((ready, Running { provider, backend: Some(backend) }))
    }
}
