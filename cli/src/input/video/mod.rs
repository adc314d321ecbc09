//! Video, through the user's ffmpeg.

mod decoder;
mod ffmpeg;
mod log;
mod tags;
mod times;

pub use decoder::Video;
