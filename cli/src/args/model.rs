//! Flags that choose a model and say how to run it.

use std::path::{Path, PathBuf};

use anyhow::Result;
use framescore::{Accelerator, Channels, Engine, Fit, Layout, Model, Options, Post, Resize, Settings};

use super::heading;
use super::values::{self, choice};
use crate::outcome::WrongCall;
use crate::runtime;

#[derive(clap::Args)]
pub struct ModelArgs {
    #[command(flatten)]
    engine: EngineArgs,
    /// An own ONNX model in place of the default one
    ///
    /// Its settings come from the flags below, or from the file if `framescore pack` wrote them there.
    #[arg(long, value_name = "FILE", help_heading = heading::OWN_MODEL)]
    pub model: Option<PathBuf>,
    #[command(flatten)]
    settings: SettingsArgs,
}

impl ModelArgs {
    pub fn options(&self) -> Result<Options> {
        let options = self.settings.options(self.model.as_deref())?;
        Ok(self.engine.apply(options.engine(self.engine.settle(self.model.is_some())?)))
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = heading::ENGINE)]
pub struct EngineArgs {
    /// What runs the model
    ///
    /// The default is onnxruntime, which is fetched on first use, or builtin where that cannot be had.
    /// builtin fetches nothing, and runs only the default model.
    #[arg(long, value_parser = choice(Engine::ALL, Engine::name))]
    engine: Option<Engine>,
    /// Where the model runs
    ///
    /// An accelerator that is absent falls back to the CPU, with a warning.
    #[arg(long, default_value = "cpu", value_parser = choice(Accelerator::ALL, Accelerator::name))]
    accelerator: Accelerator,
    /// Threads for one inference
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=64))]
    threads: u8,
    /// Refuse a model that needs more memory than this, such as 50MB
    #[arg(long, value_name = "BYTES", value_parser = values::bytes)]
    memory_budget: Option<u64>,
}

impl EngineArgs {
    /// The engine to use, with ONNX Runtime fetched if that is the one.
    pub fn settle(&self, has_own_model: bool) -> Result<Engine> {
        match self.engine {
            Some(Engine::Builtin) => Ok(Engine::Builtin),
            None if !has_own_model => runtime::best_available(),
            _ => runtime::ensure().map(|_| Engine::OnnxRuntime),
        }
    }

    pub fn apply(&self, options: Options) -> Options {
        let options = options.accelerator(self.accelerator).threads(self.threads.into());
        self.memory_budget.into_iter().fold(options, Options::memory_budget)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = heading::OWN_MODEL)]
pub struct SettingsArgs {
    /// The mean that is subtracted from each channel, on the 0 to 1 scale
    ///
    /// One number stands for all three channels.
    #[arg(long, value_name = "R,G,B", allow_hyphen_values = true, value_parser = values::colours)]
    mean: Option<[f32; 3]>,
    /// What each channel is divided by, after --mean is subtracted
    ///
    /// One number stands for all three channels.
    #[arg(long, value_name = "R,G,B", allow_hyphen_values = true, value_parser = values::colours)]
    std: Option<[f32; 3]>,
    /// The size of the model's input, if the model leaves it open
    #[arg(long, value_name = "WxH", value_parser = values::size)]
    input_size: Option<(u32, u32)>,
    /// The order of the input's axes, if its shape leaves that open
    #[arg(long, value_parser = choice(Layout::ALL, Layout::name))]
    layout: Option<Layout>,
    /// The channels that the model takes [default: rgb, or gray for one channel]
    #[arg(long, value_parser = choice(Channels::ALL, Channels::name))]
    channels: Option<Channels>,
    /// How a frame of another shape is made to fit the model's input [default: stretch]
    #[arg(long, value_parser = choice(Fit::ALL, Fit::name))]
    fit: Option<Fit>,
    /// With --fit crop, the share kept: 0.875 for Resize(256) and CenterCrop(224) [default: 1]
    #[arg(long, value_name = "SHARE", value_parser = values::number)]
    crop_fraction: Option<f32>,
    /// With --fit letterbox, the grey level of the padding [default: 0]
    #[arg(long, value_name = "LEVEL")]
    pad: Option<u8>,
    /// The filter that resizes a frame [default: antialias]
    ///
    /// antialias is Pillow's bilinear, bicubic is Pillow's bicubic, and bilinear is OpenCV's.
    #[arg(long, value_parser = choice(Resize::ALL, Resize::name))]
    resize: Option<Resize>,
    /// The name of the model's output to read, if it has several
    #[arg(long, value_name = "NAME")]
    output: Option<String>,
    /// What is done to the model's output [default: none]
    #[arg(long, value_parser = choice(Post::ALL, Post::name))]
    post: Option<Post>,
    /// The output axis that holds the classes [default: 1, or the last for NHWC]
    #[arg(long, value_name = "N")]
    class_axis: Option<usize>,
    /// Which of the output's values is the quality, counted from 0 [default: the only value, else none]
    ///
    /// A model with several values needs it for anything that ranks frames or limits their quality.
    #[arg(long, value_name = "N")]
    index: Option<usize>,
}

impl SettingsArgs {
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        settings.mean = self.mean;
        settings.std = self.std;
        settings.input_size = self.input_size;
        settings.layout = self.layout;
        settings.channels = self.channels;
        settings.fit = self.fit;
        settings.crop_fraction = self.crop_fraction;
        settings.pad = self.pad;
        settings.resize = self.resize;
        settings.output = self.output.clone();
        settings.post = self.post;
        settings.class_axis = self.class_axis;
        settings.index = self.index;
        settings
    }

    /// Options for `model`, or for the default one.
    pub fn options(&self, model: Option<&Path>) -> Result<Options> {
        let settings = self.settings();
        match model {
            Some(path) => Ok(Options::default().model(Model::from_path(path)).settings(settings)),
            None if settings == Settings::default() => Ok(Options::default()),
            None => {
                Err(WrongCall("settings belong to an own model; give one, or leave them out".into()).into())
            }
        }
    }
}
