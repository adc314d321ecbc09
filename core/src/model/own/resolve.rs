//! Checks settings against a model's inputs and outputs, and fills in what its shapes imply.

use super::normalise::Normaliser;
use crate::engine::{Element, TensorInfo};
use crate::model::settings::{Channels, Layout, Post, Settings};
use crate::sample::{Fit, Fitting, Resize};
use crate::{Error, Result};

const MAX_INPUT_SIDE: usize = 4096;

pub(super) struct Resolved {
    /// With every default filled in.
    pub settings: Settings,
    pub fitting: Fitting,
    pub normaliser: Normaliser,
    pub input_shape: Vec<usize>,
    pub output: TensorInfo,
}

macro_rules! refuse {
    ($options:expr, $($message:tt)+) => { return Err(Error::settings($options, format!($($message)+))) };
}

pub(super) fn resolve(given: &Settings, inputs: &[TensorInfo], outputs: &[TensorInfo]) -> Result<Resolved> {
    let input = picture_input(inputs)?;
    let dims: [Option<usize>; 3] = std::array::from_fn(|i| input.shape[input.shape.len() - 3 + i]);
    let layout = layout(given, input, dims)?;
    let [depth, height, width] = if layout == Layout::Nchw { dims } else { [dims[2], dims[0], dims[1]] };
    let channels = given.channels.unwrap_or(if depth == Some(1) { Channels::Gray } else { Channels::Rgb });
    let count = if channels == Channels::Gray { 1 } else { 3 };
    if depth.is_some_and(|depth| depth != count) {
        refuse!(
            &["channels"],
            "`channels` {channels} has {count} channel(s) but the {layout} input is {input}; correct `channels`"
        );
    }
    let (width, height) = size(given, input, width, height)?;
    let (mean, std) = normalisation(given, input, channels)?;

    let fit = given.fit.unwrap_or(Fit::Stretch);
    let crop_fraction = given.crop_fraction.unwrap_or(1.0);
    if given.crop_fraction.is_some() && (fit != Fit::Crop || !(0.1..=1.0).contains(&crop_fraction)) {
        refuse!(
            &["crop_fraction", "fit"],
            "`crop_fraction` is {crop_fraction} with `fit` {fit}; it needs `fit` crop and a value from 0.1 to 1"
        );
    }
    if given.pad.is_some() && fit != Fit::Letterbox {
        refuse!(&["pad", "fit"], "`pad` is set but `fit` is {fit}; it needs `fit` letterbox");
    }
    let (resize, pad) = (given.resize.unwrap_or(Resize::Antialias), given.pad.unwrap_or(0));
    let output = output(given, outputs)?.clone();

    let mut input_shape =
        if layout == Layout::Nchw { vec![1, count, height, width] } else { vec![1, height, width, count] };
    input_shape.drain(..4 - input.shape.len());
    Ok(Resolved {
        settings: Settings {
            input_size: Some((width as u32, height as u32)),
            layout: Some(layout),
            channels: Some(channels),
            fit: Some(fit),
            resize: Some(resize),
            output: Some(output.name.clone()),
            post: Some(given.post.unwrap_or(Post::None)),
            ..given.clone()
        },
        fitting: Fitting { width, height, gray: count == 1, fit, resize, crop_fraction, pad },
        normaliser: Normaliser { element: input.element, layout, bgr: channels == Channels::Bgr, mean, std },
        input_shape,
        output,
    })
}

fn picture_input(inputs: &[TensorInfo]) -> Result<&TensorInfo> {
    let fault = match inputs {
        [input] if !matches!(input.shape[..], [_, _, _] | [None | Some(1), _, _, _]) => {
            "must be one picture: four dimensions with a batch of 1, or three"
        }
        [input] if !matches!(input.element, Element::Float32 | Element::Float16 | Element::Uint8) => {
            "must be float32, float16 or uint8"
        }
        [input] => return Ok(input),
        [first, second, ..] if first.name == "thumbnail" && second.name == "patches" => {
            return Err(Error::Model(
                "this file is a default model, which runs only embedded; leave it out to use the embedded one, \
                 or rebuild framescore with it as core/models/default.onnx"
                    .into(),
            ));
        }
        _ => "must be a single picture, with anything else made a constant",
    };
    Err(Error::Model(format!("the model takes {} but its input {fault}; export it again", listed(inputs))))
}

fn layout(given: &Settings, input: &TensorInfo, [first, _, last]: [Option<usize>; 3]) -> Result<Layout> {
    let fits = |dim: Option<usize>| matches!(dim, None | Some(1 | 3));
    let shows = |dim: Option<usize>| matches!(dim, Some(1 | 3));
    Ok(match given.layout {
        _ if !fits(first) && !fits(last) => {
            return Err(Error::Model(format!(
                "the input {input} has no axis of 1 or 3 channels; export it again"
            )));
        }
        Some(layout) if fits(if layout == Layout::Nchw { first } else { last }) => layout,
        Some(layout) => {
            refuse!(&["layout"], "`layout` {layout} contradicts the input {input}; leave `layout` out")
        }
        None if !fits(last) || (shows(first) && !shows(last)) => Layout::Nchw,
        None if !fits(first) || (shows(last) && !shows(first)) => Layout::Nhwc,
        None => {
            refuse!(
                &["layout"],
                "the input {input} does not show where its channels are; set `layout` to nchw or nhwc"
            )
        }
    })
}

fn size(
    given: &Settings,
    input: &TensorInfo,
    width: Option<usize>,
    height: Option<usize>,
) -> Result<(usize, usize)> {
    let (w, h) = match (given.input_size, width.zip(height)) {
        (Some((w, h)), _) => (w as usize, h as usize),
        (None, Some(size)) => size,
        (None, None) => {
            refuse!(&["input_size"], "the input {input} leaves its size open; set `input_size`")
        }
    };
    if width.is_some_and(|width| width != w) || height.is_some_and(|height| height != h) {
        refuse!(
            &["input_size"],
            "`input_size` {w}x{h} contradicts the input {input}; leave it out, or give width before height"
        );
    }
    if w.min(h) == 0 || w.max(h) > MAX_INPUT_SIDE {
        refuse!(&["input_size"], "`input_size` is {w}x{h} but each side must be from 1 to {MAX_INPUT_SIDE}");
    }
    Ok((w, h))
}

fn normalisation(given: &Settings, input: &TensorInfo, channels: Channels) -> Result<([f32; 3], [f32; 3])> {
    if input.element == Element::Uint8 {
        let unscaled =
            |std: [f32; 3]| std == [1.0; 3] || std.iter().all(|std| (std * 255.0 - 1.0).abs() < 0.01);
        if given.mean.is_some_and(|mean| mean != [0.0; 3]) || !given.std.is_none_or(unscaled) {
            refuse!(
                &["mean", "std"],
                "the input {input} takes pixels as they are, from 0 to 255; leave `mean` and `std` out"
            );
        }
        return Ok(([0.0; 3], [1.0; 3]));
    }
    let (Some(mean), Some(std)) = (given.mean, given.std) else {
        let options: &[_] = match (given.mean, given.std) {
            (None, None) => &["mean", "std"],
            (None, _) => &["mean"],
            _ => &["std"],
        };
        let missing = format!("`{}`", options.join("` and `"));
        refuse!(
            options,
            "the input {input} needs {missing} as in training, on the 0 to 1 scale; \
             for plain 0 to 1 pixels give mean 0,0,0 and std 1,1,1"
        );
    };
    if !mean.iter().all(|mean| mean.is_finite()) || !std.iter().all(|&std| std.is_normal() && std > 0.0) {
        refuse!(
            &["mean", "std"],
            "`mean` is {mean:?} and `std` is {std:?}; both must be finite, and `std` above 0"
        );
    }
    if channels == Channels::Gray && (mean != [mean[0]; 3] || std != [std[0]; 3]) {
        refuse!(
            &["mean", "std"],
            "the input {input} is grey but `mean` {mean:?} or `std` {std:?} differs by colour; give one value each"
        );
    }
    Ok((mean, std))
}

fn output<'a>(given: &Settings, outputs: &'a [TensorInfo]) -> Result<&'a TensorInfo> {
    let output = match (&given.output, outputs) {
        (None, [only]) => only,
        (None, _) => {
            refuse!(&["output"], "the model gives {}; set `output` to one of those names", listed(outputs))
        }
        (Some(name), _) => match outputs.iter().find(|output| &output.name == name) {
            Some(output) => output,
            None => refuse!(
                &["output"],
                "`output` is `{name}` but the model gives {}; use one of those names",
                listed(outputs)
            ),
        },
    };
    if output.element == Element::Unsupported {
        return Err(Error::Model(format!(
            "the output {output} is not a tensor of numbers; choose or export another"
        )));
    }
    Ok(output)
}

fn listed(tensors: &[TensorInfo]) -> String {
    let names: Vec<_> = tensors.iter().map(TensorInfo::to_string).collect();
    if names.is_empty() { "nothing".into() } else { names.join(" and ") }
}
