//! From a slot's pixels to an own model's input tensor.

use half::f16;

use crate::engine::Element;
use crate::model::settings::Layout;
use crate::sample::Pixels;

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
