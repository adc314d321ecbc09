//! Tensor types and shapes, and the conversions into and out of them.

use half::f16;
use serde::Serialize;

use super::Layout;
use crate::preprocess::Pixels;

/// The type of a tensor's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Element {
    Float32,
    Float16,
    Float64,
    Uint8,
    Int8,
    Uint16,
    Int16,
    Uint32,
    Int32,
    Uint64,
    Int64,
    Bool,
    /// Strings, sequences, maps and rarer number types, which framescore does not read or write.
    Unsupported,
}

impl Element {
    /// Widens raw elements of this type into `out`.
    pub(super) fn widen(self, raw: &[u8], out: &mut [f32]) {
        fn each<T: bytemuck::Pod>(raw: &[u8], out: &mut [f32], widen: impl Fn(T) -> f32) {
            out.iter_mut().zip(bytemuck::cast_slice(raw)).for_each(|(out, &value)| *out = widen(value));
        }
        match self {
            Self::Float32 => each(raw, out, |value: f32| value),
            Self::Float16 => each(raw, out, f16::to_f32),
            Self::Float64 => each(raw, out, |value: f64| value as f32),
            Self::Uint8 | Self::Bool => each(raw, out, |value: u8| value.into()),
            Self::Int8 => each(raw, out, |value: i8| value.into()),
            Self::Uint16 => each(raw, out, |value: u16| value.into()),
            Self::Int16 => each(raw, out, |value: i16| value.into()),
            Self::Uint32 => each(raw, out, |value: u32| value as f32),
            Self::Int32 => each(raw, out, |value: i32| value as f32),
            Self::Uint64 => each(raw, out, |value: u64| value as f32),
            Self::Int64 => each(raw, out, |value: i64| value as f32),
            Self::Unsupported => out.fill(f32::NAN),
        }
    }
}

/// An input or output as the model declares it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TensorInfo {
    /// Its name.
    pub name: String,
    /// Its element type.
    pub element: Element,
    /// Its dimensions; `None` where the model leaves one open.
    pub shape: Vec<Option<usize>>,
}

impl std::fmt::Display for TensorInfo {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let dims: Vec<_> =
            self.shape.iter().map(|dim| dim.map_or("?".into(), |dim| dim.to_string())).collect();
        write!(f, "`{}` {} [{}]", self.name, format!("{:?}", self.element).to_lowercase(), dims.join(", "))
    }
}

/// How a slot's pixels become an own model's input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Normaliser {
    pub element: Element,
    pub layout: Layout,
    pub bgr: bool,
    pub mean: [f32; 3],
    pub std: [f32; 3],
}

impl Normaliser {
    pub fn write(&self, pixels: &Pixels, tensor: &mut [u8]) {
        match self.element {
            Element::Uint8 => self.fill(pixels, tensor, |value| (value * 255.0 + 0.5) as u8),
            Element::Float16 => self.fill(pixels, bytemuck::cast_slice_mut(tensor), f16::from_f32),
            _ => self.fill(pixels, bytemuck::cast_slice_mut(tensor), |value| value),
        }
    }

    fn fill<T>(&self, pixels: &Pixels, tensor: &mut [T], narrow: impl Fn(f32) -> T) {
        for position in 0..pixels.channels {
            let channel = if self.bgr { 2 - position } else { position };
            let (scale, shift) = (1.0 / self.std[channel], -self.mean[channel] / self.std[channel]);
            let from_float = |value: f32| narrow(value * scale + shift);
            let per_level = scale / 255.0;
            let from_byte = |level: u8| narrow(f32::from(level) * per_level + shift);
            let (out, step) = match self.layout {
                Layout::Nchw => (&mut tensor[position * pixels.area()..], 1),
                Layout::Nhwc => (&mut tensor[position..], pixels.channels),
            };
            match pixels.deep() {
                Some(plane) => spread(plane, out, step, from_float),
                None => spread(pixels.plane(channel), out, step, from_byte),
            }
        }
    }
}

fn spread<S: Copy, T>(plane: &[S], out: &mut [T], step: usize, convert: impl Fn(S) -> T) {
    if step == 1 {
        // Without a step the compiler vectorises the loop.
        out.iter_mut().zip(plane).for_each(|(out, &value)| *out = convert(value));
    } else {
        out.iter_mut().step_by(step).zip(plane).for_each(|(out, &value)| *out = convert(value));
    }
}
