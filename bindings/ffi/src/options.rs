//! Options and an own model's settings. What is absent keeps the core's default.

use framescore::{Error, Model, Options, Preset, Region, Result, Settings, Shutter, Thresholds};

use crate::motion::NativeMotionOptions;
use crate::{chosen, duration, named, size, unsigned};

#[derive(uniffi::Enum)]
pub enum NativeModel {
    Embedded,
    Path {
        path: String,
    },
    /// The bytes are the `model_bytes` argument of `open`, where they can be borrowed.
    Bytes,
}

#[derive(uniffi::Record)]
pub struct NativeSize {
    pub width: i32,
    pub height: i32,
}

impl NativeSize {
    fn checked(self) -> Result<(u32, u32)> {
        size(self.width, self.height)
    }
}

#[derive(uniffi::Record)]
pub struct NativeRegion {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

#[derive(uniffi::Record)]
pub struct NativeSettings {
    /// One value, or one each for red, green and blue.
    pub mean: Option<Vec<f32>>,
    pub std: Option<Vec<f32>>,
    pub input_size: Option<NativeSize>,
    pub layout: Option<String>,
    pub channels: Option<String>,
    pub fit: Option<String>,
    pub crop_fraction: Option<f32>,
    pub pad: Option<i32>,
    pub resize: Option<String>,
    pub output: Option<String>,
    pub post: Option<String>,
    pub class_axis: Option<i32>,
    pub index: Option<i32>,
}

impl NativeSettings {
    fn checked(self) -> Result<Settings> {
        let per_channel = |what: &'static str, values: Option<Vec<f32>>| match values.as_deref() {
            None => Ok(None),
            Some(&[all]) => Ok(Some([all; 3])),
            Some(&[red, green, blue]) => Ok(Some([red, green, blue])),
            Some(values) => {
                Err(Error::settings(&[what], format!("`{what}` has {} values; give 1 or 3", values.len())))
            }
        };
        let mut settings = Settings::default();
        settings.mean = per_channel("mean", self.mean)?;
        settings.std = per_channel("std", self.std)?;
        settings.input_size = self.input_size.map(NativeSize::checked).transpose()?;
        settings.layout = chosen(self.layout)?;
        settings.channels = chosen(self.channels)?;
        settings.fit = chosen(self.fit)?;
        settings.crop_fraction = self.crop_fraction;
        settings.pad = self.pad.map(|pad| unsigned("`pad`", pad)).transpose()?;
        settings.resize = chosen(self.resize)?;
        settings.output = self.output;
        settings.post = chosen(self.post)?;
        settings.class_axis = self.class_axis.map(|axis| unsigned("`class_axis`", axis)).transpose()?;
        settings.index = self.index.map(|index| unsigned("`index`", index)).transpose()?;
        Ok(settings)
    }
}

impl From<Settings> for NativeSettings {
    fn from(settings: Settings) -> Self {
        Self {
            mean: settings.mean.map(Vec::from),
            std: settings.std.map(Vec::from),
            input_size: settings.input_size.map(|(w, h)| NativeSize { width: w as i32, height: h as i32 }),
            layout: named(settings.layout),
            channels: named(settings.channels),
            fit: named(settings.fit),
            crop_fraction: settings.crop_fraction,
            pad: settings.pad.map(Into::into),
            resize: named(settings.resize),
            output: settings.output,
            post: named(settings.post),
            class_axis: settings.class_axis.map(|axis| axis as i32),
            index: settings.index.map(|index| index as i32),
        }
    }
}

#[derive(uniffi::Record)]
pub struct NativeShutter {
    pub hold: Option<i64>,
    pub min_quality: Option<f32>,
    pub max_blur: Option<f32>,
    pub max_motion: Option<f32>,
    pub preset: Option<String>,
    pub max_soft: Option<f32>,
    pub max_glare: Option<f32>,
    pub min_brightness: Option<f32>,
    pub max_drift: Option<f32>,
}

impl NativeShutter {
    fn checked(self) -> Result<Shutter> {
        let mut shutter = chosen::<Preset>(self.preset)?.map(Shutter::from).unwrap_or_default();
        shutter.hold = self.hold.map_or(Ok(shutter.hold), |hold| duration("the shutter's hold", hold))?;
        shutter.min_quality = self.min_quality.unwrap_or(shutter.min_quality);
        shutter.max_blur = self.max_blur.unwrap_or(shutter.max_blur);
        shutter.max_motion = self.max_motion.unwrap_or(shutter.max_motion);
        shutter.max_soft = self.max_soft.unwrap_or(shutter.max_soft);
        shutter.max_glare = self.max_glare.unwrap_or(shutter.max_glare);
        shutter.min_brightness = self.min_brightness.unwrap_or(shutter.min_brightness);
        shutter.max_drift = self.max_drift.unwrap_or(shutter.max_drift);
        Ok(shutter)
    }
}

#[derive(uniffi::Record)]
pub struct NativeOptions {
    pub model: NativeModel,
    pub settings: Option<NativeSettings>,
    pub accelerator: Option<String>,
    pub threads: Option<i32>,
    pub runtime_path: Option<String>,
    pub memory_budget: Option<i64>,
    pub admission: Option<String>,
    pub max_fps: Option<f64>,
    pub result_capacity: Option<i32>,
    pub timebase: Option<String>,
    pub poor_quality: Option<f32>,
    pub min_duration: Option<i64>,
    pub min_still: Option<i64>,
    pub best_frames: Option<i32>,
    pub thumbnails: Option<NativeSize>,
    pub shutter: Option<NativeShutter>,
    pub motion: Option<NativeMotionOptions>,
    pub ignore: Vec<NativeRegion>,
    pub live: Option<bool>,
    pub display: Option<NativeSize>,
    pub tiles: Option<bool>,
    pub engine: Option<String>,
    pub best_every: Option<i64>,
    pub content: Option<String>,
}

impl NativeOptions {
    pub(crate) fn checked(self, model_bytes: &[u8]) -> Result<Options> {
        crate::logging::start();
        let mut limits = Thresholds::default();
        limits.poor_quality = self.poor_quality.unwrap_or(limits.poor_quality);
        limits.min_duration =
            self.min_duration.map_or(Ok(limits.min_duration), |t| duration("a threshold", t))?;
        limits.min_still = self.min_still.map_or(Ok(limits.min_still), |t| duration("a threshold", t))?;
        let model = match self.model {
            NativeModel::Embedded => Model::default(),
            NativeModel::Path { path } => Model::from_path(path),
            NativeModel::Bytes => Model::from_bytes(model_bytes),
        };
        let count = |what, count: Option<i32>| count.map(|count| unsigned(what, count)).transpose();
        let size = |size: Option<NativeSize>| size.map(NativeSize::checked).transpose();
        let mut options = Options::default().model(model).thresholds(limits);
        options = set(options, self.settings.map(NativeSettings::checked).transpose()?, Options::settings);
        options = set(options, chosen(self.engine)?, Options::engine);
        options = set(options, chosen(self.accelerator)?, Options::accelerator);
        options = set(options, count("`threads`", self.threads)?, Options::threads);
        options = set(options, self.runtime_path, Options::runtime_path);
        options = set(
            options,
            self.memory_budget.map(|bytes| unsigned("`memory_budget`", bytes)).transpose()?,
            Options::memory_budget,
        );
        options = set(options, chosen(self.admission)?, Options::admission);
        options = set(options, self.max_fps, Options::max_fps);
        options = set(options, count("`result_capacity`", self.result_capacity)?, Options::result_capacity);
        options = set(options, chosen(self.timebase)?, Options::timebase);
        options = set(options, chosen(self.content)?, Options::content);
        options = set(options, self.live, Options::live);
        options = set(options, count("`best_frames`", self.best_frames)?, Options::best_frames);
        options = set(
            options,
            self.best_every.map(|length| duration("`best_every`", length)).transpose()?,
            Options::best_every,
        );
        options = set(options, size(self.thumbnails)?, |options, (width, height)| {
            options.thumbnails(width, height)
        });
        options =
            set(options, size(self.display)?, |options, (width, height)| options.display(width, height));
        options = set(options, self.tiles, Options::tiles);
        options = set(options, self.shutter.map(NativeShutter::checked).transpose()?, Options::shutter);
        options = set(options, self.motion.map(NativeMotionOptions::checked).transpose()?, Options::motion);
        let ignored = self.ignore.into_iter().map(|NativeRegion { x, y, width, height }| Region {
            x,
            y,
            width,
            height,
        });
        Ok(set(options, ignored, Options::ignore))
    }
}

fn set<T>(
    options: Options,
    given: impl IntoIterator<Item = T>,
    setter: impl Fn(Options, T) -> Options,
) -> Options {
    given.into_iter().fold(options, setter)
}
