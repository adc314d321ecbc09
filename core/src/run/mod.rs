//! The two ways in, and the one way out. A `Scorer` takes the `parts` in turn, and a `Stream` spreads them over two
//! threads. What either has to tell goes through `events/`.

mod events;
mod inference;
mod options;
mod pack;
mod parts;
mod recording;
mod scorer;
mod stats;
mod stream;
mod thumbnails;

pub use events::{Listener, Reader, Topic, Topics};
pub use options::{Admission, Options};
pub use pack::{Reference, describe, pack};
pub use scorer::{Interrupter, Scorer};
pub use stats::{DropCounts, Dropped, Percentiles, Stats};
#[cfg(fuzzing)]
pub use stream::tests::arbitrary::play_live;
pub use stream::{Demand, Driver, Stream, Submitted};
