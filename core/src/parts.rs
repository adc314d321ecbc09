//! The pieces that a scorer runs in turn, and that a stream spreads over two threads.

use crate::error::guard;
use crate::memory::{Ledger, release_to_system};
use crate::model::{Judge, Ready, Running};
use crate::motion::Glancer;
use crate::preprocess::Sampler;
use crate::timeline::Timeline;
use crate::{ModelInfo, Options, Result};

pub(crate) struct Parts {
    pub sampler: Sampler,
    pub glancer: Option<Glancer>,
    pub judge: Judge,
    pub timeline: Timeline,
    pub info: ModelInfo,
    pub running: Running,
    pub ledger: Ledger,
}

impl Parts {
    pub fn open(options: &Options) -> Result<Self> {
        options.validate()?;
        let mut ledger = Ledger { budget: options.memory_budget, ..Ledger::default() };
        // They are taken last, but can dwarf all the rest.
        ledger.afford(options.timeline.thumbnail_bytes())?;
        let (model, running) = options.model.load(&options.timeline.ignored, &mut ledger)?;
        Self::around(model, running, options, ledger)
    }

    pub fn around(model: Ready, running: Running, options: &Options, mut ledger: Ledger) -> Result<Self> {
        let Ready { sampling, assessor, info } = model;
        let (pixels, timeline) = (sampling.pixels(&mut ledger)?, &options.timeline);
        let glancer =
            timeline.motion.map(|motion| Glancer::new(motion.sensitivity, &timeline.ignored, &mut ledger));
        Ok(Self {
            glancer: glancer.transpose()?,
            timeline: Timeline::new(timeline, info.model.version.clone(), &pixels, &mut ledger)?,
            judge: Judge::new(assessor, pixels, info.values_len(), options.model.tiles, &mut ledger)?,
            sampler: Sampler::new(sampling, timeline.thumbnails, timeline.preset().is_some(), &mut ledger)?,
            info,
            running,
            ledger,
        })
    }
}

/// Runs `open`, then returns what loading left behind, which is everything if it failed.
pub(crate) fn opening<T>(open: impl FnOnce() -> Result<T>) -> Result<T> {
    let opened = guard(open);
    release_to_system();
    opened
}
