//! The one interface at which the embedded model and an app's own meet.

use super::info::ModelInfo;
use crate::engine::Session;
use crate::sample::{Pixels, Sampling};
use crate::system::memory::Ledger;
use crate::{Error, Model, Result, Score};

/// A model and its meaning.
pub(crate) trait Assessor: Send {
    /// The model's share of a score. It also fills `values`, which has [`ModelInfo::values_len`] places. Its timing
    /// holds only what was spent outside this call.
    fn assess(&mut self, pixels: &Pixels, values: &mut [f32]) -> Result<Score>;
}

/// A model that has run once.
pub(crate) struct Ready {
    pub sampling: Box<dyn Sampling>,
    pub assessor: Box<dyn Assessor>,
    pub info: ModelInfo,
}

/// Runs a session for the first time, counts its memory and returns the shapes of its outputs. `feed` fills
/// the inputs with a flat picture of the level that it is given.
pub(super) fn warm_up(
    session: &mut dyn Session,
    model: &Model,
    ledger: &mut Ledger,
    mut feed: impl FnMut(&mut dyn Session, u8),
) -> Result<Vec<Vec<usize>>> {
    let mut first_run = |level| {
        feed(session, level);
        session.warm_up()
    };
    let shapes = first_run(0).or_else(|_| first_run(128)).map_err(|cause| match cause {
        Error::Inference(cause) => Error::Model(format!("{model:?} cannot run: {cause}")),
        other => other,
    })?;
    ledger.memory.working = session.working_bytes();
    ledger.charge::<u8>(session.tensor_bytes() as usize)?;
    Ok(shapes)
}
