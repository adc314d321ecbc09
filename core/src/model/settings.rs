//! How to feed an app's own model and read its output.

use serde::{Deserialize, Serialize};

use crate::sample::{Fit, Resize};
use crate::system::choices;

choices! {
    /// The order of an input tensor's axes.
    Layout {
        /// Batch, channels, height, width: usual for PyTorch.
        Nchw = "nchw",
        /// Batch, height, width, channels: usual for TensorFlow.
        Nhwc = "nhwc",
    }
}

choices! {
    /// The channels that the model takes.
    Channels {
        /// Red, green, blue.
        Rgb = "rgb",
        /// Blue, green, red, as OpenCV loads pictures.
        Bgr = "bgr",
        /// One channel of luma, with the weights that Pillow and OpenCV use.
        Gray = "gray",
    }
}

choices! {
    /// What is done to the model's output.
    Post {
        /// Nothing.
        None = "none",
        /// Logits become probabilities along the class axis.
        Softmax = "softmax",
        /// Each logit becomes a probability.
        Sigmoid = "sigmoid",
        /// The whole output is spread from 0 to 1. A constant one becomes zeros.
        MinMax = "minmax",
        /// The index of the highest class. The class axis is removed.
        Argmax = "argmax",
        /// The mean class index, counted from 0. Values that are already probabilities (none negative,
        /// adding up to 1) are used as they are; others go through softmax first. The class axis is removed.
        Expectation = "expectation",
    }
}

/// How to feed a model and read it. What is unset comes from the model's metadata, then from its shapes or
/// the stated default. Nothing is guessed: a missing setting is an error that names it.
///
/// The model's input has one or three channels, and a batch that is 1, open or absent. Its output may be any
/// float, integer or boolean tensor of a fixed size, and arrives flat, as `f32`.
///
/// ```
/// let mut settings = framescore::Settings::imagenet();
/// settings.post = Some(framescore::Post::Softmax);
/// settings.index = Some(1);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// Subtracted from red, green and blue, on the 0 to 1 scale. Required for a float input. The order is
    /// the same for a BGR model, and for a grey one all three are equal.
    ///
    /// For a float model that takes pixels from 0 to 255, give a mean of 0 and a std of 0.0039216. A mean and
    /// std that look swapped, or that are on the 0 to 255 scale, earn a
    /// [warning](crate::ModelInfo::warnings).
    pub mean: Option<[f32; 3]>,
    /// What red, green and blue are then divided by. Required for a float input.
    pub std: Option<[f32; 3]>,
    /// Width and height. Required if the model leaves them open.
    pub input_size: Option<(u32, u32)>,
    /// Required if the input's shape does not show it.
    pub layout: Option<Layout>,
    /// Default: grey for an input with one channel, otherwise RGB.
    pub channels: Option<Channels>,
    /// Default: stretch.
    pub fit: Option<Fit>,
    /// With [`Fit::Crop`], the share that is kept: 0.875 for `Resize(256)` and `CenterCrop(224)`. It is at
    /// least 0.1. Default: 1.
    pub crop_fraction: Option<f32>,
    /// With [`Fit::Letterbox`], the grey level of the padding, of which an odd row or column goes last.
    /// Default: 0.
    pub pad: Option<u8>,
    /// Default: antialias.
    pub resize: Option<Resize>,
    /// The output to read. Required if there are several.
    pub output: Option<String>,
    /// Default: none.
    pub post: Option<Post>,
    /// The output axis that holds the classes. Default: axis 1, or the last for an NHWC model.
    pub class_axis: Option<usize>,
    /// Which value is the score's `quality`. Default: the only value, if there is only one.
    pub index: Option<usize>,
}

const IMAGENET_MEAN: [f32; 3] = [0.485, 0.456, 0.406];
const IMAGENET_STD: [f32; 3] = [0.229, 0.224, 0.225];

impl Settings {
    /// ImageNet's mean and std, which most torchvision and timm models were trained with.
    pub fn imagenet() -> Self {
        Self { mean: Some(IMAGENET_MEAN), std: Some(IMAGENET_STD), ..Self::default() }
    }

    /// These settings, with `base` filling in what is unset.
    pub(super) fn over(&self, base: &Self) -> Self {
        // What belongs to a choice that was overridden goes with it.
        let same_fit = self.fit.is_none() || self.fit == base.fit;
        Self {
            mean: self.mean.or(base.mean),
            std: self.std.or(base.std),
            input_size: self.input_size.or(base.input_size),
            layout: self.layout.or(base.layout),
            channels: self.channels.or(base.channels),
            fit: self.fit.or(base.fit),
            crop_fraction: self.crop_fraction.or(base.crop_fraction.filter(|_| same_fit)),
            pad: self.pad.or(base.pad.filter(|_| same_fit)),
            resize: self.resize.or(base.resize),
            output: self.output.clone().or_else(|| base.output.clone()),
            post: self.post.or(base.post),
            class_axis: self.class_axis.or(base.class_axis),
            index: self.index.or(base.index),
        }
    }

    /// Settings that are legal but very likely a slip.
    pub(super) fn warnings(&self) -> Vec<String> {
        let (Some(mean), Some(std)) = (self.mean, self.std) else {
            return Vec::new();
        };
        let near = |a: [f32; 3], b: [f32; 3]| a.iter().zip(b).all(|(a, b)| (a - b).abs() < 0.006);
        let mut warnings = Vec::new();
        if near(mean, IMAGENET_STD) || near(std, IMAGENET_MEAN) {
            warnings.push(format!(
                "mean {mean:?} and std {std:?} look swapped: ImageNet's mean is {IMAGENET_MEAN:?} and its std \
                 {IMAGENET_STD:?}"
            ));
        }
        if mean.iter().chain(&std).any(|&value| value > 2.0) {
            warnings.push(format!(
                "mean {mean:?} and std {std:?} look like the 0 to 255 scale, but are applied to pixels from \
                 0 to 1; divide them by 255"
            ));
        }
        warnings
    }
}
