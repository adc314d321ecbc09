//! Everything that is decided when a scorer or stream opens.

use std::path::PathBuf;
use std::time::Duration;

use crate::model::ModelOptions;
use crate::sample::MOST_IGNORED;
use crate::system::choices;
use crate::timeline::TimelineOptions;
use crate::{
    Accelerator, Content, Engine, Error, Frame, Model, MotionOptions, Region, Result, Settings, Shutter,
    Thresholds, Timebase,
};

choices! {
    /// What a [`Stream`](crate::Stream) does with a frame while another is waiting.
    #[derive(Default)]
    Admission {
        /// The new frame replaces the waiting one, so the last frame sent is always scored. For screens,
        /// which send nothing more once they are static.
        #[default]
        KeepLatest = "keep_latest",
        /// The new frame is refused before its pixels are touched, so a rate cap also spares the capture
        /// thread, but for the rows that [`Options::motion`] reads. For cameras.
        DropNew = "drop_new",
    }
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
    pub(crate) keeps_model: bool,
    pub(crate) timeline: TimelineOptions,
    pub(crate) thumbnails: Option<(u32, u32)>,
    pub(crate) shutter: Option<Shutter>,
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
            keeps_model: false,
            timeline: TimelineOptions::default(),
            thumbnails: None,
            shutter: None,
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

    /// Insists on one engine. Otherwise it is ONNX Runtime, unless that is missing, no path to it was given and
    /// the built-in engine can run the model. [`Stats::engine`](crate::Stats::engine) says which runs.
    pub fn engine(mut self, engine: Engine) -> Self {
        self.model.engine.engine = Some(engine);
        self
    }

    /// Asks for an accelerator. If it is absent or fails, the CPU is used and `provider()` says why.
    ///
    /// It is given up at open if it takes none of the model's operators, or fails a packed reference. If it
    /// fails later, that frame and all later ones are scored on the CPU. A NaN fails only its own frame,
    /// unless 30 come in a row. With a budget, both sessions are measured at open, and the larger must fit.
    pub fn accelerator(mut self, accelerator: Accelerator) -> Self {
        self.model.engine.accelerator = accelerator;
        self
    }

    /// Threads that one inference on ONNX Runtime may use, from 1 (the default) to 64. They never spin.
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
    ///
    /// Buffers, and a model file that is itself over the budget, are refused before they are allocated. Any
    /// other model must be loaded and run once to be measured, so the budget does not guard against that
    /// peak.
    pub fn memory_budget(mut self, bytes: u64) -> Self {
        self.memory_budget = Some(bytes);
        self
    }

    /// Streams only: what happens to a frame while another is waiting.
    pub fn admission(mut self, admission: Admission) -> Self {
        self.admission = admission;
        self
    }

    /// Scores at most this many frames a second. A stream counts real time, and
    /// [`Scorer::submit`](crate::Scorer::submit) the frames' timestamps.
    pub fn max_fps(mut self, fps: f64) -> Self {
        self.max_fps = Some(fps);
        self
    }

    /// Unread results kept before the oldest is overwritten, from 1 to 65,536. The default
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
    ///
    /// A source that is plainly slower than its timestamps stops counting as live after two frames. If real
    /// time has announced an interval that the timestamps then cut short, it ends at its shortest length and
    /// stays out of the summary.
    pub fn live(mut self, live: bool) -> Self {
        self.live = live;
        self
    }

    /// Has a stream keep its model until it is dropped, for [`Stream::reopen`](crate::Stream::reopen).
    #[doc(hidden)]
    pub fn keep_model(mut self) -> Self {
        self.keeps_model = true;
        self
    }

    /// When a stretch counts as an interval.
    pub fn thresholds(mut self, thresholds: Thresholds) -> Self {
        self.timeline.thresholds = thresholds;
        self
    }

    /// How many best frames the summary names, up to 1,000. The default is 3.
    ///
    /// A best frame is never black, blank or broken, nor a title card among footage, and is unlike the other
    /// best frames. Frames that stay on screen come before frames in motion, and those of a cross-fade or a
    /// fling are left out. Poor, blurred, noisy and blocky frames are named only if there is nothing better.
    ///
    /// With the default model, a full screen comes before a sparse one, such as an empty editor or a loading
    /// page. Stills are ranked by quality, unless they show almost nothing.
    pub fn best_frames(mut self, count: usize) -> Self {
        self.timeline.best_frames = count;
        self
    }

    /// Also picks the sharpest frame of each stretch of this length, from a millisecond up. A pick comes, by
    /// [`Scorer::next_pick`](crate::Scorer::next_pick) or as an [event](crate::Event::Picked), with the first frame
    /// after its stretch or at the end. A stretch that is all blank or broken has none.
    ///
    /// Stretches count from the first frame. Frames are ranked by quality less blur, whether or not they are
    /// settled or like the last pick. A pick's thumbnail stays until the next pick.
    pub fn best_every(mut self, length: Duration) -> Self {
        self.timeline.best_every = Some(length);
        self
    }

    /// Keeps a picture of each best frame, shrunk to fit in `width`×`height` (up to 4,096 a side).
    /// Every accepted frame is then drawn at that size, which about doubles the cost of `submit` at 480×480.
    ///
    /// A large frame that shrinks much is read at two or three rows for each row of its thumbnail.
    /// [`Frame::to_thumbnail`](crate::Frame::to_thumbnail) reads every pixel.
    pub fn thumbnails(mut self, width: u32, height: u32) -> Self {
        self.thumbnails = Some((width, height));
        self
    }

    /// Arms a shutter for auto-capture, and gives each score its [guidance](crate::Score::guidance).
    pub fn shutter(mut self, shutter: Shutter) -> Self {
        self.shutter = Some(shutter);
        self
    }

    /// Judges motion: the picture rate, freezes, idle time, flashes and flicker. A stream then reads an eighth
    /// of every frame, even of one that it refuses to score.
    ///
    /// Without it, still intervals are found in the model's view of each frame, which misses the typing of
    /// some small letters, and an own model's recording has no blank intervals.
    pub fn motion(mut self, motion: MotionOptions) -> Self {
        self.timeline.motion = Some(motion);
        self
    }

    /// What is recorded, which decides whether a picture that stops is frozen or resting. The default finds out.
    pub fn content(mut self, content: Content) -> Self {
        self.timeline.content = content;
        self
    }

    /// Adds a part of the picture, such as a clock or a self-view, that has no say in the default model's
    /// score, in motion or in whether the picture is still or black. There may be up to 16, in fractions of the
    /// cropped, upright picture. An own model still sees them, and a warning says so.
    ///
    /// The fractions include any black bars. The default model also skips a margin of about 16 pixels around
    /// each part, at the viewing size. Parts that leave nothing of the picture are refused.
    pub fn ignore(mut self, region: Region) -> Self {
        self.timeline.ignored.push(region);
        self
    }

    /// Judges the picture as it looks when fitted into `width`×`height` pixels, each from 64 to 16,384, so that
    /// a small frame pays for being enlarged. Without it a frame is judged at its own size, or like its 1080p
    /// copy if it is far larger. Default model only: an own one is refused.
    pub fn display(mut self, width: u32, height: u32) -> Self {
        self.model.display = Some((width, height));
        self
    }

    /// Whether each score has [`tiles`](crate::Score::tiles). Default model only: an own one is refused.
    pub fn tiles(mut self, tiles: bool) -> Self {
        self.model.tiles = tiles;
        self
    }

    pub(crate) fn validate(&self) -> Result<()> {
        in_range("threads", self.model.engine.threads, 1, 64)?;
        in_range("result_capacity", self.result_capacity.unwrap_or(1), 1, 65_536)?;
        in_range("best_frames", self.timeline.best_frames, 0, 1000)?;
        sides_in_range("thumbnails", self.thumbnails, 1, 4096)?;
        in_range("poor_quality", self.timeline.thresholds.poor_quality, -1e9, 1e9)?;
        if let Some(shutter) = self.shutter {
            in_range("min_quality", shutter.min_quality, -1e9, 1e9)?;
            in_range("max_blur", shutter.max_blur, 0.0, 1.0)?;
            in_range("max_motion", shutter.max_motion, 0.0, 1.0)?;
            in_range("max_soft", shutter.max_soft, 0.0, 1.0)?;
            in_range("max_glare", shutter.max_glare, 0.0, 1.0)?;
            in_range("min_brightness", shutter.min_brightness, 0.0, 1.0)?;
            in_range("max_drift", shutter.max_drift, 0.001, 10.0)?;
            if shutter.preset.is_some() && !self.model.model.is_embedded() {
                let text =
                    "the shutter's `preset` needs the default model; use the plain shutter, or that model";
                return Err(Error::argument(&["preset"], text));
            }
        }
        in_range(
            "best_every",
            self.timeline.best_every.map_or(1.0, |length| length.as_secs_f64()),
            0.001,
            1e9,
        )?;
        in_range("sensitivity", self.timeline.motion.unwrap_or_default().sensitivity, 0.0, 1.0)?;
        // On a smaller display every patch would be most of the frame.
        sides_in_range("display", self.model.display, 64, Frame::RESERVED_SIDE)?;
        if self.timeline.ignored.len() > MOST_IGNORED {
            let text = format!(
                "`ignore` has {} rectangles; give at most {MOST_IGNORED}",
                self.timeline.ignored.len()
            );
            return Err(Error::argument(&["ignore"], text));
        }
        for region in &self.timeline.ignored {
            region
                .validate()
                .map_err(|fault| Error::argument(&["ignore"], format!("in `ignore`, {fault}")))?;
        }
        validate_fps(self.max_fps)
    }

    /// The most frames whose pictures may be asked for. The shutter keeps the one that leads and the last that won.
    pub(crate) fn most_contenders(&self) -> usize {
        self.timeline.most_contenders() + 2 * usize::from(self.shutter.is_some())
    }
}

pub(crate) fn validate_fps(fps: Option<f64>) -> Result<()> {
    in_range("max_fps", fps.unwrap_or(1.0), 0.001, 1e6)
}

fn sides_in_range(option: &'static str, size: Option<(u32, u32)>, least: u32, most: u32) -> Result<()> {
    match size.filter(|&(width, height)| width.min(height) < least || width.max(height) > most) {
        Some((width, height)) => Err(Error::argument(
            &[option],
            format!("`{option}` cannot be {width}x{height}; give each side from {least} to {most}"),
        )),
        None => Ok(()),
    }
}

fn in_range<T: PartialOrd + std::fmt::Display>(
    option: &'static str,
    value: T,
    least: T,
    most: T,
) -> Result<()> {
    if value >= least && value <= most {
        return Ok(());
    }
    Err(Error::argument(
        &[option],
        format!("`{option}` cannot be {value}; give a value from {least} to {most}"),
    ))
}
