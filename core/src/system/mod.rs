//! What every layer needs from the system and the language, and that knows nothing of frames.

mod choices;
pub(crate) mod memory;
pub(crate) mod priority;
pub(crate) mod sync;
pub(crate) mod trace;

pub(crate) use choices::choices;
