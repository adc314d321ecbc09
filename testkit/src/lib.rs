//! Pictures and small ONNX models for tests and benchmarks, made from formulas so that none need be stored.

pub mod arbitrary;
pub mod models;
pub mod onnx;
mod picture;
mod process;
mod raw;
pub mod recording;
pub mod workloads;

pub use picture::Picture;
pub use process::{anonymous_bytes, peak_resident_bytes, resident_bytes, thread_count, until_asleep};
pub use raw::RawFrame;

/// The Rust examples in the manual.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../docs/rust.md")]
    struct Rust;
}
