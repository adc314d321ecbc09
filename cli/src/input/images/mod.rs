//! Stills and animations, which need no ffmpeg.

mod animation;
mod heif;
mod jpeg;
mod still;

pub use animation::Animation;
pub use still::Still;
