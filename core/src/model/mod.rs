//! The two kinds of model. Which one runs is decided here, once; nothing else asks.

mod assessor;
mod blank;
mod info;
pub(crate) mod own;
mod quality;
mod remote;
mod settings;

use std::sync::{Arc, Mutex};

pub(crate) use assessor::{Assessor, Ready};
pub(crate) use blank::is_blank;
pub use info::{Description, ModelInfo};
pub use own::packed_settings;
pub use quality::Network;
pub(crate) use remote::Mailbox;
pub use settings::{Channels, Layout, Post, Settings};

use crate::engine::{Accelerator, Backend, EngineOptions, Loaded, Model, Provider};
use crate::error::lock;
use crate::sample::QualitySampling;
use crate::system::memory::Ledger;
use crate::{Error, Region, Result};

#[derive(Clone, Debug, Default)]
pub(crate) struct ModelOptions {
    pub model: Model,
    pub settings: Settings,
    pub engine: EngineOptions,
    pub display: Option<(u32, u32)>,
    pub tiles: bool,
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

    pub fn interrupt(&self, raised: bool) {
        self.backend.iter().for_each(|backend| backend.interrupt(raised));
    }
}

impl ModelOptions {
    pub fn describe(&self) -> Result<Description> {
        self.model.checked_len()?;
        Ok(own::describe(&*self.engine.start(&self.model)?.load(&self.model, Accelerator::Cpu)?)?.0)
    }

    /// Each kind of model refuses the other's options.
    fn check(&self) -> Result<()> {
        if self.model.is_embedded() && self.settings != Settings::default() {
            return Err(Error::settings(&[], "settings belong to an own model; give one, or leave them out"));
        }
        match self.display.map(|_| "display").or(self.tiles.then_some("tiles")) {
            Some(option) if !self.model.is_embedded() => Err(Error::argument(
                &[option],
                format!("`{option}` belongs to the default model; leave it out, or use that model"),
            )),
            _ => Ok(()),
        }
    }

    pub fn load(&self, ignored: &[Region], ledger: &mut Ledger) -> Result<(Ready, Running)> {
        self.check()?;
        let Self { model, settings, engine, display, .. } = self;
        // Loading a model that is plainly too large could be what gets the app killed.
        ledger.memory.model = model.checked_len()?;
        ledger.afford(0)?;

        let (backend, provider) =
            (engine.start(model)?, Arc::new(Mutex::new(Provider::new(engine.accelerator))));
        let open = |accelerator| {
            let (loaded, mut ledger) =
                (Loaded::new(&backend, model, accelerator, &provider)?, ledger.clone());
            let ready = match model.is_embedded() {
                true => {
                    quality::open(loaded, QualitySampling::new(*display, ignored, &mut ledger)?, &mut ledger)?
                }
                false => own::open(loaded, model, settings, &mut ledger)?,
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
        let (mut ready, used) = match open(engine.accelerator) {
            Err(cause) if may_fall_back => {
                open(Accelerator::Cpu).inspect(|_| lock(&provider).fall_back(&cause))?
            }
            opened => opened?,
        };
        *ledger = used;
        ledger.memory.working = ledger.memory.working.max(on_cpu);
        if !model.is_embedded() && !ignored.is_empty() {
            let warning = "an own model sees the whole frame; `ignore` applies only to motion and intervals";
            ready.info.warnings.push(warning.into());
        }
        ready.info.warnings.iter().for_each(|warning| log::warn!("{warning}"));
        Ok((ready, Running { provider, backend: Some(backend) }))
    }
}
