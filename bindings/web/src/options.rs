//! Options and limits. What is absent keeps the core's default, and a name that we do not know is refused.

use std::time::Duration;

use framescore::{Content, Limits, MotionOptions, Options, Preset, Region, Shutter, Thresholds, Timebase};
use serde::Deserialize;

use crate::error::{Result, parse};

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
pub struct Millis(pub Duration);

impl TryFrom<f64> for Millis {
    type Error = String;

    fn try_from(millis: f64) -> std::result::Result<Self, String> {
        let time = Duration::try_from_secs_f64(millis / 1e3);
        time.map(Self).map_err(|_| format!("a time cannot be {millis}; give milliseconds, from 0 up"))
    }
}

/// It takes other fields too, so that a `DOMRect` will do.
#[derive(Deserialize)]
pub struct Part<T> {
    pub x: T,
    pub y: T,
    pub width: T,
    pub height: T,
}

impl From<Part<f32>> for Region {
    fn from(Part { x, y, width, height }: Part<f32>) -> Self {
        Self { x, y, width, height }
    }
}

#[derive(Deserialize)]
struct Size {
    width: u32,
    height: u32,
}

/// Declares a struct of optional fields, and a method that writes those that are given over the core's own.
macro_rules! overrides {
    ($name:ident for $core:ty { $($field:ident: $type:ty => |$value:pat_param| $target:ident = $new:expr,)+ }) => {
        #[derive(Default, Deserialize)]
        #[serde(rename_all = "camelCase", deny_unknown_fields)]
        struct $name {
            $($field: Option<$type>,)+
        }

        impl $name {
            fn over(self, mut core: $core) -> $core {
                $(if let Some($value) = self.$field {
                    core.$target = $new;
                })+
                core
            }
        }
    };
}

overrides!(GivenThresholds for Thresholds {
    poor_quality: f32 => |it| poor_quality = it,
    min_duration_millis: Millis => |it| min_duration = it.0,
    min_still_millis: Millis => |it| min_still = it.0,
});

overrides!(GivenMotion for MotionOptions {
    sensitivity: f32 => |it| sensitivity = it,
    min_freeze_millis: Millis => |it| min_freeze = it.0,
    min_idle_millis: Millis => |it| min_idle = it.0,
});

overrides!(GivenShutter for Shutter {
    preset: Preset => |it| preset = Some(it),
    hold_millis: Millis => |it| hold = it.0,
    min_quality: f32 => |it| min_quality = it,
    max_blur: f32 => |it| max_blur = it,
    max_motion: f32 => |it| max_motion = it,
    max_soft: f32 => |it| max_soft = it,
    max_glare: f32 => |it| max_glare = it,
    min_brightness: f32 => |it| min_brightness = it,
    max_drift: f32 => |it| max_drift = it,
});

overrides!(GivenLimits for Limits {
    min_quality: f32 => |it| min_quality = Some(it),
    max_blank_millis: Millis => |it| max_blank = Some(it.0),
    max_still_millis: Millis => |it| max_still = Some(it.0),
    max_poor_millis: Millis => |it| max_poor = Some(it.0),
    min_fps: f64 => |it| min_fps = Some(it),
    max_frozen_millis: Millis => |it| max_frozen = Some(it.0),
    min_height: u32 => |it| min_height = Some(it),
});

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct GivenOptions {
    max_fps: Option<f64>,
    motion: Option<GivenMotion>,
    content: Option<Content>,
    tiles: Option<bool>,
    shutter: Option<GivenShutter>,
    best_frames: Option<usize>,
    best_every_millis: Option<Millis>,
    thumbnails: Option<Size>,
    display: Option<Size>,
    #[serde(default)]
    ignore: Vec<Part<f32>>,
    #[serde(default)]
    thresholds: GivenThresholds,
    timebase: Option<Timebase>,
    result_capacity: Option<usize>,
}

pub fn options(text: &str) -> Result<Options> {
    fn set<T>(
        options: Options,
        given: impl IntoIterator<Item = T>,
        with: impl Fn(Options, T) -> Options,
    ) -> Options {
        given.into_iter().fold(options, with)
    }
    let given: GivenOptions = parse("the options", text)?;
    let shutter = given.shutter.map(|it| {
        let preset = it.preset.map(Shutter::from);
        it.over(preset.unwrap_or_default())
    });
    let mut options = Options::default().thresholds(given.thresholds.over(Thresholds::default()));
    options = set(options, given.max_fps, Options::max_fps);
    options = set(options, given.motion.map(|it| it.over(MotionOptions::default())), Options::motion);
    options = set(options, given.content, Options::content);
    options = set(options, given.tiles, Options::tiles);
    options = set(options, shutter, Options::shutter);
    options = set(options, given.best_frames, Options::best_frames);
    options = set(options, given.best_every_millis.map(|it| it.0), Options::best_every);
    options = set(options, given.thumbnails, |options, it| options.thumbnails(it.width, it.height));
    options = set(options, given.display, |options, it| options.display(it.width, it.height));
    options = set(options, given.ignore.into_iter().map(Region::from), Options::ignore);
    options = set(options, given.timebase, Options::timebase);
    Ok(set(options, given.result_capacity, Options::result_capacity))
}

pub fn limits(text: &str) -> Result<Limits> {
    Ok(parse::<GivenLimits>("the limits", text)?.over(Limits::default()))
}
