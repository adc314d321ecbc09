//! Stills and animations, which need no ffmpeg.

mod animation;
mod hdr;
mod heif;
mod heif_items;
mod jpeg;
mod profile;
pub mod sequence;
mod still;
mod tiff;

pub use animation::Animation;
pub use still::Still;
