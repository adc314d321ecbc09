//! Everything that is decided when a scorer or stream opens.

use std::path::PathBuf;

use crate::model::ModelOptions;
use crate::timeline::TimelineOptions;
use crate::{
    Accelerator, Error, Model, MotionOptions, Region, Result, Settings, Shutter, Thresholds, Timebase,
};

/// What a [`Stream`](crate::Stream) does with a frame while another is waiting.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Admission {
    /// The new frame replaces the waiting one, so the last frame sent is always scored. For screens,
    /// which send nothing more once they are static.
    #[default]
    KeepLatest,
    /// The new frame is refused before its pixels are touched, so a rate cap also spares the capture
    /// thread, but for the glance that [`Options::motion`] takes. For cameras.
    DropNew,
}

/// How to open a [`Scorer`](crate::Scorer) or [`Stream`](crate::Stream). The default is the embedded model
/// on one CPU thread, with no rate cap.
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    pub(crate) model: ModelOptions,
    pub(crate) memory_budget: Option<u64>,
    pub(crate) admission: Admission,
    pub(crate) max_fps: Option<f64>,
    pub(crate) result_capacity: Option<usize>,
    pub(crate) timebase: Timebase,
    pub(crate) live: bool,
    pub(crate) timeline: TimelineOptions,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            model: ModelOptions::default(),
            memory_budget: None,
            admission: Admission::default(),
            max_fps: None,
            result_capacity: None,
            timebase: Timebase::default(),
            live: true,
            timeline: TimelineOptions::default(),
        }
    }
}

impl Options {
    /// Runs an app's own model in place of the embedded one.
    pub fn model(mut self, model: Model) -> Self {
        self.model.model = model;
        self
    }

    /// How to feed and read an own model. Each one that is set overrides the model's metadata.
    pub fn settings(mut self, settings: Settings) -> Self {
        self.model.settings = settings;
        self
    }

    /// Asks for an accelerator. If it is absent or fails, the CPU is used and `provider()` says why.
    pub fn accelerator(mut self, accelerator: Accelerator) -> Self {
        self.model.engine.accelerator = accelerator;
        self
    }

    /// Threads that one inference may use, from 1 (the default) to 64. They never spin.
    pub fn threads(mut self, threads: usize) -> Self {
        self.model.engine.threads = threads;
        self
    }

    /// The ONNX Runtime library to load. A process loads only one, so the first to load stays.
    pub fn runtime_path(mut self, path: impl Into<PathBuf>) -> Self {
        self.model.engine.runtime_path = Some(path.into());
        self
    }

    /// Refuses to open if [`Memory::total`](crate::Memory::total) would pass this many bytes.
    pub fn memory_budget(mut self, bytes: u64) -> Self {
        self.memory_budget = Some(bytes);
        self
    }

    /// Streams only: what happens to a frame while another is waiting.
    pub fn admission(mut self, admission: Admission) -> Self {
        self.admission = admission;
        self
    }

    /// Streams only: scores at most this many frames a second.
    pub fn max_fps(mut self, fps: f64) -> Self {
        self.max_fps = Some(fps);
        self
    }

    /// Streams only: unread results kept before the oldest is overwritten, from 1 to 65,536. The default
    /// is 64, or 4 for [dense](crate::Score::DENSE_ABOVE) outputs.
    pub fn result_capacity(mut self, results: usize) -> Self {
        self.result_capacity = Some(results);
        self
    }

    /// Streams only: the timeline that scores, intervals and best frames are reported on.
    pub fn timebase(mut self, timebase: Timebase) -> Self {
        self.timebase = timebase;
        self
    }

    /// Streams only: whether frames arrive as they are captured, which is the default. Time then passes while
    /// none arrives. Turn it off for a file or a pipeline that can stall, so that only timestamps count.
    pub fn live(mut self, live: bool) -> Self {
        self.live = live;
        self
    }

    /// When a stretch counts as an interval.
    pub fn thresholds(mut self, thresholds: Thresholds) -> Self {
        self.timeline.thresholds = thresholds;
        self
    }

    /// How many best frames the summary names, up to 1,000. The default is 3.
    pub fn best_frames(mut self, count: usize) -> Self {
        self.timeline.best_frames = count;
        self
    }

    /// Keeps a picture of each best frame, shrunk to fit in `width`×`height` (up to 4,096 a side).
    /// Every accepted frame is then read whole, which makes `submit` several times dearer.
    pub fn thumbnails(mut self, width: u32, height: u32) -> Self {
        self.timeline.thumbnails = Some((width, height));
        self
    }

    /// Arms a shutter for auto-capture.
    pub fn shutter(mut self, shutter: Shutter) -> Self {
        self.timeline.shutter = Some(shutter);
        self
    }

    /// Judges motion: the picture rate, freezes, idle time, flashes and flicker. A stream then reads an eighth
    /// of every frame, even of one that it refuses to score.
    pub fn motion(mut self, motion: MotionOptions) -> Self {
        self.timeline.motion = Some(motion);
        self
    }

    /// Adds a part of the picture, such as a clock or a self-view, that has no say in motion or in whether the
    /// picture is still or black. There may be up to 16. The model still sees it.
    pub fn ignore(mut self, region: Region) -> Self {
        self.timeline.ignored.push(region);
        self
    }

    pub(crate) fn validate(&self) -> Result<()> {
        in_range("threads", self.model.engine.threads, 1, 64)?;
        in_range("the result capacity", self.result_capacity.unwrap_or(1), 1, 65_536)?;
        in_range("the number of best frames", self.timeline.best_frames, 0, 1000)?;
        if let Some((width, height)) = self.timeline.thumbnails {
            in_range("the thumbnail width", width, 1, 4096)?;
            in_range("the thumbnail height", height, 1, 4096)?;
        }
        in_range("the poor-quality threshold", self.timeline.thresholds.poor_quality, -1e9, 1e9)?;
        if let Some(shutter) = self.timeline.shutter {
            in_range("the shutter's least quality", shutter.min_quality, -1e9, 1e9)?;
            in_range("the shutter's most blur", shutter.max_blur, 0.0, 1.0)?;
            in_range("the shutter's most motion", shutter.max_motion, 0.0, 1.0)?;
        }
        in_range("the motion `sensitivity`", self.timeline.motion.unwrap_or_default().sensitivity, 0.0, 1.0)?;
        in_range("the number of `ignore` rectangles", self.timeline.ignored.len(), 0, 16)?;
        for region in &self.timeline.ignored {
            region.validate().map_err(|fault| Error::InvalidArgument(format!("in `ignore`, {fault}")))?;
        }
        validate_fps(self.max_fps)
    }
}

pub(crate) fn validate_fps(fps: Option<f64>) -> Result<()> {
    in_range("the rate cap, in frames a second,", fps.unwrap_or(1.0), 0.001, 1e6)
}

fn in_range<T: PartialOrd + std::fmt::Display>(what: &str, value: T, least: T, most: T) -> Result<()> {
    if value >= least && value <= most {
        return Ok(());
    }
    Err(Error::InvalidArgument(format!("{what} cannot be {value}; give a value from {least} to {most}")))
}
