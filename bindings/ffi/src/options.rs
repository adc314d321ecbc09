//! Options and an own model's settings. What is absent keeps the core's default.

use framescore::{Error, Model, Options, Preset, Region, Result, Settings, Shutter, Thresholds};

use crate::motion::NativeMotionOptions;
use crate::{duration, mirror, size, unsigned};

mirror!(NativeAccelerator = Accelerator { Cpu, Xnnpack, Nnapi, CoreMl }, all: NAMES);
mirror!(NativeAdmission = Admission { KeepLatest, DropNew });
mirror!(NativeTimebase = Timebase { Capture, Recording });
mirror!(NativeLayout = Layout { Nchw, Nhwc }, all: NAMES);
mirror!(NativeChannels = Channels { Rgb, Bgr, Gray }, all: NAMES);
mirror!(NativeFit = Fit { Stretch, Crop, Letterbox }, all: NAMES);
mirror!(NativeResize = Resize { Antialias, Bilinear, Bicubic }, all: NAMES);
mirror!(NativePost = Post { None, Softmax, Sigmoid, MinMax, Argmax, Expectation }, all: NAMES);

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
    pub layout: Option<NativeLayout>,
    pub channels: Option<NativeChannels>,
    pub fit: Option<NativeFit>,
    pub crop_fraction: Option<f32>,
    pub pad: Option<i32>,
    pub resize: Option<NativeResize>,
    pub output: Option<String>,
    pub post: Option<NativePost>,
    pub class_axis: Option<i32>,
    pub index: Option<i32>,
}

impl NativeSettings {
    fn checked(self) -> Result<Settings> {
        let per_channel = |what: &str, values: Option<Vec<f32>>| match values.as_deref() {
            None => Ok(None),
            Some(&[all]) => Ok(Some([all; 3])),
            Some(&[red, green, blue]) => Ok(Some([red, green, blue])),
            Some(values) => {
                Err(Error::Settings(format!("`{what}` has {} values; give 1 or 3", values.len())))
            }
        };
        let mut settings = Settings::default();
        settings.mean = per_channel("mean", self.mean)?;
        settings.std = per_channel("std", self.std)?;
        settings.input_size = self.input_size.map(NativeSize::checked).transpose()?;
        settings.layout = self.layout.map(Into::into);
        settings.channels = self.channels.map(Into::into);
        settings.fit = self.fit.map(Into::into);
        settings.crop_fraction = self.crop_fraction;
        settings.pad = self.pad.map(|pad| unsigned("`pad`", pad)).transpose()?;
        settings.resize = self.resize.map(Into::into);
        settings.output = self.output;
        settings.post = self.post.map(Into::into);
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
            layout: settings.layout.map(Into::into),
            channels: settings.channels.map(Into::into),
            fit: settings.fit.map(Into::into),
            crop_fraction: settings.crop_fraction,
            pad: settings.pad.map(Into::into),
            resize: settings.resize.map(Into::into),
            output: settings.output,
            post: settings.post.map(Into::into),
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
        let preset = self.preset.map(|name| name.parse::<Preset>()).transpose()?;
        let mut shutter = preset.map(Shutter::from).unwrap_or_default();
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
    pub accelerator: NativeAccelerator,
    pub threads: i32,
    pub runtime_path: Option<String>,
    pub memory_budget: Option<i64>,
    pub admission: NativeAdmission,
    pub max_fps: Option<f64>,
    pub result_capacity: Option<i32>,
    pub timebase: NativeTimebase,
    pub poor_quality: Option<f32>,
    pub min_duration: Option<i64>,
    pub min_still: Option<i64>,
    pub best_frames: Option<i32>,
    pub thumbnails: Option<NativeSize>,
    pub shutter: Option<NativeShutter>,
    pub motion: Option<NativeMotionOptions>,
    pub ignore: Vec<NativeRegion>,
    pub live: bool,
    pub display: Option<NativeSize>,
    pub tiles: bool,
    pub engine: Option<String>,
    pub best_every: Option<i64>,
}

impl NativeOptions {
    pub(crate) fn checked(self, model_bytes: &[u8]) -> Result<Options> {
        crate::logging::start();
        let mut limits = Thresholds::default();
        limits.poor_quality = self.poor_quality.unwrap_or(limits.poor_quality);
        limits.min_duration =
            self.min_duration.map_or(Ok(limits.min_duration), |t| duration("a threshold", t))?;
        limits.min_still = self.min_still.map_or(Ok(limits.min_still), |t| duration("a threshold", t))?;
        let mut options = Options::default()
            .model(match self.model {
                NativeModel::Embedded => Model::default(),
                NativeModel::Path { path } => Model::from_path(path),
                NativeModel::Bytes => Model::from_bytes(model_bytes),
            })
            .settings(self.settings.map(NativeSettings::checked).transpose()?.unwrap_or_default())
            .accelerator(self.accelerator.into())
            .threads(unsigned("threads", self.threads)?)
            .admission(self.admission.into())
            .timebase(self.timebase.into())
            .live(self.live)
            .tiles(self.tiles)
            .thresholds(limits);
        if let Some(engine) = self.engine {
            options = options.engine(engine.parse()?);
        }
        if let Some(path) = self.runtime_path {
            options = options.runtime_path(path);
        }
        if let Some(bytes) = self.memory_budget {
            options = options.memory_budget(unsigned("the memory budget", bytes)?);
        }
        if let Some(fps) = self.max_fps {
            options = options.max_fps(fps);
        }
        if let Some(results) = self.result_capacity {
            options = options.result_capacity(unsigned("the result capacity", results)?);
        }
        if let Some(count) = self.best_frames {
            options = options.best_frames(unsigned("the number of best frames", count)?);
        }
        if let Some((width, height)) = self.thumbnails.map(NativeSize::checked).transpose()? {
            options = options.thumbnails(width, height);
        }
        if let Some((width, height)) = self.display.map(NativeSize::checked).transpose()? {
            options = options.display(width, height);
        }
        if let Some(length) = self.best_every {
            options = options.best_every(duration("the stretch for best frames", length)?);
        }
        if let Some(shutter) = self.shutter {
            options = options.shutter(shutter.checked()?);
        }
        if let Some(motion) = self.motion {
            options = options.motion(motion.checked()?);
        }
        for NativeRegion { x, y, width, height } in self.ignore {
            options = options.ignore(Region { x, y, width, height });
        }
        Ok(options)
    }
}
