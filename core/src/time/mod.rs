//! What time a frame has, and which frames are scored. Nothing else does arithmetic on pauses or origins.

mod clock;
mod file;
mod pace;
mod playhead;
mod rate;
pub(crate) mod seconds;

pub use clock::Timebase;
pub(crate) use clock::{Clock, Elapsed, FrameTime, Position};
pub use file::FileClock;
pub(crate) use pace::Pace;
pub use pace::{BackOff, DeviceState, Thermal};
pub(crate) use playhead::{Playhead, Step};
pub(crate) use rate::{FileRate, Turns};
pub use seconds::clock;
