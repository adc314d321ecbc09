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
    #[doc = include_str!("../../README.md")]
    struct Readme;
    #[doc = include_str!("../../docs/frames.md")]
    struct Frames;
    #[doc = include_str!("../../docs/areas.md")]
    struct Areas;
    #[doc = include_str!("../../docs/streams.md")]
    struct Streams;
    #[doc = include_str!("../../docs/recordings.md")]
    struct Recordings;
    #[doc = include_str!("../../docs/shutter.md")]
    struct Shutter;
    #[doc = include_str!("../../docs/motion.md")]
    struct Motion;
    #[doc = include_str!("../../docs/calls.md")]
    struct Calls;
    #[doc = include_str!("../../docs/gate.md")]
    struct Gate;
    #[doc = include_str!("../../docs/own-models-running.md")]
    struct RunningOwnModels;
    #[doc = include_str!("../../docs/own-models.md")]
    struct OwnModels;
}
