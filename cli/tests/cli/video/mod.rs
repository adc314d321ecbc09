//! What takes ffmpeg, which also makes the fixtures. CI runs these with each release that is supported.

mod colour;
mod containers;
mod damage;
mod decoding;
mod heif;
mod motion;
mod times;
mod tools;
mod vector;
