//! Scores the quality of video frames, live, with memory that stays flat.
//!
//! ```
//! use framescore::{Frame, Options, PixelFormat, Stream};
//!
//! # let pixels = vec![0; 1280 * 720 * 4];
//! let stream = Stream::open(&Options::default().max_fps(15.0))?;
//! stream.submit(&Frame::packed(PixelFormat::Rgba, 1280, 720, &pixels)?)?; // never waits
//! stream.finish();
//! while let Some(score) = stream.next() {
//!     println!("quality {:?}", score?.quality);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Stream`] is for live capture and drops frames when it falls behind. A [`Scorer`] is for
//! files and tests and loses nothing. Both run the embedded quality model or an app's own [`Model`].
//!
//! The feature `builtin`, which needs Rust 1.94, adds an [`Engine`] that runs the embedded model where there is
//! no ONNX Runtime.

#![warn(missing_docs)]

mod engine;
mod error;
mod frame;
mod model;
mod motion;
mod run;
mod sample;
mod score;
mod shutter;
mod system;
mod time;
mod timeline;

pub use engine::{Accelerator, Engine, Model, Provider};
#[cfg(not(target_family = "wasm"))]
pub use engine::{ort_environment, use_ort_environment};
pub use error::{Error, Failure, Message, Result};
pub use frame::{ColorSpace, Frame, Matrix, PixelFormat, Plane, Range, Rect, Region, Rotation, Transfer};
pub use model::{Channels, Description, Layout, ModelInfo, Post, Settings};
pub use motion::{Content, MotionEvent, MotionKind, MotionOptions};
pub use run::{
    Admission, Demand, DropCounts, Dropped, Listener, Options, Percentiles, Reader, Scorer, Stats, Stream,
    Submitted, Topic, Topics,
};
pub use sample::{Fit, Image, Resize};
pub use score::{Areas, Defect, Defects, Flags, Guidance, Hint, Score, Tiles, Timing};
pub use shutter::{Preset, Shutter};
pub use system::memory::Memory;
pub use time::{BackOff, DeviceState, Thermal, Timebase};
pub use timeline::{
    BestFrame, Event, Interval, IntervalKind, Limits, Moment, Motion, QualitySpread, SizeChange, Summary,
    Thresholds, Violation,
};

/// For framescore's own command line and bindings. It may change in any release, as may the hidden methods.
#[doc(hidden)]
pub mod internal {
    #[cfg(feature = "load-dynamic")]
    pub use crate::engine::cached_runtime_path;
    pub use crate::engine::{Element, TensorInfo};
    #[cfg(not(target_family = "wasm"))]
    pub use crate::engine::{RUNTIME_VERSION, load_runtime};
    pub use crate::model::{Network, packed_settings};
    #[cfg(fuzzing)]
    pub use crate::run::play_live;
    pub use crate::run::{Driver, Interrupter, Reference, describe, pack};
    pub use crate::time::{FileClock, clock};
    pub use crate::timeline::Evidence;
}
