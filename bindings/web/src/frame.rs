//! A frame from one buffer and the `Layout` of `lib/worker/pixels.ts`.

use framescore::{ColorSpace, Frame, Matrix, PixelFormat, Plane, Range, Rect, Rotation, Transfer};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use crate::error::{Result, parse};
use crate::options::{Millis, Part};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Layout {
    format: Format,
    width: u32,
    height: u32,
    planes: Option<Vec<PlaneLayout>>,
    #[serde(default)]
    color: Color,
    crop: Option<Part<u32>>,
    #[serde(default)]
    rotation: i32,
    #[serde(default)]
    mirror: bool,
    region: Option<Part<f32>>,
    subject: Option<Part<f32>>,
    timestamp_millis: Option<Millis>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Format {
    Rgba,
    Bgra,
    Rgb,
    Gray,
    Gray16,
    GrayF32,
    Nv12,
    Nv21,
    I420,
    I420p10,
    P010,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct PlaneLayout {
    offset: usize,
    stride: usize,
    #[serde(default)]
    pixel_stride: usize,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
struct Color {
    #[serde(with = "MatrixName")]
    matrix: Matrix,
    full_range: bool,
    #[serde(with = "TransferName")]
    transfer: Transfer,
}

#[derive(Deserialize)]
#[serde(remote = "Matrix", rename_all = "lowercase")]
enum MatrixName {
    Bt601,
    Bt709,
    Bt2020,
}

#[derive(Deserialize)]
#[serde(remote = "Transfer", rename_all = "lowercase")]
enum TransferName {
    Sdr,
    Hlg,
    Pq,
}

#[wasm_bindgen]
pub fn validate(data: &[u8], layout: &str) -> Result<()> {
    frame(data, layout).map(drop)
}

pub fn frame<'a>(data: &'a [u8], layout: &str) -> Result<Frame<'a>> {
    let it: Layout = parse("the frame", layout)?;
    let format = match it.format {
        Format::Rgba => PixelFormat::Rgba,
        Format::Bgra => PixelFormat::Bgra,
        Format::Rgb => PixelFormat::Rgb,
        Format::Gray => PixelFormat::Gray,
        Format::Gray16 => PixelFormat::Gray16,
        Format::GrayF32 => PixelFormat::GrayF32,
        Format::Nv12 => PixelFormat::Nv12,
        Format::Nv21 => PixelFormat::Nv21,
        Format::I420 => PixelFormat::I420,
        Format::I420p10 | Format::P010 => PixelFormat::P010,
    };
    let plane = |&PlaneLayout { offset, stride, pixel_stride }: &PlaneLayout| {
        Plane::new(data.get(offset..).unwrap_or_default(), stride).with_pixel_stride(pixel_stride)
    };
    let mut frame = match it.planes {
        Some(planes) => Frame::new(format, it.width, it.height, &Vec::from_iter(planes.iter().map(plane)))?,
        None => Frame::packed(format, it.width, it.height, data)?,
    };
    if it.format == Format::I420p10 {
        frame = frame.with_low_bits();
    }
    let range = if it.color.full_range { Range::Full } else { Range::Limited };
    frame = frame.with_color(ColorSpace::new(it.color.matrix, range).with_transfer(it.color.transfer));
    frame = frame.with_rotation(Rotation::from_degrees(it.rotation)?).with_mirror(it.mirror);
    if let Some(Part { x, y, width, height }) = it.crop {
        frame = frame.with_crop(Rect { x, y, width, height })?;
    }
    frame = it.region.map_or(Ok(frame), |region| frame.with_region(region.into()))?;
    frame = it.subject.map_or(Ok(frame), |subject| frame.with_subject(subject.into()))?;
    Ok(it.timestamp_millis.map_or(frame, |Millis(time)| frame.with_timestamp(time)))
}
