//! Video, through the user's ffmpeg.

mod complaints;
mod container;
mod decoder;
mod ffmpeg;
mod header;
mod lines;
mod log;
mod origin;
mod probe;
mod tags;
mod times;

pub use container::{transport, y4m};
pub use decoder::{Track, Video};
pub use origin::remove_spool;
