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

#![warn(missing_docs)]

mod error;
mod frame;
mod image;
mod judge;
mod memory;
mod model;
mod options;
mod preprocess;
mod score;
mod scorer;
mod stats;
mod stream;
mod timeline;

pub use error::{Error, Failure, Result};
pub use frame::{ColorSpace, Frame, Matrix, PixelFormat, Plane, Range, Rect, Region, Rotation, Transfer};
pub use image::Image;
pub use memory::Memory;
#[cfg(feature = "load-dynamic")]
pub use model::runtime::cached_runtime_path;
pub use model::runtime::{RUNTIME_VERSION, load_runtime};
pub use model::{
    Accelerator, Channels, Description, Element, Fit, Layout, Model, ModelInfo, Post, Provider, Reference,
    Resize, Settings, TensorInfo, describe, pack, packed_settings,
};
pub use options::{Admission, Options, Timebase};
pub use score::{Defect, Defects, Flags, Score, Timing};
pub use scorer::{Interrupter, Scorer};
pub use stats::{DropCounts, Dropped, Percentiles, Stats};
pub use stream::{BackOff, DeviceState, Event, Reader, Stream, Submitted, Thermal};
pub use timeline::{
    BestFrame, DefectTimes, Interval, IntervalKind, Moment, QualitySpread, Shutter, Summary, Thresholds,
};
